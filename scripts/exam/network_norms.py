"""The F₁ and F₂ norms of ReLU networks whose neurons lie on a grid of the circle."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy.linalg import orth
from scipy.optimize import linprog

import lemmalab as ll

Array = NDArray[np.float64]
GRIDS = (8, 16, 32, 64, 128)


def measures(angles: Array) -> dict[str, Array]:
    """The weight of each neuron of the grid, in one representation of each function."""
    size = len(angles)
    atoms = np.eye(size)[:: size // 8]
    return {
        "one neuron": atoms[0],
        "three neurons": atoms[0] - atoms[1] / 2 + atoms[3] / 4,
        "smooth density": (np.cos(2 * angles) + np.sin(angles)) / size,
        "constant density": np.ones(size) / size,
    }


def row_space(angles: Array) -> Array:
    """Orthonormal rows B such that weights μ and ν give the same function iff Bμ = Bν.

    As 4 divides the size, every kink lies on a ray of the grid. A network is linear between
    those rays, so its values on them fix it everywhere.
    """
    values = np.maximum(np.cos(angles[:, None] - angles), 0)
    return np.asarray(orth(values, rcond=1e-10).T, dtype=np.float64)  # the rest is rounding


def f1_norm(basis: Array, mu: Array) -> float:
    """The least total variation, by a linear programme in the positive and negative parts."""
    found = linprog(np.ones(2 * len(mu)), A_eq=np.c_[basis, -basis], b_eq=basis @ mu)
    return np.nan if found.fun is None else float(found.fun)


def f2_norm(basis: Array, mu: Array) -> float:
    """The least L²(τ) norm of the density η = Nμ, which is that of its projection on the rows."""
    return float(np.sqrt(len(mu)) * np.linalg.norm(basis @ mu))


def compute(params: ll.Params) -> ll.Tables:
    rows = []
    for size in GRIDS:
        angles = 2 * np.pi * np.arange(size) / size
        basis = row_space(angles)
        for function, mu in measures(angles).items():
            f1, f2 = f1_norm(basis, mu), f2_norm(basis, mu)
            rows.append({"function": function, "N": size, "f1": f1, "f2": f2, "ratio": f2 / f1})
    return {"norms": pd.DataFrame(rows)}


def kink_bound(norms: pd.DataFrame) -> pd.DataFrame:
    neuron = norms[norms["function"] == "one neuron"]
    return neuron.assign(bound=np.sqrt(neuron["N"] / 2))


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    norms, by = tables["norms"], ["function", "N"]
    solver = ll.Tolerance(relative=1e-7, reason="the feasibility tolerance of the LP solver")
    f1, f2 = r"\norm{f}_{\mathcal F_1}", r"\norm{f}_{\mathcal F_2}"
    yield ll.inequality(
        "order",
        rf"${f1} \le {f2}$ on grids of $N$ neurons.",
        norms,
        "f1",
        "<=",
        "f2",
        tolerance=solver,
        by=by,
    )
    yield ll.inequality(
        "unbounded_ratio",
        rf"For one neuron, ${f2} / {f1} \ge \sqrt{{N/2}}$.",
        kink_bound(norms),
        "ratio",
        ">=",
        "bound",
        tolerance=solver,
        by=["N"],
    )
    yield ll.inequality(
        "converse",
        rf"${f2} \le {f1}$ on grids of $N$ neurons.",
        norms,
        "f2",
        "<=",
        "f1",
        tolerance=solver,
        expected="refuted",
        by=by,
    )


def plot(tables: ll.Tables, figure: Figure) -> None:
    axes, norms = figure.subplots(), tables["norms"]
    for function, marker in [("one neuron", "o"), ("smooth density", "s")]:
        rows = norms[norms["function"] == function]
        axes.loglog("N", "ratio", marker=marker, label=function, data=rows)
    axes.loglog("N", "bound", "--", color="C6", label=r"$\sqrt{N/2}$", data=kink_bound(norms))
    axes.set_xticks(GRIDS, map(str, GRIDS))
    axes.set_yticks([1, 2, 4, 8], ["1", "2", "4", "8"])
    axes.set_xlabel("neurons on the grid, $N$")
    axes.set_ylabel(r"ratio of the $\mathcal{F}_2$ to the $\mathcal{F}_1$ norm")
    axes.minorticks_off()
    axes.legend()
