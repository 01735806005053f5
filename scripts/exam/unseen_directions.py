"""From the exam's start, the predictor has no part in the kernel of Σ."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from _regressions import singular, solver_error
from matplotlib.figure import Figure

import lemmalab as ll
from lemmalab.numerics import flows

TIMES = tuple(k * k / 100 for k in range(31))  # close together at first, where the flow is fast
PLANE = "one input"


def starts(d: int) -> dict[str, flows.Array]:
    """Two starts with w₀ = 0: the exam's, and the same with V₀ times a triangle of ones."""
    exam = flows.orthonormal_start(d + 3, d)
    return {"exam": exam, "sheared": np.c_[exam[:, 0], exam[:, 1:] @ np.triu(np.ones((d, d)))]}


def compute(params: ll.Params) -> ll.Tables:
    rows, steps, plane = [], [], []
    for data, problem in singular().items():
        z = problem.kernel
        for name, start in starts(problem.d).items():
            path = flows.full_flow(problem, start, TIMES)
            w, v0_z = flows.predictor(path), start[:, 1:] @ z
            unseen = np.linalg.norm(w @ z, axis=1).max()
            rows.append({"data": data, "start": name, "unseen": unseen})
            if data == PLANE:
                plane.append(pd.DataFrame({"start": name, "w1": w[:, 0], "w2": w[:, 1]}))
            if name == "exam":
                u, v = path[..., :1], path[..., 1:]
                for step, gap in {
                    "Vz": v @ z - v0_z,
                    "A": u.mT @ v0_z,
                    "B": v.mT @ v0_z - z,
                }.items():
                    error = np.linalg.norm(gap, axis=(1, 2)).max()
                    steps.append({"data": data, "quantity": step, "error": error})
    return {"kernel": pd.DataFrame(rows), "steps": pd.DataFrame(steps), "plane": pd.concat(plane)}


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    kernel = tables["kernel"]
    yield ll.equality(
        "predictor",
        r"Along the flow, the part of $w_t$ in $\ker \Sigma$ has norm $0$.",
        kernel[kernel["start"] == "exam"],
        "unseen",
        0,
        tolerance=solver_error(),
        by=["data"],
    )
    yield ll.equality(
        "steps",
        "$V_t z$, $A_t$ and $B_t$ stay at distance $0$ from $V_0 z$, $0$ and $z$.",
        tables["steps"],
        "error",
        0,
        tolerance=solver_error(),
    )
    yield ll.equality(
        "any_zero_start",
        r"From any start with $w_0 = 0$, the part of $w_t$ in $\ker \Sigma$ has norm $0$.",
        kernel,
        "unseen",
        0,
        tolerance=solver_error(),
        expected="refuted",
    )


def plot(tables: ll.Tables, figure: Figure) -> None:
    axes, plane, problem = figure.subplots(), tables["plane"], singular()[PLANE]
    for start, style, label in [
        ("exam", "-o", "exam's start"),
        ("sheared", "-.s", "start $V_0 S$"),
    ]:
        rows = plane[plane["start"] == start]
        axes.plot(rows["w1"], rows["w2"], style, markevery=[-1], markersize=5, label=label)
    ends = [tuple(problem.target), tuple(problem.minimum_norm)]
    axes.axline(*ends, color="C6", linestyle="--", zorder=1, label="exact fits")
    axes.axline(
        (0, 0), tuple(problem.x[0]), color="C6", linestyle=":", zorder=1, label="span of $x_1$"
    )
    axes.set(xlim=(-0.1, 3), ylim=(-0.1, 2), aspect="equal")
    axes.set(xlabel="first coordinate of $w$", ylabel="second coordinate")
    axes.legend(loc="upper left")
