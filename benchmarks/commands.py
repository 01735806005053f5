"""Each command on a small course and on large ones: processor time, and peak memory.

python benchmarks/commands.py [CASE ...]
"""

import ctypes
import itertools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir, suppress
from pathlib import Path

from lemmalab.results import layout
from lemmalab.results.versions import history, manifest

LEMMALAB = Path(sys.executable).with_name("lemmalab")
REPEATS = 3
PR_SET_CHILD_SUBREAPER = 36  # Linux's
# The rows of the table, whether a claim has a case for each, the questions, and the versions.
CASES = {
    "small": (10, True, 3, 2),
    "rows": (1_000_000, False, 3, 2),
    "cases": (1_000_000, True, 3, 2),
    "questions": (10, True, 300, 2),
    "versions": (10, True, 300, 200),
}
SCRIPT = """
import numpy as np
import pandas as pd
import lemmalab as ll

class Params(ll.Params):
    shift: int = 0

def compute(params):
    n = np.arange(1, ROWS + 1)
    return {"roots": pd.DataFrame({"n": n, "x": n / 7, "root": np.sqrt(n / 7 + params.shift)})}

def claims(tables):
    roots = tables["roots"].head(CASES).assign(bound=lambda table: table["x"] + 100)
    yield ll.inequality("below", "A root is below its bound.", roots, "root", "<=", "bound")
"""
SMALL = """
import pandas as pd

def compute(params):
    return {"one": pd.DataFrame({"x": [1]})}
"""
QUESTION = """---
label: LABEL
---
::: given
$x > 0$
:::
::: question
How large is a root?
:::
::: solution
Draft0: it is TEXT, and
$$x + LABEL > 0.$$
:::
"""
QUOTES = (
    "<< big.roots.root(n=1) >>, << big.roots.root(x=1.0) >> or << big.roots.root(n=ROWS) >>.\n"
    "::: check big.below\n:::\nThat is all"
)
Usage = tuple[float, float]
_edits = itertools.count(1)


def adopt_workers() -> None:
    """They outlive their parent, and would otherwise not be counted."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def call(course: Path, *arguments: str, status: int = 0) -> Usage:
    """Seconds of processor time in all its processes, and the megabytes of the largest."""
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen([LEMMALAB, *arguments], cwd=course, stdout=log, stderr=log)
        _, ending, usage = os.wait4(process.pid, 0)
        process.returncode, usages = os.waitstatus_to_exitcode(ending), [usage]
        with suppress(ChildProcessError):
            while True:
                usages.append(os.wait4(-1, 0)[2])
        if process.returncode != status:
            log.seek(0)
            sys.exit(f"lemmalab {' '.join(arguments)}:\n{log.read()}")
    return sum(u.ru_utime + u.ru_stime for u in usages), max(u.ru_maxrss for u in usages) / 1024


def new_course(folder: Path, rows: int, has_cases: bool, questions: int, versions: int) -> Path:
    call(folder.parent, "init", "--blank", folder.name)
    for name in ("scripts/sheet1/coin.py", "report/sheet1/coin.md"):
        (folder / name).unlink()
    (folder / "config/config.yaml").write_text("formats: [html]\n")
    script = SCRIPT.replace("ROWS", str(rows)).replace("CASES", str(rows if has_cases else 10))
    (folder / "scripts/sheet1/big.py").write_text(script)
    for label in range(1, questions + 1):
        text = QUOTES.replace("ROWS", str(rows)) if label == 1 else r"$\sqrt{x}$"
        question = QUESTION.replace("LABEL", str(label)).replace("TEXT", text)
        (folder / f"report/sheet1/{label}.md").write_text(question)
        if label % 3 == 0:
            (folder / f"scripts/sheet1/small{label}.py").write_text(SMALL)
    for shift in (1, 0):
        call(folder, "run", "--set", f"params.sheet1.big.shift={shift}")
    with chdir(folder):
        add_versions(versions - 2)
    return folder


def add_versions(count: int) -> None:
    """As runs with other seeds would, in a course that samples nothing."""
    latest = manifest.read(layout.MANIFEST)
    for seed in range(1, count + 1):
        content = {key: latest[key] for key in ("settings", "sheets", "experiments")}
        content["settings"] = content["settings"] | {"seed": seed}
        version = latest | manifest.identified(content)
        history.record(version["id"], manifest.encode(version))


def commands(course: Path) -> Iterator[tuple[str, Callable[[], Usage]]]:
    with chdir(course):
        shifted, published = history.versions()[-1].id, manifest.read(layout.MANIFEST)["id"]

    def edit_prose() -> Usage:
        path, word = course / "report/sheet1/1.md", f"Draft{next(_edits)}"
        path.write_text(path.read_text().replace("Draft", word + " ", 1))
        usage = call(course, "run")
        assert word in (course / "results/report/sheet1.html").read_text()
        return usage

    def export() -> Usage:
        shutil.rmtree(course / "site", ignore_errors=True)
        return call(course, "export", "site")

    yield "prose edit", edit_prose
    yield "run, no change", lambda: call(course, "run")
    yield "export", export
    yield "diff, the same", lambda: call(course, "diff", "site", published)
    yield "diff, every row", lambda: call(course, "diff", shifted, published, status=1)
    yield "verify", lambda: call(course, "verify")
    yield "versions", lambda: call(course, "versions")
    # With no answer to its question, it does all but delete.
    yield "prune", lambda: call(course, "prune", "--keep", "1", status=1)


def main() -> None:
    if unknown := set(sys.argv[1:]) - set(CASES):
        sys.exit(f"no case {', '.join(unknown)}: choose from {', '.join(CASES)}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # installed programs have bytecode
    adopt_workers()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    with tempfile.TemporaryDirectory() as scratch:
        small = new_course(Path(scratch, "small"), *CASES["small"])
        for case in sys.argv[1:] or list(CASES)[1:]:
            large = new_course(Path(scratch, f"large-{case}"), *CASES[case])
            print(f"{case:18}{'small':>16}{'large':>18}{'ratios':>14}")
            for (name, few), (_, many) in zip(commands(small), commands(large), strict=True):
                rounds = [(*few(), *many()) for _ in range(REPEATS)]
                s, mb, large_s, large_mb = map(statistics.median, zip(*rounds, strict=True))
                print(
                    f"  {name:16}{s:7.2f} s{mb:4.0f} MB{large_s:8.2f} s{large_mb:5.0f} MB"
                    f"{large_s / s:8.2f}{large_mb / mb:6.2f}",
                    flush=True,
                )
            shutil.rmtree(large)


if __name__ == "__main__":
    main()
