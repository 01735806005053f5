"""init, new and watch."""

import os
import signal
import subprocess
import sys

import pytest
from courses import Course, wait_until

from lemmalab.results.digests import folder_digests


def test_a_blank_course_and_a_new_question_build_as_they_are(tmp_path):
    Course(tmp_path).call("init", "demo", "--blank")
    course = Course(tmp_path / "demo")
    course.call("new", "sheet1/second", "--script")
    course.call("new", "week-2/markov_bound")
    assert not (course / "scripts/week-2").exists()
    output = course.run().output
    assert "9 claims: 6 hold, 3 refuted, 0 inconclusive; all as expected" in output
    assert "Formulas: 3 of 7 displays checked" in output
    assert "sheet1,2,second.hoeffding" in course.read("results/claims.csv")
    assert "Markov bound" in course.page("report/week-2")


def test_new_adds_a_script_to_a_question_that_has_none(course):
    course.call("new", "week3/means")
    before = course.read("report/week3/means.md")
    assert course.call("new", "week3/means", "--script").output == "Wrote scripts/week3/means.py\n"
    assert course.read("report/week3/means.md") == before
    assert "exists already" in course.call("new", "week3/means", "--script", status=2).output


def test_init_and_new_never_overwrite(course):
    before = folder_digests(course.folder)
    assert "exists already" in course.call("init", ".", status=2).output
    assert "exists already" in course.call("new", "week1/coin", status=2).output
    for target in ("coin", "../up/x", "week1/a b", "index/x", "week1/sheet"):
        course.call("new", target, status=2)
    assert folder_digests(course.folder) == before


def test_a_question_needs_no_experiment_and_an_experiment_no_question(built):
    (built / "report/week1/coin.md").unlink()
    built.write("report/week3/plain.md", "---\nlabel: 1\n---\n::: question\nWhy?\n:::\n")
    built.run()
    assert "week1,,coin.fair" in built.read("results/claims.csv")
    assert "Heads are not too common" in built.page("report/week1")
    assert "unchecked" in built.page("report/week3").lower()


@pytest.mark.slow
def test_macros_images_and_templates_are_tracked(built):
    from matplotlib.image import imsave

    built.write("report/macros.tex", r"\newcommand{\mine}{\text{ALPHA}}")
    imsave(built / "report/week1/dot.png", [[0, 1]])
    built.edit("report/week1/coin.md", "Fair enough.", "$\\mine$\n\n![A dot.](dot.png)")
    built.run()
    built.edit("report/macros.tex", "ALPHA", "OMEGA")
    assert not built.run().simulated and "OMEGA" in built.page("report/week1")
    page = built.read("results/report/week1.html")
    imsave(built / "report/week1/dot.png", [[1, 0]])
    assert built.run().tasks == {"html week1/solutions"}
    assert built.read("results/report/week1.html") != page
    built.write("report/templates/index.html", "Ours, version {{ overview.version }}")
    built.run()
    assert built.read("results/report/index.html").startswith(
        f"Ours, version {built.manifest['id']}"
    )


@pytest.mark.slow
def test_watch_rebuilds_on_each_save_and_survives_an_error(built):
    log = built / "watch.txt"  # in the course, where it must not count as a save
    with log.open("w") as stream:
        process = built.start("--watch", stdout=stream)
    try:
        wait_until(lambda: "Watching" in log.read_text())
        built.edit("scripts/inner.py", "return 2", "return 2 +")
        wait_until(lambda: "inner.py:2: syntax error" in log.read_text())
        built.edit("scripts/inner.py", "return 2 +", "return 3")
        wait_until(lambda: log.read_text().count("Report:") == 2)
        assert "exactly 81 here" in built.page("report/week1")
    finally:
        os.killpg(process.pid, signal.SIGINT)
        process.wait()
    assert "Traceback" not in log.read_text()


@pytest.mark.slow
def test_watch_sees_a_declared_log_and_a_linked_module(built, tmp_path):
    (built / "scripts/inner.py").rename(tmp_path / "inner.py")
    (built / "scripts/inner.py").symlink_to(tmp_path / "inner.py")
    (built / "data/weights.csv").rename(built / "data/weights.log")
    built.edit("scripts/week2/weights.py", ".csv", ".log")
    with (tmp_path / "output").open("w") as stream:
        process = built.start("--watch", stdout=stream)
    try:
        wait_until(lambda: "Watching" in (tmp_path / "output").read_text())
        built.edit("data/weights.log", "2", "7")
        wait_until(lambda: "They total 8" in built.page("report/week2"))
        built.edit("../inner.py", "2", "3")
        wait_until(lambda: "exactly 81" in built.page("report/week1"))
    finally:
        os.killpg(process.pid, signal.SIGINT)
        process.wait()


def test_help_version_and_completion(course):
    assert "Exit status" in course.call("--help").output
    assert course.call("--version").output.startswith("lemmalab 0.")
    words = {
        "_LEMMALAB_COMPLETE": "bash_complete",
        "COMP_WORDS": "lemmalab run week1/c",
        "COMP_CWORD": "2",
    }
    assert course.call(env=os.environ | words).output.split() == ["plain,week1/coin"]


def test_planning_imports_no_scientific_library(built):
    code = """
import sys
from lemmalab.cli.main import main
try:
    main(["run"])
finally:
    print(sorted({"numpy", "pandas", "matplotlib", "snakemake"} & sys.modules.keys()))"""
    output = subprocess.check_output([sys.executable, "-c", code], cwd=built.folder, text=True)
    assert output.splitlines()[-1] == "[]"


def test_a_misnamed_template_is_refused(built):
    built.write("report/templates/costum.css", "p { color: red }")
    assert "did you mean 'custom.css'" in built.run(status=2).output


def test_a_source_page_shows_its_sheets_helpers_and_no_shared_ones(built):
    (built / "scripts/outer.py").rename(built / "scripts/week1/outer.py")
    built.run()
    page = built.page("report/source/week1/squares")
    assert "def scaled" in page and "def factor" not in page
