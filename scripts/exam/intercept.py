"""Formulas for a least-squares line with an intercept, in rational arithmetic."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import sympy
from matplotlib.figure import Figure

import lemmalab as ll
from lemmalab.numerics.rationals import Rationals, exactly, solve

DATA = {
    "two points": ([0, 1], [0, 1]),
    "six points": ([1, 2, 3, 4, 5, 6], [2, 1, 4, 3, 6, 5]),
    "far from 0": ([101, 102, 104, 107], [5, 3, 2, -4]),
    "centred": ([-3, -1, 0, 4], [1, 0, 2, 7]),
    "uncorrelated": ([1, 2, 3], [1, 4, 1]),
}


def line(x: Rationals, y: Rationals) -> tuple[Any, Any]:
    """The intercept and the slope. The entries may be fractions or symbols."""
    x_bar, y_bar = x.sum() / len(x), y.sum() / len(y)
    slope = (x - x_bar) @ (y - y_bar) / ((x - x_bar) @ (x - x_bar))
    return y_bar - slope * x_bar, slope


def uncentred_line(x: Rationals, y: Rationals) -> tuple[Any, Any]:
    """The first pair of formulas in the source's solution."""
    y_bar = y.sum() / len(y)
    return y_bar, x @ (y - y_bar) / (x @ x)


def compute(params: ll.Params) -> ll.Tables:
    rows, fits = [], []
    for data, (xs, ys) in DATA.items():
        x, y = exactly(xs), exactly(ys)
        design = np.c_[exactly(np.ones(len(x))), x]
        beta = {
            "formula": np.array(line(x, y)),
            "matrix": solve(design.T @ design, design.T @ y),
            "uncentred": np.array(uncentred_line(x, y)),
            "lstsq": np.linalg.lstsq(design.astype(float), np.array(ys))[0],
        }
        for j, coefficient in enumerate(["intercept", "slope"]):
            rows.append({"data": data, "coefficient": coefficient} | {k: beta[k][j] for k in beta})
        squares = {k: sum((y - design @ beta[k]) ** 2) for k in ("matrix", "uncentred")}
        fits.append({"data": data, "centred": x.sum() == 0} | squares)
    return {"coefficients": pd.DataFrame(rows), "squares": pd.DataFrame(fits)}


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    x, y = (np.array(sympy.symbols(f"{letter}1:4")) for letter in "xy")
    intercept, slope = line(x, y)
    residuals = y - intercept - slope * x
    yield ll.identity(
        "normal_equations",
        "For $n = 3$, the residuals of this line are orthogonal to the constants and to $X$.",
        sympy.Matrix([residuals.sum(), residuals @ x]),
        sympy.zeros(2, 1),
    )
    coefficients, squares, by = tables["coefficients"], tables["squares"], ["data", "coefficient"]
    yield ll.equality(
        "matrix_form",
        r"The two formulas equal $(A^\T A)^{-1} A^\T Y$.",
        coefficients,
        "formula",
        "matrix",
        evidence="exact",
        by=by,
    )
    yield ll.equality(
        "least_squares",
        "The two formulas agree with a least-squares solver.",
        coefficients,
        "formula",
        "lstsq",
        tolerance=ll.Tolerance(absolute=1e-9, reason="rounding, at condition numbers up to 5000"),
        by=by,
    )
    yield ll.inequality(
        "uncentred",
        "The source's short formulas give the least sum of squares.",
        squares,
        "uncentred",
        "<=",
        "matrix",
        evidence="exact",
        expected="refuted",
        by=["data"],
    )
    x = np.append(x[:-1], -x[:-1].sum())
    yield ll.identity(
        "centred",
        r"For $n = 3$ and $\bar X = 0$, the short formulas give the least-squares line.",
        sympy.Matrix(uncentred_line(x, y)),
        sympy.Matrix(line(x, y)),
    )


def plot(tables: ll.Tables, figure: Figure) -> None:
    axes, coefficients = figure.subplots(), tables["coefficients"]
    rows, ends = coefficients[coefficients["data"] == "six points"], np.array([0, 7])
    axes.plot(*DATA["six points"], "o", color="C6", label="data")
    for column, style, label in [
        ("formula", "-", "least squares"),
        ("uncentred", "-.", "without centring"),
    ]:
        intercept, slope = rows[column].astype(float)
        axes.plot(ends, intercept + slope * ends, style, label=label)
    axes.set(xlabel="$x$", ylabel="$y$", ylim=(0, 7.5))
    axes.legend(loc="upper left", frameon=True)
