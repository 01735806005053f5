"""Chebyshev's bound on the excess risk of the sample mean, and the laws that attain it."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
from _mean_bounds import DELTAS, all_laws, chebyshev_level
from _tail_events import Event, agreement, exact, sampled

import lemmalab as ll
from lemmalab.numerics.laws import ThreePoint, TwoPoint
from lemmalab.numerics.tails import tail


class Params(ll.Params):
    trials: int = ll.Field(default=100_000, ge=1)


def events(sizes: Sequence[int]) -> list[Event]:
    return [
        Event(law, n, chebyshev_level(delta), {"n": n, "delta": delta})
        for law in all_laws()
        for n in sizes
        for delta in DELTAS
    ]


def compute(params: Params) -> ll.Tables:
    def two_point(factor: Fraction, p: float, n: int, delta: float) -> tuple[float, float]:
        return tail(TwoPoint(Fraction(p)), n, factor * chebyshev_level(delta)), delta

    def search(factor: Fraction) -> pd.DataFrame:
        unit, sizes = ll.reals(0, 1), ll.integers(1, 10**6)
        return ll.search(partial(two_point, factor), p=unit, n=sizes, delta=unit)

    extreme = (
        Event(ThreePoint(Fraction(delta) / 2), 1, chebyshev_level(delta), {"delta": delta})
        for delta in DELTAS
    )
    return {
        "exact": exact(events((1, 2, 3, 10, 100, 1000))),
        "attained": exact(extreme),
        "two_point": search(Fraction(1)),
        "smaller_threshold": search(Fraction(1, 2)),
    }


def sample(params: Params, rng: np.random.Generator) -> ll.Tallies:
    # Two coins attain the bound at δ = 1/2: the exact table shows that, and no sampling could.
    return {"sampled": sampled(events((1, 3, 10, 100)), params.trials, rng)}


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    bound = r"$\P(\mathcal{E}(\hat\theta_n) \ge \sigma^2 / (n\delta)) \le \delta$"
    keys = ["law", "n", "delta"]
    yield ll.inequality(
        "bound",
        f"{bound} for five laws with exact tails.",
        tables["exact"],
        "probability",
        "<=",
        "delta",
        evidence="exact",
        by=keys,
    )
    yield ll.inequality(
        "two_point",
        rf"{bound} in a search over two-point laws, $\delta$ and $n \le 10^6$.",
        tables["two_point"],
        "lhs",
        "<=",
        "rhs",
    )
    # By the exact table, the tightest of these cases leaves a factor of 1.7.
    yield ll.probability(
        "bound_sampled",
        f"{bound} for eight laws, three of them heavy-tailed.",
        tables["sampled"],
        "<=",
        "delta",
        headroom=1.5,
        by=keys,
    )
    yield agreement(tables)
    yield ll.equality(
        "attained",
        r"One draw of the three-point law with $p = \delta/2$ attains the bound $\delta$.",
        tables["attained"],
        "probability",
        "delta",
        by=["delta"],
    )
    yield ll.inequality(
        "smaller_threshold",
        r"$\P(\mathcal{E}(\hat\theta_n) \ge \sigma^2 / (2n\delta)) \le \delta$ for every "
        "two-point law.",
        tables["smaller_threshold"],
        "lhs",
        "<=",
        "rhs",
        expected="refuted",
    )
