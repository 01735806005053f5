"""What stands in the margin of a checked formula, and what that opens to."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lemmalab.documents.evidence.verdicts import tone
from lemmalab.documents.faults import Fault
from lemmalab.documents.givens import subject_of, unfilled
from lemmalab.documents.inputs import Sheet
from lemmalab.documents.maths.formulas import read_formula
from lemmalab.documents.maths.layouts import join
from lemmalab.documents.maths.macros import read_macros
from lemmalab.documents.maths.tokens import Macro, Macros
from lemmalab.documents.parse.titles import read_line
from lemmalab.documents.placeholders import PLACEHOLDER, read_placeholder
from lemmalab.documents.tree import Node, Prose, Writeup, Written, walk
from lemmalab.documents.words import Words
from lemmalab.outcome.printed import Printed, StepClaim
from lemmalab.outcome.terminal import plain

# The worst first. `wrong` is a step that is refuted as expected.
SIGNS = ("unexpected", "wrong", "omitted", "assumed", "searched", "proved", "pending")
PENDING = "pending"  # in a preview, the mark of a `Printed` whose verdict is yet to come
_TALL = re.compile(r"\\(?:d?frac|binom|sum|prod|int|[Bb]igg|[ou]\w+brace)")


@dataclass(frozen=True)
class ShownStep:
    sign: str
    headline: str
    place: str = ""  # in its chain, if it is in one
    formula: Prose = ()
    reading: Prose = ()
    finding: Prose = ()
    method: Prose = ()
    csv: str = ""  # an address from the published folder


class RowSign(NamedTuple):
    """What stands beside one row of a display."""

    sign: str  # of its worst step, or "" if it has none
    steps: int  # how many have that sign
    height: float = 1  # a guess at the row's, in lines


@dataclass(frozen=True)
class Margin:
    steps: list[ShownStep]
    signs: list[RowSign]
    givens: list[Prose]

    @property
    def failures(self) -> list[ShownStep]:
        """The steps to show at once."""
        return [step for step in self.steps if step.sign in ("unexpected", "wrong")]


class Rendered(NamedTuple):
    """A margin in one format."""

    signs: str = ""
    notes: str = ""  # what is shown at once, such as a counterexample


def notes_last(paragraph: Node) -> Prose:
    """Its children, with the notes on its inline formulas where they break no sentence."""
    checked = [node for node in paragraph.children if node.kind == "math" and node.written]
    signed = (
        node._replace(kind="signed") if node in checked else node for node in paragraph.children
    )
    return (*signed, *(Node("noted", written=node.written) for node in checked))


def margins_of(
    writeup: Writeup, others: Macros, sheet: Sheet, words: Words
) -> dict[Written, Margin]:
    """For each formula that has one. A definition has none. `others` are other write-ups' own."""
    subject = subject_of(writeup.header.label)
    own = {**others, **read_macros(sheet.macros), **macros_in(writeup)}
    margins = {}
    for node, written in _written(writeup):
        printed = sheet.formulas.get(subject, {}).get(written.name)
        if written.mark == "unchecked":
            step = ShownStep("omitted", words("step_omitted"), finding=written.reason)
            margins[written] = Margin([step], [_beside([step])], [])
        elif printed and printed.mark == "assumed":
            why = (Node("text", words("assumed_key")),)
            step = ShownStep("assumed", words("step_assumed"), finding=why)
            margins[written] = Margin([step], [_beside([step])], [])
        elif printed and printed.mark == PENDING:
            step = ShownStep("pending", words("pending"))
            margins[written] = Margin([step], [_beside([step])], [])
        elif printed and printed.steps:
            known, folder = own | dict(written.macros), f"data/{sheet.name}/{subject}/claims"
            steps = list(_steps(printed, folder, known, words))
            lines = [step.line for step in printed.steps]
            rows = _rows(steps, lines, written.tex if node.kind == "display" else "")
            givens = dict.fromkeys(given for step in printed.steps for given in step.givens)
            margins[written] = Margin(steps, rows, [_maths(tex, known) for tex in givens])
    return margins


def _written(writeup: Writeup) -> Iterator[tuple[Node, Written]]:
    return ((node, node.written) for node, _ in walk(writeup.blocks) if node.written)


def macros_in(writeup: Writeup) -> dict[str, Macro]:
    all_written = (one for _, main in _written(writeup) for one in (main, *main.conditions))
    return {name: macro for written in all_written for name, macro in written.macros}


def _steps(printed: Printed, folder: str, macros: Macros, words: Words) -> Iterator[ShownStep]:
    claims, count = printed.claims, len(printed.steps)
    for at, step in enumerate(printed.steps):
        claim = claims.get(name := printed.step_name(at))
        if claim:
            sign, key = _sign(claim)
        else:
            sign, key = ("assumed", "assumed") if step.assumed else ("omitted", "inconclusive")
        finding, method = (
            _sentences(words.say(step.phrases[part]), macros) for part in ("finding", "method")
        )
        yield ShownStep(
            sign,
            words(f"step_{key}"),
            words("step_of", step=at + 1, steps=count) if count > 1 else "",
            _maths(step.formula, macros),
            _maths(step.reading, read_macros(())),
            finding,
            method,
            f"{folder}/{name}.csv" if claim and step.cases else "",
        )


def _sign(claim: StepClaim) -> tuple[str, str]:
    """With the end of the key of its headline."""
    if not claim.as_expected:
        return "unexpected", claim.verdict
    sign = "wrong" if claim.verdict == "refuted" else tone(claim)
    return sign, sign


def _rows(steps: list[ShownStep], lines: Sequence[int], tex: str) -> list[RowSign]:
    """A step's line tells its row, if each row is written on lines of its own."""
    tex = re.sub(r"\\\\\s*(?=\\end|\Z)", "", tex)
    rows = tex.split("\\\\")
    places = ["".join(tex.split("\n")[:line]).count("\\\\") for line in lines]
    shares_line = re.search(r"\\\\(?:\[.*?\])?+ *[^\s%]", tex)
    is_unclear = shares_line and len(rows) != len(steps)
    if is_unclear or len(steps) == 1 or re.search(r"(?:cases|matrix|array|substack)\b", tex):
        return [_beside(steps)]
    placed = list(zip(range(len(steps)) if shares_line else places, steps, strict=True))
    return [
        _beside([step for place, step in placed if place == at], 1.8 if _TALL.search(row) else 1)
        for at, row in enumerate(rows)
    ]


def _beside(steps: Sequence[ShownStep], height: float = 1) -> RowSign:
    signs = [step.sign for step in steps]
    worst = min(signs, key=SIGNS.index, default="")
    return RowSign(worst, signs.count(worst), height)


def _sentences(text: str, macros: Macros) -> Prose:
    """A counterexample is never lost to its TeX: a matrix may be too large to set, say."""
    try:
        return read_line(text, macros, escaped=True)
    except Fault:
        return (Node("text", plain(text)),)


def _maths(tex: str, macros: Macros) -> Prose:
    """A piece of an author's formula, in a line. It is shown as code if it is not whole TeX."""

    def column(found: re.Match[str]) -> str:
        wanted = read_placeholder(found[0], 0)
        return rf"\texttt{{{wanted.experiment}.{wanted.table}.{wanted.column}}}".replace("_", r"\_")

    try:
        (display,) = read_formula(Node("display", PLACEHOLDER.sub(column, tex)), "", dict(macros))
    except (Fault, ValueError):
        return (Node("code_inline", " ".join(tex.split())),)
    rows = [unfilled(row) for row in display.children if row.kind != "intertext"]
    whole = rows[0] if display.text == "equation" else join("aligned", [[row] for row in rows])
    return (Node("math", re.sub(r"\\eqref\{[^{}]*\}", "", whole)),)
