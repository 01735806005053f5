"""The 1/δ lower bound for the sample mean: the source's law, which fails, and one that works."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np
import pandas as pd
from _mean_bounds import DELTAS, jump_law, lower_level
from _tail_events import Event, agreement, exact, sampled
from matplotlib.figure import Figure
from scipy.optimize import brentq

import lemmalab as ll
from lemmalab.numerics.laws import ThreePoint
from lemmalab.numerics.tails import tail

LARGEST = 10**6


class Params(ll.Params):
    trials: int = ll.Field(default=200_000, ge=1)


def printed_tail(n: int, delta: float) -> float:
    """The source's law and level c/δ, c = 1/(2e). One value of e in both keeps the tie exact."""
    e_delta = Fraction(math.e) * Fraction(delta)
    return tail(ThreePoint(e_delta / n), n, 1 / (2 * e_delta))


def one_jump(delta: float) -> float:
    """The source's estimate of that tail: the chance of exactly one jump, as n grows."""
    return 2 * math.e * delta * math.exp(-2 * math.e * delta)


def printed_limit(delta: float) -> float:
    """The chance that two Poisson counts of mean eδ differ, with no digits lost at small δ."""
    mean = math.e * delta
    ties = sum((mean**j / math.factorial(j)) ** 2 for j in range(1, 20))  # the rest is under 1e-19
    return -math.expm1(math.log1p(ties) - 2 * mean)


def repaired_tail(n: int, delta: float) -> float:
    return tail(jump_law(n, delta), n, lower_level(delta))


def events(sizes: Sequence[int]) -> list[Event]:
    return [
        Event(jump_law(n, delta), n, lower_level(delta), {"n": n, "delta": delta})
        for n in sizes
        for delta in DELTAS
    ]


def compute(params: Params) -> ll.Tables:
    deltas = ll.reals(0, 1)
    sizes = ll.integers(math.ceil(2 * math.e), LARGEST)  # the source's law needs n ≥ 2eδ
    constants = {
        "c": float(lower_level(1)),
        "weak_step": brentq(lambda delta: one_jump(delta) - delta, 0.01, 1),
        "crossing": brentq(lambda delta: printed_limit(delta) - delta, 0.01, 1),
    }
    printed = [(n, delta, printed_tail(n, delta)) for n in (6, 100, LARGEST) for delta in DELTAS]
    curves = [
        (delta, printed_tail(100, delta), one_jump(delta), repaired_tail(100, delta))
        for delta in (step / 200 + 1e-3 for step in range(200))
    ]
    return {
        "constants": pd.DataFrame([constants]),
        "printed": pd.DataFrame(printed, columns=["n", "delta", "probability"]),
        "curves": pd.DataFrame(curves, columns=["delta", "printed", "one_jump", "repaired"]),
        "exact": exact(events((1, 2, 3, 10, 100, 1000, LARGEST))),
        "printed_step": ll.search(lambda delta: (2 * delta, one_jump(delta)), delta=deltas),
        "printed_limit": ll.search(lambda delta: (delta, printed_limit(delta)), delta=deltas),
        "printed_law": ll.search(
            lambda delta, n: (delta, printed_tail(n, delta)), delta=deltas, n=sizes
        ),
        "repaired": ll.search(
            lambda delta, n: (delta, repaired_tail(n, delta)),
            delta=deltas,
            n=ll.integers(1, LARGEST),
        ),
    }


def sample(params: Params, rng: np.random.Generator) -> ll.Tallies:
    return {"sampled": sampled(events((1, 100, LARGEST)), params.trials, rng)}


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    bound = r"$\P(\mathcal{E}(\hat\theta_n) \ge c\,\sigma^2 / (n\delta)) \ge \delta$"
    for name, statement in (
        ("printed_step", r"$2e\delta\, e^{-2e\delta} \ge 2\delta$ for every $\delta$."),
        ("printed_law", f"The source's law and constant have {bound}."),
        ("printed_limit", r"For the source's law, the limit in $n$ is at least $\delta$."),
    ):
        yield ll.inequality(name, statement, tables[name], "rhs", ">=", "lhs", expected="refuted")
    yield ll.inequality(
        "repaired",
        rf"The law of the proof has {bound}, in a search over all $\delta$ and $n \le 10^6$.",
        tables["repaired"],
        "rhs",
        ">=",
        "lhs",
    )
    yield ll.inequality(
        "repaired_grid",
        rf"{bound} on a grid, from $n = 1$ and from $\delta = 0.999$ down to $10^{{-12}}$.",
        tables["exact"],
        "probability",
        ">=",
        "delta",
        evidence="exact",
        by=["n", "delta"],
    )
    yield ll.probability(
        "repaired_sampled",
        f"{bound} for the law of the proof, by sampling.",
        tables["sampled"],
        ">=",
        "delta",
        margin=ll.Tolerance(relative=0.2, reason="the law is chosen to attain the bound"),
        headroom=1,
        by=["n", "delta"],
    )
    yield agreement(tables, by=["n", "delta"])


def plot(tables: ll.Tables, figure: Figure) -> None:
    axes, curves = figure.subplots(), tables["curves"]
    failing = curves.query("printed < delta")["delta"]
    axes.axvspan(failing.min(), 1, color="C1", alpha=0.12, lw=0)
    axes.plot(curves["delta"], curves["repaired"], color="C0", lw=2.6)
    axes.plot([0, 1], [0, 1], "--", color="black", lw=1)
    axes.plot(curves["delta"], curves["printed"], color="C1")
    axes.plot(curves["delta"], curves["one_jump"], ":", color="C1")
    for x, y, words, colour in (
        (0.41, 1.025, "the repaired law", "C0"),
        (0.09, 0.69, "the source's law", "C1"),
        (0.47, 0.25, "the source's estimate", "C1"),
        (0.58, 0.52, r"the target, $\delta$", "black"),
    ):
        axes.text(x, y, words, color=colour, size=8)
    axes.set(xlim=(0, 1), ylim=(0, 1.08), xlabel=r"$\delta$", ylabel="probability of the event")
