// Keep this page as the course now makes it, and say what is wrong or yet to come.
import { inPlace, morph } from "./morph.js";

const root = document.documentElement;
const shown = document.getElementById("preview-script").dataset;
const path = decodeURIComponent(location.pathname.slice(1));
const isStudents = path.startsWith("questions/");

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const errors = make("div", { id: "preview-errors", role: "alert" });
const progress = make("span", { id: "preview-status", role: "status" });
const other = make("a", { id: "preview-edition" }, isStudents ? "Solutions" : "Students’ view");
const name = path.match(/^source\/([^/]+)/)?.[1].concat(".html") ?? path.replace(/^questions\//, "");
other.href = `/${isStudents ? "" : "questions/"}${encodeURI(name)}`;
other.addEventListener("click", () => {
  other.hash = scrollY > 0 && typeof currentEntry === "function" ? currentEntry().id : "";
});
// Outside the body, which is patched.
root.append(make("aside", { id: "preview", ariaLabel: "Preview" }, errors, make("p", {}, progress, other)));

function patch({ identity, fixed, frame, parts }) {
  if (fixed !== shown.fixed) return location.reload();
  const wanted = new DOMParser().parseFromString(frame, "text/html");
  const stubs = [...wanted.querySelectorAll("[data-part]")];
  for (const stub of stubs) if (parts[stub.dataset.part]) stub.outerHTML = parts[stub.dataset.part];
  if (root.matches(".study")) for (const fold of wanted.querySelectorAll("details.fold")) fold.open = false;
  inPlace(() => {
    morph(document.body, wanted.body);
    const changed = Object.keys(parts).map((key) => document.querySelector(`[data-part="${key}"]`));
    dispatchEvent(new CustomEvent("patched", { detail: changed.filter(Boolean) }));
  });
  document.title = wanted.title;
  // Setting it, even to what it is, would have the whole page styled again.
  if (root.lang !== wanted.documentElement.lang) root.lang = wanted.documentElement.lang;
  shown.page = identity;
  if (document.querySelector("[data-part]:empty")) location.reload();
}

// An error's lines start with their file and line.
function located(line) {
  const [, place, rest] = line.match(/^((?:\S[^:]*\.\w+|Snakefile)(?::\d+)?)(: .*)/) ?? [];
  return place ? [make("b", {}, place), `${rest}\n`] : [`${line}\n`];
}

let told = "";
function showErrors(view) {
  const text = view.errors.join("\n");
  const title = view.is_old && document.querySelector("main") ? "Error. This is the last good page." : "Error";
  if (told === (told = title + text)) return; // so that it stays folded, and its text selected
  const lines = make("pre", { tabIndex: 0 }, ...text.split("\n").flatMap(located));
  errors.replaceChildren(...(text ? [make("details", { open: true }, make("summary", {}, title), lines)] : []));
}

function showProgress({ errors, running, formulas, is_blocked }) {
  const names = running.map((subject) => subject.replace(/.*\/(all-)?/, ""));
  const doing = [
    names.length && `running ${names.length > 3 ? `${names.length} experiments` : names.join(", ")}`,
    formulas && `${formulas} formula${formulas > 1 ? "s" : ""} to check`,
  ].filter(Boolean).join("; ");
  progress.textContent = is_blocked ? "waiting for another run" : doing || (errors.length ? "not current" : "up to date");
  root.dataset.preview = errors.length ? "error" : doing ? "busy" : "current";
}

function show(view) {
  if (view.page) patch(view.page);
  root.classList.toggle("last-good", view.is_old);
  showErrors(view);
  showProgress(view);
}

// A browser has only six connections to a server, so a page that is out of sight gives its own up.
let events = null, retry = 0;
function connect() {
  events?.close();
  clearTimeout(retry);
  if (document.hidden) return root.classList.add("last-good");
  events = new EventSource(`/-/events?${new URLSearchParams({ path, page: shown.page })}`);
  events.onmessage = (event) => show(JSON.parse(event.data));
  events.onerror = () => {
    events.close();
    root.classList.add("last-good");
    root.dataset.preview = "error";
    progress.textContent = "the preview has stopped";
    retry = setTimeout(connect, 1000);
  };
}
document.addEventListener("visibilitychange", connect);
connect();
