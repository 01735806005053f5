"""Claims that come out otherwise, and scripts that go wrong."""

import os
import pty
import shutil

import pytest
from courses import path_without

SQUARES, COIN = "scripts/week1/squares.py", "scripts/week1/coin.py"


@pytest.mark.parametrize(("bound", "verdict"), [("0.3", "refuted"), ("0.51", "inconclusive")])
def test_an_unexpected_verdict_fails_with_the_report_written(built, bound, verdict):
    before = built.read("results/report/week1.html")
    built.edit(COIN, "0.7", bound)
    for _ in range(2):  # the second time nothing is left to build, and it must still fail
        assert f"UNEXPECTED week1/coin.fair: {verdict}" in built.run(status=1).output
    assert f"coin.fair,sampled,holds,{verdict}" in built.read("results/claims.csv")
    page = built.read("results/report/week1.html")
    assert page.lower().count("unexpected") > before.lower().count("unexpected")
    assert "UNEXPECTED week1/coin.fair" in built.snakemake("--cores", "all", status=1).output


@pytest.mark.parametrize("front", ["lemmalab", "snakemake"])
@pytest.mark.slow
def test_a_crash_is_named_the_others_finish_and_the_report_stays(built, front):
    before = built.published
    built.edit("scripts/inner.py", "return 2", "return 2 // 0")
    built.edit("data/weights.csv", "2", "7")
    if front == "lemmalab":
        output = built.run("--cores", "1", status=1).output
    else:
        output = built.snakemake("--cores", "1", "--keep-going", status=1).output
    assert "scripts/inner.py:2: ZeroDivisionError" in output
    (log,) = [p for p in (built / "results/logs").rglob("compute-*") if "Zero" in p.read_text()]
    assert str(log.relative_to(built.folder)) in output and "squares.py" in log.read_text()
    assert built.published == before
    built.edit("scripts/inner.py", "return 2 // 0", "return 2")
    assert built.run().tasks == set()


@pytest.mark.parametrize(
    ("script", "old", "new", "message"),
    [
        (
            SQUARES,
            '{"values": pd',
            '[1] or {"values": pd',
            "squares.py:8: compute() must return a dict",
        ),
        (
            SQUARES,
            '"square": [x * x]',
            '"square": [[x]]',
            "column 'square' of table 'values' holds list",
        ),
        (SQUARES, '"<=", "square"', '"<=", "sqare"', "squares.py:13: "),
        (SQUARES, 'tables["values"]["x"]', 'tables["values"]["y"]', "squares.py:17: KeyError: 'y'"),
        (SQUARES, 'tables["values"]["x"]', 'tables["value"]["x"]', "did you mean 'values'"),
        (SQUARES, "yield ll", "claim = ll", "claims() must yield claims"),
        (SQUARES, "params.n", "params.nn", "did you mean 'n'?"),
        (SQUARES, "x^2$", "\\frac{x}{2}$", 'write it as r"..."'),
        (COIN, '["hits", "trials", ', '["hits", ', "put 'trials' in sums="),
        (COIN, "0.7, by", "0.7, trials='top', by", "'top' is not summed over the batches"),
        (SQUARES, "    yield ll", "    for _ in 'ab': yield ll", "two claims are named 'grows'"),
        (SQUARES, "x = scaled(params.n)", "import sys; sys.exit(0)", "squares.py:9: SystemExit"),
        (SQUARES, "x = scaled(params.n)", "import os; os._exit(0)", "the process was ended"),
        (SQUARES, "x = scaled(params.n)", "import os; os.abort()", "ended by SIGABRT"),
        (
            COIN,
            "rng.random",
            "__import__('numpy').random.default_rng(1).random",
            "draws nothing from its rng",
        ),
        (
            COIN,
            "rng.random",
            "__import__('numpy').random.seed(0) or rng.random",
            "global random generator",
        ),
    ],
)
@pytest.mark.slow
def test_a_faulty_script_is_told_in_the_authors_terms(course, script, old, new, message):
    course.edit(script, old, new)
    assert message in course.run(script, status=1).output


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (SQUARES, "def claims(tables):", "def claims(tables)", "squares.py:12: syntax error"),
        (SQUARES, "def claims(", "def claim(", "squares.py:12: nothing uses 'claim'"),
        (SQUARES, "yield ll", "ll", "squares.py:13: this claim would be dropped"),
        (SQUARES, "claims(tables)", "claims(tables, params)", "write it as claims(tables)"),
        (SQUARES, "n: int =", "n =", "squares.py:5: a parameter needs its type"),
        (SQUARES, "from outer", "from .outer", "without the leading dot"),
        ("scripts/inner.py", "return 2", "return 2 +", "scripts/inner.py:2: syntax error"),
        (
            "scripts/week2/weights.py",
            "data/weights",
            "data/wieghts",
            "weights.py:4: there is no file",
        ),
        ("report/week1/coin.md", "::: solution", "::: soltion", "report/week1/coin.md:8"),
        ("report/week1/coin.md", "check coin.", "check con.", "did you mean 'coin'"),
        ("report/week1/coin.md", "label: 2", "label: 1", "already used"),
        ("report/week1/squares.md", "figure squares", "figure coin", "draws no figure"),
    ],
)
def test_bad_input_is_found_before_any_experiment_runs(course, file, old, new, message):
    course.edit(file, old, new)
    assert message in course.run(status=2).output
    assert not (course / "results/artifacts").exists()


def test_plain_snakemake_reports_bad_input_too(course):
    output = course.snakemake("--cores", "1", "--config", "sede=1", status=2).output
    assert "did you mean 'seed'" in output


def test_backup_and_hidden_files_are_ignored(built):
    for name in (".#coin.md", "#coin.md#", "coin.md~", "coin.md.bak", "._coin.md", "~$coin.md"):
        built.write(f"report/week1/{name}", "not a write-up")
        built.write(f"scripts/week1/{name.replace('.md', '.py')}", "def compute(")
    assert built.run().tasks == set()


@pytest.mark.slow
def test_without_tex_the_run_succeeds_and_says_what_to_install(built, tmp_path):
    run = built.run("--set", "formats=[html, pdf]", env=path_without("pdflatex", tmp_path))
    assert run.output.count("texlive-latex-recommended") == 1
    assert (built / "results/report/week1.tex").exists()
    assert not list((built / "results/report").glob("*.pdf"))
    assert "week1.pdf" not in built.read("results/report/index.html")


def test_a_terminal_gets_a_progress_bar(course):
    ours, theirs = pty.openpty()
    process = course.start("week2", stderr=theirs, env=os.environ | {"TERM": "xterm"})
    os.close(theirs)
    shown = b""
    with pytest.raises(OSError):  # the terminal closes when the run ends
        while chunk := os.read(ours, 4096):
            shown += chunk
    assert "1 claim: 1 hold" in process.communicate()[0]
    assert "━" in shown.decode() and b"[1/" not in shown


def test_slurm_without_sbatch_says_so_at_once(course, tmp_path):
    output = course.run("--slurm", status=2, env=path_without("sbatch", tmp_path)).output
    assert "sbatch" in output and not (course / "results").exists()


def test_a_folder_with_no_course_says_how_to_get_one(course):
    shutil.rmtree(course.folder)
    course.folder.mkdir()
    assert "lemmalab init" in course.run(status=2).output
    assert not list(course.folder.iterdir())


@pytest.mark.parametrize(
    ("top", "line", "message"),
    [
        ("R = np.random.default_rng(0)", "R.random()", "sample() changes 'R'"),
        ("X = np.arange(9)", "rng.shuffle(X)", "sample() changes 'X'"),
        ("SEEN = {'k': []}", "SEEN['k'].append(1)", "sample() changes 'SEEN'"),
        ("class C: _x = 0\nM = C()", "M._x += 1", "sample() changes 'M'"),
        ("import types; M = types.SimpleNamespace()", "M.x = 1", "sample() changes 'M'"),
        ("import inner; inner.calls = 0", "inner.calls += 1", "sample() changes 'calls'"),
        ("import numba; draw = numba.njit(lambda: np.random.random())", "draw()", "global random"),
    ],
)
@pytest.mark.slow
def test_a_batch_may_not_depend_on_those_before_it(course, top, line, message):
    course.edit(
        COIN,
        "def sample(params, rng):",
        f"import numpy as np\n{top}\ndef sample(params, rng):\n    {line}",
    )
    assert message in course.run(COIN, status=1).output


def test_a_loosely_typed_parameter_cannot_be_overridden(course):
    course.edit(SQUARES, "    n: int", "    sizes: list = [1]\n    n: int")
    assert "list[int]" in course.run("--set", "params.week1.squares.sizes=[9]", status=2).output


@pytest.mark.slow
def test_ordinary_names_and_library_calls_are_no_trouble(course):
    top = """from random import sample
import importlib.metadata, inspect, math, numpy as np, sympy
plot_range = (0, 1)
def compute(params):
    sympy.lambdify(sympy.Symbol("t"), 1), importlib.metadata.version("numpy"), inspect.stack()
    np.testing.assert_allclose(1, 1)"""
    course.edit(SQUARES, "def compute(params):", top)
    course.edit(SQUARES, "[x * x]", '[x * x], "huge": [math.factorial(2000)]')
    course.edit(SQUARES, '"<=", "square"', '"<=", "square", by=[]')
    course.run("week1")
    assert "exactly 36 here" in course.page("report/week1")


def test_another_directory_is_refused(built, tmp_path):
    assert "go to that folder" in built.run("--", "--directory", tmp_path, status=2).output
