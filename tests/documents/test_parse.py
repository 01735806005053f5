"""Faults that need no results are found with their line, and outlines tell what is used."""

import pickle
import re
import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lemmalab.documents.document import assemble
from lemmalab.documents.html.prose import HtmlProse
from lemmalab.documents.inputs import Source
from lemmalab.documents.latex.prose import LatexProse
from lemmalab.documents.outline import File, Use
from lemmalab.documents.parse.outlining import read_outline
from lemmalab.errors import InputError


def outline(text):
    return read_outline(Source("report/week/1.md", text), [])


@pytest.mark.parametrize(
    ("asked", "line", "message"),
    [
        ("Fine.\n\nBad $\\fraq12$.", 8, r"\\fraq is not known"),
        ("$$\na\n+ b\n+ \\nope\n$$", 9, r"\\nope"),
        ("$$\na\n$$\nand $x^$", 9, "bad TeX"),
        ("Open $\\alpha and no end.", 6, "never closed"),
        ("$$\nx = 1", 6, r"\$\$ is never closed"),
        ("\\begin{align}\nx &= 1", 6, "never closed"),
        ("<!-- no end", 6, "never closed"),
        ("$p = 50%$", 6, "per cent"),
        (r"$\input{secret}$", 6, "input is not known"),
        (r"$\def\x{\input{secret}}\x$", 6, "input is not known"),
        (r"$\nope$", 6, "define it in report/macros.tex"),
        ("$" + "{" * 40 + "x" + "}" * 40 + "$", 6, "nest at most 30"),
        ("$" + "x+" * 6000 + "x$", 6, "at most 10,000"),
        (r"$x \label{a}$", 6, "only a display has a number"),
        ("$$a \\label{e}$$\n$$b \\label{e}$$", 7, "already used at line 6"),
        (r"$$a \tag{1} \tag{2}$$", 6, "takes one"),
        (r"$a & b$", 6, "& cannot stand"),
        (r"$\\{a\\}$", 6, "one backslash"),
        (r"$x^a^b$", 6, "comes twice"),
        (r"$\left( a$", 6, "never closed by .right"),
        (r"$\begin{pmatrx} a \end{pmatrx}$", 6, "did you mean 'pmatrix'"),
        ("One\n\\item", 7, r"\\item is TeX .* write \\\\item"),
        ("\\vspace{1cm}", 6, "space=4cm"),
        ("\\begin{itemize}", 6, "is TeX that prose cannot hold"),
        ("One\n<table>", 7, "HTML tag <table>"),
        ("<b>never closed", 6, "HTML tag <b>"),
        ("{{< include a.qmd >}}", 6, "another tool's markup"),
        ("A [word]{.mark}.", 6, "another tool's markup"),
        ("See {doc}`week1`.", 6, "role {doc}"),
        ("!!! tip\n    Text", 6, "another tool's markup"),
        ("```{list-table}\n* - a\n```", 6, "directive 'list-table'"),
        ("```{r, echo=FALSE}\nplot(x)\n```", 6, "run unseen"),
        ("```\nx", 6, "``` is never closed"),
        ("| a | b |\n|---|\n| 1 | 2 |", 6, "a table needs"),
        ("| a | b |\n|---|---|\n| 1 | 2 | 3 |", 8, "3 cells, and the heading 2"),
        ("[a](https://example.org/a b)", 6, "link cannot be read"),
        ("A mark.[^a]", 6, "gives this footnote's text"),
        ("Text.\n\n[^a]: Never marked.", 8, "no text has the mark"),
        ("It is 50\n% of all.", 6, "may start a comment"),
        ("![a](a.png){width=wide}", 6, "no length"),
        ("::: part {point=2}\nSo.\n:::", 6, "did you mean 'points'"),
        ("::: part\n::: part\n::: part\nSo.\n:::\n:::\n:::", 8, "nest 2 deep"),
        ("\n<< demo.summary >>", 7, "not a placeholder"),
        ("<< optimum | sig(3) >>", 6, "not a placeholder"),
        ("<< demo.summary.x | sgi(3) >>", 6, "no filter 'sgi'"),
        ("$$\nx =\n<< demo.summary.x | sig(0) >>\n$$", 8, "from 1 to 17"),
        ("<< demo.summary.x(law=Gaussian) >>", 6, "in quotes"),
        ("One,\n[two](2.md)", 7, "lead nowhere"),
        ("![a](../../../up.png)", 6, "inside the course"),
        ("![a](https://example.org/a.png)", 6, "inside the course"),
        ("![a](a.gif)", 6, "PNG, JPEG, SVG or PDF"),
        ("> " * 5 + "deep", 6, "nest 4 deep"),
        ("*" * 200 + "deep" + "*" * 200, 6, "nest"),
        ("|a|\n|-|\n" + "|1|\n" * 500, 6, "500 rows"),
        ("x" * 200_000, 1, "at most 200,000"),
        ("a\x07b", 6, "U.0007"),
        ("::: solution\nSecret.\n:::\nMore.", 9, "follows the solution of line 6"),
        ("::: check demo.a\n:::", 6, "cannot stand inside the question"),
        ("::: figure demo\nCaption.\n:::", 6, "cannot stand inside the question"),
        ("Why?\n:: solution\nSecret.", 7, "on a line of its own"),
        ("```\nx\n:::\n::: solution\n```python\ny\n```\nSecret.", 9, "inside code"),
        ("<!-- x\n:::\n::: solution\n<!-- y -->\nSecret.", 6, "never closed"),
        ("<!-- x ->\n:::\n::: solution\nAs n --> 0, secret.", 6, "never closed"),
        ("<!-- x ->\n::: solution\nAs n --> 0, secret.", 6, "never closed"),
        ("$$\nx <!-- secret\n$$", 7, "never closed"),
        ("Why? :::\nSecret.", 6, "on a line of its own"),
        ("Why?\n- ::: solution\nSecret.", 7, "on a line of its own"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_fault_in_prose_has_its_line(question, asked, line, message):
    with pytest.raises(InputError, match=rf"^report/week/1\.md:{line}: .*{message}"):
        outline(question(asked))


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("::: soluton\nx\n:::", "did you mean 'solution'"),
        ("::: solution\nx", "never closed"),
        ("::: solution\n::: check demo.a\n:::", "solution block is never closed"),
        ("Stray text.", "outside any"),
        (":::", "closes no block"),
        ("::: lemma\nSo.\n:::", "must stand inside the question, solution"),
        ("::: pitfall With \\emph{TeX}\nx\n:::", "cannot hold"),
        ("::: check demo\n:::", "EXPERIMENT.CLAIM"),
        ("::: figure demo\n:::", "needs a caption"),
        ("::: pitfall With $\\nope$\nx\n:::", "bad TeX"),
    ],
)
def test_a_fault_in_the_blocks_has_its_line(question, rest, message):
    with pytest.raises(InputError, match=rf"^report/week/1\.md:8: .*{message}"):
        outline(question(rest=rest))


@pytest.mark.parametrize(
    ("front", "line", "message"),
    [
        ("title: T", 1, "'label' must be given"),
        ("label: 1\ntitel: T", 3, "did you mean 'title'"),
        ("label: 1\nlabel: 2", 3, "twice"),
        ("label: a b", 2, "'label' must be"),
        ("label: 1\npoints: two", 3, "must be a number"),
        ("label: 1\njust words", 3, "key: value"),
        ("label: 1\ntitle: A # B", 3, "in quotes"),
        ("label: 1\ntitle: A <!-- B", 3, "never closed"),
        ("section: 1", 4, "an introduction, not a question"),
    ],
)
def test_a_fault_in_the_front_matter_has_its_line(front, line, message):
    with pytest.raises(InputError, match=rf":{line}: .*{message}"):
        outline(f"---\n{front}\n---\n::: question\nWhy?\n:::")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Bounds: a colon, and #1", "Bounds: a colon, and #1"),
        ('"On $\\theta$, \\"quoted\\" # kept" # dropped', 'On $\\theta$, "quoted" # kept'),
        ("'Hoeffding''s lemma'", "Hoeffding's lemma"),
        ('"Gr\\u00f6nwall"', "Grönwall"),
        (">-\n  Folded\n  title", "Folded title"),
    ],
)
def test_titles(question, written, meant):
    assert outline(question(title=written)).title == meant


@pytest.mark.parametrize("name", ["sheet.md", "Sheet.md", "SHEET.MD"])
def test_the_top_of_a_sheet_is_known_in_any_letter_case(name):
    assert read_outline(Source(f"report/week/{name}", "---\ntitle: T\n---"), []).kind == "sheet"


def test_an_outline_lists_what_is_used(question):
    rest = (
        "::: erratum Wrong\n$x = << demo.tails.p(delta=0.05) >>$\n"
        "::: check demo.a\n:::\n::: figure demo.more\nCaption.\n:::\n:::"
    )
    found = outline(question("<< demo.summary.steps >> ![a](../a%20b.png)", rest, label="2.10"))
    assert (found.kind, found.label, found.errata) == ("question", "2.10", ("Wrong",))
    assert found.uses == (
        Use("table", "demo", "summary", 6, True),
        Use("table", "demo", "tails", 9, False),
        Use("claim", "demo", "a", 10, False),
        Use("figure", "demo", "demo.more", 12, False),
    )
    assert found.images == (File("report/a b.png", 6, True),)
    assert pickle.loads(pickle.dumps(found)) == found


def test_only_public_text_changes_the_public_digest(question):
    def digest(**parts):
        return outline(question(**parts)).public_digest

    assert digest(rest="::: solution\n$$a \\label{x}$$\n\nMore.\n:::") == digest()
    changed = [digest(asked="How?"), digest(title="New"), digest(rest="::: hint\nSo.\n:::")]
    assert len({digest(), *changed}) == 4


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ({}, {"label": "1"}, "2.md:2: the label '1' is already used by report/week/1.md"),
        ({}, {"asked": "As @knuth says."}, "2.md:6: 'knuth' is no label .*references.bib"),
        ({}, {"asked": "See\n[](#1.1)."}, "2.md:7: .*no question, section or label '1.1'"),
        ({}, {"asked": r"$a \text{ by \eqref{e}}$"}, "2.md:6: no equation is labelled 'e'"),
        (
            {"rest": "::: solution\n$$a\\label{e}$$\n:::"},
            {"asked": r"By \eqref{e}."},
            "2.md:6: students would not see",
        ),
    ],
)
def test_faults_across_a_sheet(sheet, question, first, second, message):
    with pytest.raises(InputError, match=message):
        sheet(question(**first), question(**{"label": "2"} | second))


@pytest.mark.parametrize(
    ("macros", "message"),
    [
        ("% A comment.\n\\input{more}", ":2: expected"),
        ("\\newcommand{\\a}{{x}", ":1: .*never closed"),
        ("\\newcommand{\\a}{\nx}\n\\newcommand{\\b}[x]{x}", ":3: .*number of arguments"),
    ],
)
def test_a_fault_in_the_macros_has_its_line(sheet, question, macros, message):
    with pytest.raises(InputError, match=f"report/week/macros.tex{message}"):
        sheet(question(), macros=macros)


def test_one_run_reports_every_fault_of_a_file(question):
    asked = "$\\nope$ and <blink>\n\n$x^$\n\n| a |\n|-|\n| 1 | 2 |"
    with pytest.raises(InputError) as error:
        outline(question(asked, "::: soluton\nSo \\item.\n:::", label="1\npoint: 2"))
    lines = [int(line.split(":")[1]) for line in str(error.value).split("\n")]
    assert lines == [3, 7, 7, 9, 13, 15, 16]


def test_a_file_with_very_many_faults_is_read_no_further(question):
    with pytest.raises(InputError, match=r"stopped at 50$") as error:
        outline(question("$\\nope$\n" * 5000))
    assert str(error.value).count("\n") == 50


PIECES = [
    *"$\\{}[]()<>|*_`#%&-:!^\"' \n\txé",
    *["$$", "\n\n", ":::", "<<", ">>", "<!--", "-->", "```", "\n- ", "\n> ", "|-|\n", "](#1)"],
    *[r"\begin{align}", r"\end{align}", r"\label{a}", r"\tag{t}", r"\eqref{a}", r"\text{", "\\\\"],
    *[
        "<< demo.summary.law >>",
        "\n(a) ",
        "[^a]",
        "\n[^a]: ",
        "^[",
        "@",
        "<b>",
        "</b>",
        "\n::: part\n",
    ],
]


@settings(
    derandomize=True,
    max_examples=300,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_refused_or_rendered(sheet, question, text):
    with suppress(InputError):
        made = sheet(question(text), edition="questions")
        for row in assemble(made).entries[0].statement:
            shown = HtmlProse(made).html(row.body) + LatexProse(made).latex(row.body)
            assert not re.search("[\ufdd0-\ufdef]", shown)


@pytest.mark.parametrize(
    ("modules", "heavy"),
    [
        ("outline", "markdown_it jinja2 math_core"),
        ("html.overview", "markdown_it pygments numpy"),
        ("html.sheet latex.sheet latex.pdf", "markdown_it pybtex pyphen fontTools PIL"),
        ("html.sheet latex.sheet latex.pdf parse.outlining", "numpy pandas matplotlib"),
    ],
)
def test_imports_stay_light(modules, heavy):
    imports = ", ".join(f"lemmalab.documents.{name}" for name in modules.split())
    code = f"import sys, {imports}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not set(loaded.stdout.split()) & set(heavy.split())
