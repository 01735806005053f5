"""No line separates the points inside a circle from those outside, but lifted features do."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
import pandas as pd
from _data import Floats
from _margins import margin_bounds_agree
from _runs import tally_events, where
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import lemmalab as ll
from lemmalab.numerics.certificates import convex_weights, separation
from lemmalab.numerics.margins import max_margin, svm
from lemmalab.numerics.rationals import Rationals, exactly
from lemmalab.numerics.sgd import linear_sgd

# (u - 1)² + (v - 1)² - 0.7, times ten, as weights on the lifted features.
CIRCLE = (13, -20, 10, -20, 10)


class Params(ll.Params):
    runs: int = ll.Field(default=128, ge=1, le=10_000)
    steps: int = ll.Field(default=100_000, ge=1)
    # Below 8/max|z_i|², a step never moves two runs apart, so rounding errors cannot grow.
    alpha: float = ll.Field(default=0.03, gt=0)


def data() -> tuple[Floats, Floats, Floats]:
    """The coordinates u and v of the sheet's points, and their labels."""
    first, second = np.random.RandomState(0).randn(2, 30)
    y = np.sign(first**2 + second**2 - 0.7)
    c, s = math.cos(0.5), math.sin(0.5)
    return c * first - s * second + 1, s * first + c * second + 1, y


def lift(u: Floats | Rationals, v: Floats | Rationals) -> Floats:
    return np.stack([u**0, u, u**2, v, v**2], axis=-1)


def train(params: Params, runs: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Logistic regression on the lifted points: each run's weights, and its margins."""
    u, v, y = data()
    z, start = y[:, None] * lift(u, v), np.zeros((runs, 5))
    (end,) = linear_sgd(z, start, rng, [params.steps], loss="logistic", size=params.alpha)
    return end.theta, end.theta @ z.T


def triangle(points: Floats, y: Floats) -> Rationals:
    """Weights: 1 on a negative point, and on three positive ones those that average to it."""
    found = {i: convex_weights(points[y > 0], points[i]) for i in np.flatnonzero(y < 0)}
    inside = {i: corners for i, corners in found.items() if corners is not None}
    # Any would do. The one with the most even weights is the easiest to see in a picture.
    inner = max(inside, key=lambda i: min(inside[i][inside[i] > 0]))
    weights = exactly(np.arange(len(y)) == inner)
    weights[y > 0] = inside[inner]
    return weights


def compute(params: Params) -> ll.Tables:
    u, v, y = data()
    z, exact = y[:, None] * lift(u, v), exactly(y)[:, None] * lift(exactly(u), exactly(v))
    best, soft = max_margin(z), svm(z, Fraction(1, 10))
    (learned,), (margins,) = train(params, 1, np.random.default_rng(0))
    weights, affine = triangle(np.c_[u, v], y), exact[:, [0, 1, 3]]
    points = {"i": range(1, len(y) + 1), "u": u, "v": v, "y": y.astype(int)}
    points |= {"triangle_weight": weights, "circle_margin": exact @ exactly(CIRCLE) / 10}
    semi_axes, centre = ellipse(learned)
    summary = {
        "in_the_plane": separation(affine).kind,
        "inner_point": int(np.argmax((weights > 0) & (y < 0))) + 1,
        "corners": ", ".join(str(i + 1) for i in np.flatnonzero((weights > 0) & (y > 0))),
        # Each class's weights must sum to 1, so a negative one takes the total size past 2.
        "triangle_residual": sum(abs(weights @ affine)) + abs(sum(abs(weights)) - 2),
        "max_margin": best.margin,
        "squared_margin_low": best.squared_low,
        "squared_margin_high": best.squared_high,
        "sgd_errors": sum(margins <= 0),
        "svm_errors": sum(soft.margins <= 0),
        "svm_duality_gap": soft.primal - soft.dual,
        "steps": params.steps,
        "alpha": params.alpha,
    }
    summary |= {"centre_u": centre[0], "centre_v": centre[1]}
    summary |= {"semi_axis_u": semi_axes[0], "semi_axis_v": semi_axes[1]}
    boundaries = {"feature": ["1", "u", "u^2", "v", "v^2"], "circle": np.divide(CIRCLE, 10)}
    boundaries |= {"sgd": learned, "max_margin": best.direction, "svm": soft.theta.astype(float)}
    return {
        "summary": pd.DataFrame([summary]),
        "points": pd.DataFrame(points | {"sgd_margin": exact @ exactly(learned)}),
        "weights": pd.DataFrame(boundaries),
    }


def ellipse(w: Floats) -> tuple[Floats, Floats]:
    """The semi-axes and the centre of the curve w·lift(u, v) = 0, by completing the squares."""
    squares, centre = w[[2, 4]], -w[[1, 3]] / (2 * w[[2, 4]])
    return np.sqrt((squares @ centre**2 - w[0]) / squares), centre


def sample(params: Params, rng: np.random.Generator) -> ll.Tallies:
    _, margins = train(params, params.runs, rng)
    return {"events": tally_events(no_errors=margins.min(axis=1) > 0)}


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    summary, points = tables["summary"], tables["points"]
    yield ll.equality(
        "no_line",
        "A negative point is a convex combination of positive ones: the residual is 0.",
        summary,
        "triangle_residual",
        0,
        evidence="exact",
        by=[],
    )
    yield ll.inequality(
        "circle_separates",
        r"$Y_i\, w_\circ^\T \phi(X_i) > 0$ for every $i$.",
        points,
        "circle_margin",
        ">",
        0,
        evidence="exact",
        by=["i"],
    )
    yield margin_bounds_agree(
        "The primal and the dual bound on the squared max margin agree to eleven digits.",
        summary,
    )
    yield ll.inequality(
        "sgd_separates",
        r"The weights that SGD learned have $Y_i\, w^\T \phi(X_i) > 0$ for every $i$.",
        points,
        "sgd_margin",
        ">",
        0,
        evidence="exact",
        by=["i"],
    )
    yield ll.probability(
        "most_runs_separate",
        "With probability at least 0.8, a run of SGD ends with no errors.",
        where(tables["events"], event="no_errors"),
        ">=",
        0.8,
    )
    yield ll.equality(
        "svm_optimal",
        r"For $\lambda = 0.1$, the SVM's weights on the lifted data have a duality gap of 0.",
        summary,
        "svm_duality_gap",
        0,
        evidence="exact",
        by=[],
    )
    yield ll.equality(
        "svm_separates",
        r"The SVM's exact minimiser for $\lambda = 0.1$ makes no errors on the lifted data.",
        summary,
        "svm_errors",
        0,
        evidence="exact",
        by=[],
        expected="refuted",
    )


def draw_points(figure: Figure, points: pd.DataFrame) -> Axes:
    figure.set_figheight(3.6)
    figure.subplots_adjust(left=0.13, bottom=0.12)
    axes = figure.subplots()
    for y, marker in [(1, "o"), (-1, "x")]:
        rows = where(points, y=y)
        axes.plot(rows.u, rows.v, marker, markersize=4, label=f"$Y = {y:+d}$", zorder=3)
    axes.set(xlabel="$u$", ylabel="$v$", aspect="equal", xlim=(-1.2, 4.2), ylim=(-1.3, 3.5))
    return axes


def plot(tables: ll.Tables, figure: Figure) -> None:
    axes, turn = draw_points(figure, tables["points"]), np.linspace(0, 2 * np.pi, 100)
    for column, style, label in [("sgd", "C2-", "learned"), ("circle", "k--", "true circle")]:
        (a, b), (u, v) = ellipse(tables["weights"][column].to_numpy())
        axes.plot(u + a * np.cos(turn), v + b * np.sin(turn), style, linewidth=1, label=label)
    axes.legend(loc="upper center", ncols=4, columnspacing=1, handletextpad=0.4, frameon=True)


def plot_triangle(tables: ll.Tables, figure: Figure) -> None:
    points = tables["points"]
    axes, used = draw_points(figure, points), points[points.triangle_weight > 0]
    corners, inner = where(used, y=1), where(used, y=-1)
    axes.fill(corners.u, corners.v, facecolor="0.92", edgecolor="0.4", linewidth=0.8)
    axes.plot(inner.u, inner.v, "ko", markersize=9, fillstyle="none", label="the witness")
    axes.legend(loc="upper center", ncols=3, columnspacing=1, handletextpad=0.4, frameon=True)
