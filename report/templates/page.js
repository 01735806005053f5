// The theme switch, and switches in general. A page reads well without any of this.
const root = document.documentElement;
root.classList.add("js");

// Storage is refused in some private windows; a choice then lasts as long as the page.
function recall(name) {
  try { return localStorage.getItem(`lemmalab-${name}`); } catch { return null; }
}
function remember(name, value) {
  try { localStorage.setItem(`lemmalab-${name}`, value); } catch {}
}

function addSwitch(name, byDefault, apply) {
  let on = JSON.parse(recall(name)) ?? byDefault;
  apply(on);
  addEventListener("DOMContentLoaded", () => {
    const button = document.getElementById(name);
    const show = () => { button.setAttribute("aria-pressed", on); apply(on); };
    button?.addEventListener("click", () => { on = !on; remember(name, on); show(); });
    if (button) show();
  });
}

addSwitch("theme", matchMedia("(prefers-color-scheme: dark)").matches, (dark) => {
  root.dataset.theme = dark ? "dark" : "light";
});
