"""From a save to the screen, in Chromium; and a prose edit with `run`, as a sheet grows.

python benchmarks/preview.py [FOLDER]

It writes results/preview.csv. Courses are built in FOLDER, where a later measurement finds them, or
else in a temporary one.
"""

import csv
import itertools
import os
import re
import shutil
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import quarto
from builds import BIN, lemmalab, new_course
from long_sheet import write_course
from playwright.sync_api import Browser, Page, sync_playwright

OUTPUT = Path("results/preview.csv")
ROUNDS = 7
# Notes the time at which the browser has drawn the first frame in which a condition holds.
_WATCH = """(condition) => new Promise((done, fail) => {
    setTimeout(() => fail(new Error(`never: ${condition}`)), 60000);
    const holds = new Function(`return ${condition}`);
    const look = () => holds() ? setTimeout(() => done(Date.now())) : requestAnimationFrame(look);
    requestAnimationFrame(look);
})"""
# Notes when the first of a question's formulas that are waiting is drawn with its verdict.
_VERDICT = """(id) => {
    const entry = document.getElementById(id);
    let most = window.verdict = 0;
    const observer = new MutationObserver(() => {
        const waiting = entry.querySelectorAll(".margin > summary .pending").length;
        if (waiting >= most) return void (most = waiting);
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => { window.verdict = Date.now(); }));
    });
    observer.observe(entry, { subtree: true, childList: true, attributes: true });
}"""
# A solution as far as the first relation of its first display, if no block stands before that.
_DISPLAY = re.compile(r"(::: solution\n)((?:(?!\$\$|:::).)*\$\$[^$]*?(?:\\[lg]e |= ))", re.DOTALL)
_numbers = itertools.count(int(time.time()) % 100_000)  # no edit has been seen before


class Case(NamedTuple):
    name: str
    folder: Path
    sheet: str
    question: str

    @property
    def writeup(self) -> Path:
        return self.folder / f"report/{self.sheet}/{self.question}.md"


def edit_word(case: Case) -> str:
    word = f"Idea{next(_numbers)}"
    case.writeup.write_text(re.sub(r"Idea\d*", word, case.writeup.read_text()))
    return word


def edit_formula(case: Case) -> str:
    """A space in its solution's first display, to have it checked again, and a word to see."""
    word, text = f"Word{next(_numbers)}", case.writeup.read_text()
    case.writeup.write_text(_DISPLAY.sub(rf"\1{word} \2 ", text, count=1))
    return word


def add_equation(case: Case) -> str:
    """It moves the number of every later one."""
    number, text = str(next(_numbers)), case.writeup.read_text()
    equation = f"$${number} > 0 \\label{{eq:{number}}}$$\n"
    case.writeup.write_text(text.replace("::: question\n", f"::: question\n{equation}"))
    return number


@contextmanager
def served(browser: Browser, folder: Path, command: list[str], page: str) -> Iterator[Page]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    process = subprocess.Popen(
        [*command, "--port", str(port)],
        cwd=folder,
        env=os.environ | {"QUARTO_PYTHON": sys.executable},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        while process.poll() is None:
            with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.1)
        with browser.new_context(viewport={"width": 1400, "height": 900}) as context:
            context.set_default_timeout(300_000)
            # Quarto's pages ask other hosts for MathJax: it is spared that, and the typesetting.
            context.route(re.compile("^https:"), lambda route: route.abort())
            tab = context.new_page()
            tab.goto(f"http://127.0.0.1:{port}/{page}")
            yield tab
    finally:
        os.killpg(process.pid, signal.SIGINT)
        process.wait()


def until(tab: Page, condition: str, start: float) -> float:
    return float(tab.evaluate(_WATCH, condition)) / 1000 - start


def ours(browser: Browser, case: Case) -> dict[str, list[float]]:
    """Formulas are edited in up to 20 questions, since what a verdict costs varies widely."""
    times: dict[str, list[float]] = defaultdict(list)
    command = [str(BIN / "lemmalab"), "preview", "--no-open", "--set", "formats=html"]
    paths = sorted(case.writeup.parent.glob("*.md"))
    others = [case._replace(question=p.stem) for p in paths if _DISPLAY.search(p.read_text())]
    edits = [("prose", edit_word, case)] * ROUNDS + [("new equation", add_equation, case)] * 3
    edits += [("formula", edit_formula, one) for one in others[:: -(-len(others) // 20)]]
    is_current = "document.documentElement.dataset.preview === 'current'"
    texts = {one.writeup: one.writeup.read_text() for _, _, one in edits}
    with ExitStack() as stack:
        for path, text in texts.items():
            stack.callback(path.write_text, text)
        tab = stack.enter_context(served(browser, case.folder, command, f"{case.sheet}.html"))
        tab.wait_for_function(is_current)
        time.sleep(2)
        for name, edit, one in edits:
            entry = f"document.getElementById('q-{one.question}')"
            tab.evaluate(f"{entry}.scrollIntoView()")
            tab.evaluate(_VERDICT, f"q-{one.question}")
            time.sleep(0.7)
            start, word = time.time(), edit(one)
            times[name].append(until(tab, f"{entry}.textContent.includes('{word}')", start))
            until(tab, is_current, start)
            if name == "formula" and (verdict := tab.evaluate("verdict")):  # if it is a checked one
                times["verdict"].append(verdict / 1000 - start)
    return times


def theirs(browser: Browser, case: Case, layout: str, copy: Path) -> list[float]:
    """It previews the one document, with its cells' output cached."""
    for name in ("report", "scripts", "config"):
        shutil.copytree(case.folder / name, copy / name, dirs_exist_ok=True)
    shutil.copy(case.folder / "Snakefile", copy)
    case, times = case._replace(folder=copy), []
    document = quarto.write_project(copy, layout)[f"report/{case.sheet}/{case.question}.md"]
    command = [*quarto.command(), "preview", document, "--no-browser", "--to", "html"]
    with served(browser, copy, command, document.replace(".qmd", ".html")) as tab:
        for _ in range(4):
            time.sleep(2)
            word = edit_word(case)
            quarto.write_project(copy, layout)
            start = (copy / document).stat().st_mtime
            tab.wait_for_function(f"document.body?.textContent.includes('{word}')")
            times.append(time.time() - start)
    return times[1:]


def with_run(case: Case) -> Callable[[], float]:
    def timed() -> float:
        word, start = edit_word(case), time.perf_counter()
        lemmalab(case.folder, "html")
        seconds = time.perf_counter() - start
        assert word in (case.folder / f"results/report/{case.sheet}.html").read_text()
        return seconds

    return timed


def measure(top: Path, browser: Browser) -> Iterator[tuple[str, list[float], str]]:
    """Each figure's name and times, and the name of the one that it is compared with."""
    bundled = Case("bundled", top / "bundled", "exam", "2.7")
    short, long = (
        Case(f"{count} questions", top / str(count), "long", str(count // 2)) for count in (30, 300)
    )
    if not bundled.folder.exists():
        new_course(bundled.folder)
    for case in (short, long):
        write_course(case.folder, int(case.folder.name))
    for case in (bundled, long, short):
        lemmalab(case.folder, "html")
    jobs = [with_run(short), with_run(long)]
    few, many = zip(*([job() for job in jobs] for _ in range(ROUNDS)), strict=True)
    yield "run, prose, 30 questions", list(few), ""
    yield "run, prose, 300 questions", list(many), "run, prose, 30 questions"
    for case in (bundled, long):
        for name, times in ours(browser, case).items():
            yield f"preview, {name}, {case.name}", times, ""
        for layout in quarto.LAYOUTS:
            times = theirs(browser, case, layout, top / f"quarto-{case.sheet}-{layout}")
            name = f"quarto preview, a document a {layout}, {case.name}"
            yield name, times, f"preview, prose, {case.name}"


def main() -> None:
    # Installed programs have bytecode, and imports take three times as long without it.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    OUTPUT.parent.mkdir(exist_ok=True)
    medians: dict[str, float] = {}
    with (
        tempfile.TemporaryDirectory() as scratch,
        sync_playwright() as playwright,
        OUTPUT.open("w", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(("workload", "seconds", "against", "ratio", "times"))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, times, other in measure(Path(*sys.argv[1:2] or [scratch]).absolute(), browser):
            median = medians[name] = statistics.median(times)
            ratio = f"{median / medians[other]:.1f}" if other else ""
            writer.writerow(
                (name, f"{median:.3f}", other, ratio, " ".join(f"{t:.3f}" for t in times))
            )
            print(f"{name}: {median:.3f} s" + f", {ratio} times {other}" * bool(other), flush=True)


if __name__ == "__main__":
    main()
