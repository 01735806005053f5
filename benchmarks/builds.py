"""Building the bundled course: against Quarto, by each interface, and at ten times its size."""

import itertools
import json
import operator
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import quarto
from workload import Prepared, Workload

from lemmalab.results.versions.manifest import claims

BIN = Path(sys.executable).parent
ALL = "[html,tex,pdf]"
WRITEUP, SCRIPT = "report/exam/2.7.md", "scripts/exam/chebyshev.py"
Shown = dict[str, str]  # each claim's verdict, and the figures
Reader = Callable[[], Shown]  # a job returns one, so that reading its results is not timed
Edit = Callable[[Path], None]
_edits = itertools.count(1)


def new_course(folder: Path, copies: int = 1) -> Path:
    subprocess.run([BIN / "lemmalab", "init", folder], check=True, capture_output=True)
    for sheet, copy in itertools.product(list(folder.glob("*/*/")), range(2, copies + 1)):
        if sheet.parent.name in ("scripts", "report"):
            shutil.copytree(sheet, f"{sheet}{copy}")
    return folder


def run(course: Path, program: str, *arguments: str) -> str:
    command = [BIN / program, *arguments]
    return subprocess.run(command, cwd=course, check=True, capture_output=True, text=True).stdout


def built(course: Path, *command: str) -> Reader:
    run(course, *command)

    def read() -> Shown:
        found = claims(json.loads((course / "results/manifest.json").read_bytes()))
        verdicts = {name: claim["verdict"] for name, claim in found.items()}
        return verdicts | _figures(course / "results/report/figures")

    return read


def _figures(folder: Path) -> Shown:
    files = folder.glob("*/*.svg")
    return {f"{file.parent.name}/{file.stem.replace('.', '-')}": "drawn" for file in files}


def lemmalab(course: Path, formats: str = ALL) -> Reader:
    return built(course, "lemmalab", "run", "--cores", "2", "--set", f"formats={formats}")


def snakemake(course: Path, formats: str) -> Reader:
    return built(course, "snakemake", "--cores", "2", "--config", f"formats={formats}")


def from_python(course: Path) -> Reader:
    """One experiment with its verdicts and figures, in a new process. It makes no page."""
    text = run(course, "python", "-c", f"import cells; cells.experiment({SCRIPT!r})")
    return lambda: dict(re.findall(r"^VERDICT (\S+) (\w+)", text, re.MULTILINE))


def clean(course: Path) -> None:
    """Without results, and without compiled kernels."""
    for name in ("results", ".snakemake", "_freeze", ".quarto", ".jupyter_cache"):
        shutil.rmtree(course / name, ignore_errors=True)
    os.environ["NUMBA_CACHE_DIR"] = str(course / ".snakemake/kernels")


def unchanged(course: Path) -> None:
    pass


def edit_word(course: Path) -> None:
    path = course / WRITEUP
    path.write_text(re.sub(r"\*\*Idea\d*", f"**Idea{next(_edits)}", path.read_text()))


def edit_experiment(course: Path) -> None:
    path = course / SCRIPT
    text, count = re.subn(r"default=100_\d+", f"default=100_{next(_edits):03}", path.read_text())
    assert count == 1
    path.write_text(text)


def workloads() -> Iterator[Workload]:
    with tempfile.TemporaryDirectory() as scratch:
        course = cache(lambda name, copies=1: new_course(Path(scratch, name), copies))
        yield from _against_quarto(course)
        yield from _alone(course)
    yield Workload("lemmalab --help", partial(run, Path(), "lemmalab", "--help"), {}, operator.eq)


def _against_quarto(course: Callable[..., Path]) -> Iterator[Workload]:
    """A target is against each of its layouts, and so against the best.

    With a document a question, Quarto makes no page or PDF of the sheet, which is all our work
    after an edit to prose. So that layout has a row of its own there.
    """
    command = cache(quarto.command)

    def ours(edit: Edit, build: Callable[..., Reader], formats: str) -> Prepared:
        return Prepared(
            lambda: edit(course("ours")), lambda: build(course("ours"), formats), edit is clean
        )

    def theirs(edit: Edit, layout: str, formats: str) -> Prepared:
        arguments: list[str] = []

        def before() -> None:
            edit(course(layout))
            document = quarto.write_project(course(layout), layout)[WRITEUP]
            # After an edit, its quickest way is that document alone, in a kernel that stays alive.
            is_edit = edit in (edit_word, edit_experiment)
            arguments[:] = [document, "--execute-daemon", "60"] * is_edit
            arguments.extend(["--to", "html"] * (formats == "html"))
            command()

        def render() -> Reader:
            quarto.render(command(), folder := course(layout), *arguments)
            return lambda: quarto.verdicts(folder) | _figures(folder / "figures")

        # One cell's change makes it run all those of the document.
        is_long = edit is clean or (edit, layout) == (edit_experiment, "sheet")
        return Prepared(before, render, is_long)

    def edit_for_python() -> None:
        edit_experiment(course("python"))
        shutil.copy(Path(__file__).with_name("cells.py"), course("python"))

    python = {"Python": Prepared(edit_for_python, lambda: from_python(course("python")))}
    cases = [
        ("cold", clean, ALL, quarto.LAYOUTS, 2),
        ("nothing changed", unchanged, "html", ["sheet"], 2),
        ("one word edited", edit_word, "html", ["sheet"], 5),
        ("one word edited, against its question alone", edit_word, "html", ["question"], 2),
        ("one experiment edited", edit_experiment, "html", ["question"], 2),
        ("one word edited", edit_word, ALL, ["sheet"], 5),
        ("one word edited, against its question alone", edit_word, ALL, ["question"], 2),
        ("one experiment edited", edit_experiment, ALL, quarto.LAYOUTS, 2),
    ]
    for name, edit, formats, layouts, target in cases:
        yield Workload(
            f"course, {name}, {'HTML and PDF' if formats == ALL else 'HTML'}",
            ours(edit, lemmalab, formats),
            {f"Quarto, a document a {one}": theirs(edit, one, formats) for one in layouts},
            _same if edit in (clean, unchanged) else _same_where_edited,
            target,
            repeats=3,
            ways={"snakemake": ours(edit, snakemake, formats)}
            | (python if (edit, formats) == (edit_experiment, ALL) else {}),
        )


def _alone(course: Callable[..., Path]) -> Iterator[Workload]:
    def job(edit: Edit, *which: object) -> Prepared:
        return Prepared(
            lambda: edit(course(*which)), lambda: lemmalab(course(*which)), edit is clean
        )

    cases = [
        ("cold", clean, 0.1),
        ("nothing changed", unchanged, 0.5),
        ("one word edited", edit_word, 0.5),
    ]
    for name, edit, target in cases:
        yield Workload(
            f"340 questions with PDFs, {name}",
            job(edit, "large", 10),
            {"the bundled 34": job(edit, "ours")},
            lambda many, few: few().items() <= many().items() and len(many()) == 10 * len(few()),
            target,
        )


def _same(ours: Reader, theirs: Reader) -> bool:
    return ours() == theirs() != {}


def _same_where_edited(ours: Reader, theirs: Reader) -> bool:
    """The other documents may never have been rendered."""
    return "exam/chebyshev.bound" in theirs() and theirs().items() <= ours().items()
