"""Whatever marks a solution inside a question is refused, or kept from students."""

import pytest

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
    "::: {.solution}\nIt is 42.\n:::",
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
    shown = repr(assemble(made).entries)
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
