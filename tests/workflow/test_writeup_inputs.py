"""What a page is made from besides its write-ups: each is followed, and kept to its edition."""

import sys

import pytest

QUESTION = """
    ---
    label: 3
    ---
    ::: question
    Use [the data](open.csv) and @open.

    ```tikz
    \\node {Shown};
    ```
    :::
    ::: solution
    See [the result](<closed file.csv>) and @closed.

    \\begin{tikzpicture} \\node {Hidden}; \\end{tikzpicture}
    :::
    """
WORKS = """
    @book{open, author = {A. Alder}, title = {For all}, year = 2001}
    @book{closed, author = {B. Birch}, title = {For markers}, year = 2002}
    """


@pytest.mark.slow
def test_files_works_and_drawings_go_with_their_edition(built):
    built.write("report/week2/more.md", QUESTION)
    built.write("report/references.bib", WORKS)
    built.write("report/week2/open.csv", "1")
    built.write("report/week2/closed file.csv", "42")
    assert built.run("--set", "formats=[html,tex]").output.count("tikz_drawing week2") == 2

    def published(edition):
        return {file.name for file in (built / f"results/{edition}").rglob("*.*")}

    assert built.read("results/report/files/week2/report/week2/closed file.csv") == "42"
    assert 'href="files/week2/report/week2/closed%20file.csv"' in built.read(
        "results/report/week2.html"
    )
    assert {name for name in published("questions") if "csv" in name} == {"open.csv"}
    drawings = [sum("drawing" in name for name in published(e)) for e in ("questions", "report")]
    assert drawings == [1, 2]
    assert "For all" in built.page("questions/week2")
    assert "Birch" not in built.page("questions/week2")

    def rebuilt():
        return built.run("--set", "formats=[html,tex]").tasks

    built.edit("report/references.bib", "For markers", "Revised")
    built.edit("report/week2/closed file.csv", "42", "43")
    built.edit("report/week2/more.md", "See [", "\nMoved down. See [")
    assert rebuilt() == {"html week2/solutions", "latex week2/solutions"}
    assert "Revised" in built.page("report/week2")
    built.edit("report/week2/open.csv", "1", "2")
    rebuilt()
    assert built.read("results/questions/files/week2/report/week2/open.csv") == "2"
    built.edit("report/references.bib", "For all", "For everyone")
    rebuilt()
    assert "For everyone" in built.page("questions/week2")


@pytest.mark.slow
def test_the_language_and_a_course_s_words_reach_every_page(built):
    built.run("--set", "language=fr")
    assert "Corrigés vérifiés" in built.page("report/index")
    assert "Feuille d’exercices" in built.page("questions/week1")
    built.write("report/templates/words/fr.toml", 'problem_sheet = "Travaux dirigés"')
    built.run("--set", "language=fr")
    assert "Travaux dirigés" in built.page("questions/week1")
    assert "a code such as" in built.run("--set", "language=French", status=2).output


@pytest.mark.slow
def test_a_figure_follows_the_macros_of_its_labels(built):
    script = built / "scripts/week1/squares.py"
    label = '\n\ndef plot_named(tables, figure):\n    figure.subplots().set_xlabel(r"$\\rate$")\n'
    script.write_text(script.read_text() + label)
    line = script.read_text().count("\n")
    assert f"squares.py:{line}: the label" in built.run(status=1).output
    figures = []
    for symbol in ("\\eta", "\\gamma"):
        built.write("report/week1/macros.tex", f"\\def\\rate{{{symbol}}}")
        built.run()
        figures.append(built.read("results/report/figures/week1/squares.named.svg"))
    assert figures[0] != figures[1]


def test_one_run_reports_the_faults_of_every_file(course):
    course.edit("report/week1/squares.md", "Is a square", "$\\nope$\n<blink> Is a square")
    course.edit("report/week1/coin.md", "Fair enough", "\\item")
    output = course.run(status=2).output
    assert all(place in output for place in ("squares.md:6:", "squares.md:7:", "coin.md:9:"))


def test_the_job_of_a_page_loads_no_library_of_the_experiments(built):
    code = (
        "from lemmalab.build.build import Build, Request, in_force\n"
        "for task in Build(Request(), in_force(()), dry=True).plan.planner.tasks.values():\n"
        "    print(task.stage, *sorted(task.imports & {'numba', 'pandas'}))"
    )
    lines = built.call("-c", code, program=sys.executable).output.split("\n")
    assert {"html", "compute pandas"} <= set(lines)
