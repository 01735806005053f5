"""Median-of-means tuned to δ: the guarantee that it has, and the one that no estimator can have."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np
from _mean_bounds import DELTAS, all_laws, block_count, jump_law, tuned_level
from _tail_events import Event, agreement, exact, sampled

import lemmalab as ll
from lemmalab.numerics.laws import TwoPoint
from lemmalab.numerics.tails import block_size, tail

C = 64


class Params(ll.Params):
    trials: int = ll.Field(default=10_000, ge=1)


def events(deltas: Sequence[float], large: Sequence[int] = ()) -> list[Event]:
    """From the least n, through the n that wastes most draws, to the `large` ones.

    With c = 1 the events are common enough to test sampling against exact tails.
    """
    return [
        Event(law, n, tuned_level(delta, c), {"n": n, "delta": delta, "c": c}, blocks=m)
        for law in all_laws()
        for delta, m in zip(deltas, map(block_count, deltas), strict=True)
        for n in sorted({m, 2 * m - 1, *large})
        for c in (1, C)
    ]


def enough_blocks(delta: float) -> tuple[float, float]:
    return math.exp(-block_count(delta) / 8), delta


def thresholds(delta: float, spare: int) -> tuple[float, float]:
    m = block_count(delta)
    n = m + spare
    return 4 * n / block_size(n, m), tuned_level(delta)


def two_point(p: float, delta: float, spare: int) -> tuple[float, float]:
    m = block_count(delta)
    return tail(TwoPoint(Fraction(p)), m + spare, tuned_level(delta), blocks=m), delta


def any_estimator(delta: float, n: int) -> tuple[float, float]:
    """The chance of the all-zero sample, on which every estimator fails for one of two laws."""
    odds = Fraction(-C * math.log(delta) / n)
    return TwoPoint(odds / (1 + odds)).at_most(n, 0), delta


def printed_estimator(delta: float, k: int) -> tuple[float, float]:
    """The source's estimator and threshold, where m divides n, on the law of 2.8."""
    m = block_count(delta)
    return tail(jump_law(k, delta), m * k, -C * math.log(delta), blocks=m), delta


def compute(params: Params) -> ll.Tables:
    unit, spare, sizes = ll.reals(0, 1), ll.integers(0, 1000), ll.integers(1, 1000)
    return {
        "exact": exact(events(DELTAS, large=[1000])),
        "enough_blocks": ll.search(enough_blocks, delta=unit),
        "thresholds": ll.search(thresholds, delta=unit, spare=spare),
        "two_point": ll.search(two_point, budget=1000, p=unit, delta=unit, spare=spare),
        "any_estimator": ll.search(any_estimator, budget=1000, delta=unit, n=sizes),
        "printed_estimator": ll.search(printed_estimator, budget=1000, delta=unit, k=sizes),
    }


def sample(params: Params, rng: np.random.Generator) -> ll.Tallies:
    return {"sampled": sampled(events((0.999, 0.5, 0.05, 1e-2, 1e-4, 1e-6)), params.trials, rng)}


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    bound = rf"$\P(\mathcal{{E}}(\tilde\theta_\delta) \ge {C}\sigma^2 \log(2/\delta)/n) \le \delta$"
    printed = rf"the threshold ${C}\sigma^2 \log(1/\delta)/n$"
    # Not "exact": for even m, the Gaussian and uniform tails take a quadrature.
    yield ll.inequality(
        "repaired",
        rf"{bound} for five laws, from $n = m$ on.",
        tables["exact"].query(f"c == {C}"),
        "probability",
        "<=",
        "delta",
        by=["law", "n", "delta"],
    )
    for name, statement in (
        ("enough_blocks", r"$e^{-m/8} \le \delta$, in a search over all $\delta$."),
        ("thresholds", rf"$4n/k \le {C} \log(2/\delta)$, where $n$ is $m$ plus some spare draws."),
        ("two_point", rf"{bound} in a search over two-point laws, $\delta$ and $n$."),
    ):
        yield ll.inequality(name, statement, tables[name], "lhs", "<=", "rhs")
    for name, statement in (
        (
            "any_estimator",
            rf"For $c = {C}$, the all-zero sample has probability $\le \delta$ under $\rho_\pm$.",
        ),
        (
            "printed_estimator",
            rf"The source's estimator reaches {printed} with probability $\le \delta$.",
        ),
    ):
        yield ll.inequality(name, statement, tables[name], "lhs", "<=", "rhs", expected="refuted")
    # By the first hint of 2.9, the probability is under 0.6·exp(-m/8) for every law.
    yield ll.probability(
        "repaired_sampled",
        f"{bound} for eight laws, three of them heavy-tailed.",
        tables["sampled"].query(f"c == {C}"),
        "<=",
        "delta",
        headroom=1.6,
        by=["law", "n", "delta"],
    )
    yield agreement(tables)
