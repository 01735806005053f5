"""The equations of the weights, the predictor and the loss: as identities, and along paths."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import sympy
from _regressions import every_rank, solver_error

import lemmalab as ll
from lemmalab.numerics import flows
from lemmalab.numerics.flows import Array, Regression

WIDTHS = (1, 4)
# Time is cut into panels, on each of which a Gauss–Legendre rule integrates a claimed derivative.
EDGES = (0.0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.7, 1.0)
NODES = 12


def network_loss(problem: Regression, weights: Array) -> Any:
    """F as the exam defines it, with no use of Σ."""
    u, v = weights[..., :1], weights[..., 1:]
    errors = (u.mT @ v @ problem.x.T)[..., 0, :] - problem.x @ problem.target
    return (errors**2).sum(axis=-1) / (2 * len(problem.x))


def rates(problem: Regression, weights: Array) -> tuple[Array, Array]:
    """The claimed derivatives of w and of F."""
    xi = problem.gradient(flows.predictor(weights))
    w_dot = -(flows.preconditioner(weights) @ xi[..., None])[..., 0]
    return w_dot, (xi * w_dot).sum(axis=-1)


def gradient_error(problem: Regression, weights: Array) -> float:
    """How far the velocity is from minus the gradient of F, which is found by complex steps."""
    steps = 1e-30j * np.eye(weights.size).reshape(-1, *weights.shape)
    gradient = network_loss(problem, weights + steps).imag / 1e-30
    return float(np.linalg.norm(flows.velocity(problem, weights).ravel() + gradient))


def along_path(problem: Regression, start: Array) -> dict[str, Any]:
    nodes, rule = np.polynomial.legendre.leggauss(NODES)
    halves = np.diff(EDGES)[:, None] / 2
    times = (np.array(EDGES[:-1])[:, None] + halves * (1 + nodes)).ravel()
    dt = (halves * rule).ravel()
    *inner, end = flows.full_flow(problem, start, [*times, EDGES[-1]])
    path, first_loss = np.array(inner), network_loss(problem, start)
    w, moved = flows.predictor(path), flows.predictor(end) - flows.predictor(start)
    w_dot, f_dot = rates(problem, path)
    frozen = -(flows.gram(path)[:, 1:, 1:] @ problem.gradient(w)[..., None])[..., 0]
    travel = np.linalg.norm(path - start, axis=(1, 2)) / np.sqrt(times * first_loss)
    return {
        "gradient_error": max(gradient_error(problem, weights) for weights in path[::NODES]),
        "predictor_error": np.linalg.norm(dt @ w_dot - moved),
        "frozen_error": np.linalg.norm(dt @ frozen - moved),
        "loss_change": network_loss(problem, end) - first_loss,
        "integral": dt @ f_dot,
        "one_sigma": dt @ ((w - problem.target) * w_dot).sum(axis=1),
        "travel": travel.max(),
    }


def compute(params: ll.Params) -> ll.Tables:
    rng = np.random.default_rng(31)
    rows = [
        {"data": name, "m": m} | along_path(problem, flows.gaussian_starts(rng, m, problem.d, 1)[0])
        for name, problem in every_rank().items()
        for m in WIDTHS
    ]
    return {"paths": pd.DataFrame(rows)}


def identities() -> Iterator[ll.Claim]:
    """The functions that the integrator calls, run on polynomials and compared with calculus."""
    m, n, d = 4, 3, 2  # all different, so that a wrong transpose cannot pass
    _, *letters = sympy.ring(f"a:{m * (d + 1)}, x:{n * d}, s:{d}", sympy.QQ)
    theta, x, target = np.split(np.array(letters), [m * (d + 1), -d])
    weights, problem = theta.reshape(m, d + 1), Regression(x.reshape(n, d), target)
    loss = network_loss(problem, weights)
    flow = [-loss.diff(a) for a in weights.flat]

    def dot(f: Any) -> Any:
        return sum(f.diff(a) * a_dot for a, a_dot in zip(weights.flat, flow, strict=True))

    w_dot, f_dot = rates(problem, weights)
    laws: list[tuple[str, str, Any, Any]] = [
        ("gradient", r"-\nabla F = (-V\xi, -U\xi^\T)", flows.velocity(problem, weights), flow),
        ("predictor", r"\dot w = -K\xi", w_dot, [dot(w) for w in flows.predictor(weights)]),
        ("loss", r"\dot F = -\xi^\T K \xi", [f_dot], [dot(loss)]),
    ]
    for name, formula, claimed, derived in laws:
        gaps = sympy.Matrix([gap.as_expr() for gap in np.ravel(claimed) - np.array(derived)])
        statement = f"${formula}$, as polynomials in all entries, for $(m, n, d) = {m, n, d}$."
        yield ll.identity(name, statement, gaps, sympy.zeros(*gaps.shape))


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    yield from identities()
    paths, by = tables["paths"], ["data", "m"]
    rounding = ll.Tolerance(absolute=1e-12, reason="rounding, in gradients of size up to 100")

    def equal(name: str, statement: str, measured: str, value: str | int, **more: Any) -> ll.Claim:
        return ll.equality(name, statement, paths, measured, value, by=by, **more)

    yield equal(
        "gradient_on_paths",
        r"Along paths, $(V\xi, U\xi^\T)$ is at distance $0$ from a complex-step gradient of $F$.",
        "gradient_error",
        0,
        tolerance=rounding,
    )
    yield equal(
        "predictor_on_paths",
        r"Along paths, $\norm{w_1 - w_0 + \int_0^1 K_t \xi_t \, \d t} = 0$.",
        "predictor_error",
        0,
        tolerance=solver_error(),
    )
    yield equal(
        "frozen_layer",
        r"Along paths, $\norm{w_1 - w_0 + \int_0^1 V_t^\T V_t \xi_t \, \d t} = 0$.",
        "frozen_error",
        0,
        tolerance=solver_error(),
        expected="refuted",
    )
    yield equal(
        "loss_on_paths",
        r"Along paths, $F(\theta_1) - F(\theta_0) = -\int_0^1 \xi_t^\T K_t \xi_t \, \d t$.",
        "loss_change",
        "integral",
        tolerance=solver_error(),
    )
    yield equal(
        "one_sigma",
        r"Along paths, $F(\theta_1) - F(\theta_0) = -\int_0^1 (w_t - w^*)^\T K_t \xi_t \, \d t$.",
        "loss_change",
        "one_sigma",
        tolerance=solver_error(),
        expected="refuted",
    )
    yield ll.inequality(
        "no_blow_up",
        r"Along paths, $\norm{\theta_t - \theta_0} / \sqrt{t F(\theta_0)} \le 1$.",
        paths,
        "travel",
        "<=",
        1,
        by=by,
    )
