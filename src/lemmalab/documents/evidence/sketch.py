"""The small picture beside a check: its bound as a level line, and its measurements as dots.

Each case is drawn relative to its own bound, so a gap shows at any order of magnitude.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, NamedTuple

from lemmalab.outcome import IDLE, Cell, Relation
from lemmalab.outcome.notation import Number, as_number
from lemmalab.results.excerpts import Row, excerpt

DOTS = 24
_EDGE = 2.5  # room for a dot
_LEAST_FAILURE = 2.0  # how far beyond the line a counterexample is drawn, however narrowly it fails


class Dot(NamedTuple):
    """In the picture's units, with y downwards."""

    x: float
    y: float
    low: float  # its confidence limits, or y again
    high: float
    fails: bool


@dataclass(frozen=True)
class Sketch:
    width: ClassVar[int] = 96
    height: ClassVar[int] = 28
    bound: float  # the y of the line
    forbidden: tuple[float, float] | None  # the top and height of an inequality's wrong side
    dots: list[Dot]


class _Case(NamedTuple):
    bound: Fraction
    rank: int  # the worst case has 0
    status: Cell
    values: tuple[Fraction, ...]  # the measurement, and its limits if it has any


def sketch(rows: Sequence[Row], relation: Relation) -> Sketch | None:
    """Of a claim's table of cases, which has the worst first. None if no case has numbers."""
    cases = [_case(rank, row) for rank, row in enumerate(excerpt(rows, _thinned))]
    cases.sort(key=lambda case: (case.bound, -case.rank))
    if not cases:
        return None
    wrong = {"<": 1, ">": -1, "=": 0}[relation[0]]  # the sign of a gap that fails
    largest = max(abs(value) for case in cases for value in case.values) or Fraction(1)
    gaps = [_gaps(case, wrong, largest) for case in cases]
    # The line keeps its place from one picture to the next, with more room on its right side.
    line = Sketch.height * (0.5 - 0.2 * wrong)
    above, below = line - _EDGE, Sketch.height - line - _EDGE
    unit = min(
        above / max(*(max(gap) for gap in gaps), 1e-9),
        below / max(*(-min(gap) for gap in gaps), 1e-9),
        max(above, below),
    )
    dots = []
    for at, (case, (gap, *limits)) in enumerate(zip(cases, gaps, strict=True)):
        rise, fails = unit * gap, case.status == "refuted"
        if fails:
            rise = math.copysign(max(abs(rise), _LEAST_FAILURE), wrong or gap)
        x = _EDGE + (Sketch.width - 2 * _EDGE) * (at + 0.5) / len(cases)
        ys = [line - one for one in (rise, *([unit * end for end in limits] or [rise, rise]))]
        y, low, high = (round(one, 1) for one in ys)
        dots.append(Dot(round(x, 1), y, low, high, fails))
    line = round(line, 1)
    sides = {1: (0.0, line), -1: (line, round(Sketch.height - line, 1))}
    return Sketch(line, sides.get(wrong), dots)


def _case(rank: int, row: Row) -> _Case:
    """In fractions, since an exact integer may be too large for a float."""
    cells = (_finite(row.get(column)) for column in ("bound", "measured", "low", "high"))
    bound, measured, *limits = (Fraction(cell) for cell in cells if cell is not None)
    return _Case(bound, rank, row["status"], (measured, *(limits if len(limits) == 2 else ())))


def _finite(cell: Cell | None) -> Number | None:
    value = None if cell is None else as_number(cell)
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _thinned(rows: Sequence[Row]) -> list[int]:
    """The worst case of each run of neighbours, from the least bound to the greatest."""
    bounds: dict[bool, dict[int, Number]] = {False: {}, True: {}}  # by whether the case is idle
    for rank, row in enumerate(rows):
        bound = _finite(row.get("bound"))
        if bound is not None and _finite(row.get("measured")) is not None:
            bounds[row["status"] in IDLE][rank] = bound
    drawn = bounds[False] or bounds[True]
    ordered = sorted(drawn, key=drawn.__getitem__, reverse=True)[::-1]  # of ties, the worst last
    count = min(len(ordered), DOTS)
    return sorted(
        min(ordered[at * len(ordered) // count : (at + 1) * len(ordered) // count])
        for at in range(count)
    )


def _gaps(case: _Case, wrong: int, largest: Fraction) -> list[float]:
    """How far each value is above the bound: as a share of the two, or of `largest` if it is 0."""
    size = max(abs(case.bound), *map(abs, case.values)) if case.bound else largest
    gaps = [float((value - case.bound) / size) for value in case.values]
    is_tolerated = case.status == "holds" and len(gaps) == 1 and wrong * gaps[0] >= 0
    return [0.0] if is_tolerated else gaps
