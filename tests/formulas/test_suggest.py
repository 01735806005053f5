"""Givens drafted from prose."""

import pytest

from lemmalab.documents.inputs import Source
from lemmalab.documents.parse.writeup import read_writeup
from lemmalab.formulas.read.steps import standard_macros
from lemmalab.formulas.suggest import draft_givens


def drafted(prose):
    text = f"---\nlabel: 1\n---\n::: question\n{prose}\n:::\n"
    return draft_givens(read_writeup(Source("q.md", text), []), text, standard_macros(), [])


@pytest.mark.parametrize(
    ("prose", "givens"),
    [
        (r"Let $x \in \R^d$. For $\delta \in (0, 1)$, go on.", [r"x \in \R^d", r"\delta \in (0, 1)"]),
        (r"Take $f(x) = Ax$, where $A \in \R^{n \times n}$.", [r"A \in \R^{n \times n}", "f(x) = Ax"]),
        (r"Consider a convex function $f : \R \to \R$.", [r"f : \R \to \R", r"f \text{ convex}"]),
        (r"For an integer $n \ge 2$, count.", [r"n \in \mathbb{Z}", r"n \ge 2"]),
        (r"Let $A \in \R^{n \times n}$ be symmetric and $v \in \R^n$.", [r"A \in \R^{n \times n}", r"A \text{ symmetric}", r"v \in \R^n"]),
        (r"Let $a > 0$ and $b > a$. Show that $b^2 > a^2$. Then $b > 0$.", ["a > 0", "b > a"]),
        (r"Let $t \in \R$. Suppose for contradiction that $t < 0$. If $t > 1$, stop. Take $t = 2$.", [r"t \in \R"]),
        ("<!-- Let $x > 0$ -->\nNothing.", []),
    ],
)  # fmt: skip
def test_what_is_supposed_is_drafted_and_what_is_claimed_is_not(prose, givens):
    assert [line.text for line in drafted(prose).givens] == givens


def test_it_names_the_definitions_the_symbols_that_are_left_and_what_cannot_be_read():
    draft = drafted(
        "Let $x > 0$, and define\n$$ y = x^2. $$\n$$ y > 0 $$\n$$ y \\le C z $$\n$$ y \\approx x $$"
    )
    assert [line.number for line in draft.definitions + draft.unreadable] == [6, 9]
    assert (draft.missing, draft.readable, draft.displays) == ({"C": 8, "z": 8}, 1, 3)
