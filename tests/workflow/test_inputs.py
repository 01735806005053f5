"""Whatever a script uses is in its fingerprint, or is refused with what to declare."""

import ctypes
import os
import shutil
import site
import sqlite3
import subprocess
import sys

import h5py
import pytest
from courses import cell, experiment

slow = pytest.mark.slow


def test_a_variable_that_is_named_counts_and_no_other_is_seen(course):
    experiment(
        course,
        """
        import subprocess
        def compute(params):
            other = subprocess.check_output(["sh", "-c", "printenv OTHER || echo unset"], text=True)
            return T(os.environ.get("TRIALS", "10") + other.strip())
        """,
    )
    assert cell(course) == "10unset"
    assert cell(course, env=os.environ | {"TRIALS": "99", "OTHER": "set"}) == "99unset"


@slow
@pytest.mark.parametrize(
    "code", ["os.environ.get('TRI' + 'ALS')", "os.path.expandvars('$TRIALS')", "E.get('TRIALS')"]
)
def test_a_variable_that_is_not_spelt_out_is_refused(course, code):
    experiment(course, f"E = os.environ\ndef compute(params): return T(str({code}))")
    output = course.run("s/e", status=1).output
    assert "e.py:4: reads the environment variable TRIALS" in output


@pytest.mark.parametrize(
    "code",
    [
        "Path('data/real.csv').exists()",
        pytest.param("os.path.isfile(Path(__file__).parents[2] / 'data/real.csv')", marks=slow),
        pytest.param("caught(np.loadtxt, 'data/real.csv')", marks=slow),
        pytest.param("caught(pd.read_csv, 'HERE/data/real.csv')", marks=slow),
    ],
)
def test_a_file_that_was_missed_is_refused_once_it_is_there(course, code):
    caught = (
        "def caught(read, path):\n    try: return len(read(path))\n    except OSError: return False"
    )
    experiment(course, f"from pathlib import Path\n{caught}\ndef compute(params): return T({code})")
    assert cell(course) == "False"
    course.write("data/real.csv", "1\n2\n")
    assert 'll.data_file("data/real.csv")' in course.run("s/e", status=1).output


@slow
def test_what_a_script_learns_of_a_file_elsewhere_counts(course, tmp_path):
    experiment(course, f"def compute(params): return T(os.path.exists('{tmp_path}/flag'))")
    assert cell(course) == "False"
    (tmp_path / "flag").touch()
    assert cell(course) == "True"


@pytest.mark.parametrize(
    "code",
    [
        "h5py.File('data/d.h5')['x'][0]",
        pytest.param(
            "h5py.File(os.path.dirname(__file__) + '/../../data/d.h5')['x'][0]", marks=slow
        ),
        "h5py.File('HERE/data/d.h5')['x'][0]",
        pytest.param("len(subprocess.check_output(['cat', 'data/d.h5']))", marks=slow),
        pytest.param("len(subprocess.check_output(['cat', 'HERE/data/d.h5']))", marks=slow),
    ],
)
def test_compiled_code_and_programs_read_only_what_is_declared(course, code):
    if "HERE" in code and (sys.platform != "linux" or ctypes.CDLL(None).syscall(444, 0, 0, 1) < 2):
        pytest.skip("needs Linux with Landlock")
    with h5py.File(course / "data/d.h5", "w") as file:
        file["x"] = [7]
    experiment(course, f"import h5py, subprocess\ndef compute(params): return T({code})")
    output = course.run("s/e", status=1).output
    assert "e.py:4: " in output and 'll.data_file("data/d.h5")' in output
    course.edit("scripts/s/e.py", "return T", 'll.data_file("data/d.h5"); return T')
    assert cell(course) in ("7", str((course / "data/d.h5").stat().st_size))


@slow
def test_a_program_on_the_path_counts(course, tmp_path):
    experiment(
        course,
        "import subprocess as s\ndef compute(params): return T(int(s.check_output(['solver'])))",
    )
    (tmp_path / "bin").mkdir()
    for answer in "12":
        (tmp_path / "bin/solver").write_text('#!/bin/sh\n. "${0%/*}/inner"')
        (tmp_path / "bin/inner").write_text(f"echo {answer}")
        (tmp_path / "bin/solver").chmod(0o755)
        assert (
            cell(course, env=os.environ | {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"})
            == answer
        )


@slow
@pytest.mark.parametrize("how", [[], ["--editable"]])
def test_a_library_of_ones_own_counts_by_its_files(course, tmp_path, how):
    course.write("../mine/pyproject.toml", """
        [project]
        name = "mine"
        version = "1"
        [build-system]
        requires = ["hatchling"]
        build-backend = "hatchling.build"
        """)  # fmt: skip
    code = "from importlib.resources import files\ndef f(): return 1 + int((files('mine') / 'n.txt').read_text())"
    course.write("../mine/mine/__init__.py", code)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    (sites,) = tmp_path.glob("env/lib/*/site-packages")
    (sites / "ours.pth").write_text(f"import site; site.addsitedir({site.getsitepackages()[0]!r})")
    python = tmp_path / "env/bin/python"
    experiment(course, "import mine\ndef compute(params): return T(mine.f())")
    for n in (1, 5):
        course.write("../mine/mine/n.txt", str(n))
        if n == 1 or not how:
            subprocess.run(
                [python, "-m", "pip", "install", "-q", *how, tmp_path / "mine"], check=True
            )
        assert cell(course, prefix=[python]) == str(1 + n)


@pytest.mark.parametrize(
    ("code", "value"),
    [
        (
            """
            from joblib import Parallel, delayed
            from outer import scaled
            def f(x): return scaled(x)
            def compute(params): return T(sum(Parallel(2)(delayed(f)(i) for i in range(4))))
            """,
            "12",
        ),
        pytest.param(
            """
            import multiprocessing
            def f(x): return x * x
            def compute(params):
                with multiprocessing.get_context("spawn").Pool(2) as pool:
                    return T(sum(pool.map(f, range(4))))
            """,
            "14",
            marks=slow,
        ),
        (
            """
            import sqlite3
            os.chdir(os.path.dirname(__file__))
            def compute(params):
                base = sqlite3.connect(f"file:{ll.data_file('data/a b.db')}?mode=ro", uri=True)
                os.makedirs("out", exist_ok=True)
                if not os.path.exists("out/kept.txt"):
                    np.savetxt("out/kept.txt", base.execute("select 42 + count(*) from a").fetchone())
                return T(int(np.loadtxt("out/kept.txt")))
            """,
            "42",
        ),
        (
            """
            from scipy import stats
            NAMES = pd.DataFrame({"name": pd.Categorical(["a"]), "day": pd.period_range("2020", periods=1)})
            LAW = stats.gamma(2)
            def sample(params, rng):
                LAW.rvs(random_state=rng), LAW.mean(), LAW.ppf(0.5)
                p = stats.multivariate_normal(np.zeros(3), np.eye(3) + 0.5).cdf(rng.normal(size=3))
                return {"t": ll.tally([{"name": NAMES.name[0], "trials": int(p < 1)}], sums=["trials"])}
            """,
            "a,1",
        ),
    ],
    ids=["joblib", "spawn", "files", "libraries"],
)
def test_ordinary_code_is_not_refused(course, code, value):
    sqlite3.connect(course / "data/a b.db").executescript(
        "pragma journal_mode=wal; create table a(x)"
    ).connection.close()
    experiment(course, code)
    assert cell(course) == value
    assert [path.name for path in (course / "scripts/s").iterdir()] == ["e.py"]


@slow
def test_a_librarys_cache_may_be_in_the_course(course):
    experiment(
        course,
        "from lemmalab.numerics import kernels\ndef compute(params): return T(kernels and len(os.listdir(os.environ['NUMBA_CACHE_DIR'])))",
    )
    assert cell(course, env=os.environ | {"NUMBA_CACHE_DIR": str(course / "cache")}) == "1"


@slow
def test_a_library_that_only_a_pickle_names_counts(course, tmp_path):
    (course / "data/model.pkl").write_bytes(b"cmine\nK\n.")
    experiment(
        course, "def compute(params): return T(pd.read_pickle(ll.data_file('data/model.pkl')))"
    )
    for version in "12":
        shutil.rmtree(tmp_path / "site-packages", ignore_errors=True)
        course.write("../site-packages/mine.py", f"K = {version}")
        course.write("../site-packages/mine.dist-info/METADATA", f"Name: mine\nVersion: {version}")
        course.write("../site-packages/mine.dist-info/RECORD", "mine.py,,")
        assert cell(course, env=os.environ | {"PYTHONPATH": f"{tmp_path}/site-packages"}) == version


@slow
@pytest.mark.parametrize("path", ["ll.data_file('data/weights.csv')", "'HERE/data/weights.csv'"])
def test_a_script_cannot_damage_its_data(course, path):
    before = course.read("data/weights.csv")
    experiment(
        course, f"def compute(params): ll.data_file('data'); open({path}, 'w').close(); return T(1)"
    )
    course.run("s/e", status=int("HERE" in path))
    assert course.read("data/weights.csv") == before


@slow
def test_a_name_that_is_never_spelt_out_says_how_to_keep_it(course):
    experiment(course, "K = 3\ndef compute(params): return T(compute.__globals__['K'])")
    assert "add the line `id(K)`" in course.run("s/e", status=1).output
    course.edit("scripts/s/e.py", "K = 3", "K = 3\nid(K)")
    assert cell(course) == "3"


def test_a_rerun_with_the_same_table_needs_nothing_after_it(built):
    built.write("data/weights.csv", "weight\n2\n1\n")
    assert built.run().tasks == {"compute week2/weights"}


@slow
def test_a_table_rebuilt_with_other_contents_gets_its_own_verdict_and_page(course):
    course.edit("scripts/week2/weights.py", 'pd.read_csv(WEIGHTS)["weight"].sum()', "os.getpid()")
    course.edit("scripts/week2/weights.py", "import pandas", "import os, pandas")
    course.run("week2")
    first = course.manifest["id"]
    for path in (course / "results/artifacts/week2/weights").glob("*/sums.csv"):
        subprocess.run(["rm", "-r", path.parent], check=True)
    assert "judge week2/weights" in course.run("week2").tasks
    total = course.table("week2/weights/sums")[0]["total"]
    assert course.table("week2/weights/claims/positive")[0]["measured"] == total
    assert f"They total {total} in" in course.page("report/week2").replace(",", "")
    assert f"other contents than version {first}" in course.call("verify", status=1).output


def test_a_macs_extra_files_are_ignored(built):
    for path in [path for path in built.folder.rglob("[!.]*") if ".snakemake" not in path.parts]:
        path.with_name(f"._{path.name}").write_bytes(b"\0\5\26\7\xff")
    assert built.run().tasks == set()
    assert "all whole" in built.call("verify").output
    assert len(built.call("versions").output.splitlines()) == 2


@slow
@pytest.mark.parametrize(
    ("name", "content", "status", "message"),
    [
        (
            "figure.mplstyle",
            b"\xef\xbb\xbflines.linewidth: thick",
            1,
            "figure.mplstyle:1: Key lines",
        ),
        ("figure.mplstyle", b"# wide\nlines.linewidht: 9", 1, "figure.mplstyle:2: unknown key"),
        ("custom.css", b"\n/* caf\xe9 */", 2, "custom.css:2: is not UTF-8"),
    ],
)
def test_a_fault_in_a_template_is_named(built, name, content, status, message):
    (built / "report/templates").mkdir()
    (built / "report/templates" / name).write_bytes(content)
    assert message in built.run(status=status).output


def test_write_ups_are_found_in_subfolders(built):
    for folder in ("part2", "_drafts"):
        built.write(
            f"report/week2/{folder}/q.md", f"---\nlabel: 2\n---\n::: question\nIn {folder}\n:::"
        )
    built.run()
    assert "In part2" in built.page("questions/week2")
