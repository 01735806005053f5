"""Logistic regression by SGD on separable data: the loss tends to 0 and the iterates diverge."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd
from _data import Floats, signed_points
from _margins import margin_bounds_agree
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
from lemmalab.numerics.certificates import separation
from lemmalab.numerics.margins import max_margin
from lemmalab.numerics.sgd import linear_sgd

ALPHA = 0.1


class Params(ll.Params):
    runs: int = ll.Field(default=128, ge=1, le=10_000)


def loss(z: Floats, theta: Floats) -> Floats:
    values: Floats = np.logaddexp(0, -theta @ z.T).mean(axis=-1)
    return values


def descent_constant(z: Floats) -> float:
    """c = 2 - alpha R²/2. The bound below needs it positive."""
    return float(2 - ALPHA * (z**2).sum(axis=1).max() / 2)


def sgd_bound(k: int, gamma: float, c: float) -> float:
    """On the expected loss at the average of the first k iterates."""
    return (math.log(k) ** 2 / gamma**2 + 2 * ALPHA) / (c * ALPHA * k)


def compute(params: Params) -> ll.Tables:
    z = signed_points()
    certificate, best, c = separation(z), max_margin(z), descent_constant(z)
    gamma, steps = best.margin, log_spaced(1, 6)
    summary = {
        "max_margin": gamma,
        "squared_margin_low": best.squared_low,
        "squared_margin_high": best.squared_high,
        # Along the certificate, the terms with a positive margin tend to 0.
        "infimum": math.log(2) * np.mean(certificate.margins == 0),
        "growth_per_decade": math.log(10) / gamma,
        "predicted_loss": 1 / (ALPHA * gamma**2 * steps[-1]),
        "largest_squared_norm": (z**2).sum(axis=1).max(),
        "c": c,
        "transposed_max_margin": max_margin(signed_points(transposed=True)).margin,
    }
    directions = {"separator": certificate.direction, "max_margin": best.direction}
    return {
        "summary": pd.DataFrame([summary]),
        "directions": pd.DataFrame({"j": range(1, z.shape[1] + 1)} | directions),
        "certificate": pd.DataFrame({"i": range(1, len(z) + 1), "margin": certificate.margins}),
        "ray": ll.search(
            lambda t: (float(loss(z, t * best.direction)), math.exp(-gamma * t)),
            t=ll.reals(0, 1000),
        ),
        "bounds": pd.DataFrame({"k": steps, "bound": [sgd_bound(k, gamma, c) for k in steps]}),
    }


def sample(params: Params, rng: np.random.Generator) -> ll.Tallies:
    z = signed_points()
    best, c = max_margin(z), descent_constant(z)
    start = np.zeros((params.runs, z.shape[1]))
    rows, norm, angle, losses = [], {}, {}, {}
    for now in linear_sgd(z, start, rng, log_spaced(1, 6), loss="logistic", size=ALPHA, weight=1):
        k, averaged = now.steps, loss(z, now.average)
        losses[k], norm[k] = loss(z, now.theta), np.linalg.norm(now.theta, axis=1)
        angle[k] = np.degrees(np.arccos(now.theta @ best.direction / norm[k]))
        capped = np.minimum(averaged, CAP * sgd_bound(k, best.margin, c))
        rows += spreads({"k": k}, loss=losses[k], norm=norm[k], angle=angle[k])
        rows += spreads({"k": k}, averaged_loss=averaged, capped_loss=capped)
    growth = norm[10**6] - norm[10**5]
    late = pd.concat(log_histogram(losses[k], k) for k in (10**4, 10**5, 10**6))
    return {
        "runs": tally_spreads(rows),
        "losses": ll.tally(late, sums=["count"]),
        "events": tally_events(
            grows=abs(growth * best.margin / math.log(10) - 1) <= 0.05,
            turns=np.all([angle[10 ** (j + 1)] < angle[10**j] for j in range(2, 6)], axis=0),
            settles=abs(growth) <= 1,
        ),
    }


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    summary, events = tables["summary"], tables["events"]
    yield ll.inequality(
        "separable",
        r"The linear programme's $\theta$ has $z_i^\T\theta > 0$ for every $i$.",
        tables["certificate"],
        "margin",
        ">",
        0,
        evidence="exact",
    )
    yield margin_bounds_agree(
        r"The primal and the dual bound on $\gamma^2$ agree to eleven digits.",
        summary,
    )
    yield ll.inequality(
        "infimum",
        r"$L(tw) \le e^{-\gamma t}$ for $0 < t < 1000$.",
        tables["ray"],
        "lhs",
        "<=",
        "rhs",
    )
    capped = where(tables["runs"], quantity="capped_loss").merge(tables["bounds"])
    yield ll.expectation(
        "sgd_bound",
        rf"$\E \min\{{L(\bar\theta_k), {CAP}B_k\}} \le B_k$.",
        capped.assign(cap=CAP * capped.bound),
        "<=",
        "bound",
        within=(0, "cap"),
        by=["k"],
    )
    yield ll.quantile_rate(
        "loss_rate",
        r"From $10^4$ to $10^6$ steps, the median loss falls as $1/k$.",
        tables["losses"],
        "k",
        exponent=-1,
        margin=ll.Tolerance(absolute=0.1, reason="the rate is a limit, and the bins have a width"),
    )
    yield ll.probability(
        "norm_growth",
        r"With probability at least 0.8, $\norm{\theta}$ gains $\log(10)/\gamma$, to within 5%, "
        r"from step $10^5$ to step $10^6$.",
        where(events, event="grows"),
        ">=",
        0.8,
    )
    yield ll.probability(
        "direction",
        r"With probability at least 0.8, the angle to $w$ falls with each tenfold increase "
        r"of $k$, from $10^2$ to $10^6$.",
        where(events, event="turns"),
        ">=",
        0.8,
    )
    yield ll.probability(
        "settles",
        r"With probability at least $1/2$, $\norm{\theta}$ changes by at most 1 "
        r"from step $10^5$ to step $10^6$.",
        where(events, event="settles"),
        ">=",
        0.5,
        expected="refuted",
    )
    yield ll.equality(
        "transposed",
        "Drawing $X$ transposed leaves the max margin unchanged.",
        summary,
        "transposed_max_margin",
        "max_margin",
        by=[],
        expected="refuted",
    )


def plot(tables: ll.Tables, figure: Figure) -> None:
    axes, runs, bounds = figure.subplots(), tables["runs"], tables["bounds"]
    axes.loglog(bounds.k, bounds.bound, "--", color="C1", label="bound $B_k$ on the average")
    averaged = where(runs, quantity="averaged_loss")
    draw_spread(axes, averaged, "C1", marker="o", markevery=2, label="average of the iterates")
    draw_spread(axes, where(runs, quantity="loss"), "C0", label="last iterate")
    axes.set(xlabel="steps $k$", ylabel="loss")
    axes.legend(loc="lower left")


def plot_iterates(tables: ll.Tables, figure: Figure) -> None:
    figure.set_figheight(4.2)
    figure.subplots_adjust(bottom=0.11, hspace=0.12)
    top, bottom = figure.subplots(2, sharex=True)
    norm, slope = where(tables["runs"], quantity="norm"), tables["summary"].growth_per_decade[0]
    draw_spread(top, norm, "C0", label="SGD")
    guide = 8 + slope * np.array([0, 2.5])
    top.plot([10**3.5, 10**6], guide, "--", color="C1", label=r"slope of $(\log k)/\gamma$")
    top.set(ylabel=r"norm of $\theta$")
    top.legend(loc="upper left")
    draw_spread(bottom, where(tables["runs"], quantity="angle"), "C0")
    bottom.set(xlabel="steps $k$", ylabel="angle to $w$, in degrees", ylim=(0, 90))
