"""Printed formulas as a stage of the build."""

import csv
import re
import shutil

import pytest
from courses import Course, small_course

SQUARE, SUM = "report/week3/square.md", "report/week3/sum.md"
FILES = {
    "report/macros.tex": r"\def\R{\mathbb{R}} \def\two{2} \def\other{3}",
    "report/week3/sheet.md": "---\ntitle: Week 3\n---\n::: given\n$x \\in \\R$ HIDDEN\n:::\n",
    SQUARE: r"""
        ---
        label: 1(a)
        ---
        ::: given
        :::
        ::: question
        Show that $$x^2 + 1 \ge \two x .$$
        :::
        ::: solution
        Let $$y = x - 1 .$$ {given} Then
        $$\begin{aligned} x^2 + 1 - 2x &= y^2 \\
        &\ge 0 , \end{aligned}$$
        but not $$y^2 + 1 > y^2 > 0 .$$ {false} {#strict}
        Suppose $$y > 1 .$$ {given} Then $$x > 2$$ {unchecked: HIDDEN}
        :::
        """,
    SUM: r"""
        ---
        label: 2
        ---
        ::: given
        $z > 0$
        :::
        ::: question
        Show that $$x + z > x .$$
        :::
        """,
}
MEASURED = r"""
    ---
    label: 3
    ---
    ::: given
    $x = << powers.all.x(kind="low") >>$, $s = << powers.all.square(kind="low") >>$
    :::
    ::: question
    Show that $$s \le 3x < << powers.all.square(x=7) | sig(1) >> .$$
    :::
    """
POWERS = """
    import pandas as pd

    def compute(params):
        x = pd.Series([1, 2, 3, 7])
        table = pd.DataFrame({"x": x, "square": x * x, "kind": ["low"] * 3 + ["high"]})
        return {"all": table, "other": table.head(1)}
    """


@pytest.fixture(scope="module")
def checked_once(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("formulas") / "course")
    for name in ("scripts", "report"):
        shutil.rmtree(course / name)
    for name, text in FILES.items():
        course.write(name, text)
    return course, course.run()


@pytest.fixture
def checked(checked_once, tmp_path):
    return Course(shutil.copytree(checked_once[0].folder, tmp_path / "course"))


def jobs(run):
    return set(re.findall(r"^\[\d+/\d+\] formulas week3/(\S+)", run.output, re.MULTILINE))


def test_steps_are_claims_and_their_cases_are_published(checked_once):
    course, run = checked_once
    assert jobs(run) == {"q-1_a_", "q-2"}
    rows = list(csv.DictReader(course.read("results/claims.csv").splitlines()))
    assert [(row["question"], row["claim"], row["expected"], row["verdict"]) for row in rows] == [
        ("1(a)", "q-1_a_.formula1.step1", "holds", "holds"),
        ("1(a)", "q-1_a_.formula3.step1", "holds", "holds"),
        ("1(a)", "q-1_a_.formula3.step2", "holds", "holds"),
        ("1(a)", "q-1_a_.strict.step1", "holds", "holds"),
        ("1(a)", "q-1_a_.strict.step2", "refuted", "refuted"),
        ("2", "q-2.formula1.step1", "holds", "holds"),
    ]
    case = course.table("week3/q-1_a_/claims/strict.step2")[0]
    assert (float(case["x"]), case["status"]) == (1, "refuted")
    assert "Formulas: 4 of 6 displays checked" in run.output
    assert "6 claims: 5 hold, 1 refuted, 0 inconclusive; all as expected" in run.output
    assert "4 of 6 displayed formulas checked as printed (66%)" in course.page("report/index")


def test_no_file_for_students_has_a_given_or_a_mark(checked_once):
    course, _ = checked_once
    index, page = sorted((course / "results/questions").rglob("*"))
    text = index.read_text("utf-8") + page.read_text("utf-8")
    assert not re.search(r"HIDDEN|\{given|\{false|class=\"margin|Proved", text)
    assert "HIDDEN" in course.page("report/week3")


def test_prose_and_unused_macros_rerun_no_check(checked):
    version = checked.manifest["id"]
    checked.edit(SQUARE, "::: given", "::: introduction\nTwo more\nlines of $q$.\n:::\n::: given")
    checked.edit(SQUARE, "HIDDEN", "another reason")
    checked.edit("report/week3/sheet.md", "::: given\n", "::: given\nLet\n")
    checked.edit("report/macros.tex", r"\def\other{3}", r"\def\other{4}")
    assert checked.run().tasks == {"html week3/solutions", "html week3/questions"}
    assert checked.manifest["id"] == version and "another reason" in checked.page("report/week3")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "old", "new", "rerun"),
    [
        (SUM, "x + z", "x + 2z", {"q-2"}),
        (SUM, "z > 0", "z > 1", {"q-2"}),
        (SUM, ".$$", ".$$ {if: $z > 1$}", {"q-2"}),
        ("report/macros.tex", r"\two{2}", r"\two{2 \cdot 1 \cdot}", {"q-1_a_"}),
        ("report/week3/sheet.md", r"x \in \R", r"x \in [-5, 5]", {"q-1_a_", "q-2"}),
    ],
)
def test_an_edit_reruns_the_questions_that_it_reaches(checked, file, old, new, rerun):
    checked.edit(file, old, new)
    assert jobs(checked.run()) == rerun


def test_a_slip_fails_the_build_and_is_kept_as_a_version(checked):
    good = checked.manifest["id"]
    checked.edit(SQUARE, r"&\ge 0", r"&\ge 1")
    run = checked.run(status=1)
    assert jobs(run) == {"q-1_a_"}
    assert "UNEXPECTED week3/q-1_a_.formula3.step2: refuted, expected holds" in run.output
    assert f"  {SQUARE}:12: " in run.output and "Counterexample" in run.output
    assert "False Step 2 of 2" in " ".join(checked.page("report/week3").split())
    changes = checked.call("diff", good, "results", status=1).output
    assert "week3/q-1_a_.formula3: changed" in changes
    assert re.search(r"formula3.step2: holds .* -> refuted", changes)
    assert "5/6 as expected" in checked.call("versions").output
    checked.edit(SQUARE, r"&\ge 1", r"&\ge 0")
    assert checked.run().tasks == set() and checked.manifest["id"] == good


@pytest.mark.slow
def test_a_formula_marked_false_must_be_refuted(checked):
    checked.edit(SUM, ".$$", ".$$ {false}")
    assert "q-2.formula1.step1: holds, expected refuted" in checked.run(status=1).output
    checked.snakemake("--cores", "1", status=1)


def test_every_fault_is_reported_before_any_job_and_again_when_it_moves(checked):
    checked.edit(SQUARE, r"&\ge 0", r"&\ge w")
    checked.edit(SQUARE, r"\two x", r"\two v")
    checked.edit(SUM, "$z > 0$", r"$z \in$")
    for lines in ((7, 12), (8, 13)):
        run = checked.run(status=2)
        places = re.findall(r"(report/\S+):(\d+): ", run.output)
        assert places == [*((SQUARE, str(line)) for line in lines), (SUM, "5")] and not run.tasks
        assert "    &\\ge w , \\end{aligned}\n         ^\n" in run.output
        checked.edit(SQUARE, "::: question", "\n::: question")


@pytest.mark.slow
def test_verify_prune_export_and_snakemake_s_report(checked):
    checked.edit(SUM, "x + z", "x + 2z")
    checked.run()
    checked.call("prune", "--keep", "1", "--yes")
    assert len(list((checked / "results/artifacts/week3/q-2").iterdir())) == 1
    assert "all whole" in checked.call("verify").output
    assert not checked.call("export", "../site").tasks
    assert (checked / "../site/data/week3/q-1_a_/claims/strict.step2.csv").is_file()
    checked.call("diff", "../site", "results")
    checked.snakemake("--report", "report.zip")
    (cases,) = (checked / "results/artifacts/week3/q-1_a_").glob("*/strict.step2.csv")
    cases.write_text("x\n2\n")
    assert "strict.step2.csv has changed" in checked.call("verify", status=1).output
    assert jobs(checked.run()) == {"q-1_a_"}


@pytest.mark.slow
def test_measurements_come_from_a_table_and_follow_it(checked):
    name = "report/week3/measured.md"
    checked.write(name, MEASURED)
    assert "has no experiment 'powers'" in checked.run(status=2).output
    checked.write("scripts/week3/powers.py", POWERS)
    assert "lemmalab run week3/powers" in checked.call("check", name, status=2).output
    assert not checked.run("--questions", status=0).tasks & {"formulas week3/q-3"}
    assert jobs(checked.run()) == {"q-3"}
    assert "2 steps" in checked.call("check", name).output
    checked.edit("scripts/week3/powers.py", "head(1)", "head(2)")
    assert not jobs(checked.run())
    checked.edit("scripts/week3/powers.py", "2, 3, 7", "2, 4, 7")
    run = checked.run(status=1)
    assert jobs(run) == {"q-3"} and "x = 4" in run.output
    checked.edit(name, 'square(kind="low")', "square")
    assert re.search(rf"{name}:5: .*other rows", checked.run(status=1).output)
    checked.edit(name, "all.square >>", "all.sqare >>")
    assert f"{name}:5: 'sqare' is no column of all; did you mean" in checked.run(status=1).output
