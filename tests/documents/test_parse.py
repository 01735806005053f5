"""Faults that need no results are found with their line, and outlines tell what is used."""

import pickle
import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lemmalab.documents.inputs import Source
from lemmalab.documents.outline import Image, Use
from lemmalab.documents.parse.outlining import read_outline
from lemmalab.errors import InputError


def outline(text):
    return read_outline(Source("report/week/1.md", text), [])


@pytest.mark.parametrize(
    ("asked", "line", "message"),
    [
        ("Fine.\n\nBad $\\fraq12$.", 8, r"Unknown command \"\\fraq\""),
        ("$$\na\n+ b\n+ \\nope\n$$", 9, r"\\nope"),
        ("$$\na\n$$\nand $x^$", 9, "bad TeX"),
        ("Open $\\alpha and no end.", 6, "never closed"),
        ("$$\nx = 1", 6, r"\$\$ is never closed"),
        ("\\begin{align}\nx &= 1", 6, "never closed"),
        ("<!-- no end", 6, "never closed"),
        ("$p = 50%$", 6, "per cent"),
        (r"$\input{secret}$", 6, "Unknown command"),
        (r"$\def\x{\input{secret}}$", 6, "cannot stand in a formula"),
        (r"$\nope$", 6, "goes in report/macros.tex"),
        (r"$\text{^^5cinput}$", 6, "bad TeX"),
        ("$" + "{" * 40 + "x" + "}" * 40 + "$", 6, "nest at most 30"),
        ("$" + "x+" * 6000 + "x$", 6, "at most 10,000"),
        (r"\begin{align*} x \label{a} \end{align*}", 6, "no number"),
        (r"$$ x \label{a b} $$", 6, "only letters"),
        ("\n<< demo.summary >>", 7, "not a placeholder"),
        ("<< optimum | sig(3) >>", 6, "not a placeholder"),
        ("<< demo.summary.x | sgi(3) >>", 6, "no filter 'sgi'"),
        ("$$\nx =\n<< demo.summary.x | sig(0) >>\n$$", 8, "from 1 to 17"),
        ("<< demo.summary.x(law=Gaussian) >>", 6, "in quotes"),
        ("One,\n[two](notes.html)", 7, "lead nowhere"),
        ("![a](../../../up.png)", 6, "inside the course"),
        ("![a](https://example.org/a.png)", 6, "inside the course"),
        ("![a](a.svg)", 6, "PNG or JPEG"),
        ("> " * 5 + "deep", 6, "nest 4 deep"),
        ("*" * 200 + "deep" + "*" * 200, 6, "nest"),
        ("|a|\n|-|\n" + "|1|\n" * 500, 6, "500 rows"),
        ("x" * 200_000, 1, "at most 200,000"),
        ("a\x07b", 6, "U.0007"),
        ("::: solution\nSecret.\n:::", 6, "cannot stand inside the question of line 5"),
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
    assert found.images == (Image("report/a b.png", 6, True),)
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
        ({"asked": r"$$a\label{e}$$"}, {"asked": r"$$b\label{e}$$"}, "2.md:6: .* at .*1.md:6"),
        ({}, {"asked": "See\n[](#1.1)."}, "2.md:7: .*no question or section '1.1'"),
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
        ("% A comment.\n\\usepackage{tikz}", ":2: expected"),
        ("\\newcommand{\\a}{x}\n\\newcommand{\\leak}{\\input{secret}}", ":2: bad TeX"),
        ("\\newcommand{\\a}{{x}", ":1: .*never closed"),
        ("\\newcommand{\\a}[2][0]{x}", ":1: .*no optional argument"),
        ("\\newcommand{\\loops}{\\loops}", ":1: bad TeX"),
    ],
)
def test_a_fault_in_the_macros_has_its_line(sheet, question, macros, message):
    with pytest.raises(InputError, match=f"report/week/macros.tex{message}"):
        sheet(question(), macros=macros)


PIECES = [
    *"$\\{}[]()<>|*_`#%&-:!^\"' \n\txé",
    *["$$", "\n\n", ":::", "<<", ">>", "<!--", "-->", "```", "\n- ", "\n> ", "|-|\n", "](#1)"],
    *[r"\begin{align}", r"\end{align}", r"\label{a}", r"\tag{t}", r"\eqref{a}", r"\text{", "\\\\"],
    "<< demo.summary.law >>",
]


@settings(
    derandomize=True,
    max_examples=40,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_refused_or_rendered(sheet, question, page, text):
    with suppress(InputError):
        assert "\ufdd0" not in page(sheet(question(text), edition="questions"))


@pytest.mark.parametrize(
    ("modules", "heavy"),
    [
        ("outline", "markdown_it jinja2 math_core"),
        ("html.overview", "markdown_it pygments numpy"),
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
