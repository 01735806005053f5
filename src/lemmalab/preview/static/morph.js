// Make the page like a newer one, touching only what differs: all else keeps its place and its state.

// What the reader and the page's own scripts set.
const STATE = ["open", "aria-pressed", "aria-current", "tabindex"];
const AS_SET = / (?:open=""|aria-current="location"|tabindex="0"|style="(?:font-size: [\d.]+em;)?")/g;

// The same for two nodes that were made alike. A question is known by its name, however it changes.
function signature(node) {
  if (!(node instanceof Element)) return `${node.nodeName} ${node.data}`;
  if (node.dataset?.part) return `#${node.id}`;
  return node.querySelector("[data-part]") ? Symbol() : node.outerHTML.replace(AS_SET, "");
}

function copyAttributes(live, wanted) {
  const isAlarm = wanted.matches(".unexpected[open]") && !live.matches(".unexpected");
  for (const name of new Set([...live.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if ((STATE.includes(name) && !isAlarm) || value === live.getAttribute(name)) continue;
    if (value === null) live.removeAttribute(name);
    else live.setAttribute(name, value);
  }
}

export function morph(live, wanted) {
  if (!(live instanceof Element)) return void (live.data = wanted.data);
  copyAttributes(live, wanted);
  const news = [...wanted.childNodes], spare = new Map();
  for (const node of live.children) {
    const key = signature(node);
    spare.set(key, [...(spare.get(key) ?? []), node]);
  }
  const twins = news.map((node) => (node instanceof Element ? spare.get(signature(node))?.shift() : null));
  const kept = new Set(twins);
  let next = live.firstChild;
  const drop = () => { const old = next; next = next.nextSibling; old.remove(); };
  news.forEach((node, index) => {
    const twin = twins[index];
    while (twin && !kept.has(next)) drop();
    if (twin && twin.dataset?.part !== node.dataset?.part) morph(twin, node);
    if (twin ? twin === next : !kept.has(next) && next?.nodeName === node.nodeName && !node.dataset?.part) {
      if (!twin && !next.isEqualNode(node)) morph(next, node);
      next = next.nextSibling;
    } else {
      if (!twin && node instanceof Element && next instanceof Element && !kept.has(next)) drop();
      live.insertBefore(twin ?? node, next);
    }
  });
  while (next) drop();
}

// Do something to the page, and leave what is at the top of the window where it is.
export function inPlace(change) {
  const inSight = (element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > 60 && top < innerHeight; // below the bar
  };
  const marks = [...document.querySelectorAll(".entry")].filter((entry) => scrollY > 0 && inSight(entry))
    .flatMap((entry) => [...entry.querySelectorAll(".head, .prose > *")]).filter(inSight)
    .map((mark) => [mark, mark.getBoundingClientRect().top]);
  change();
  const [mark, top] = marks.find(([mark]) => mark.checkVisibility()) ?? [];
  if (mark) scrollBy(0, mark.getBoundingClientRect().top - top);
}
