"""The best constant of strong convexity, for a quadratic and for the ridge logistic loss."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.special import expit

import lemmalab as ll

Tangent = tuple[float, float, float]  # a value and its two partial derivatives
HESSIAN = ((5.0, 2.0), (2.0, 2.0))  # its eigenvalues are 1 and 6
SIGNED = ((1.0, 0.0), (2.0, 1.0), (-1.0, 1.0), (0.0, -2.0))  # the points yᵢxᵢ; they overlap


class Params(ll.Params):
    ridge: float = ll.Field(default=0.1, ge=0.001, le=10)


def quadratic(u: float, v: float) -> Tangent:
    du, dv = (a * u + b * v for a, b in HESSIAN)
    return (u * du + v * dv) / 2, du, dv


def logistic(u: float, v: float, *, ridge: float) -> Tangent:
    value, du, dv = ridge / 2 * (u * u + v * v), ridge * u, ridge * v
    for a, b in SIGNED:
        odds = math.exp(-(a * u + b * v))
        pull = odds / (1 + odds) / len(SIGNED)
        value, du, dv = value + math.log1p(odds) / len(SIGNED), du - pull * a, dv - pull * b
    return value, du, dv


def tightest_pairs(f: Callable[[float, float], Tangent], alpha: float) -> pd.DataFrame:
    """Search for y, and x at a distance r from it, that allow only a constant below α."""

    def sides(y1: float, y2: float, angle: float, r: float) -> tuple[float, float]:
        h1, h2 = r * math.cos(angle), r * math.sin(angle)
        value, du, dv = f(y1, y2)
        return alpha, 2 * (f(y1 + h1, y2 + h2)[0] - value - du * h1 - dv * h2) / r**2

    # The steps are at least 1 long, since rounding is divided by their squared length.
    side = ll.reals(-20, 20)
    return ll.search(sides, y1=side, y2=side, angle=ll.reals(0, 2 * math.pi), r=ll.reals(1, 10))


def compute(params: Params) -> ll.Tables:
    ridge, ((a, b), (_, c)) = params.ridge, HESSIAN
    pairs = {
        "quadratic": tightest_pairs(quadratic, (a + c) / 2 - math.hypot((a - c) / 2, b)),
        "logistic": tightest_pairs(partial(logistic, ridge=ridge), ridge),
    }
    best = [
        {"function": name, "alpha": found["lhs"].iloc[0], "least_found": found["rhs"].min()}
        for name, found in pairs.items()
    ]
    z, t = np.array(SIGNED), np.linspace(-8, 8, 81)
    margins = np.outer(t, z @ [0.6, 0.8])
    hessians = (z.T * (expit(margins) * expit(-margins))[:, None]) @ z / len(z) + ridge * np.eye(2)
    line = pd.DataFrame({"t": t, "eigenvalue": np.linalg.eigvalsh(hessians)[:, 0], "ridge": ridge})
    return pairs | {"best": pd.DataFrame(best), "line": line}


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    allowed = r"the $\alpha$ allowed by any $y$ and $x$ at distance $r$"
    yield ll.inequality(
        "quadratic",
        rf"For a quadratic on $\R^2$, $\lambda_{{\min}}(H)$ is at most {allowed}.",
        tables["quadratic"],
        "lhs",
        "<=",
        "rhs",
    )
    yield ll.inequality(
        "logistic",
        rf"For the ridge logistic loss on $\R^2$, $\rho$ is at most {allowed}.",
        tables["logistic"],
        "lhs",
        "<=",
        "rhs",
    )
    yield ll.equality(
        "sharp",
        r"Both constants are sharp: the tightest pair found allows almost no larger $\alpha$.",
        tables["best"],
        "least_found",
        "alpha",
        tolerance=ll.Tolerance(relative=1e-4, reason="a search only approaches an infimum"),
    )
    at_zero = tables["line"].set_index("t")["eigenvalue"].loc[0.0]
    yield ll.inequality(
        "hessian_at_zero",
        f"For the ridge logistic loss, the least curvature at $0$ is at most {allowed}.",
        tables["logistic"].assign(lhs=at_zero),
        "lhs",
        "<=",
        "rhs",
        expected="refuted",
    )


def plot(tables: ll.Tables, figure: Figure) -> None:
    axes, line = figure.subplots(), tables["line"]
    axes.plot(line["t"], line["eigenvalue"], label="least eigenvalue")
    axes.plot(line["t"], line["ridge"], "--", label=r"$\rho$")
    axes.set(xlabel="position on a line through 0", ylabel="curvature", ylim=(0, None))
    axes.legend(loc="upper right", borderaxespad=0, handlelength=1.5)
