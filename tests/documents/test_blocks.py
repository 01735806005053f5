"""Parts, theorems, labels, footnotes and citations, in both editions and both formats."""

import re
import unicodedata

import pytest

from lemmalab.errors import InputError

PARTS = """\
Setting.
::: part {points=2 space=3cm #mean}
First.
::: hint
Nudge.
:::
::: solution
Reply one.
:::
:::
Meanwhile.
::: part Spread [1.5 points]
Use [](#mean).
::: part
Inner.
:::
:::
::: solution
Reply two.
:::
::: rubric
Marks.
:::"""
BIBLIOGRAPHY = r"""
@article{pair, author = {Ada Alder and van Birch, Bo}, title = {On {B}ounds in $\ell_2$},
  journal = {Notes \& Queries}, year = 2001, pages = {1--9}, doi = {10.1000/a_b}}
@book{many, author = {C{\'e}dar, C. and Damson, D. and Elm, E.}, title = {Tails}, year = 1999}
@book{also, author = {C{\'e}dar, C. and others}, title = {Unseen}, year = 1999}
% @book{hidden, title = {Broken
"""


@pytest.fixture
def both(words, pdf, pdf_text):
    """The text of a sheet's page and of its PDF, without white space."""
    return lambda made: [re.sub(r"\s", "", text) for text in (words(made), pdf_text(pdf(made)))]


def test_parts_come_in_the_order_written(sheet, question, both, page):
    order = r"3\.5points.*Setting.*\(a\).*2points.*First.*Nudge.*{}Meanwhile.*\(b\).*Spread"
    order += r".*Use\(a\)\.\(i\)Inner\.{}"
    for text in both(sheet(question(PARTS))):
        assert re.search(order.format(r"\(a\)Replyone\.", r".*\(b\)Replytwo.*Marks"), text)
    students = sheet(question(PARTS), edition="questions")
    for text in both(students):
        assert re.search(order.format("", ""), text)
        assert not re.search("Reply|Marks", text)
    assert re.search(r'Nudge.*class="space" style="height: 85pt".*Meanwhile', page(students), re.S)
    assert 'class="space"' not in page(sheet(question(PARTS)))


def test_parts_may_follow_the_question(sheet, question, words):
    rest = "::: part\nOne.\n:::\n::: solution\nSo.\n:::\n::: part (b)\nTwo.\n:::"
    assert re.search(
        r"\(a\) ?One.*Solution \(a\) So\. \(b\) ?Two", words(sheet(question(rest=rest)))
    )


def test_points_that_disagree_are_refused(sheet, question):
    with pytest.raises(InputError, match=r"1.md:3: the parts have 3.5 points in all, .* says 4"):
        sheet(question(PARTS, label="1\npoints: 4"))


def test_a_due_date(sheet, both):
    for text in both(sheet(top="---\ndue: 12 March, 17:00\n---", edition="questions")):
        assert "Due:12March,17:00" in text


def test_theorems_are_numbered_alike_in_both_editions(sheet, question, both):
    solution = "::: solution\n::: lemma {#own}\nHidden.\n:::\n::: theorem\nBig.\n:::\n"
    solution += "::: proof Proof of @own\nBy @key.\n:::\n:::"
    texts = (
        question("::: lemma\nEarly.\n:::\nSee \\cref{key} and \\ref{key}.", solution),
        question("::: lemma Key {#key}\nLate.\n:::", label="2"),
    )
    for edition in ("solutions", "questions"):
        for text in both(sheet(*texts, edition=edition)):
            assert re.search(r"Lemma1\.Early\.SeeLemma2and2\..*Lemma2\(Key\)\.Late", text)
            private = "LemmaS1.Hidden.Theorem1.Big.ProofofLemmaS1.ByLemma2."
            assert (private in text) == ("Hidden" in text) == (edition == "solutions")


@pytest.mark.parametrize(
    "written",
    [
        "::: {#lem-a}\n## Key\nSo.\n:::\nBy @lem-a.",
        '::: {.lemma #lem-a name="Key"}\nSo.\n:::\nBy \\autoref{lem-a}.',
        "```{prf:lemma} Key\n:label: a\n\nSo.\n```\nBy {prf:ref}`a`.",
        "(a)=\n:::{prf:lemma} Key\nSo.\n:::\nBy [](a).",
    ],
)
def test_other_tools_theorems(sheet, question, page, written):
    ours = "::: lemma Key {#a}\nSo.\n:::\nBy [](#a)."
    assert page(sheet(question(written))) == page(sheet(question(ours)))


@pytest.mark.parametrize(
    "written",
    [
        "$$ a $$ {#eq-a}\n\nBy [-@eq-a], {eq}`eq-a`.",
        "$$\na\n$$ (main)\n\nBy \\ref{main}, {eq}`main`.",
        "```{math}\n:label: main\na\n```\n\nBy \\ref{main}, [](#main).",
        "\\begin{equation} a (\\#eq:a) \\end{equation}\n\nBy \\ref{eq:a}, \\@ref(eq:a).",
    ],
)
def test_other_tools_equations(sheet, question, words, written):
    assert "a(1) By 1, (1)." in words(sheet(question(written)))


def test_a_remark_after_a_display_is_no_label(sheet, question, words):
    assert "a (Jensen)" in words(sheet(question("$$ a $$ (Jensen)")))


def test_a_label_belongs_to_its_question(sheet, question, page):
    asked = r"$$a \label{main}$$ See \eqref{main}."
    texts = question(asked), question(asked, label="2")
    found = re.findall(r'<span id="(.*?)">.*?See <a href="#(.*?)">(.*?)<', page(sheet(*texts)))
    assert [(a == b, number) for a, b, number in found] == [(True, "(1)"), (True, "(2)")]
    with pytest.raises(InputError, match=r"3.md:6: .*at both .*1.md:6 and .*2.md:6"):
        sheet(*texts, question(r"\eqref{main}", label="3"))


def test_captions_and_headings_can_be_named(sheet, question, both):
    asked = (
        "## Setup {#sec-a}\n\n![A disc.](a.png){#fig-a}\n\n| x |\n|-|\n| 1 |\n\n: Data. {#tbl-a}"
    )
    solution = (
        "::: solution\n@sec-a, @fig-a, @tbl-a, @own.\n::: figure demo {#own}\nMine.\n:::\n:::"
    )
    for text in both(sheet(question(asked, solution))):
        assert re.search(r"Figure1\.Adisc\.Table1\.Data\..*Setup,Figure1,Table1,FigureS1", text)
        assert "FigureS1.Mine." in text


def test_footnotes_end_their_block(sheet, question, both):
    rest = "::: solution\nSo.^[Inline $x$.]\n:::\n\n[^a]: Long\n    note.\n\n    More."
    for text in both(sheet(question("Mean[^a] and again.[^a]\\footnote{TeX.}", rest))):
        assert re.search(r"Mean1andagain\.121Longnote\.More\.2TeX\..*So\.S1S1Inlinex\.", text)


def test_works_are_cited_by_author_and_year(sheet, question, both, page):
    texts = question("As @pair show [see @many, p. 3].", "::: solution\n\\cite{also,pair}\n:::")
    made = sheet(texts, bibliography=BIBLIOGRAPHY)
    for text in both(made):
        text = unicodedata.normalize("NFKC", text)
        assert "AsAlderandvanBirch(2001)show(seeCédaretal.,1999b,p.3)." in text
        assert "(Cédaretal.,1999a;AlderandvanBirch,2001)" in text
        assert "AdaAlder,BovanBirch(2001).OnBoundsinl2.Notes&Queries,1–9." in text
    assert 'href="https://doi.org/10.1000/a_b"' in page(made)
    students = page(sheet(texts, bibliography=BIBLIOGRAPHY, edition="questions"))
    assert "Tails" in students
    assert "Unseen" not in students


def test_a_fault_in_the_bibliography_has_its_line(sheet):
    with pytest.raises(InputError, match=r"^report/references.bib:2: "):
        sheet(bibliography="@book{a,\n title = }")
