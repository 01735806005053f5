"""The gradient of a two-layer network: symbolically, by complex step, and in the SGD kernel."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import sympy
from _runs import where

import lemmalab as ll
from lemmalab.numerics.networks import Array, Elementwise, gradient, network
from lemmalab.numerics.sgd import network_sgd


class Params(ll.Params):
    width: int = ll.Field(default=50, ge=1, le=1000)


def activations(library: Any) -> dict[str, tuple[Elementwise, Elementwise]]:
    """Each sigma with its derivative. They are analytic and take complex input, unlike `expit`."""
    exp, log, tanh, sin, cos = (getattr(library, f) for f in ("exp", "log", "tanh", "sin", "cos"))

    def sigmoid(z: Any) -> Any:
        return 1 / (1 + exp(-z))

    return {
        "sigmoid": (sigmoid, lambda z: sigmoid(z) * (1 - sigmoid(z))),
        "tanh": (tanh, lambda z: 1 - tanh(z) ** 2),
        "softplus": (lambda z: log(1 + exp(z)), lambda z: exp(z) / (1 + exp(z))),
        "sine": (sin, cos),
    }


def complex_step(theta: Array, x: float, sigma: Elementwise) -> Array:
    """Im f(theta + ih e)/h for each coordinate e. Nothing is subtracted, so h can be tiny."""
    h, units = 1e-30, np.eye(theta.size).reshape(-1, *theta.shape)
    values = network((theta + 1j * h * units).swapaxes(0, 1), np.array([x]), sigma)
    return np.reshape(values.imag / h, theta.shape)


def kernel_gradient(theta: Array, x: float) -> Array:
    """The training kernel's gradient: its move in one step of size 1, at a residual of 1."""
    xs, (sigmoid, _) = np.array([x]), activations(np)["sigmoid"]
    ys = network(theta, xs, sigmoid) - 1
    (after,) = network_sgd(xs, ys, theta[:, None], np.zeros((1, 1), int), [1], size=1)
    move: Array = theta - after[:, 0]
    return move


def slope_at_the_output(theta: Array, x: float) -> Array:
    """A mistake: sigma' is given sigma(z) in place of z."""
    sigma, slope = activations(np)["sigmoid"]
    return gradient(theta, x, sigma, lambda z: slope(sigma(z)))


def compute(params: Params) -> ll.Tables:
    rng, rows = np.random.default_rng(0), []
    for x in (-2.0, -0.5, 0.0, 0.3, 1.5):
        theta = rng.normal(size=(3, params.width)) * [[4], [4], [1]]
        for name, (sigma, slope) in activations(np).items():
            found = {"formula": gradient(theta, x, sigma, slope)}
            if name == "sigmoid":
                found["kernel"] = kernel_gradient(theta, x)
                found["slope at the output"] = slope_at_the_output(theta, x)
            exact = complex_step(theta, x, sigma)
            rows += [
                {"source": source, "activation": name, "x": x, "error": abs(values - exact).max()}
                for source, values in found.items()
            ]
    return {"errors": pd.DataFrame(rows)}


def both_sides(sigma: Any, slope: Any, width: int) -> tuple[Array, Array]:
    """SymPy's derivatives of the network, and the formulas."""
    theta = np.array([sympy.symbols(f"{layer}1:{width + 1}", real=True) for layer in "abu"])
    x, sigma, slope = sympy.Symbol("x", real=True), np.vectorize(sigma), np.vectorize(slope)
    (f,) = network(theta, np.array([x]), sigma)
    return np.vectorize(f.diff)(theta), gradient(theta, x, sigma, slope)


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    # Two unknown functions, of which SymPy is told only that one is the derivative of the other.
    slope = sympy.Function("slope")
    sigma = sympy.Function("sigma", __dict__={"fdiff": lambda self, _: slope(*self.args)})
    yield ll.identity(
        "any_activation",
        r"The three formulas hold for an unspecified $\sigma$, with $p = 3$.",
        *both_sides(sigma, slope, width=3),
    )
    named = {name: both_sides(*pair, width=2) for name, pair in activations(sympy).items()}
    yield ll.identity(
        "four_activations",
        "The formulas hold for the sigmoid, tanh, softplus and sine, with $p = 2$.",
        *np.hstack(list(named.values())),
    )
    derivatives, formulas = named["sine"]
    yield ll.identity(
        "no_inner_factor",
        r"$\nabla_a f = \sigma'(ax+b) \odot u$, for the sine with $p = 2$.",
        derivatives[0],
        formulas[1],
        expected="refuted",
    )
    rounding = ll.Tolerance(absolute=1e-12, reason="rounding, in sums of terms up to about 20")
    for name, source, subject in [
        ("complex_step", "formula", "The formulas match"),
        ("kernel", "kernel", "The gradient that problem 7 trains with matches"),
        (
            "slope_at_output",
            "slope at the output",
            r"With $\sigma'(\sigma(ax+b))$, the formulas match",
        ),
    ]:
        yield ll.equality(
            name,
            f"{subject} the complex step: the largest error is 0.",
            where(tables["errors"], source=source),
            "error",
            0,
            tolerance=rounding,
            expected="refuted" if name == "slope_at_output" else "holds",
        )
