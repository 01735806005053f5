"""export: what goes out, what never does, and what is refused."""

import re
import shutil
from urllib.parse import unquote

import pytest
from courses import Course, small_course

from lemmalab.results.digests import folder_digests

QUESTION = r"""
    ---
    label: 1
    title: Squares
    ---
    ::: given
    $x \in \mathbb{R}$
    :::
    ::: question
    Is << squares.values.x >> less than its square? See the [notes](notes.txt).
    :::
    ::: solution
    SECRET, as [this](SECRET.txt) and << squares.values.SECRET >> show: ![SECRET](SECRET.png)
    $$x^2 + 987654 \ge 0$$
    :::
    ::: erratum SECRET
    SECRET
    :::
    ::: check squares.grows
    :::
    ::: figure squares
    SECRET
    :::
    """
# Of the solutions of week1, with the names of its scripts, claims and figure.
SECRETS = (b"SECRET", b"987654", b"squares.py", b"squares.svg", b"coin.fair", b"week1/q-1")


@pytest.fixture(scope="module")
def term_once(tmp_path_factory):
    """With every sheet's solutions exported to site/."""
    from matplotlib.image import imsave

    course = small_course(tmp_path_factory.mktemp("term") / "course")
    course.write("report/week1/squares.md", QUESTION)
    course.write("report/week1/sheet.md", "---\ntitle: First <b> $x$\ndue: 9 May\n---\n")
    course.write("report/week1/notes.txt", "For all.")
    course.write("report/week1/SECRET.txt", "SECRET")
    course.write("report/week10/a.md", "---\nlabel: 1\n---\n::: question\nWhy?\n:::\n")
    imsave(course / "report/week1/SECRET.png", [[0, 1]])
    for old, new in (("first label", "SECRET"), ('"square"', '"SECRET"'), ("^2$", "^2$ SECRET")):
        course.edit("scripts/week1/squares.py", old, new)
    course.write("config/config.yaml", "formats: [html, tex]\nparams.week1.squares.n: 4\n")
    course.run()
    course.call("export", "site")
    return course.folder


@pytest.fixture
def term(term_once, tmp_path):
    return Course(shutil.copytree(term_once, tmp_path / "course"))


def secrets_in(folder):
    paths = list(folder.rglob("*"))
    names = (str(path.relative_to(folder)).encode() for path in paths)
    content = b"\n".join((*names, *(path.read_bytes() for path in paths if path.is_file())))
    return {secret for secret in SECRETS if secret in content}


def links(page):
    addresses = re.findall(r'<a [^>]*href="([^"#:]+)[#"]', page.read_text("utf-8"))
    return [page.parent / unquote(address) for address in addresses]


def test_solutions_and_questions_go_under_one_index_and_nothing_else_stays(term):
    site = term / "site"
    assert secrets_in(site) == set(SECRETS)
    (site / "CNAME").write_text("mine")
    run = term.call("export", "site", "week2", "--questions", "week10", "week1/")
    assert "the solutions of week2 and the questions of week1, week10" in run.output
    assert not secrets_in(site) and not run.tasks
    assert term.read("site/CNAME") == "mine" and "They total" in term.read("site/week2.html")
    for name in ("week1.html", "week1.tex", "files/week1/report/week1/notes.txt"):
        assert term.read(f"site/{name}") == term.read(f"results/questions/{name}")
    assert {f"week{n}.html" for n in (1, 2, 10)} < {p.name for p in links(site / "index.html")}
    assert all(path.is_file() for page in site.rglob("*.html") for path in links(page))
    index = term.read("site/index.html")
    assert "1 claim checked" in index and "Due: 9 May" in index and "First &lt;b&gt;" in index


def test_no_exported_byte_depends_on_a_withheld_solution(term):
    term.call("export", "one", "week2", "--questions", "week1")
    term.edit("report/week1/squares.md", r"\ge 0$$", r"\ge x^2 \ge 0$$")
    term.edit("report/week1/squares.md", "::: erratum", "::: remark")
    (term / "scripts/week1/coin.py").unlink()
    term.edit("report/week1/coin.md", "::: check coin.fair\n:::", "")
    term.call("export", "two", "week2", "--questions", "week1")
    assert folder_digests(term / "one") == folder_digests(term / "two")


def test_questions_alone_are_the_students_edition_with_its_index(term):
    term.call("export", "site", "--questions=week2", "--set", "seed=0", "week1", "--", "week10")
    assert folder_digests(term / "site") == folder_digests(term / "results/questions")
    assert not secrets_in(term / "site")
    pages = [path.stem for path in links(term / "site/index.html")]
    assert list(dict.fromkeys(pages)) == ["week1", "week2", "week10"]


@pytest.mark.slow
def test_the_students_index_follows_its_template_and_comes_back(term):
    term.write("report/templates/handouts.html", "{{ handouts | length }} sheets")
    term.run("--questions")
    assert term.read("results/questions/index.html") == "3 sheets"
    (term / "results/questions/index.html").unlink()
    term.run()
    assert term.read("results/questions/index.html") == "3 sheets"


@pytest.mark.slow
def test_a_sheet_with_an_unexpected_verdict_is_refused_in_either_edition(term):
    before = folder_digests(term / "site")
    term.edit("report/week1/squares.md", "+ 987654", "- 987654")
    for arguments in ([], ["week1"], ["week2", "--questions", "week1"]):
        output = term.call("export", "site", *arguments, status=1).output
        assert "squares.md:13" in output and "nothing was exported" in output
        assert "Exported" not in output and folder_digests(term / "site") == before
    term.call("export", "new", "week1", status=1)
    assert not (term / "new").exists()
    term.call("export", "site", "week2")


@pytest.mark.parametrize("change", ['"<", 0', '">", 1 / 0'])
def test_a_claim_that_fails_or_cannot_be_judged_leaves_the_folder_as_it_was(term, change):
    before = folder_digests(term / "site")
    term.edit("scripts/week2/weights.py", '">", 0', change)
    assert "nothing was exported" in term.call("export", "site", "week2", status=1).output
    assert folder_digests(term / "site") == before


@pytest.mark.parametrize("path", ["scripts/week1/squares.py", "results/report/week1.html"])
def test_a_link_does_not_carry_a_withheld_solution_out(term, path):
    term.edit("report/week2/weights.md", "in all", f"[as here](../../{path})")
    output = term.call("export", "site", "week2", "--questions", "week1", status=2).output
    assert f"report/week2/weights.md:9: this would publish '{path}'" in output


def test_the_list_is_followed_and_an_empty_one_publishes_nothing(term):
    assert "Nothing to export" in term.call("export", "new", "--listed").output
    assert not (term / "new").exists()
    config = term.read("config/config.yaml")
    term.write("config/config.yaml", f"{config}publish:\n  solutions: [week2]\n  questions: week1")
    assert "add --listed" in term.call("export", "site", status=2).output
    term.call("export", "site", "--listed")
    assert {page.stem for page in (term / "site").glob("*.html")} == {"index", "week1", "week2"}
    assert not secrets_in(term / "site")
    term.write("config/config.yaml", config)
    term.call("export", "site", "--listed")
    assert not folder_digests(term / "site")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("week2 week1", "the folder comes first"),
        ("data week1", "not an earlier export"),
        (". week1", "not an earlier export"),
        ("results/site week1", "inside the course's"),
        ("report/site week1", "inside the course's"),
        ("Snakefile week1", "is a file"),
        ("site --questions", "requires an argument"),
        ("site --questions=", "no sheet ''"),
        ("site --questions weak1", "did you mean 'week1'"),
        ("site --questions week1/coin", "whole sheets"),
        ("site week1 --questions week1", "name it once"),
        ("site week1 --listed", "name none"),
        ("site --listed --set publsh.solutions=week1", "did you mean 'publish'"),
        ("site --questions week3", "no write-up"),
        ("site week4", "nothing to export"),
    ],
)
def test_bad_arguments_change_nothing(course, arguments, message):
    course.write("scripts/week3/coin.py", course.read("scripts/week1/coin.py"))
    course.write("scripts/week4/helper.py", "ONE = 1")
    before = folder_digests(course.folder)
    assert message in course.call("export", *arguments.split(), status=2).output
    assert folder_digests(course.folder) == before
