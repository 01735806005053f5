"""The limit of the sub-Gaussian tail as the sample grows, and how it is approached."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np
import pandas as pd
from _mean_bounds import DELTAS, heavy_laws, sub_gaussian_level
from _tail_events import Event, agreement, exact, sampled
from matplotlib.figure import Figure

import lemmalab as ll
from lemmalab.numerics.laws import Lattice, Law, Rademacher, ThreePoint, TwoPoint
from lemmalab.numerics.tails import tail

DRAWN = 0.01  # the δ of the figure


class Params(ll.Params):
    trials: int = ll.Field(default=100_000, ge=10)


def limit(delta: float, share: float) -> float:
    """The limit of the probability, for a law whose variance is share·σ²."""
    return math.erfc(math.sqrt((math.log(2) - math.log(delta)) / share))


def third_moment(law: Lattice) -> float:
    """E|Z - μ|³/v^(3/2), which the Berry-Esseen theorem needs."""
    atoms = enumerate(law.masses, start=law.lowest)
    moment = sum(mass * abs(z - law.mean) ** 3 for z, mass in atoms)
    return float(moment) / math.sqrt(law.variance**3)


def lattice_laws() -> list[Lattice]:
    return [Rademacher(), TwoPoint(Fraction(1, 1000)), ThreePoint(Fraction(1, 100))]


def events(laws: Sequence[Law], sizes: Sequence[int], deltas: Sequence[float]) -> list[Event]:
    return [
        Event(law, n, sub_gaussian_level(delta) / share, {"n": n, "delta": delta, "share": share})
        for law in laws
        for n in sizes
        for delta in deltas
        for share in (1.0, 0.5)
    ]


def compute(params: Params) -> ll.Tables:
    table = exact(events(lattice_laws(), [10**power for power in range(7)], DELTAS))
    beta = table["law"].map({law.name: third_moment(law) for law in lattice_laws()})
    limits = list(map(limit, table["delta"], table["share"]))
    printed = [limit(delta, 1) for delta in table["delta"]]
    gaps = table.drop(columns="probability").assign(
        gap=abs(table["probability"] - limits),
        printed_gap=abs(table["probability"] - printed),
        berry_esseen=beta / np.sqrt(table["n"]),
    )

    def limit_bound(delta: float, share: float) -> tuple[float, float]:
        return limit(delta, share), delta / 2

    def finite(p: float, n: int) -> tuple[float, float]:
        return tail(TwoPoint(Fraction(p)), n, sub_gaussian_level(DRAWN)), DRAWN

    sizes = sorted({round(10 ** (step / 24)) for step in range(6 * 24 + 1)})
    return {
        "exact": table,
        "gaps": gaps,
        "curves": exact(events(lattice_laws()[:2], sizes, [DRAWN])),
        "example": pd.DataFrame([{"limit": limit(0.5, 0.5), "printed": limit(0.5, 1)}]),
        "limit_bound": ll.search(limit_bound, delta=ll.reals(0, 1), share=ll.reals(0, 1)),
        "finite": ll.search(finite, budget=2000, p=ll.reals(0, 1), n=ll.integers(1000, 10**6)),
    }


def sample(params: Params, rng: np.random.Generator) -> ll.Tallies:
    # At a fixed n, heavy tails break the bound for small δ: the limit says nothing there.
    heavy = events(heavy_laws(), [1000], [delta for delta in DELTAS if delta >= 0.01])
    return {
        "sampled": sampled(events(lattice_laws(), (100, 10**6), DELTAS), params.trials, rng),
        "heavy": sampled(heavy, params.trials // 10, rng),
    }


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    yield ll.inequality(
        "limit_bound",
        r"The limit is at most $\delta/2$, in a search over $\delta$ and the share $v/\sigma^2$.",
        tables["limit_bound"],
        "lhs",
        "<=",
        "rhs",
    )
    gaps, by = tables["gaps"], ["law", "n", "delta", "share"]
    yield ll.inequality(
        "approach",
        r"$\abs{p_n - p_\infty} \le \beta/\sqrt{n}$, where $v$ is the given share of $\sigma^2$.",
        gaps,
        "gap",
        "<=",
        "berry_esseen",
        evidence="exact",
        vacuous=1,
        by=by,
    )
    yield ll.inequality(
        "printed_limit",
        r"$p_n$ is within $\beta/\sqrt{n}$ of the tail of $\mathcal{N}(0, \sigma^2)$.",
        gaps,
        "printed_gap",
        "<=",
        "berry_esseen",
        evidence="exact",
        vacuous=1,
        expected="refuted",
        by=by,
    )
    yield ll.inequality(
        "finite_samples",
        rf"From $n = 1000$ on, $p_n \le \delta$ for $\delta = {DRAWN}$ and every two-point law.",
        tables["finite"],
        "lhs",
        "<=",
        "rhs",
        expected="refuted",
    )
    # The limit is under δ/4. The slowest to get there, Pareto at δ = 0.01, is at about 0.35·δ.
    yield ll.probability(
        "heavy_tails",
        r"For three heavy-tailed laws, $p_n \le \delta$ at $n = 1000$ and $\delta \ge 0.01$.",
        tables["heavy"].query("share == 1"),
        "<=",
        "delta",
        headroom=2,
        by=["law", "delta"],
    )
    # Pareto is 7% under its limit here, and chance and the limits' width add at most 20%.
    yield ll.probability(
        "heavy_limit",
        r"For three heavy-tailed laws, $p_n$ is near its limit at $n = 1000$ and $\delta = 0.999$.",
        tables["heavy"].query("share == 1 and delta == 0.999"),
        "==",
        limit(0.999, 1),
        margin=ll.Tolerance(relative=0.35, reason="slow convergence, and sampling error"),
        by=["law"],
    )
    yield agreement(tables)


def plot(tables: ll.Tables, figure: Figure) -> None:
    axes = figure.subplots()
    axes.set(xscale="log", yscale="log", xlim=(1, 1e6), ylim=(4e-7, 1))
    axes.set(xlabel="sample size $n$", ylabel="$p_n$")
    coin, rare = (law.name for law in lattice_laws()[:2])
    curves = tables["curves"].query("probability > 0")
    for law, share, label, style, width in (
        (rare, 1, r"rare jumps, $v = \sigma^2$", "C1-", 1.8),
        (coin, 1, r"fair coin, $v = \sigma^2$", "C0-", 0.9),
        (coin, 0.5, r"fair coin, $v = \sigma^2/2$", "C2.-", 0.6),
    ):
        rows = curves[(curves["law"] == law) & (curves["share"] == share)]
        axes.plot(rows["n"], rows["probability"], style, lw=width, label=label)
    for level, words, shift in (
        (DRAWN, r"$\delta$", 1.3),
        (limit(DRAWN, 1), "the source's limit, for any $v$", 0.3),
        (limit(DRAWN, 0.5), r"the true limit for $v = \sigma^2/2$", 0.3),
    ):
        axes.axhline(level, color="black", ls="--", lw=0.8)
        axes.text(1e6, level * shift, words, ha="right", size=8)
    axes.legend(loc="upper right", borderaxespad=0, labelspacing=0.2)
    axes.minorticks_off()
