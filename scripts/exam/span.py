"""Full networks from Gaussian starts: their span, their coordinates and their Gram matrix."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from _regressions import every_rank, solver_error

import lemmalab as ll
from lemmalab.numerics import flows
from lemmalab.numerics.flows import Array, Regression

DATA = ("full rank", "rank 2 of 3")
WIDTHS = (8, 32, 256, 1024)  # all above d + 1, where the span would be the whole space
TIMES = (0.1, 0.5, 1.0, 2.0)


def largest(differences: Array) -> float:
    """The greatest norm over the times."""
    return float(np.linalg.norm(differences.reshape(len(TIMES), -1), axis=1).max())


def compare(problem: Regression, start: Array) -> dict[str, float]:
    basis = np.linalg.qr(start).Q
    raw, orthonormal = flows.full_flow(problem, np.array([start, basis]), TIMES).swapaxes(0, 1)
    small = flows.full_flow(problem, flows.orthonormal_start(problem.d + 1, problem.d), TIMES)
    u, line = raw[..., :1], basis[:, :1]
    return {
        "outside_span": largest(raw - basis @ (basis.T @ raw)),
        "outside_line": largest(u - line @ (line.T @ u)),
        "coordinates": largest(basis.T @ orthonormal - small),
        "predictor": largest(flows.predictor(orthonormal) - flows.predictor(small)),
        "raw_predictor": largest(flows.predictor(raw) - flows.predictor(small)),
        "gram": largest(flows.gram(raw) - flows.gram_flow(problem, flows.gram(start), TIMES)),
    }


def compute(params: ll.Params) -> ll.Tables:
    rng, problems = np.random.default_rng(33), every_rank()
    rows: list[dict[str, Any]] = []
    for data, m in itertools.product(DATA, WIDTHS):
        (start,) = flows.gaussian_starts(rng, m, problems[data].d, 1)
        rows.append({"data": data, "m": m} | compare(problems[data], start))
    return {"distances": pd.DataFrame(rows)}


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    def zero(name: str, column: str, statement: str, **more: Any) -> ll.Claim:
        cases, by = tables["distances"], ["data", "m"]
        return ll.equality(
            name, statement, cases, column, 0, tolerance=solver_error(), by=by, **more
        )

    same = r"$\norm{\tilde w_t - w_t} = 0$."
    yield zero("stays", "outside_span", "The weights stay at distance $0$ from the span of $J$.")
    yield zero(
        "own_span",
        "outside_line",
        r"$\tilde U_t$ stays at distance $0$ from the line through $\tilde U_0$.",
        expected="refuted",
    )
    yield zero(
        "coordinates",
        "coordinates",
        r"Once $J$ is orthonormalised, $(\alpha_t, \beta_t)$ is at distance $0$ from $(U_t, V_t)$.",
    )
    yield zero("same_predictor", "predictor", f"Once $J$ is orthonormalised, {same}")
    yield zero("raw_start", "raw_predictor", f"With $J$ as it is drawn, {same}", expected="refuted")
    yield zero(
        "gram_equation",
        "gram",
        "The solution of the Gram equation is at distance $0$ from the full network's Gram matrix.",
    )
