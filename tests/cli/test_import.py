"""From a LaTeX file to a checked sheet, by the commands."""

import re

import pytest
from courses import Course
from latex_sheets import document

SOURCE = document(
    r"""\begin{questions}
\question[3] Let $x, y \in \Vs$ and let $n$ be a positive integer. Expand the square \cite{k}.
\begin{figure}\begin{tikzpicture}\draw[lean] (0,0) -- (1,1);\end{tikzpicture}
\caption{A line}\end{figure}
\begin{solution} We get \[ \|x + y\|^2 = \|x\|^2 + \ip{x}{y} + \|y\|^2 \] as said. \end{solution}
\titledquestion{Hidden title} Why $\hat{\boldsymbol{\bar a}}$? \ifextra in some doubt \fi
\end{questions}""",
    r"""\title{Sheet 1}\newcommand{\Vs}{\mathbb{R}^d}\newcommand{\ip}[2]{\langle #1, #2\rangle}
\newif\ifextra \tikzset{lean/.style=thin}\addbibresource{a.bib}""",
    "exam",
)


@pytest.fixture
def imported(tmp_path):
    Course(tmp_path).call("init", "--blank", "course")
    course = Course(tmp_path / "course")
    course.write("old/a.tex", SOURCE)
    course.write("old/a.bib", "@book{k, author={A. Alder}, title={Squares}, year=2001}")
    return course, course.call("import", "old/a.tex", "week").output


@pytest.mark.slow
def test_an_imported_sheet_builds_and_a_withheld_question_waits_for_its_author(imported):
    course, printed = imported
    assert r"question: \question (1, from old/a.tex:6)" in printed
    assert r"02.md: old/a.tex:10: \ifextra may hold a solution" in printed
    assert "front matter: report/week/02.md" in course.run("week").output
    for name in ("week.html", "week.tex"):
        students, solutions = (course.read(f"results/{e}/{name}") for e in ("questions", "report"))
        assert "Expand the square" in students and "Alder" in students and "A line" in students
        for word in ("as said", "in some doubt", "Hidden title"):
            assert word in solutions and word not in students
    assert (course / "results/report/week.pdf").is_file()
    course.write("report/week/02.md", re.sub("withheld.*\n", "", course.read("report/week/02.md")))
    course.run("week", "--set", "formats=[html]")
    assert "Hidden title" in course.read("results/questions/week.html")


def test_a_draft_of_givens_judges_nothing_until_it_is_pasted(imported):
    course, _ = imported
    before = course.read("report/week/01.md")
    printed = course.call("check", "--suggest", "report/week/01.md").output
    assert course.read("report/week/01.md") == before and "refuted" not in printed
    block = re.search("::: given.*:::\n", printed, re.S)[0]
    assert re.findall(r"\$(.*)\$", block) == [r"x, y \in \Vs", r"n \in \mathbb{N}"]
    course.edit("report/week/01.md", "::: question", f"{block}::: question")
    assert "UNEXPECTED refuted" in course.call("check", "report/week/01.md", status=1).output
