"""Exact witnesses that the loss of a linear network is not convex."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd
import sympy
from _regressions import every_rank
from matplotlib.figure import Figure

import lemmalab as ll
from lemmalab.numerics.flows import Regression, predictor
from lemmalab.numerics.rationals import exactly


def scalar_loss(u: Any, v: Any) -> Any:
    """F for m = d = n = x₁ = w* = 1, on numbers of any kind."""
    return (u * v - 1) ** 2 / 2


def midpoint_and_chord(u1: Any, v1: Any, u2: Any, v2: Any) -> tuple[Any, Any]:
    chord = (scalar_loss(u1, v1) + scalar_loss(u2, v2)) / 2
    return scalar_loss((u1 + u2) / 2, (v1 + v2) / 2), chord


def zero_layer_witness(problem: Regression, s: int) -> dict[str, Fraction]:
    """The losses at the midpoint and on the chord of (2s·e₁, 0) and (0, 2s·e₁x₁ᵀ), at width 2."""
    x: Any = exactly(problem.x)
    target: Any = exactly(problem.target)
    a, b = exactly(np.zeros((2, 2, problem.d + 1)))
    a[0, 0], b[0, 1:] = Fraction(2 * s), 2 * s * x[0]
    left, right, middle = Regression(x, target).loss(predictor(np.array([a, b, (a + b) / 2])))
    return {"midpoint": middle, "chord": (left + right) / 2}


def compute(params: ll.Params) -> ll.Tables:
    midpoint, chord = midpoint_and_chord(*map(Fraction, (1, 3, 3, 1)))
    u, side = np.linspace(0.5, 3.5, 61), ll.reals(-4, 4)
    general = [{"data": name} | zero_layer_witness(p, s=3) for name, p in every_rank().items()]
    return {
        "witness": pd.DataFrame([{"midpoint": midpoint, "chord": chord}]),
        "any_data": pd.DataFrame(general),
        "pairs": ll.search(lambda u, v: midpoint_and_chord(u, v, v, u), u=side, v=side),
        "line": pd.DataFrame({"u": u, "loss": scalar_loss(u, 4 - u)}),
    }


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    for name, statement in [
        ("witness", "$F(2, 2)$ exceeds the mean of $F(1, 3)$ and $F(3, 1)$."),
        (
            "any_data",
            r"With $s = 3$, the loss midway from $\theta_a$ to $\theta_b$ exceeds $F(0)$.",
        ),
    ]:
        yield ll.inequality(
            name, statement, tables[name], "midpoint", ">", "chord", evidence="exact"
        )
    u1, u2, v = sympy.symbols("u1 u2 v")
    midpoint, chord = midpoint_and_chord(u1, v, u2, v)
    yield ll.identity(
        "one_layer",
        r"In the example, with $V$ fixed, the chord is $V^2 (U_1 - U_2)^2 / 8$ above the midpoint.",
        chord - midpoint,
        (v * (u1 - u2)) ** 2 / 8,
    )
    yield ll.inequality(
        "both_layers",
        "In the example, the loss midway from $(u, v)$ to $(v, u)$ is never above the chord.",
        tables["pairs"],
        "lhs",
        "<=",
        "rhs",
        expected="refuted",
    )


def plot(tables: ll.Tables, figure: Figure) -> None:
    axes, chord = figure.subplots(), float(tables["witness"]["chord"].iloc[0])
    axes.plot(tables["line"]["u"], tables["line"]["loss"], label="loss")
    axes.plot([1, 3], [chord, chord], "--o", label="chord")
    axes.set_xticks([1, 2, 3], ["(1, 3)", "(2, 2)", "(3, 1)"])
    axes.set(xlabel="weights $(U, V)$", ylabel="$F$", ylim=(0, 5))
    axes.legend()
