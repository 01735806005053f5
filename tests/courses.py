"""A small course, and a way to run commands on it as a user would."""

import csv
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import textwrap
import time
from dataclasses import dataclass
from pathlib import Path

from lemmalab.locations import BUNDLED
from lemmalab.results.digests import folder_digests

BIN = Path(sys.executable).parent
EXPERIMENT_RULES = ("compute", "sample", "merge")

FILES = {
    "config/config.yaml": "formats: [html]\n",
    "data/weights.csv": "weight\n1\n2\n",
    "scripts/outer.py": """
        from inner import factor

        def scaled(x):
            return factor() * x
        """,
    "scripts/inner.py": """
        def factor():
            return 2
        """,
    "scripts/week1/squares.py": """
        import pandas as pd
        import lemmalab as ll
        from outer import scaled

        class Params(ll.Params):
            n: int = ll.Field(default=3, ge=1)

        def compute(params):
            x = scaled(params.n)
            return {"values": pd.DataFrame({"x": [x], "square": [x * x]})}

        def claims(tables):
            yield ll.inequality("grows", "$x \\\\le x^2$", tables["values"], "x", "<=", "square")

        def plot(tables, figure):
            axes = figure.subplots()
            axes.plot(tables["values"]["x"], "o")
            axes.set_xlabel("first label")
        """,
    "scripts/week1/coin.py": """
        import lemmalab as ll

        def sample(params, rng):
            draws = rng.random(1000)
            row = {"hits": (draws < 0.5).sum(), "trials": 1000, "total": draws.sum(), "top": draws.max()}
            return {"flips": ll.tally([row], sums=["hits", "trials", "total"], maxima=["top"])}

        def claims(tables):
            yield ll.probability("fair", "Heads are not too common.", tables["flips"], "<=", 0.7, by=[])
        """,
    "scripts/week2/weights.py": """
        import pandas as pd
        import lemmalab as ll

        WEIGHTS = ll.data_file("data/weights.csv")

        def compute(params):
            return {"sums": pd.DataFrame({"total": [pd.read_csv(WEIGHTS)["weight"].sum()]})}

        def claims(tables):
            yield ll.inequality("positive", "The total is positive.", tables["sums"], "total", ">", 0)
        """,
    "report/week1/squares.md": """
        ---
        label: 1
        title: Squares
        ---
        ::: question
        Is a square larger?
        :::
        ::: solution
        The square is exactly << squares.values.square >> here.
        :::
        ::: check squares.grows
        :::
        ::: figure squares
        One point.
        :::
        """,
    "report/week1/coin.md": """
        ---
        label: 2
        title: Coins
        ---
        ::: question
        Is the coin fair?
        :::
        ::: solution
        Fair enough.
        :::
        ::: check coin.fair
        :::
        """,
    "report/week2/weights.md": """
        ---
        label: 1
        title: Weights
        ---
        ::: question
        Add the weights.
        :::
        ::: solution
        They total << weights.sums.total >> in all.
        :::
        ::: check weights.positive
        :::
        """,
}


@dataclass(frozen=True)
class Run:
    output: str

    @property
    def tasks(self):
        """What ran, as "rule sheet/name"."""
        return set(re.findall(r"^\[\d+/\d+\] (\w+ \S+)", self.output, re.MULTILINE))

    @property
    def simulated(self):
        return {task for task in self.tasks if task.startswith(EXPERIMENT_RULES)}


@dataclass(frozen=True)
class Course:
    folder: Path

    def __truediv__(self, name):
        return self.folder / name

    def call(self, *arguments, status=0, program=BIN / "lemmalab", prefix=(), **options):
        done = subprocess.run(
            [*prefix, program, *map(str, arguments)],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=900,
            **({"input": ""} | options),
        )
        assert done.returncode == status, done.stdout
        assert "Traceback" not in done.stdout, done.stdout
        return Run(done.stdout)

    def run(self, *arguments, **options):
        return self.call("run", *arguments, **options)

    def snakemake(self, *arguments, **options):
        return self.call(*arguments, program=BIN / "snakemake", **options)

    def start(self, *arguments, prefix=(), command=("lemmalab", "run"), **options):
        """A run in the background, in a process group of its own."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT} | options
        # A shell's background job ignores Ctrl-C, and nohup a hang-up. Both pass that on.
        ignored = (signal.SIGINT, signal.SIGHUP)
        options["preexec_fn"] = lambda: [signal.signal(one, signal.SIG_DFL) for one in ignored]
        command = [*prefix, BIN / command[0], *command[1:], *arguments]
        return subprocess.Popen(
            command, cwd=self.folder, text=True, start_new_session=True, **options
        )

    def write(self, name, text):
        (self / name).parent.mkdir(parents=True, exist_ok=True)
        (self / name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")

    def read(self, name):
        return (self / name).read_text(encoding="utf-8")

    def page(self, name):
        """A page's text, without its tags."""
        return re.sub(r"<[^>]*>", "", self.read(f"results/{name}.html"))

    def edit(self, name, old, new):
        assert old in self.read(name)
        (self / name).write_text(self.read(name).replace(old, new), encoding="utf-8")

    def table(self, name):
        return list(csv.DictReader(self.read(f"results/report/data/{name}.csv").splitlines()))

    @property
    def manifest(self):
        return json.loads(self.read("results/manifest.json"))

    @property
    def published(self):
        """The digest of each published file."""
        return {name: folder_digests(self / "results" / name) for name in ("report", "questions")}


def small_course(folder):
    course = Course(folder)
    for name, text in FILES.items():
        course.write(name, text)
    shutil.copy(BUNDLED / "Snakefile", folder)
    return course


def experiment(course, code):
    """Write scripts/s/e.py, in which T(x) is a table of one cell, and HERE the course folder."""
    top = "import os, sys, numpy as np, pandas as pd, lemmalab as ll\n"
    top += 'def T(x): return {"t": pd.DataFrame({"x": [x]})}\n'
    course.write(
        "scripts/s/e.py", top + textwrap.dedent(code).strip().replace("HERE", str(course.folder))
    )


def cell(course, *arguments, **options):
    """Run that script, and return its first row as text."""
    folder = course.run("s/e", *arguments, **options).output.split("Tables: ")[1].split()[0]
    return course.read(f"{folder}/t.csv").splitlines()[1]


def wait_until(condition, seconds=120):
    end = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.02)
    return found


def gate(course, script, function, folder):
    """Make a function wait, once it has begun, until `folder/go` exists."""
    line = next(line for line in course.read(script).splitlines() if f"def {function}(" in line)
    wait = f"""
    import os, time
    os.makedirs({str(folder / "begun")!r}, exist_ok=True)
    while not os.path.exists({str(folder / "go")!r}):
        time.sleep(0.02)
    os.stat({str(folder / "go")!r})  # the guard's last look may have come just before it was made"""
    course.edit(script, line, line + wait)


def path_without(program, folder):
    """An environment whose PATH has all but one of the programs that a run calls."""
    for name in {"bash", "sh", "which", "git", "pdflatex", "sbatch", "squeue"} - {program}:
        if found := shutil.which(name):
            (folder / name).symlink_to(found)
    return os.environ | {"PATH": str(folder)}
