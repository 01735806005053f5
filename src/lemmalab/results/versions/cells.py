"""By how much two tables differ."""

import csv
import math
from collections import Counter
from fractions import Fraction
from itertools import zip_longest
from pathlib import Path

from lemmalab.results.rows import read_cells

# Other processors change the last bits of exp, log and BLAS, and an ODE solver or a long
# iteration magnifies that. A residual is rounding noise through and through, hence the floor.
RELATIVE, ABSOLUTE = 1e-6, 1e-9
TOLERANCE = f"within {RELATIVE:g} relative or {ABSOLUTE:g} absolute"


def compare_tables(a: Path, b: Path) -> tuple[str, bool]:
    """A description, and whether any cell differs beyond the tolerance."""
    try:
        return _compare(a, b)
    except (UnicodeDecodeError, csv.Error):
        return "cannot be read as CSV", True


def have_one_worst_case(a: Path, b: Path) -> bool:
    """Do two searches agree on the largest relative violation?

    Where points tie, the last bit decides which of them a search goes on from.
    """
    try:
        return abs(_worst_violation(a) - _worst_violation(b)) <= RELATIVE
    except (ValueError, KeyError, csv.Error):
        return False


def _worst_violation(path: Path) -> float:
    columns, *rows = read_cells(path)
    cases = (dict(zip(columns, row, strict=True)) for row in rows)
    sides = ((float(case["lhs"]), float(case["rhs"])) for case in cases)
    return max((lhs - rhs) / (max(abs(lhs), abs(rhs)) or 1) for lhs, rhs in sides)


def _compare(a: Path, b: Path) -> tuple[str, bool]:
    old, new = read_cells(a), read_cells(b)
    columns, others = next(old, []), next(new, [])
    if columns != others:
        return f"columns {', '.join(columns)} -> {', '.join(others)}", True
    beyond: Counter[str] = Counter()
    worst, rows = (False, -1.0, "only the way that it is written differs"), [0, 0]
    for pair in zip_longest(old, new):
        rows = [count + (row is not None) for count, row in zip(rows, pair, strict=True)]
        if None in pair:
            continue
        if not len(pair[0]) == len(pair[1]) == len(columns):
            return f"row {rows[0]} has the wrong number of cells", True
        for column, x, y in zip(columns, *pair, strict=True):
            if x != y:
                differs, relative = _distance(x, y)
                beyond.update([column] * differs)
                if (differs, relative) > worst[:2]:
                    size = f" (relative {relative:.2g})" if relative < math.inf else ""
                    worst = (
                        differs,
                        relative,
                        f"{column} in row {rows[0]}, {x[:24]} -> {y[:24]}{size}",
                    )
    if rows[0] != rows[1]:
        return f"{rows[0]} rows -> {rows[1]} rows", True
    if not beyond:
        return f"most in {worst[2]}", False
    return f"{beyond.total()} cell(s) differ in {', '.join(beyond)}; most in {worst[2]}", True


def _distance(x: str, y: str) -> tuple[bool, float]:
    try:
        old, new = (float(Fraction(text) if "/" in text else text) for text in (x, y))
    except (ValueError, ArithmeticError):
        return True, math.inf
    if not (math.isfinite(old) and math.isfinite(new)):
        return True, math.inf
    counts = x.lstrip("-").isdigit() and y.lstrip("-").isdigit()  # no rounding excuses these
    close = math.isclose(old, new, rel_tol=RELATIVE, abs_tol=ABSOLUTE) and not counts
    return not close, abs(old - new) / (max(abs(old), abs(new)) or 1)
