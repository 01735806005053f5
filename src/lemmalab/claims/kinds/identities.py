"""A symbolic claim: SymPy reduces the difference to zero, or a point shows that it is not."""

import random
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from lemmalab.claims.claim import Claim, Row, Weighing
from lemmalab.claims.wording import digits_apart, maths, place
from lemmalab.errors import InputError
from lemmalab.outcome import Expected, Status

_POINTS = 24
_DIGITS = 30


def identity(
    name: str, statement: str, lhs: Any, rhs: Any, *, expected: Expected = "holds"
) -> Claim:
    """Claim that two SymPy expressions, or matrices of one shape, are equal.

    Each entry is a case. It holds if the difference reduces to zero, and is refuted by a point
    that meets the symbols' assumptions. A symbol with no assumptions may be negative or complex.
    """
    left, right = _entries(lhs), _entries(rhs)
    if left.shape != right.shape:
        raise InputError(f"the sides have different shapes: {left.shape} and {right.shape}")
    return Claim(name, statement, "symbolic", expected, "==", lambda *_: _weigh(left, right))


def _entries(side: Any) -> Any:
    import sympy

    try:
        if isinstance(side, list | tuple | np.ndarray | sympy.NDimArray):
            side = sympy.Matrix(side)
        side = sympy.sympify(side, strict=True)
        if isinstance(side, sympy.MatrixExpr):
            side = side.as_explicit()
    except (TypeError, ValueError) as error:
        raise InputError(
            f"a side must be a SymPy expression, or a matrix of a fixed size: {error}"
        ) from None
    entries = list(side) if isinstance(side, sympy.MatrixBase) else [side]
    for entry in entries:
        if not isinstance(entry, sympy.Expr):
            raise InputError(f"a side must be a SymPy expression, not {type(entry).__name__}")
        if floats := entry.atoms(sympy.Float):
            raise InputError(
                f"the identity has the rounded number {float(min(floats)):g} in it: "
                "write fractions as sympy.Rational(1, 2)"
            )
    return sympy.Matrix(*getattr(side, "shape", (1, 1)), entries)


def _weigh(left: Any, right: Any) -> Weighing:
    pairs = [(lhs.doit(), rhs.doit()) for lhs, rhs in zip(left, right, strict=True)]
    infinite = [any(map(_unbounded, pair)) for pair in pairs]
    results = [
        ("inconclusive", "") if faulty else _decide(*pair)
        for pair, faulty in zip(pairs, infinite, strict=True)
    ]
    status = np.array([status for status, _ in results], dtype=str)
    entries = [f"({i + 1}, {j + 1})" for i, j in np.ndindex(left.shape)]

    def describe(case: Row, _: str) -> str:
        if case["status"] == "holds":
            return f"The difference reduces to zero{' in every entry' if len(pairs) > 1 else ''}."
        first = status.tolist().index(case["status"])
        entry = f" in entry {entries[first]}" if len(pairs) > 1 else ""
        if case["status"] == "refuted":
            return f"Counterexample{entry}{results[first][1]}"
        return f"The difference{entry} does not reduce to zero, and no point tried refutes it."

    keys = pd.DataFrame({"entry": entries} if len(pairs) > 1 else {}, index=range(len(pairs)))
    words = {"holds": "0", "refuted": "not 0", "inconclusive": "unknown"}
    values = pd.DataFrame({"measured": [words[state] for state in status], "bound": "0"})
    faults = np.where(infinite, "a side is infinite or undefined", "")
    method = "SymPy simplifies the difference of the sides; a counterexample is an exact point."
    return Weighing(keys, values, status, faults, (), method, describe)


def _unbounded(side: Any) -> bool:
    """Whether the side is undefined, or has an infinite term (a limit of a sum is not one)."""
    import sympy

    if side.is_Add or side.is_Mul:
        return any(map(_unbounded, side.args))
    return bool(side.is_infinite or side.has(sympy.nan, sympy.zoo))


def _decide(lhs: Any, rhs: Any) -> tuple[Status, str]:
    import sympy

    difference = lhs - rhs
    if sympy.expand(difference) == 0:
        return "holds", ""
    # A few points cost less than simplifying, which is slowest when it is going to fail.
    findings = (_refutation(lhs, rhs, point) for point in _points(lhs, rhs))
    finding = next(filter(None, islice(findings, 3)), "")
    if not finding and _reduces(difference):
        return "holds", ""
    finding = finding or next(filter(None, findings), "")
    return ("refuted" if finding else "inconclusive"), finding


def _reduces(difference: Any) -> bool:
    import sympy

    steps = (sympy.cancel, sympy.simplify, lambda e: sympy.simplify(e.rewrite(sympy.exp)))
    for step in steps:
        try:
            if step(difference) == 0:
                return True
        except sympy.PolynomialError:  # cancel declines some expressions; the next step may not
            continue
    return False


def _points(lhs: Any, rhs: Any) -> Iterator[dict[Any, Any]]:
    """Exact values for the unknowns that meet their assumptions, the plainest first."""
    import sympy
    from sympy.matrices.expressions.matexpr import MatrixElement

    both = sympy.Tuple(lhs, rhs)
    entries = both.atoms(MatrixElement, sympy.Indexed)
    unknowns = {symbol for symbol in both.free_symbols if isinstance(symbol, sympy.Symbol)}
    unknowns -= {base.label for base in both.atoms(sympy.IndexedBase)}
    # Not v[i], which at the point may be the same number as v[j].
    unknowns |= {entry for entry in entries if all(index.is_Integer for index in entry.args[1:])}
    plain = [sympy.Rational(n) for n in (1, 2, 3, "1/2", -1, -2, "-1/2")]
    wider = [sympy.Rational(n) for n in (0, 4, 5, 7, 12, -3, -7, "1/3", "7/3", "1/10", "-9/4")]
    unusual = [sympy.sqrt(2), -sympy.pi, sympy.I, 1 - 2 * sympy.I, -1 + 4 * sympy.I]
    rng = random.Random(0)
    for attempt in range(_POINTS):
        values = plain + (wider if attempt >= 4 else []) + (unusual if attempt >= 16 else [])
        choices = {
            unknown: [value for value in values if _meets(value, unknown)]
            for unknown in sorted(unknowns, key=sympy.default_sort_key)
        }
        if all(choices.values()):
            yield {unknown: rng.choice(allowed) for unknown, allowed in choices.items()}


def _meets(value: Any, unknown: Any) -> bool:
    facts = unknown.assumptions0.items()
    return all(getattr(value, f"is_{fact}", None) == truth for fact, truth in facts)


def _refutation(lhs: Any, rhs: Any, point: dict[Any, Any]) -> str:
    """The end of the finding, if both sides are finite at the point and surely differ."""
    from sympy.core.function import AppliedUndef

    try:
        sides = [side.subs(point).doit() for side in (lhs, rhs)]
        if any(side.has(AppliedUndef) for side in sides):  # no value, and evalf might not return
            return ""
        exact = sides[0] - sides[1]
        # strict=True raises unless every digit is certain, so that rounding cannot refute.
        gap = exact.evalf(_DIGITS, strict=True)
        left, right = (side.evalf(_DIGITS, chop=1e-100) for side in sides)
        parts = [part for number in (left, right, gap) for part in number.as_real_imag()]
    except (ArithmeticError, TypeError, ValueError):  # no value here, or no certain one
        return ""
    if not gap or not all(part.is_Number and part.is_finite for part in parts):
        return ""
    size = max(abs(left), abs(right), 1)
    # Some functions are evaluated without tracking their error: distrust a third of the digits.
    if not exact.is_Rational and abs(gap) <= 1e-20 * size:
        return ""
    where = place({str(unknown): _plain(value) for unknown, value in point.items()})
    if not (left.is_real and right.is_real and abs(gap) > 1e-6 * size):
        return f"{where}: the sides are {maths(float(abs(gap)))} apart."
    digits = digits_apart(float(left), float(right))
    first, second = (maths(float(number), digits) for number in (left, right))
    return f"{where}: the left side is {first} and the right side is {second}."


def _plain(value: Any) -> Any:
    return Fraction(value.p, value.q) if value.is_Rational else str(value)
