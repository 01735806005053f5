"""A sampled claim about a probability."""

from typing import Literal

import numpy as np
import pandas as pd

from lemmalab.claims import arguments
from lemmalab.claims.arguments import Columns, Side
from lemmalab.claims.claim import Array, Claim, Weighing, first_fault
from lemmalab.claims.statistics import limits
from lemmalab.claims.statistics.intervals import (
    Target,
    not_counts,
    trial_faults,
    trials_phrase,
    weigh_intervals,
)
from lemmalab.claims.tolerance import Tolerance
from lemmalab.claims.wording import maths
from lemmalab.errors import InputError
from lemmalab.outcome import Expected


def probability(
    name: str,
    statement: str,
    cases: pd.DataFrame,
    relation: Literal["<=", ">=", "=="],
    bound: Side,
    *,
    hits: str = "hits",
    trials: str = "trials",
    margin: Tolerance | None = None,
    headroom: float | None = None,
    expected: Expected = "holds",
    by: Columns = None,
) -> Claim:
    """Claim that an event, seen `hits` times in independent `trials`, has such a probability.

    `margin` widens what the claim allows; "==" and a bound that is attained need one.

    A case that no count of hits could confirm is out of reach. Just inside that reach a case is
    usually inconclusive, and a grid of ever smaller bounds has such a case at every scale. For
    those grids state `headroom`: a case is then in reach only when its trials are all but sure
    to confirm a probability of `bound / headroom` (for ">=", `bound * headroom`; for "==" say 1).
    """
    cases = arguments.table(cases)
    target = Target(relation, arguments.floats(cases, bound), margin)
    seen, tried = arguments.tallied(cases, hits), arguments.tallied(cases, trials)
    keys = arguments.keys(cases, by, (bound, hits, trials))
    if headroom is not None:
        _check_headroom(arguments.number("headroom", headroom), target)
    faults = first_fault(
        trial_faults(tried, target.bound)
        | {"the number of hits is not a count": not_counts(seen)}
        | {"there are more hits than trials": seen > tried}
    )
    method = f"Exact binomial (Clopper–Pearson) limits, from {trials_phrase(tried)} a case."
    if headroom is not None:
        room = "at the bound" if headroom == 1 else f"a factor of {maths(headroom)} from the bound"
        method = f"A case is in reach if its trials would confirm a probability {room}. {method}"

    def weigh(error_rate: float, scale: int) -> Weighing:
        risk = limits.shared_risk(error_rate, len(cases))

        def at(growth: int) -> tuple[Array, Array, Array]:
            low, high = limits.binomial(seen * growth, tried * growth, risk)
            reach = _in_reach(target, tried * growth, risk, headroom)
            return low, high, target.status(low, high, reach, target.contains(0, 1))

        return weigh_intervals(
            keys,
            seen / tried,
            target,
            at,
            faults,
            method=method,
            error_rate=error_rate,
            scale=scale,
        )

    return Claim(name, statement, "sampled", expected, relation, weigh)


def _check_headroom(headroom: float, target: Target) -> None:
    if not 1 <= headroom < np.inf or (headroom == 1 and not target.margin):
        raise InputError("headroom= must be a factor above 1, or 1 if the claim has a margin")
    if target.relation == "==" and headroom != 1:
        raise InputError('with "==" the probability is the claimed value itself: say headroom=1')


def _in_reach(target: Target, trials: Array, risk: float, headroom: float | None) -> Array:
    """Which cases these trials can confirm. It never sees the hits."""
    if headroom is not None:
        chance = np.clip(target.bound * headroom ** (1 if target.relation == ">=" else -1), 0, 1)
        spread = limits.bernstein(chance * (1 - chance), 1 / 3, trials, risk)
        fewest, most = (trials * np.clip(chance + step, 0, 1) for step in (-spread, spread))
    elif target.relation == "==":
        # Both limits rise with the hits: try the fewest whose lower limit clears the floor.
        def clears(hits: Array) -> Array:
            return np.asarray(limits.binomial(np.floor(hits), trials, risk)[0] >= target.floor)

        fewest = most = np.floor(limits.bisect(clears, np.zeros_like(trials), trials))
    else:
        fewest = most = trials * (target.relation == ">=")
    return target.contains(
        limits.binomial(fewest, trials, risk)[0], limits.binomial(most, trials, risk)[1]
    )
