"""Whatever marks a solution inside a question is refused, or kept from students."""

import base64
import re

import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from lemmalab.documents.document import assemble
from lemmalab.errors import InputError

MARKED = [
    "\\begin{solution}\nIt is 42.\n\\end{solution}",
    "\\ifprintanswers It is 42. \\fi",
    "\\solution{It is 42.}",
    "Find it. % it is 42",
    "Find $x$. % it is 42",
    "<!-- BEGIN SOLUTION -->\nIt is 42.\n<!-- END SOLUTION -->",
    "<!-- solution -->\nIt is 42.",
    "```python\n### BEGIN SOLUTION\nx = 42\n### END SOLUTION\n```",
    "```python\nx = 42 # SOLUTION\n```",
    "=== BEGIN MARK SCHEME ===\nIt is 42.",
    "```{r, solution=TRUE}\n42\n```",
    "```{python}\n#| echo: false\n42\n```",
    "```{python}\n# | echo: false\n42\n```",
    "```{code-cell}\n:tags: [solution]\n42\n```",
    "> [!tip]- Show\n> It is 42.",
    "- [ ] 41\n- [x] 42",
    "{# It is 42. #}",
    "**Solution.** It is 42.",
    "Why? *Answer:* it is 42.",
    "Solution: it is 42.",
    "> ## Solution\n> It is 42.",
    "### Lösung\nEs ist 42.",
    "\\textbf{Solution} It is 42.",
    "<details><summary>Show</summary>It is 42.</details>",
    '<div class="answer">It is 42.</div>',
    '<p style="display: none">It is 42.</p>',
    '<span style="color: red">It is 42.</span>',
    "::: {.callout-tip}\n## Solution\nIt is 42.\n:::",
    '::: {.callout-note collapse="true"}\nIt is 42.\n:::',
    "::: {.content-hidden}\nIt is 42.\n:::",
    '::: {.column style="display:none"}\nIt is 42.\n:::',
    '<div id="answer">It is 42.</div>',
    "::: answer\nIt is 42.\n:::",
    "```{admonition} Our answer\nIt is 42.\n```",
    "```{note}\n:class: dropdown\nIt is 42.\n```",
    "```{dropdown} Click\nIt is 42.\n```",
    "??? success\n    It is 42.",
    "> [!solution]\n> It is 42.",
    "{% if solutions %}It is 42.{% endif %}",
    "It is 42.\n{: .solution}",
    "> ::: solution\n> It is 42.\n> :::",
    "[the code](../../scripts/week/demo.py)",
    "[the file](1.md)",
    "[the pages](../../results/report/week.html)",
    "[the history](../../.git/config)",
]
PRIVATE = [
    "% it is 42",
    "Find\n% it is 42\nthe mean.",
    "::: solution\nIt is 42.\n:::",
    "$x = \\underline{\\phantom{42}}$",
    "$x = \\textcolor{white}{\\text{it is 42}}$",
    "::: {.solution}\nIt is 42.\n:::",
    "::: center\n::: solution {#refs}\nIt is 42.\n:::\n:::",
    "::: {#sol-mean}\nIt is 42.\n:::",
    '::: {.callout-solution collapse="true"}\nIt is 42.\n:::',
    "```{solution} ex-mean\n:class: dropdown\nIt is 42.\n```",
    "```{solution-start} ex-mean\n```\nIt is 42.\n```{solution-end}\n```",
    "::: part\nSo?\n::: rubric\nOne for 42.\n::: lemma\nIt is 42.[^a]\n:::\n[^a]: 42\n:::\n:::",
    "$\\rate$ [a]\n:::\n::: solution\n$\\def\\rate{42}$\n\n[a]: https://example.org/42\n:::\n"
    "::: hint\n$\\rate$ [a]",
]


@pytest.mark.parametrize("block", ["question", "hint"])
@pytest.mark.parametrize("text", MARKED)
def test_a_marked_solution_is_refused(sheet, question, block, text):
    asked = text if block == "question" else f"Why?\n:::\n::: hint\n{text}"
    with pytest.raises(InputError, match=r"^report/week/1\.md:[0-9]+: "):
        sheet(question(asked))


@pytest.mark.parametrize("text", PRIVATE)
def test_what_is_understood_stays_private(sheet, question, text):
    made = sheet(question(f"Why?\n\n{text}"), macros=r"\def\rate{r}", edition="questions")
    shown = repr([entry.stages for entry in assemble(made).entries])
    assert "Why?" in shown
    assert "42" not in shown


@pytest.mark.parametrize(
    "text",
    [
        "Find the\nsolution.",
        "**Answer** the following. Solutions start at 0.",
        "Answer: ________",
        "**Solution\\.** A worked example.",
        "Here `x % 2` is the remainder, and 5% or (%) is a share.",
    ],
)
def test_the_same_words_in_a_question_are_kept(prose, text):
    assert text.split()[-1].strip("_") in prose(text)


def test_a_footnote_of_the_question_cannot_be_written_in_the_solution(sheet, question):
    with pytest.raises(InputError, match=r"1.md:6: students would see this footnote"):
        sheet(question("Why?[^a]", "::: solution\nSo.\n\n[^a]: It is 42.\n:::"))


def test_a_linked_file_is_refused_if_it_marks_a_solution(sheet, question, page, tmp_path):
    file = tmp_path / "start.py"
    texts, files = question("[Start](start.py)"), {"report/week/start.py": file}
    file.write_text("# Answer:\nx = ...\n")
    assert "start.py" in page(sheet(texts, files=files, edition="questions"))
    file.write_text("x = ...\n### BEGIN SOLUTION\nx = 42\n")
    assert "start.py" in page(sheet(texts, files=files))
    with pytest.raises(InputError, match=r"^report/week/start.py:2: this marks a solution"):
        page(sheet(texts, files=files, edition="questions"))


def test_an_svg_keeps_only_what_it_shows(sheet, question, page, tmp_path):
    (tmp_path / "a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg"><!-- 42 --><text>Seen</text><use href="#dot"/>'
        '<g style="display: none"><text>42</text></g><g display="none"><circle id="dot"/></g></svg>'
    )
    made = sheet(question("![a](a.svg)"), images={"report/week/a.svg": tmp_path / "a.svg"})
    shown = base64.b64decode(re.search('base64,(.*?)"', page(made))[1]).decode()
    assert [word in shown for word in ("Seen", "circle", "42")] == [True, True, False]


def test_students_get_no_further_pages_of_a_pdf_image(sheet, question, tex_tools, tex, tmp_path):
    with PdfPages(tmp_path / "a.pdf") as pages:
        pages.savefig(Figure())
        pages.savefig(Figure())
    images = {"report/week/a.pdf": tmp_path / "a.pdf"}
    with pytest.raises(InputError, match=r"1.md:6: students would get every page"):
        tex(sheet(question("![a](a.pdf)"), images=images, edition="questions"))


def test_students_get_nothing_of_a_withheld_question_but_its_number(sheet, question, words):
    rest = (
        "::: part\nAnswer: $x$ \\eqref{own}\n::: solution\nProved. $$y \\label{own}$$\n:::\n:::\n"
    )
    withheld = question("Asked.", rest, title="Titled\nwithheld: it may hold its answer")
    texts = withheld, question("As in [](#1).", label="2")
    solutions, students = words(sheet(*texts)), words(sheet(*texts, edition="questions"))
    for text in ("Titled", "may hold its answer", "Asked.", "(a)", "Answer:", "Proved."):
        assert text in solutions and text not in students
    assert "As in 1." in students


def test_a_line_that_only_starts_like_a_solution_is_not_refused(sheet, question, words):
    assert "Solve" in words(sheet(question("Solve\n$$ x^2 = 4 $$"), edition="questions"))
