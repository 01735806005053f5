"""Verdicts from confidence intervals, shared by every sampled claim."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from lemmalab.claims import arguments
from lemmalab.claims.claim import Array, Row, Weighing, verdict
from lemmalab.claims.tolerance import Tolerance
from lemmalab.claims.wording import digits_apart, lead, maths, tex
from lemmalab.errors import InputError
from lemmalab.outcome import Relation

_GROWTH = [step * 10**power for power in range(10) for step in (1, 2, 5)][1:]


@dataclass(frozen=True)
class Target:
    """The values from `floor` to `ceiling`, which a relation to a bound allows with its margin."""

    relation: Relation
    bound: Array
    margin: Tolerance | None

    def __post_init__(self) -> None:
        arguments.choice("relation", self.relation, ("<=", ">=", "=="))
        if self.margin is not None:
            arguments.allowance("margin", self.margin)
        if self.relation == "==" and not self.margin:
            raise InputError(
                'an estimate cannot confirm "==" without a margin: '
                'add margin=ll.Tolerance(absolute=..., reason="why this much")'
            )

    @property
    def floor(self) -> Array:
        return self._end(-1, open_ended=self.relation == "<=")

    @property
    def ceiling(self) -> Array:
        return self._end(1, open_ended=self.relation == ">=")

    def _end(self, sign: int, open_ended: bool) -> Array:
        if open_ended:
            return np.full(len(self.bound), sign * np.inf)
        if not self.margin:
            return self.bound
        width = self.margin.absolute + self.margin.relative * abs(self.bound)
        return np.asarray(self.bound + sign * width)

    def contains(self, low: Array | float, high: Array | float) -> Array:
        return np.asarray((self.floor <= low) & (high <= self.ceiling))

    def status(
        self, low: Array, high: Array, reach: Array | bool = True, vacuous: Array | bool = False
    ) -> Array:
        outside = (high < self.floor) | (low > self.ceiling)
        return np.select(
            [outside, np.asarray(vacuous), ~np.asarray(reach), self.contains(low, high)],
            ["refuted", "vacuous", "out of reach", "holds"],
            "inconclusive",
        )

    def excess(self, value: Array) -> Array:
        """How far a value is beyond the bound, on the side that the relation forbids."""
        gap = value - self.bound
        return np.asarray({"<=": gap, ">=": -gap, "==": abs(gap)}[self.relation])

    def describe(self) -> str:
        return f" Margin: {self.margin.describe()}." if self.margin else ""


def weigh_intervals(
    keys: pd.DataFrame,
    measured: Array,
    target: Target,
    limits: Callable[[int], tuple[Array, Array, Array]],
    faults: Array,
    *,
    method: str,
    error_rate: float,
    scale: int,
    stuck: str = "It needs a wider margin, or an exact method.",
) -> Weighing:
    """Weigh cases whose `limits(k)` are their low, high and status with k times the trials."""
    low, high, status = limits(1)
    # The worst refutation is the one that is surest; the tightest case is nearest to failing.
    nearest = np.clip(target.bound, low, high)
    farthest = np.where(target.excess(low) > target.excess(high), low, high)
    edge = np.where(status == "refuted", nearest, farthest)
    excess = target.excess(edge)
    size = np.maximum(abs(edge), abs(target.bound))
    if target.relation == "==":
        size = target.ceiling - target.floor

    def describe(case: Row, place: str) -> str:
        pairs = combinations((case["low"], case["high"], case["bound"]), 2)
        digits = min(max(digits_apart(*pair) for pair in pairs), 6)
        interval = f"$[{tex(case['low'], digits)}, {tex(case['high'], digits)}]$"
        noun = "a claimed value" if target.relation == "==" else "a bound"
        sides = (
            f"the estimate is {maths(case['measured'], digits)}, with limits {interval}, "
            f"against {noun} of {maths(case['bound'], digits)}."
        )
        if case["status"] == "refuted":
            return f"Counterexample{place}: {sides}"
        if case["status"] == "holds":
            beyond = {"<=": case["high"] > case["bound"], ">=": case["low"] < case["bound"]}
            if beyond.get(target.relation, True):
                sides += " The limits lie within the margin."
            return lead("Furthest" if target.relation == "==" else "Tightest", place, sides)
        enough = (k for k in _GROWTH if verdict(limits(k)[2], faults) != "inconclusive")
        if growth := next(enough, None):
            advice = f"If the estimates stay put, scale {maths(scale * growth)} would decide it."
        else:
            advice = f"No practical scale would decide it. {stuck}"
        return f"Undecided{place}: {sides} {advice}"

    values = pd.DataFrame({"measured": measured, "low": low, "high": high, "bound": target.bound})
    method += f" They all hold at once, except with probability {maths(error_rate)}."
    badness = ((excess / np.where(size > 0, size, 1)).round(9), excess.astype(np.float32))
    return Weighing(keys, values, status, faults, badness, method + target.describe(), describe)


def not_counts(values: Array) -> Array:
    return np.asarray(~np.isfinite(values) | (values < 0) | (values != np.floor(values)))


def trial_faults(trials: Array, bound: Array) -> dict[str, Array]:
    return {
        "the number of trials is not a count": not_counts(trials),
        "there are no trials": trials == 0,
        "the bound is not a finite number": ~np.isfinite(bound),
    }


def trials_phrase(trials: Array) -> str:
    counts = [int(n) for n in trials[~not_counts(trials)]] or [0]
    least, most = maths(min(counts)), maths(max(counts))
    return f"{least if least == most else f'{least} to {most}'} trials"
