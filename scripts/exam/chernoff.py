"""Sub-Gaussian tails of one variable and of the sample mean, and what heavy tails do to them."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np
import pandas as pd
from _mean_bounds import DELTAS, heavy_laws, light_laws, sub_gaussian_level
from _tail_events import Event, agreement, draw_sampled, exact, sampled, shade_unseen
from matplotlib.figure import Figure
from scipy.integrate import quad

import lemmalab as ll
from lemmalab.numerics.laws import Exact, Gaussian, Law, Rademacher, ThreePoint
from lemmalab.numerics.tails import tail


class Params(ll.Params):
    trials: int = ll.Field(default=200_000, ge=1)


def events(laws: list[Law], sizes: Sequence[int]) -> list[Event]:
    return [
        Event(law, n, sub_gaussian_level(delta), {"n": n, "delta": delta})
        for law in laws
        for n in sizes
        for delta in DELTAS
    ]


def variance(law: Exact) -> float:
    """Var Z/σ², as the integral of the tail of (Z - μ)²/σ²."""
    return quad(lambda w: 2 * w * tail(law, 1, w * w), 0, 8, points=[1, math.sqrt(3)])[0]


def compute(params: Params) -> ll.Tables:
    def gaussian(delta: float) -> tuple[float, float]:
        return tail(Gaussian(), 1, sub_gaussian_level(delta)), delta

    def coins(delta: float, n: int) -> tuple[float, float]:
        return tail(Rademacher(), n, sub_gaussian_level(delta)), delta

    def one_tail_only(delta: float) -> tuple[float, float]:
        return tail(Rademacher(), 1, -2 * math.log(delta)), delta

    # Of the three-point laws, this has the rarest jumps that its variance can still answer for.
    laws = [*light_laws(), ThreePoint(Fraction(1, 6))]
    variances = [(law.name, variance(law)) for law in laws if isinstance(law, Exact)]
    return {
        "variances": pd.DataFrame(variances, columns=["law", "variance"]),
        "exact": exact(events(laws, (1, 2, 3, 10, 100, 1000))),
        "gaussian": ll.search(gaussian, delta=ll.reals(0, 1)),
        "coins": ll.search(coins, delta=ll.reals(0, 1), n=ll.integers(1, 10**6)),
        "one_tail_only": ll.search(one_tail_only, delta=ll.reals(0, 1)),
    }


def sample(params: Params, rng: np.random.Generator) -> ll.Tallies:
    return {
        "sampled": sampled(events(light_laws(), (1, 2, 10, 100)), params.trials, rng),
        "heavy": sampled(events(heavy_laws(), (1, 10)), params.trials, rng),
    }


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    single = r"$\P(\abs{X - \E X} \ge \sqrt{2\sigma^2 \log(2/\delta)}) \le \delta$"
    mean = r"$\P(\mathcal{E}(\hat\theta_n) \ge 2\sigma^2 \log(2/\delta) / n) \le \delta$"
    keys = ["law", "n", "delta"]
    for name, statement, cases in (
        ("one_variable", f"{single} for four sub-Gaussian laws.", tables["exact"].query("n == 1")),
        ("mean", f"{mean} for four sub-Gaussian laws.", tables["exact"]),
    ):
        by = keys if name == "mean" else ["law", "delta"]
        yield ll.inequality(
            name, statement, cases, "probability", "<=", "delta", evidence="exact", by=by
        )
    for name, statement in (
        ("gaussian", rf"{single} for a Gaussian, in a search over all $\delta$."),
        ("coins", rf"{mean} for fair coins, in a search over $\delta$ and $n \le 10^6$."),
    ):
        yield ll.inequality(name, statement, tables[name], "lhs", "<=", "rhs")
    yield ll.inequality(
        "one_tail_only",
        r"$\P(\abs{X} \ge \sqrt{2 \log(1/\delta)}) \le \delta$ for a random sign $X$.",
        tables["one_tail_only"],
        "lhs",
        "<=",
        "rhs",
        expected="refuted",
    )
    # The tightest case is two coins at δ = 0.9, whose probability of 1/2 leaves a factor of 1.8.
    yield ll.probability(
        "mean_sampled",
        f"{mean}, by sampling.",
        tables["sampled"],
        "<=",
        "delta",
        headroom=1.5,
        by=keys,
    )
    yield agreement(tables)
    # A law scaled to too small a variance would pass every bound above.
    yield ll.equality(
        "scaling",
        r"Integrating the tail of each sub-Gaussian law gives $\Var Z / \sigma^2 = 1$.",
        tables["variances"],
        "variance",
        1,
        tolerance=ll.Tolerance(relative=1e-7, reason="quadrature, asked for eight digits"),
    )
    yield ll.probability(
        "heavy_tails",
        f"{mean} for heavy-tailed laws of the same variance.",
        tables["heavy"],
        "<=",
        "delta",
        by=keys,
        expected="refuted",
    )


def plot(tables: ll.Tables, figure: Figure) -> None:
    axes = figure.subplots()
    axes.set(xscale="log", yscale="log", xlim=(1.3, 5e-10), ylim=(3e-10, 1.3))
    axes.set(xlabel=r"$\delta$", ylabel="probability of the event")
    axes.plot([1, 1e-10], [1, 1e-10], "--", color="black", lw=1, label=r"the bound, $\delta$")
    gaussian = "law == 'Gaussian' and n == 10"
    curve = tables["exact"].query(gaussian)
    axes.plot(curve["delta"], curve["probability"], color="C0")
    draw_sampled(
        axes, tables["sampled"].query(gaussian), "delta", color="C0", marker="o", label="Gaussian"
    )
    heavy = tables["heavy"].query("n == 10").groupby("law", sort=False)
    for i, (law, rows) in enumerate(heavy):
        draw_sampled(axes, rows, "delta", color=f"C{i + 1}", marker="s^D"[i], mfc="none", label=law)
    shade_unseen(axes, tables["sampled"]["trials"].max())
    axes.legend(loc="upper right", ncols=2, columnspacing=0.8, handletextpad=0.4, borderaxespad=0)
    axes.minorticks_off()
