"""The best constant of strong convexity, for a quadratic and for the ridge logistic loss."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy.special import expit

import lemmalab as ll

Array = NDArray[np.float64]
HESSIAN = ((5.0, 2.0), (2.0, 2.0))  # its eigenvalues are 1 and 6
SIGNED = ((1.0, 0.0), (2.0, 1.0), (-1.0, 1.0), (0.0, -2.0))  # the points yᵢxᵢ; they overlap


class Params(ll.Params):
    ridge: float = ll.Field(default=0.1, ge=0.001, le=10)


def quadratic(theta: Array) -> tuple[float, Array]:
    """The value and the gradient."""
    gradient = np.dot(HESSIAN, theta)
    return float(theta @ gradient) / 2, gradient


def logistic(theta: Array, ridge: float) -> tuple[float, Array]:
    margins, n = np.dot(SIGNED, theta), len(SIGNED)
    value = np.logaddexp(0, -margins).sum() / n + ridge / 2 * (theta @ theta)
    return float(value), ridge * theta - np.dot(expit(-margins), SIGNED) / n


def curvature(value: float, tangent: tuple[float, Array], step: Array) -> float:
    """The greatest α that one pair x, y allows, from f(x), (f(y), ∇f(y)) and x - y."""
    return float(2 * (value - tangent[0] - tangent[1] @ step) / (step @ step))


def compute(params: Params) -> ll.Tables:
    ridge, least = params.ridge, float(np.linalg.eigvalsh(HESSIAN)[0])

    def pair(y1: float, y2: float, angle: float, r: float) -> tuple[Array, Array]:
        return np.array([y1, y2]), r * np.array([math.cos(angle), math.sin(angle)])

    def of_quadratic(**point: float) -> tuple[float, float]:
        y, step = pair(**point)
        return least, curvature(quadratic(y + step)[0], quadratic(y), step)

    def of_logistic(**point: float) -> tuple[float, float]:
        y, step = pair(**point)
        return ridge, curvature(logistic(y + step, ridge)[0], logistic(y, ridge), step)

    # The steps are at least 1 long, since rounding is divided by their squared length.
    side, angle, r = ll.reals(-20, 20), ll.reals(0, 2 * math.pi), ll.reals(1, 10)
    pairs = {
        "quadratic": ll.search(of_quadratic, y1=side, y2=side, angle=angle, r=r),
        "logistic": ll.search(of_logistic, y1=side, y2=side, angle=angle, r=r),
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
    by = ["y1", "y2", "r"]
    yield ll.inequality(
        "quadratic",
        rf"For a quadratic on $\R^2$, $\lambda_{{\min}}(H)$ is at most {allowed}.",
        tables["quadratic"],
        "lhs",
        "<=",
        "rhs",
        by=by,
    )
    yield ll.inequality(
        "logistic",
        rf"For the ridge logistic loss on $\R^2$, $\rho$ is at most {allowed}.",
        tables["logistic"],
        "lhs",
        "<=",
        "rhs",
        by=by,
    )
    yield ll.equality(
        "sharp",
        r"Both constants are sharp: some pair allows no larger $\alpha$.",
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
        by=by,
    )


def plot(tables: ll.Tables, figure: Figure) -> None:
    axes, line = figure.subplots(), tables["line"]
    axes.plot(line["t"], line["eigenvalue"], label="least eigenvalue")
    axes.plot(line["t"], line["ridge"], "--", label=r"$\rho$")
    axes.set(xlabel="position on a line through 0", ylabel="curvature", ylim=(0, None))
    axes.legend(loc="upper right", borderaxespad=0, handlelength=1.5)
