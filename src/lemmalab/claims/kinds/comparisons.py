"""Deterministic claims: an inequality, or an equality within a tolerance."""

import math
import sys
from fractions import Fraction
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd

from lemmalab.claims import arguments
from lemmalab.claims.arguments import Columns, Side
from lemmalab.claims.claim import Array, Claim, Row, Weighing, first_fault
from lemmalab.claims.tolerance import ROUNDING, Tolerance
from lemmalab.claims.wording import digits_apart, lead, maths
from lemmalab.errors import InputError
from lemmalab.outcome import SEARCHED, Expected, Relation


def inequality(
    name: str,
    statement: str,
    cases: pd.DataFrame,
    measured: Side,
    relation: Literal["<=", "<", ">=", ">"],
    bound: Side,
    *,
    evidence: Literal["numeric", "exact"] = "numeric",
    tolerance: Tolerance | None = None,
    vacuous: float | None = None,
    expected: Expected = "holds",
    by: Columns = None,
) -> Claim:
    """Claim that `measured` stands in `relation` to `bound` in every row of `cases`.

    Integers and fractions compare exactly, and floats within 1e-9 of the larger side unless
    `tolerance` says otherwise; `evidence="exact"` allows no more than that. A strict relation
    must hold by more than the tolerance, and is inconclusive within it. A bound at or beyond
    `vacuous` (1 for a probability, `math.inf` for a divergence) is no evidence.
    """
    arguments.choice("relation", relation, ("<=", "<", ">=", ">"))
    if vacuous is not None:
        arguments.number("vacuous", vacuous)
    weighing = _compare(cases, measured, relation, bound, evidence, tolerance, vacuous, by)
    return Claim(name, statement, evidence, expected, relation, lambda *_: weighing)


def equality(
    name: str,
    statement: str,
    cases: pd.DataFrame,
    measured: Side,
    value: Side,
    *,
    evidence: Literal["numeric", "exact"] = "numeric",
    tolerance: Tolerance | None = None,
    expected: Expected = "holds",
    by: Columns = None,
) -> Claim:
    """Claim that `measured` equals `value` in every row, with tolerances as in `inequality`.

    A float that should be 0 needs an absolute tolerance.
    """
    weighing = _compare(cases, measured, "==", value, evidence, tolerance, None, by)
    return Claim(name, statement, evidence, expected, "==", lambda *_: weighing)


def _compare(
    cases: pd.DataFrame,
    measured: Side,
    relation: Relation,
    bound: Side,
    evidence: str,
    tolerance: Tolerance | None,
    vacuous: float | None,
    by: Columns,
) -> Weighing:
    cases = arguments.table(cases)
    left, right = arguments.side(cases, measured), arguments.side(cases, bound)
    if isinstance(measured, str) and measured == bound:
        raise InputError(f"column '{measured}' is compared with itself, which tests nothing")
    exact = left.dtype == right.dtype == object
    if not exact:
        left, right = arguments.floats(cases, measured), arguments.floats(cases, bound)
    tolerance = _tolerance(tolerance, evidence, exact)
    sign = -1 if relation in (">=", ">") else 1
    idle = np.zeros(len(cases), bool) if vacuous is None else sign * right >= sign * vacuous
    finite = np.ones((2, len(cases)), bool) if exact else np.isfinite([left, right])
    faults = first_fault(
        {
            "the measurement is not a finite number": ~finite[0],
            "the bound is not a finite number": ~finite[1] & ~idle,
        }
    )
    usable = finite[0] & finite[1]
    status, badness = _status(left, relation, right, tolerance, usable)
    status = np.where(idle & (~usable | (status != "refuted")), "vacuous", status)

    method = "Compared exactly, in rational arithmetic."
    if tolerance or not exact:
        method = f"Tolerance: {tolerance.describe()}."
    if (tried := cases.attrs.get(SEARCHED, 0)) > len(cases):
        method = f"The worst cases of a search that tried {maths(tried)} points. {method}"
    keys = arguments.keys(cases, by, (measured, bound))
    values = pd.DataFrame({"measured": pd.Series(left), "bound": pd.Series(right)})
    return Weighing(keys, values, status, faults, badness, method, partial(_describe, relation))


def _tolerance(given: Tolerance | None, evidence: str, exact: bool) -> Tolerance:
    arguments.choice("evidence", evidence, ("numeric", "exact"))
    if given is None:
        return Tolerance(reason="exact arithmetic") if exact else ROUNDING
    given = arguments.allowance("tolerance", given)
    if given.relative >= 1:
        raise InputError("a relative tolerance of 1 or more passes any two numbers of one sign")
    if evidence == "exact" and (given.absolute or given.relative > ROUNDING.relative):
        raise InputError(
            f'evidence="exact" allows only rounding, {ROUNDING.relative:g} relative: '
            'with this tolerance, say evidence="numeric"'
        )
    return given


def _status(
    left: Array, relation: Relation, right: Array, tolerance: Tolerance, usable: Array
) -> tuple[Array, tuple[Array, ...]]:
    left, right = np.where(usable, left, 0), np.where(usable, right, 0)
    size = np.maximum(abs(left), abs(right))
    with np.errstate(over="ignore"):
        excess = right - left if relation in (">=", ">") else left - right
    if relation == "==":
        excess = abs(excess)
    if left.dtype == object:
        allowed = size * Fraction(tolerance.relative) + Fraction(tolerance.absolute)
    else:  # below the least normal float, underflow has taken the digits
        underflow = sys.float_info.min if tolerance else 0.0
        allowed = size * tolerance.relative + tolerance.absolute + underflow
    tied = abs(excess) <= allowed
    on_tie = "holds" if "=" in relation else "inconclusive" if tolerance else "refuted"
    status = np.select([tied, excess > 0], [on_tie, "refuted"], "holds")

    # Rounded, so that the last bit, which differs between processors, does not reorder the cases.
    relative = np.where(tied, 0, _ratio(excess, size).round(9))
    used = _ratio(np.where(tied, excess, 0), allowed).round(2)
    logarithm = np.log(np.clip(abs(excess), 1e-300, 1e300).astype(float)).round(6) + 700
    return status, (relative, np.where(tied, used, np.sign(relative) * logarithm))


def _ratio(top: Array, bottom: Array) -> Array:
    ratio: Array = top / np.where(bottom == 0, 1, bottom)
    return ratio.astype(float)


def _describe(relation: Relation, case: Row, place: str) -> str:
    measured, bound = case["measured"], case["bound"]
    digits = digits_apart(measured, bound)
    noun = "a claimed value" if relation == "==" else "a bound"
    sides = f"the value is {maths(measured, digits)}, against {noun} of {maths(bound, digits)}"
    gap = abs(Fraction(measured) - Fraction(bound))
    if case["status"] == "refuted":
        tie = f"both sides are {maths(bound)}, but the inequality is strict"
        return f"Counterexample{place}: {sides if gap else tie}."
    if case["status"] == "inconclusive":
        return (
            f"The sides are equal{place}, within the tolerance: about {maths(bound)}. "
            "Only exact arithmetic can decide a strict inequality there."
        )
    rounded = isinstance(measured, float) and math.isclose(
        measured, bound, rel_tol=ROUNDING.relative
    )
    if relation == "==":
        if rounded or not gap:
            return f"The two sides {'agree to rounding' if rounded else 'are exactly equal'}."
        difference = maths(float(gap) if isinstance(measured, float) else gap, 2)
        # Not "furthest": cases that use under 1% of the tolerance count as tied.
        return f"The sides differ by {difference}{place}, and nowhere by more than the tolerance."
    if rounded or not gap:
        how = ", to rounding" if rounded else ""
        return f"The bound is attained{place}{how}: both sides are {maths(bound)}."
    if (measured > bound) == ("<" in relation):
        sides += ", which is within the tolerance"
    elif min(measured, bound) > 0 and digits == 3:
        ratio = measured / bound if isinstance(measured, float) else Fraction(measured, bound)
        sides += f" (a ratio of {maths(ratio)})"
    return lead("Tightest", place, f"{sides}.")
