"""A page made from remembered parts is the page made afresh, and an edit renders few of them."""

import random

import pytest

from lemmalab.documents.html.sheet import sheet_page
from lemmalab.documents.latex.sheet import write_latex
from lemmalab.errors import InputError

BIBLIOGRAPHY = "".join(
    f"@book{{{key}, author={{Kay}}, title={{{key}}}, year=1999}}\n" for key in ("one", "two")
)
# Each reaches beyond its write-up: it takes a number, names what another may use, or uses that.
ANYWHERE = [
    "Words N.",
    "$$x = N \\label{eq:N}$$",
    "$$y = N \\tag{TN} \\label{eq:N}$$",
    "::: lemma Title N {#lem:N}\nTrue.\n:::",
    "A note.[^N]\n\n[^N]: Of N.",
    "By \\eqref{eq:M}.",
    "By @lem:M and [@lem:M].",
    "See [](#M).",
    "As @one has it.",
    "As in [@two].",
    "It is << demo.summary.steps >>.",
]
IN_SOLUTIONS = ["::: check demo.a\n:::", "::: check demo.b\n:::", "::: figure demo\nN.\n:::"]


def memory():
    known, computed = {}, []

    def remember(key, compute):
        if key not in known:
            computed.append(key)
            known[key] = compute()
        return known[key]

    return remember, computed


@pytest.mark.parametrize("kind", ["html", "tex"])
@pytest.mark.parametrize("edition", ["solutions", "questions"])
def test_random_edits_give_the_page_of_a_fresh_start(
    sheet, question, outcome, tmp_path, edition, kind
):
    rng, remember, pages = random.Random(0), memory()[0], set()

    def afresh(key, compute):
        return remember(key, compute) if key.startswith("template") else compute()

    def latex(made, remember):
        write_latex(made, tmp_path, remember)
        return (tmp_path / f"{made.name}.tex").read_text("utf-8")

    write = sheet_page if kind == "html" else latex
    outcomes = [outcome("a"), outcome("b", verdict="refuted")]
    state = dict.fromkeys("1234", ((), (), 1))
    for _ in range(150):
        label = rng.choice("1234")
        parts = [list(part) for part in state[label][:2]]
        part = parts[is_private := rng.random() < 0.6]
        if part and rng.random() < 0.25:
            part.pop(rng.randrange(len(part)))
        else:
            piece = rng.choice(ANYWHERE + IN_SOLUTIONS * is_private)
            part.insert(0, piece.replace("N", label).replace("M", rng.choice("1234")))
        edited = state | {label: (*parts, rng.choice([1, 1, 2]))}
        texts = [
            question(
                "\n\n".join(["Why?", *asked]),
                "\n\n".join(["::: solution\nSo.", *answer, ":::"]),
                f"{label}\npoints: {points}",
            )
            for label, (asked, answer, points) in edited.items()
        ]
        try:
            made = sheet(*texts, outcomes=outcomes, bibliography=BIBLIOGRAPHY, edition=edition)
        except InputError:  # a label twice, or a reference to none
            continue
        state = edited
        pages.add(page := write(made, remember))
        assert page == write(made, afresh)
    assert len(pages) > 25


def test_an_edit_renders_its_own_question_and_those_whose_numbers_it_moves(sheet, question):
    remember, computed = memory()

    def rendered(*asked):
        computed.clear()
        sheet_page(sheet(*(question(a, label=n) for n, a in enumerate(asked, 1))), remember)
        return sum(key.startswith("html") for key in computed)

    rest = ("$$x = 1 \\label{eq:x}$$", "By \\eqref{eq:x}.", "Why?")
    assert rendered("One.", *rest) == 6  # with the top of the sheet, and its appendix
    assert rendered("One.\n\nTwo.", *rest) == 1
    assert rendered("One.", "More.\n\n" + rest[0], *rest[1:]) == 1
    assert rendered("$$y = 1 \\label{eq:y}$$", *rest) == 3
