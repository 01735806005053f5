"""Only what changed is rerun, and all that changed is."""

import shutil

import pytest
from courses import gate, wait_until

SQUARES = "scripts/week1/squares.py"


def test_a_build_has_every_fixed_output(built):
    assert built.table("week1/squares/values") == [{"x": "6", "square": "36"}]
    assert "exactly 36 here" in built.page("report/week1")
    assert "Add the weights" in built.page("questions/week2")
    header, first, *_ = built.read("results/claims.csv").splitlines()
    assert header.startswith("sheet,question,claim,evidence,expected,verdict")
    assert first.startswith("week1,1,squares.grows,numeric,holds,holds")
    version = built.manifest["id"]
    assert built.read(f"results/versions/{version}.json") == built.read("results/manifest.json")


def test_touch_and_a_deleted_snakemake_folder_rerun_nothing(built):
    for path in [*(built / "scripts").rglob("*.py"), built / "data/weights.csv"]:
        path.touch()
    shutil.rmtree(built / ".snakemake")
    run = built.run()
    assert run.tasks == set()
    assert "3 claims: 3 hold" in run.output and "results/report/index.html" in run.output
    assert "Nothing to be done" in built.snakemake("--cores", "all").output


def test_a_comment_reruns_only_the_page_that_shows_the_source(built):
    version = built.manifest["id"]
    built.edit(SQUARES, "def compute(params):", 'def compute(params):  # why\n    """What."""')
    built.edit("scripts/inner.py", "return 2", "return (2)  # two")
    assert built.run().tasks == {"script_pages week1/solutions"}
    assert built.manifest["id"] == version


def test_a_module_two_levels_down_reruns_its_dependants_alone(built):
    built.edit("scripts/inner.py", "2", "3")
    assert built.run().simulated == {"compute week1/squares"}
    assert "exactly 81 here" in built.page("report/week1")


def test_a_data_file_reruns_its_dependants_alone(built):
    built.edit("data/weights.csv", "2", "7")
    assert built.run().simulated == {"compute week2/weights"}
    assert built.table("week2/weights/sums") == [{"total": "8"}]


def test_a_plot_or_style_edit_reruns_no_simulation(built):
    built.edit(SQUARES, "first label", "other label")
    redone = {"plot week1/squares", "html week1/solutions", "script_pages week1/solutions"}
    assert built.run().tasks == redone
    built.write("report/templates/figure.mplstyle", "axes.facecolor: abcdef")
    assert built.run().tasks == {"plot week1/squares", "html week1/solutions"}
    assert "#abcdef" in built.read("results/report/figures/week1/squares.svg")


def test_a_prose_edit_reruns_only_the_report(built):
    built.edit("report/week1/coin.md", "Fair enough", "Quite fair")
    assert built.run().tasks == {"html week1/solutions"}
    assert "Quite fair" in built.page("report/week1")
    built.edit("report/week1/coin.md", "the coin", "this coin")
    assert built.run().tasks == {"html week1/solutions", "html week1/questions"}


@pytest.mark.slow
def test_each_setting_reruns_what_depends_on_it(built):
    assert built.run("--set", "seed=1").simulated == {"sample week1/coin", "merge week1/coin"}
    run = built.run("--set", "error_rate=1e-3")
    assert not run.simulated and "judge week1/coin" in run.tasks
    assert built.run("--set", "batches_per_job=7").tasks == set()


def test_a_parameter_changed_back_reuses_the_first_result(built):
    first = built.published
    run = built.run("--set", "params.week1.squares.n=5")
    assert run.simulated == {"compute week1/squares"}
    assert "exactly 100 here" in built.page("report/week1")
    assert built.run("--set", "params.week1.squares.n=3").tasks == set()
    assert built.published == first


@pytest.mark.slow
def test_plain_snakemake_goes_back_with_a_parameter_too(built):
    first = built.published
    built.snakemake("--cores", "all", "--config", "params={week1: {squares: {n: 1e1}}}")
    assert built.table("week1/squares/values")[0]["x"] == "20"
    built.snakemake("--cores", "all")
    assert built.published == first


def test_a_removed_question_leaves_nothing_behind(built):
    (built / SQUARES).unlink()
    (built / "report/week1/squares.md").unlink()
    built.run()
    for top in ("results/report", "results/questions"):
        for path in filter(lambda path: path.is_file(), (built / top).rglob("*")):
            assert "squares" not in str(path.relative_to(built.folder))
            assert b"Squares" not in path.read_bytes() and b"squares" not in path.read_bytes()


@pytest.mark.parametrize(
    "name", ["report", "questions", "report/week1.html", "claims.csv", "manifest.json", "versions"]
)
def test_a_deleted_output_comes_back(built, name):
    first, path = built.published, built / "results" / name
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    assert built.run().tasks == set()
    assert path.exists() and built.published == first


def test_a_sheet_that_is_not_current_is_left_out(built):
    built.run("week1")
    assert (built / "results/report/week2.html").exists()
    built.edit("data/weights.csv", "2", "7")
    assert "left out: week2" in built.run("week1").output
    assert not list((built / "results/report").rglob("week2*"))
    assert built.manifest["sheets"] == ["week1"]


def test_one_experiment_prints_its_verdicts_and_publishes_nothing(course):
    run = course.run("week1/squares")
    assert run.tasks == {"compute week1/squares", "judge week1/squares", "plot week1/squares"}
    assert "week1/squares.grows: holds" in run.output
    assert (course / run.output.split("Figure: ")[1].split()[0]).is_file()
    assert not (course / "results/report").exists()


def test_the_questions_alone_need_only_the_experiments_that_they_quote(course):
    course.edit("report/week2/weights.md", "Add the weights.", "Reach << weights.sums.total >>.")
    assert course.run("--questions").simulated == {"compute week2/weights"}
    assert "Reach 3" in course.page("questions/week2")
    assert not (course / "results/report").exists()


@pytest.mark.slow
def test_a_script_saved_during_a_run_gives_no_stale_result(course, tmp_path):
    gate(course, SQUARES, "compute", tmp_path)
    process = course.start("week1")
    wait_until((tmp_path / "begun").exists)
    course.edit("scripts/inner.py", "2", "3")  # compute has read the old one
    course.edit(SQUARES, '"<="', '">="')  # judge has yet to start
    (tmp_path / "go").touch()
    assert "2 claims: 2 hold" in process.communicate()[0]  # all as it was when the run began
    assert course.table("week1/squares/values")[0]["x"] == "6"
    assert "UNEXPECTED week1/squares.grows" in course.run("week1", status=1).output
    course.edit(SQUARES, '">="', '"<="')
    course.run("week1")
    assert course.table("week1/squares/values")[0]["x"] == "9"
    course.edit("scripts/inner.py", "3", "2")
    assert not course.run("week1").simulated
    assert course.table("week1/squares/values")[0]["x"] == "6"


@pytest.mark.slow
def test_a_comment_saved_during_a_run_stops_nothing(course, tmp_path):
    gate(course, SQUARES, "compute", tmp_path)
    process = course.start("week1")
    wait_until((tmp_path / "begun").exists)
    course.edit(SQUARES, "import pandas as pd", "import pandas as pd  # tables")
    (tmp_path / "go").touch()
    output = process.communicate()[0]
    assert process.returncode == 0, output


@pytest.mark.slow
def test_a_data_file_saved_during_a_run_stores_nothing(course, tmp_path):
    gate(course, "scripts/week2/weights.py", "compute", tmp_path)
    process = course.start("week2")
    wait_until((tmp_path / "begun").exists)
    course.edit("data/weights.csv", "2", "7")
    (tmp_path / "go").touch()
    assert "data/weights.csv: changed during the run" in process.communicate()[0]
    course.edit("data/weights.csv", "7", "2")
    course.run("week2")
    assert course.table("week2/weights/sums") == [{"total": "3"}]


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("open('data/weights.csv').read()", 'll.data_file("data/weights.csv")'),
        ("try: pd.read_csv('data/weights.csv')\n    except Exception: pass", "data/weights.csv"),
        ("import glob; glob.glob('data/*')", 'll.data_file("data")'),
        ("open('../outside.txt').read()", "outside.txt"),
        ("__import__('weights_' + 'module')", "use a plain import"),
    ],
)
@pytest.mark.slow
def test_a_file_read_without_being_declared_fails(course, code, advice):
    course.write("../outside.txt", "1")
    course.write("scripts/weights_module.py", "x = 1")
    course.edit(SQUARES, "    x = scaled", f"    {code}\n    x = scaled")
    output = course.run("week1/squares", status=1).output
    assert f"{SQUARES}:" in output and advice in output


@pytest.mark.slow
def test_a_script_may_read_back_its_own_temporary_file(course):
    code = """import tempfile, pathlib
    with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile() as file:
        pathlib.Path(folder, "a").write_text("1")
        pathlib.Path(folder, "a").read_text() + open(file.name).read()"""
    course.edit(SQUARES, "    x = scaled", f"    {code}\n    x = scaled")
    assert "1 claim: 1 hold" in course.run("week1/squares").output


@pytest.mark.slow
def test_an_edited_kernel_called_from_another_file_is_compiled_again(course):
    for name, function in (("inner", "def factor"), ("outer", "def scaled")):
        course.edit(
            f"scripts/{name}.py", function, f"import numba\n@numba.njit(cache=True)\n{function}"
        )
    course.run("week1")
    assert list((course / ".snakemake").rglob("outer.scaled*.nbi"))
    course.edit("scripts/inner.py", "2", "3")
    course.run("week1")
    assert course.table("week1/squares/values")[0]["x"] == "9"


@pytest.mark.slow
def test_a_new_module_that_hides_another_is_noticed(built):
    built.run()
    built.write("scripts/week1/inner.py", "def factor():\n    return 5\n")
    assert built.run().simulated == {"compute week1/squares"}
    assert built.table("week1/squares/values")[0]["x"] == "15"


@pytest.mark.slow
def test_a_data_folder_counts_without_its_clutter(course):
    course.edit("scripts/week2/weights.py", '"data/weights.csv")', '"data") / "weights.csv"')
    course.run("week2")
    (course / "data/.DS_Store").touch()
    (course / "data/.#weights.csv").symlink_to("an editor's lock")
    assert course.run("week2").tasks == set()
    course.write("data/more.csv", "weight")
    assert course.run("week2").simulated == {"compute week2/weights"}
