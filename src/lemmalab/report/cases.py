"""The short table of a claim's tightest cases."""

import math
import re
from dataclasses import dataclass

from lemmalab.outcome import Case, Cell, Outcome, Status
from lemmalab.report.digits import as_number, natural, significant
from lemmalab.report.tree import Node, Prose

ROWS = 3
_MAX_TEXT = 40  # characters in a cell; the CSV has the rest

_GREEK = (
    "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|phi|chi"
    "|psi|omega|Gamma|Delta|Theta|Lambda|Sigma|Phi|Psi|Omega"
)
_SYMBOL = re.compile(rf"(?:({_GREEK})|([A-Za-z]))(?:_?([0-9]+)|_([a-z]|min|max)|_)?")
_RESULTS = {"holds": "ok", "refuted": "fails", "inconclusive": "open"}
_RELATIONS = {"<=": r"\le", "<": "<", ">=": r"\ge", ">": ">", "==": "="}


@dataclass(frozen=True)
class Row:
    keys: list[Prose]
    measured: Prose
    limits: Prose  # empty unless the case is sampled
    bound: Prose
    status: Status

    @property
    def result(self) -> str:
        """One short word, which speaks of the case and not of the claim."""
        return _RESULTS.get(self.status, self.status)


@dataclass(frozen=True)
class Cases:
    shared: Prose  # the keys on which all rows agree, which need no column
    headings: list[Prose]
    bound_heading: Prose
    rows: list[Row]


def case_table(outcome: Outcome) -> Cases | None:
    """The table, or None where there is nothing to show beside the finding."""
    cases = outcome.tightest[:ROWS]
    if not cases or (outcome.evidence == "symbolic" and outcome.verdict != "refuted"):
        return None
    first = cases[0].keys
    varying = [key for key in first if any(case.keys[key] != first[key] for case in cases)]
    shared: list[Node] = []
    for key in (key for key in first if key not in varying):
        shared += [Node("text", ", "), heading(key), Node("text", "\xa0=\xa0"), _key(first[key])]
    target = " target" if outcome.relation == "==" else " bound"
    return Cases(
        shared=tuple(shared[1:]),
        headings=[(heading(key),) for key in varying],
        bound_heading=(Node("math", _RELATIONS[outcome.relation]), Node("text", target)),
        rows=[_row(case, varying) for case in cases],
    )


def heading(column: str) -> Node:
    r"""A column's name, as maths if it is a symbol.

    >>> [heading(name).text for name in ("delta", "x1", "lambda_", "step_size")]
    ['\\delta', 'x_{1}', '\\lambda', 'step size']
    """
    match = _SYMBOL.fullmatch(column)
    if not match:
        return Node("text", column.replace("_", " "))
    greek, letter, number, word = match.groups()
    symbol = letter or ("\\varepsilon" if greek == "epsilon" else f"\\{greek}")
    if column == "sigma2":
        return Node("math", r"\sigma^2")
    index = number or (rf"\mathrm{{{word}}}" if word in ("min", "max") else word)
    return Node("math", f"{symbol}_{{{index}}}" if index else symbol)


def _row(case: Case, keys: list[str]) -> Row:
    digits = 3 if case.low is not None else 4
    # A counterexample must not read "1 against 1".
    if case.status == "refuted":
        apart = (n for n in range(digits, 18) if _cell(case.measured, n) != _cell(case.bound, n))
        digits = next(apart, digits)
    limits: Prose = ()
    if case.low is not None and case.high is not None:
        low, high = (significant(limit, digits, zeros=False) for limit in (case.low, case.high))
        limits = (Node("math", f"[{low}, {high}]"),)
    return Row(
        keys=[(_key(case.keys[key]),) for key in keys],
        measured=(_cell(case.measured, digits),),
        limits=limits,
        bound=(_cell(case.bound, digits),),
        status=case.status,
    )


def _cell(cell: Cell, digits: int = 4) -> Node:
    if isinstance(cell, bool):
        return Node("text", "yes" if cell else "no")
    if (value := as_number(cell)) is None:
        text = str(cell)
        return Node("text", text if len(text) <= _MAX_TEXT else text[: _MAX_TEXT - 1] + "…")
    return Node("math", natural(value, digits))


def _key(cell: Cell) -> Node:
    """A key, with the digits that keep a point just below 1 from reading as 1."""
    near_edge = isinstance(cell, float) and 0 < abs(1 - abs(cell)) < 1e-3
    return _cell(cell, 2 - math.floor(math.log10(abs(1 - abs(float(cell))))) if near_edge else 4)
