"""Exact points for the unknowns of an identity, and whether its sides differ at one."""

import random
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from lemmalab.claims.symbolic.direct import Evaluator, NoValueError, has_binders, written_out
from lemmalab.outcome.notation import digits_apart
from lemmalab.outcome.phrases import Phrase, phrase, place

Point = dict[Any, Any]

_POINTS = 24
_DIGITS = 30
_CLEARANCE = 100  # times the estimated error of quadrature, which is no bound


def points(lhs: Any, rhs: Any) -> Iterator[Point]:
    """Values for the unknowns that meet their assumptions, the plainest first, none twice.

    A symbol that counts the terms of a sum is a whole number. Closed forms go wrong at the first
    few, so those come in turn.
    """
    both = sympy.Tuple(lhs, rhs)
    entries = both.atoms(MatrixElement, sympy.Indexed)
    unknowns = {symbol for symbol in both.free_symbols if isinstance(symbol, sympy.Symbol)}
    unknowns -= {base.label for base in both.atoms(sympy.IndexedBase)}
    # Not v[i], which at the point may be the same number as v[j].
    unknowns |= {entry for entry in entries if all(index.is_Integer for index in entry.args[1:])}
    ends = [limit[1:] for one in both.atoms(sympy.Sum, sympy.Product) for limit in one.limits]
    counters = sympy.Tuple(*ends).free_symbols
    plain = [sympy.Rational(n) for n in (1, 2, 3, "1/2", -1, -2, "-1/2")]
    wider = [sympy.Rational(n) for n in (0, 4, 5, 7, 12, -3, -7, "1/3", "7/3", "1/10", "-9/4")]
    unusual = [sympy.sqrt(2), -sympy.pi, sympy.I, 1 - 2 * sympy.I, -1 + 4 * sympy.I]
    counts = [sympy.Integer(n) for n in (1, 2, 0, 3, 4, 5, 7, 12)]
    rng, given = random.Random(0), []
    for attempt in range(_POINTS):
        values = plain + (wider if attempt >= 4 else []) + (unusual if attempt >= 16 else [])
        choices = {
            unknown: [x for x in (counts if unknown in counters else values) if _meets(x, unknown)]
            for unknown in sorted(unknowns, key=sympy.default_sort_key)
        }
        if not all(choices.values()):
            continue
        point = {unknown: rng.choice(allowed) for unknown, allowed in choices.items()}
        if counters and attempt < len(counts):
            point |= {n: choices[n][attempt % len(choices[n])] for n in point if n in counters}
        if point not in given:
            given.append(point)
            yield point


def _meets(value: Any, unknown: Any) -> bool:
    facts = unknown.assumptions0.items()
    return all(getattr(value, f"is_{fact}", None) == truth for fact, truth in facts)


def where(point: Point) -> Phrase | None:
    plain = {str(x): Fraction(v.p, v.q) if v.is_Rational else str(v) for x, v in point.items()}
    return place(plain, exact=True)


def difference(lhs: Any, rhs: Any, point: Point, direct: Evaluator) -> Phrase | None:
    """How the sides surely differ at a point, if they do. Raises NoValueError if one has none."""
    try:
        lhs, rhs = (written_out(side.subs(point)) for side in (lhs, rhs))
        if not has_binders(sympy.Tuple(lhs, rhs)):
            return _exact_difference(lhs.doit(), rhs.doit())
    except (ArithmeticError, TypeError, ValueError) as failure:
        raise NoValueError from failure
    (left, left_error), (right, right_error) = direct.value(lhs), direct.value(rhs)
    gap = float(abs(left - right))
    is_sure = gap > _CLEARANCE * (left_error + right_error + 1e-12 * float(abs(left)))
    return _sides(complex(left), complex(right), gap) if is_sure else None


def _exact_difference(lhs: Any, rhs: Any) -> Phrase | None:
    if sympy.Tuple(lhs, rhs).has(AppliedUndef):  # no value, and evalf might not return
        raise NoValueError
    left, right = (side.evalf(_DIGITS, chop=1e-100) for side in (lhs, rhs))
    if not all(x.is_Number and x.is_finite for n in (left, right) for x in n.as_real_imag()):
        raise NoValueError
    exact = lhs - rhs
    try:  # strict=True raises unless every digit is certain, so that rounding cannot refute
        gap = exact.evalf(_DIGITS, strict=True)
    except ArithmeticError:
        return None
    # Some functions are evaluated without tracking their error: distrust a third of the digits.
    if not gap or (not exact.is_Rational and abs(gap) <= 1e-20 * max(abs(left), abs(right), 1)):
        return None
    return _sides(complex(left), complex(right), float(abs(gap)))


def _sides(left: complex, right: complex, gap: float) -> Phrase:
    if left.imag or right.imag or gap <= 1e-6 * max(abs(left), abs(right), 1):
        return phrase("sides apart", gap=gap)
    digits = digits_apart(left.real, right.real)
    return phrase("left and right", left=left.real, right=right.real, digits=digits)
