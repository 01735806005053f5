"""The SVM by SGD: the exact optimum, the rate at which SGD nears it, and the hinge's kink."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
import pandas as pd
from _data import Floats, signed_points
from _runs import (
    CAP,
    draw_spread,
    log_histogram,
    log_spaced,
    spreads,
    tally_events,
    tally_spreads,
    where,
)
from matplotlib.figure import Figure

import lemmalab as ll
from lemmalab.numerics.margins import svm, svm_objective
from lemmalab.numerics.sgd import Schedule, linear_sgd

LAMBDA = 0.1
MU = 2 * LAMBDA  # the objective is MU-strongly convex


class Params(ll.Params):
    runs: int = ll.Field(default=128, ge=1, le=10_000)


def gradient_bound(z: Floats) -> float:
    """G², which bounds the mean square of every stochastic subgradient."""
    return float(4 * (z**2).sum(axis=1).mean())


def gap_bounds(k: int, g_squared: float) -> dict[str, float]:
    """On the expected gap after k steps of size 1/(MU k). The last iterate is number k + 1."""
    return {
        "average": 2 * g_squared / (MU * (k + 1)),
        "last": 3 * g_squared * (1 + math.log(k + 1)) / (2 * MU * (k + 1)),
    }


def compute(params: Params) -> ll.Tables:
    z = signed_points()
    best, g_squared = svm(z, Fraction(str(LAMBDA))), gradient_bound(z)
    summary = {
        "optimum": float(best.primal),
        "dual_value": float(best.dual),
        "duality_gap": best.primal - best.dual,
        "norm": math.sqrt(best.theta @ best.theta),
        "below_kink": sum(best.margins < 1),
        "on_kink": sum(best.margins == 1),
        "above_kink": sum(best.margins > 1),
        "g_squared": g_squared,
    }
    points = {
        "i": range(1, len(z) + 1),
        "margin": best.margins.astype(float),
        "multiplier": best.multipliers.astype(float),
        "on_kink": best.margins == 1,
    }
    bounds = [
        {"k": k, "iterate": iterate, "bound": bound}
        for k in log_spaced(1, 5)
        for iterate, bound in gap_bounds(k, g_squared).items()
    ]
    return {
        "summary": pd.DataFrame([summary]),
        "minimiser": pd.DataFrame({"j": range(1, 21), "theta": best.theta.astype(float)}),
        "points": pd.DataFrame(points),
        "bounds": pd.DataFrame(bounds),
    }


def sample(params: Params, rng: np.random.Generator) -> ll.Tallies:
    z = signed_points()
    optimum, g_squared = float(svm(z, Fraction(str(LAMBDA))).primal), gradient_bound(z)
    methods: dict[str, tuple[float | Schedule, float]] = {
        "decreasing": (lambda k: 1 / (MU * k), LAMBDA),
        "constant": (0.1, LAMBDA),
        "unregularised": (lambda k: 1 / (MU * k), 0),
    }
    gaps, kinks, late, met = [], [], [], {}
    for method, (size, ridge) in methods.items():
        start, stops = rng.normal(size=(params.runs, z.shape[1])), log_spaced(1, 5)
        for now in linear_sgd(
            z, start, rng, stops, loss="hinge", size=size, ridge=ridge, weight=lambda k: k
        ):
            k, bounds = now.steps, gap_bounds(now.steps, g_squared)
            for iterate, theta in {"average": now.average, "last": now.theta}.items():
                gap = svm_objective(z, LAMBDA, theta) - optimum
                keys = {"method": method, "iterate": iterate, "k": k}
                gaps += spreads(keys, gap=gap, capped=np.minimum(gap, CAP * bounds[iterate]))
                if (method, iterate) == ("decreasing", "last") and k in (10**3, 10**4, 10**5):
                    late.append(log_histogram(gap, k))
        counts = {"steps": k * params.runs, "hits": now.kinks.sum(), "closest": now.closest.min()}
        kinks.append({"method": method} | counts)
        met[method] = now.kinks > 0
    return {
        "gaps": tally_spreads(gaps),
        "late_gaps": ll.tally(pd.concat(late), sums=["count"]),
        "kinks": ll.tally(kinks, sums=["steps", "hits"], minima=["closest"]),
        "runs_on_kink": tally_events(decreasing=met["decreasing"], constant=met["constant"]),
    }


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    summary = tables["summary"]
    yield ll.equality(
        "duality_gap",
        r"$F(\theta_\star) - D(s_\star) = 0$.",
        summary,
        "duality_gap",
        0,
        evidence="exact",
        by=[],
    )
    yield ll.inequality(
        "optimum_on_kink",
        r"At least one point has $z_i^\T\theta_\star = 1$ exactly.",
        summary,
        "on_kink",
        ">=",
        1,
        evidence="exact",
        by=[],
    )
    capped = where(tables["gaps"], quantity="capped").merge(tables["bounds"])
    for name, method, iterate, subject in [
        ("average_bound", "decreasing", "average", "The weighted average"),
        ("last_bound", "decreasing", "last", "The last iterate"),
        ("constant_step", "constant", "last", "With a constant step of 0.1, the last iterate"),
        ("no_regulariser", "unregularised", "last", r"Without $2\lambda\theta$, the last iterate"),
    ]:
        yield ll.expectation(
            name,
            rf"{subject} has $\E \min\{{\text{{gap}}, {CAP}B\}} \le B$, for its bound $B$.",
            where(capped.assign(cap=CAP * capped.bound), method=method, iterate=iterate),
            "<=",
            "bound",
            within=(0, "cap"),
            by=["k"],
            expected="holds" if method == "decreasing" else "refuted",
        )
    yield ll.quantile_rate(
        "gap_rate",
        r"From $10^3$ to $10^5$ steps, the last iterate's median gap falls as $1/k$.",
        tables["late_gaps"],
        "k",
        exponent=-1,
        margin=ll.Tolerance(absolute=0.25, reason="half way to the rate without strong convexity"),
    )
    yield ll.probability(
        "no_kink",
        r"With probability at most 0.15, a run of $10^5$ steps samples a margin of exactly 1.",
        tables["runs_on_kink"].rename(columns={"event": "step"}),
        "<=",
        0.15,
    )


def plot(tables: ll.Tables, figure: Figure) -> None:
    figure.set_figheight(3.6)
    axes, gaps = figure.subplots(), where(tables["gaps"], quantity="gap")
    for iterate, colour, marker in [("last", "C0", ""), ("average", "C1", "o")]:
        bound = where(tables["bounds"], iterate=iterate)
        style = {"marker": marker, "markevery": 2}
        axes.loglog(bound.k, bound.bound, "--", color=colour, label=f"{iterate}: bound", **style)
        rows = where(gaps, method="decreasing", iterate=iterate)
        draw_spread(axes, rows, colour, label=f"{iterate}: SGD", **style)
    stalled = where(gaps, method="constant", iterate="last")
    draw_spread(axes, stalled, "C2", marker="s", markevery=2, label="constant step")
    axes.set(xlabel="steps $k$", ylabel=r"gap $F - F_\star$")
    axes.legend(loc="lower left")


def plot_kinks(tables: ll.Tables, figure: Figure) -> None:
    axes = figure.subplots()
    points = tables["points"].sort_values("margin").assign(rank=lambda t: range(1, len(t) + 1))
    axes.axhline(1, linestyle="--", color="0.5", linewidth=0.8)
    for on_kink, marker, label in [(False, "o", "off the kink"), (True, "D", "exactly on it")]:
        rows = where(points, on_kink=on_kink)
        axes.plot(rows["rank"], rows.margin, marker, label=label)
    axes.set(xlabel="points, in order of margin", ylabel="margin at the optimum")
    axes.legend(loc="upper left", frameon=True)
