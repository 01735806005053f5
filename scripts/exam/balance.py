"""What the flow conserves, and the closed form of K that follows from the exam's start."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from _regressions import every_rank, solver_error
from matplotlib.figure import Figure

import lemmalab as ll
from lemmalab.numerics import flows
from lemmalab.numerics.flows import Array, Regression

TIMES = tuple(k * k / 200 for k in range(21))  # close together at first, where the flow is fast
SHOWN = "full rank"


class Params(ll.Params):
    random_starts: int = ll.Field(default=6, ge=1)
    step: float = ll.Field(default=0.02, gt=0, le=0.02)


def imbalance(weights: Array) -> Array:
    """UUᵀ - VVᵀ."""
    u, v = weights[..., :1], weights[..., 1:]
    return u @ u.mT - v @ v.mT


def closed_form(w: Array) -> Array:
    """K = (1 + s)I + wwᵀ/(1 + s), where s = √(1 + ‖w‖²)."""
    s = np.sqrt(1 + w @ w)
    return np.asarray((1 + s) * np.eye(len(w)) + np.outer(w, w) / (1 + s))


def measure(weights: Array, start: Array) -> dict[str, Any]:
    u2, v2 = (weights[:, 0] ** 2).sum(), (weights[:, 1:] ** 2).sum()
    w, k = flows.predictor(weights), flows.preconditioner(weights)
    return {
        "first_layer": v2 - len(w),
        "second_layer": u2 - 1,
        "drift": np.linalg.norm(imbalance(weights) - imbalance(start)),
        "w2": w @ w,
        "product": (u2 + len(w) - 1) * u2,
        "u2": u2,
        "s": np.sqrt(1 + w @ w),
        "form_error": np.linalg.norm(k - closed_form(w)),
        "eigenvalue": np.linalg.eigvalsh(k)[0],
    }


def descend(problem: Regression, start: Array, step: float) -> Array:
    """Euler's method up to time 1."""
    weights = start
    for _ in range(round(1 / step)):
        weights = weights + step * flows.velocity(problem, weights)
    return weights


def compute(params: Params) -> ll.Tables:
    rng, exam, random, descent = np.random.default_rng(32), [], [], []
    for data, problem in every_rank().items():
        m, d = problem.d + 3, problem.d
        start = flows.orthonormal_start(m, d)
        for t, weights in zip(TIMES, flows.full_flow(problem, start, TIMES), strict=True):
            exam.append({"data": data, "t": t} | measure(weights, start))
        descent.append({"data": data} | measure(descend(problem, start, params.step), start))
        if data == SHOWN:
            starts = flows.gaussian_starts(rng, m, d, params.random_starts)
            paths = flows.full_flow(problem, starts, TIMES)
            for i, run in np.ndindex(paths.shape[:2]):
                random.append({"run": run + 1, "t": TIMES[i]} | measure(paths[i, run], starts[run]))
    return {
        "exam": pd.DataFrame(exam),
        "random": pd.DataFrame(random)[["run", "t", "drift", "eigenvalue"]],
        "descent": pd.DataFrame(descent)[["data", "first_layer", "second_layer"]],
    }


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    # Late times first: among cases that tie, they say more than the start does.
    exam, random = (
        tables[name].sort_values("t", ascending=False, kind="stable") for name in ("exam", "random")
    )
    of_exam: dict[str, Any] = {"tolerance": solver_error(), "by": ["data", "t"]}
    of_random: dict[str, Any] = of_exam | {"by": ["run", "t"]}
    law = r"$\norm{V}_F^2 - d = \norm{U}^2 - 1$"
    yield ll.equality(
        "norms", f"{law} along the flow.", exam, "first_layer", "second_layer", **of_exam
    )
    conserved = r"$U_t U_t^\T - V_t V_t^\T$ stays at distance $0$ from its first value."
    yield ll.equality("matrix", f"From the exam's start, {conserved}", exam, "drift", 0, **of_exam)
    yield ll.equality(
        "matrix_any_start", f"From Gaussian starts, {conserved}", random, "drift", 0, **of_random
    )
    yield ll.equality(
        "descent",
        f"{law} after gradient descent up to time $1$.",
        tables["descent"],
        "first_layer",
        "second_layer",
        tolerance=solver_error(),
        expected="refuted",
    )
    yield ll.inequality(
        "predictor_bound",
        r"$\norm{w_t}^2 \le (\norm{U_t}^2 + d - 1) \norm{U_t}^2$.",
        exam,
        "w2",
        "<=",
        "product",
        **of_exam,
    )
    yield ll.equality(
        "second_layer", r"$\norm{U_t}^2 = \sqrt{1 + \norm{w_t}^2}$.", exam, "u2", "s", **of_exam
    )
    yield ll.equality(
        "closed_form",
        r"$K_t$ is at distance $0$ from $(1 + s) I_d + w_t w_t^\T / (1 + s)$.",
        exam,
        "form_error",
        0,
        **of_exam,
    )
    least = "the least eigenvalue of $K_t$ is at least $2$."
    yield ll.inequality(
        "at_least_two", f"From the exam's start, {least}", exam, "eigenvalue", ">=", 2, **of_exam
    )
    yield ll.inequality(
        "any_start",
        f"From Gaussian starts, {least}",
        random,
        "eigenvalue",
        ">=",
        2,
        expected="refuted",
        **of_random,
    )


def plot(tables: ll.Tables, figure: Figure) -> None:
    axes, exam = figure.subplots(), tables["exam"]
    rows = exam[exam["data"] == SHOWN]
    axes.plot(rows["t"], rows["eigenvalue"], "-o", label="exam's start")
    for run, rows in tables["random"].groupby("run"):
        label = "Gaussian starts" if run == 1 else ""
        axes.plot(rows["t"], rows["eigenvalue"], color="C1", lw=0.8, zorder=1, label=label)
    axes.axhline(2, color="C6", linestyle="--", label="bound")
    axes.set(xlabel="time $t$", ylabel="least eigenvalue of $K_t$", ylim=(0, None))
    axes.legend(loc="lower right")
