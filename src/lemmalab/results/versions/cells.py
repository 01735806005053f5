"""By how much two tables differ."""

import csv
import math
from collections import Counter
from fractions import Fraction
from itertools import chain, compress, count, zip_longest
from operator import ne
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
    worst, where = (False, -1.0), "only the way that it is written differs"
    for row, (first, second) in enumerate(zip_longest(old, new), 1):
        if first is None or second is None:
            longer = row + sum(1 for _ in chain(old, new))
            sizes = (row - 1, longer) if first is None else (longer, row - 1)
            return f"{sizes[0]} rows -> {sizes[1]} rows", True
        if not len(first) == len(second) == len(columns):
            return f"row {row} has the wrong number of cells", True
        for at in compress(count(), map(ne, first, second)) if first != second else ():
            distance = _distance(first[at], second[at])
            if distance[0]:
                beyond[columns[at]] += 1
            if distance > worst:
                size = f" (relative {distance[1]:.2g})" if distance[1] < math.inf else ""
                change = f"{first[at][:24]} -> {second[at][:24]}{size}"
                worst, where = distance, f"{columns[at]} in row {row}, {change}"
    if not beyond:
        return f"most in {where}", False
    return f"{beyond.total()} cell(s) differ in {', '.join(beyond)}; most in {where}", True


def _distance(x: str, y: str) -> tuple[bool, float]:
    """Whether it is beyond the tolerance, and how large it is relative to the cells."""
    try:
        old, new = float(Fraction(x) if "/" in x else x), float(Fraction(y) if "/" in y else y)
    except (ValueError, ArithmeticError):
        return True, math.inf
    if not (math.isfinite(old) and math.isfinite(new)):
        return True, math.inf
    close = math.isclose(old, new, rel_tol=RELATIVE, abs_tol=ABSOLUTE)
    counts = close and x.lstrip("-").isdigit() and y.lstrip("-").isdigit()  # no rounding in these
    return counts or not close, abs(old - new) / (max(abs(old), abs(new)) or 1)
