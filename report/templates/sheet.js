// Study mode, contents that follow the reader, and formulas that fit their column.
const all = (selector) => [...document.querySelectorAll(selector)];

addSwitch("study", false, (on) => {
  root.classList.toggle("study", on && document.getElementById("study") !== null);
  for (const fold of all("details.fold")) fold.open = !root.classList.contains("study");
});

function follow() {
  const passed = all(".entry").filter((entry) => entry.getBoundingClientRect().top < innerHeight / 3);
  const link = passed.length ? document.querySelector(`#contents a[href="#${passed.at(-1).id}"]`) : null;
  const previous = document.querySelector("#contents [aria-current]");
  if (link === previous) return;
  previous?.removeAttribute("aria-current");
  link?.setAttribute("aria-current", "location");
  const name = [...(link?.querySelectorAll(".label, .title") ?? [])];
  document.getElementById("here").replaceChildren(...name.flatMap((part) => [part.cloneNode(true), " "]));
  const contents = document.getElementById("contents");
  if (link) contents.scrollTop = link.offsetTop - contents.clientHeight / 2;
}

// A wide display shrinks a little. Past that it scrolls, and the keyboard must reach it.
function fit() {
  const boxes = all(".display, .wide");
  for (const box of boxes) box.style.fontSize = "";
  const ratios = boxes.map((box) => box.clientWidth / box.scrollWidth);
  boxes.forEach((box, index) => {
    if (ratios[index] < 1) box.style.fontSize = `${Math.max(0.99 * ratios[index], 0.72)}em`;
  });
  for (const box of boxes.filter((box) => box.scrollWidth > box.clientWidth)) box.tabIndex = 0;
  // The shorter column of a row stays in view, once it has been read to its end.
  const columns = all(".row > *");
  const heights = columns.map((column) => column.offsetHeight);
  columns.forEach((column, index) => column.style.setProperty("--height", `${heights[index]}px`));
}

addEventListener("DOMContentLoaded", () => {
  const contents = document.getElementById("contents");
  contents.addEventListener("click", (event) => event.target.closest("a") && contents.hidePopover());
  addEventListener("scroll", follow, { passive: true });
  let waiting = 0;
  const refit = () => { cancelAnimationFrame(waiting); waiting = requestAnimationFrame(fit); };
  addEventListener("resize", refit);
  addEventListener("toggle", refit, true);
  addEventListener("load", () => document.fonts.ready.then(() => { fit(); follow(); }));
});
