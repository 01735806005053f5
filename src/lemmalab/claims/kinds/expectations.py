"""A sampled claim about an expectation."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from lemmalab.claims import arguments
from lemmalab.claims.arguments import Columns, Side
from lemmalab.claims.claim import Array, Claim, Weighing, first_fault
from lemmalab.claims.statistics import limits
from lemmalab.claims.statistics.intervals import (
    Target,
    trial_faults,
    trials_phrase,
    weigh_intervals,
)
from lemmalab.claims.tolerance import ROUNDING, Tolerance
from lemmalab.errors import InputError
from lemmalab.outcome import Expected


@dataclass(frozen=True)
class _Premises:
    """What the author states about one trial's value. What is not stated is infinite."""

    least: Array
    most: Array
    variance: Array
    tail: Array

    def limits(self, mean: Array, trials: Array, risk: float) -> tuple[Array, Array]:
        # Each inequality bounds the same tail, so the best of them costs no extra risk.
        span = self.most - self.least
        spread = np.fmin(
            limits.cantelli(self.variance, trials, risk),
            limits.bernstein(self.variance, np.fmin(self.tail, span / 3), trials, risk),
        )
        low, high = limits.bounded_mean(np.clip((mean - self.least) / span, 0, 1), trials, risk)
        bounded = np.isfinite(span)
        low = np.fmax(mean - spread, np.where(bounded, self.least + span * low, self.least))
        high = np.fmin(mean + spread, np.where(bounded, self.least + span * high, self.most))
        # A total is rounded, which is all the doubt there is when the variance is 0.
        rounding = ROUNDING.relative * abs(mean)
        low, high = np.minimum(low, mean - rounding), np.maximum(high, mean + rounding)
        return np.maximum(low, self.least), np.minimum(high, self.most)

    def excludes(self, values: Array) -> Array:
        rounding = ROUNDING.relative * abs(values)
        inside = (self.least <= values + rounding) & (values - rounding <= self.most)
        return np.asarray(~inside)


def expectation(
    name: str,
    statement: str,
    cases: pd.DataFrame,
    relation: Literal["<=", ">=", "=="],
    bound: Side,
    *,
    total: str = "total",
    trials: str = "trials",
    within: tuple[Side, Side] | None = None,
    variance: Side | None = None,
    bernstein: Side | None = None,
    extremes: tuple[str, str] | None = None,
    margin: Tolerance | None = None,
    expected: Expected = "holds",
    by: Columns = None,
) -> Claim:
    """Claim that a value, which sums to `total` over independent `trials`, has such a mean.

    State what is known of one trial's value X: that it lies `within=(low, high)`, a bound on its
    `variance`, or both. A variance alone gives wide limits. `bernstein=c` narrows them by stating
    that log E exp(s(X - EX)) <= variance s² / (2 (1 - c|s|)): c is 0 for a Gaussian, and 2 for
    the square of a standard one. `extremes` names the tally's columns of the least and greatest
    value seen, to be checked against `within`. `margin` is as in `probability`.
    """
    cases = arguments.table(cases)
    target = Target(relation, arguments.floats(cases, bound), margin)
    sums, tried = arguments.tallied(cases, total), arguments.tallied(cases, trials)
    if variance is None and (within is None or bernstein is not None):
        raise InputError(
            "an expectation needs within=(low, high) or variance= (bernstein= goes with the "
            "latter): no sample can bound a mean without one"
        )
    ends = (-np.inf, np.inf) if within is None else _pair("within", within)
    stated = (*ends, *(np.inf if given is None else given for given in (variance, bernstein)))
    premises = _Premises(*(arguments.floats(cases, given) for given in stated))
    observed = () if extremes is None else _pair("extremes", extremes)
    keys = arguments.keys(cases, by, (bound, total, trials, *stated, *observed))
    with np.errstate(all="ignore"):
        mean = sums / tried
        seen = [mean, *(arguments.floats(cases, column) for column in observed)]
        span = premises.most - premises.least
        faults = first_fault(
            trial_faults(tried, target.bound)
            | {
                "the total is not a finite number": ~np.isfinite(sums),
                "the stated range is empty": ~(span > 0),
                "the stated variance or tail is negative or not a number": ~(
                    (premises.variance >= 0) & (premises.tail >= 0)
                ),
                "neither the range nor the variance is finite": np.isinf(span)
                & np.isinf(premises.variance),
                "the data lie outside the stated range": np.any(
                    [premises.excludes(values) for values in seen], axis=0
                ),
            }
        )
    source = "Hoeffding's inequality, given the stated range"
    if variance is not None:
        source = "Cantelli's inequality, given the stated variance"
        if within is not None or bernstein is not None:
            source = "concentration inequalities, given the stated variance and tails"
    method = f"Limits from {trials_phrase(tried)} a case, by {source}."

    def weigh(error_rate: float, scale: int) -> Weighing:
        risk = limits.shared_risk(error_rate, len(cases))
        vacuous = target.contains(premises.least, premises.most)

        def at(growth: int) -> tuple[Array, Array, Array]:
            low, high = premises.limits(mean, tried * growth, risk)
            reach = _in_reach(target, premises, tried * growth, risk)
            return low, high, target.status(low, high, reach, vacuous)

        return weigh_intervals(
            keys, mean, target, at, faults, method=method, error_rate=error_rate, scale=scale
        )

    return Claim(name, statement, "sampled", expected, relation, weigh)


def _pair(argument: str, given: object) -> tuple[Side, Side]:
    if not isinstance(given, tuple | list) or len(given) != 2:
        raise InputError(f"{argument}= must be a pair (low, high), not {given!r}")
    return given[0], given[1]


def _in_reach(target: Target, premises: _Premises, trials: Array, risk: float) -> Array:
    """Which cases some mean would confirm, with these trials. It never sees the totals."""
    if target.relation != "==":
        best = premises.least if target.relation == "<=" else premises.most
        return np.asarray(np.isinf(best) | target.contains(*premises.limits(best, trials, risk)))

    def clears(mean: Array) -> Array:
        return np.asarray(premises.limits(mean, trials, risk)[0] >= target.floor)

    ends = (np.clip(end, premises.least, premises.most) for end in (target.floor, target.ceiling))
    return target.contains(*premises.limits(limits.bisect(clears, *ends), trials, risk))
