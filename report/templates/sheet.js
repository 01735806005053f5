// Contents that follow the reader, keys that turn to a question, and formulas that fit their column.
const one = (selector) => document.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const topOf = (element) => element.getBoundingClientRect().top;
const linkTo = (entry) => one(`#contents a[href="#${entry.id}"]`);
const READING_LINE = 110; // pixels from the top: a little below where a link puts a heading

const currentEntry = () => all(".entry").findLast((entry) => topOf(entry) < READING_LINE) ?? one(".entry");

function centreContents() {
  const contents = one("#contents"), link = one("#contents [aria-current]");
  if (link && !one("#search").value) contents.scrollTop = link.offsetTop - contents.clientHeight / 2;
}

function follow() {
  const link = linkTo(currentEntry()), previous = one("#contents [aria-current]");
  if (link === previous) return;
  previous?.removeAttribute("aria-current");
  link.setAttribute("aria-current", "location");
  one("#here").replaceChildren(...all(".label, .title", link).flatMap((part) => [part.cloneNode(true), " "]));
  centreContents();
}

// From the middle of a question, back is to the one before it, and not to its own top.
function turn(way) {
  const entries = all(".entry"), at = entries.indexOf(currentEntry());
  const beyond = way > 0 ? entries.slice(at + 1) : entries.slice(0, at).reverse();
  const question = beyond.find((entry) => entry.matches(".question"));
  question?.scrollIntoView();
  question?.querySelector(".head .label").focus({ preventScroll: true });
}

// A wide display shrinks a little. Past that it scrolls, and the keyboard must reach it.
function fit(parts = [document]) {
  const boxes = parts.flatMap((part) => all(".display, .wide", part));
  for (const box of boxes) box.style.fontSize = "";
  const ratios = boxes.map((box) => box.clientWidth / box.scrollWidth);
  boxes.forEach((box, index) => {
    if (ratios[index] < 1) box.style.fontSize = `${Math.max(0.99 * ratios[index], 0.72)}em`;
  });
  for (const box of boxes.filter((box) => box.scrollWidth > box.clientWidth)) box.tabIndex = 0;
}

const keys = { n: () => turn(1), p: () => turn(-1) };
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input") || !keys[event.key]) return;
  event.preventDefault();
  keys[event.key]();
});

addEventListener("DOMContentLoaded", () => {
  const contents = one("#contents");
  contents.addEventListener("click", (event) => event.target.closest("a") && contents.togglePopover(false));
  contents.addEventListener("toggle", centreContents);
  addEventListener("scroll", follow, { passive: true });
  let waiting = 0, width = innerWidth;
  const refit = () => { cancelAnimationFrame(waiting); waiting = requestAnimationFrame(() => fit()); };
  // A phone resizes the page whenever its address bar slides away.
  addEventListener("resize", () => { if (width !== innerWidth) refit(); width = innerWidth; });
  addEventListener("toggle", (event) => event.target.open && refit(), true);
  // `lemmalab preview` has changed these entries, and perhaps the contents.
  addEventListener("patched", (event) => {
    fit([one(".entry"), ...event.detail]);
    one("#contents [aria-current]")?.removeAttribute("aria-current");
    follow();
  });
});
const laidOut = new Promise((done) => addEventListener("load", done))
  .then(() => document.fonts.ready)
  .then(() => { fit(); follow(); });
