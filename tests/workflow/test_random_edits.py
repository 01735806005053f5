"""After any edits, an incremental build equals one from nothing, and both equal plain Python."""

import os
import random
import re
import shutil
from pathlib import Path

import pytest
from courses import Course

import lemmalab as ll
from lemmalab.build.fingerprint import walk
from lemmalab.build.fingerprint.modules import Modules
from lemmalab.experiment import loader

SCRIPT = "scripts/s/e.py"
TOP = """import os, pickle, numpy as np, pandas as pd, lemmalab as ll
import helper
from helper import shared
RNG, SEEN, BUFFER = np.random.default_rng(0), [], np.zeros(1)
a = b = c = 1
def f(): return 1
def g(): return 1
class Model: k = 1
"""
# K stands for a digit, and V and W for variables.
LINES = [
    "V = K",
    "V = W + K",
    "V += K",
    "V = f() + K",
    "V = RNG.integers(9, size=K).sum()",
    "V = SEEN.append(K) or W",
    "V = np.add(BUFFER, K, out=BUFFER)[0]",
    "V = shared() + helper.LEVEL",
    "helper.LEVEL = K",
    "def f(): return W + K",
    "def g(x=W): return x + f() + K",
    "@SEEN.append\ndef hook(): return K",
    "class Model:\n    k = K",
    "class Child(Model):\n    k = W",
    "if W > K: V = K",
    "V = int(ll.data_file('data/n.txt').read_text())",
    "V = int(os.environ.get('KNOB', K))",
    "# K",
]
TERMS = [
    *"abc",
    "f()",
    "g()",
    "RNG.integers(99)",
    "BUFFER[0]",
    "sum(x() if callable(x) else x for x in SEEN)",
    "shared()",
    "pickle.loads(b'chelper\\nTool\\n.').k",
    "Model.k",
]
HELPER = ["LEVEL = K", "def shared(): return LEVEL + K", "class Tool: k = K", "def unused(): K"]


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = [self.fill(self.random.choice(LINES)) for _ in range(6)]
        self.helper = [self.fill(line) for line in HELPER]
        self.terms = {stage: self.random.choice(TERMS) for stage in ("compute", "claims", "plot")}
        self.data = self.knob = "1"

    def fill(self, line):
        for mark, choices in (("V", "abc"), ("W", "abc"), ("K", "12345")):
            line = re.sub(rf"\b{mark}\b", self.random.choice(choices), line)
        return line

    def edit(self):
        choose, at = self.random.choice, self.random.randrange(len(self.lines))
        match self.random.randrange(8):
            case 0 | 1 | 2:
                self.lines[at] = self.fill(choose(LINES))
            case 3:
                self.lines.insert(self.random.randrange(6), self.lines.pop(at))
            case 4:
                self.helper[at % 4] = self.fill(HELPER[at % 4])
            case 5:
                self.terms[choose(list(self.terms))] = choose(TERMS)
            case 6:
                self.data = choose("12345")
            case 7:
                self.knob = choose("12345")

    def save(self, course):
        stages = """
def compute(params): return {{"t": pd.DataFrame({{"x": [float({compute})]}})}}
def claims(tables): yield ll.inequality("low", "Low.", tables["t"], "x", ">", -1.0 - {claims})
def plot(tables, figure): figure.subplots().plot([tables["t"]["x"][0], {plot}])
""".format(**self.terms)
        course.write(SCRIPT, TOP + "\n".join(self.lines) + stages)
        course.write("scripts/helper.py", "\n".join(self.helper))
        course.write("data/n.txt", self.data)


@pytest.mark.parametrize("seed", range(4))
def test_a_fingerprint_has_one_result_and_it_is_pythons(tmp_path, monkeypatch, seed):
    monkeypatch.chdir(tmp_path)
    writer, results = Writer(seed), {}
    for _ in range(60):
        writer.edit()
        writer.data = "1"
        writer.save(Course(tmp_path))
        expected = ll.run(SCRIPT).tables["t"]["x"][0]
        code = walk.of_script(_modules(), Path(SCRIPT), ["compute"])
        parts = {p: compile(one.tree(loader.source(p)), p, "exec") for p, one in code.parts.items()}
        with loader.imported(Path(SCRIPT), "", parts) as script:
            assert script.compute(None)["t"]["x"][0] == expected
        assert results.setdefault(code.digest, expected) == expected
    assert 5 < len(results) < 60  # some edits counted, and some did not


def _modules(first=Modules()):  # noqa: B008 (one look at the installed libraries serves all)
    modules = Modules()
    modules.installed = first.installed
    return modules


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_an_incremental_build_equals_one_from_nothing(course, tmp_path, seed):
    for folder in ("scripts", "report"):
        shutil.rmtree(course / folder)
    course.write("report/s/q.md", "---\nlabel: 1\n---\n::: question\nIs it << e.t.x >>?\n:::\n")
    writer = Writer(seed)
    for step in range(10):
        writer.edit()
        writer.edit()
        writer.save(course)
        ignore = shutil.ignore_patterns("results", ".snakemake")
        fresh = Course(shutil.copytree(course.folder, tmp_path / str(step), ignore=ignore))
        for one in (course, fresh):
            one.run(env=os.environ | {"KNOB": writer.knob})
        assert course.published == fresh.published
