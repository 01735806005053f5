"""When the logistic loss has a minimiser: a linear programme against gradient descent."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy.special import expit

import lemmalab as ll
from lemmalab.numerics.certificates import separation

# Each data set lists the points yᵢxᵢ. A zero point or a zero coordinate changes no step of the
# descent, so "1 and 0" behaves as the counterexample on the line does.
NAMED = {
    "separable": [[1, 0], [2, 1], [1, 1], [1, -2]],
    "quasi-separable": [[1, 0], [2, 1], [0, 1], [0, -2]],
    "overlapping": [[1, 0], [2, 1], [-1, 1], [0, -2]],
    "on a line": [[1, 1], [2, 2], [-1, -1], [0, 0]],
    "1 and 0": [[1, 0], [0, 0], [0, 0], [0, 0]],
}
SETTLED = 1e-8  # with a minimiser the steps shrink geometrically, down to rounding
# Without one, a doubling of the steps adds log 2 to some margin in the long run, and ‖xᵢ‖ < 3.
DRIFTING = 0.1


class Params(ll.Params):
    random_sets: int = ll.Field(default=20, ge=0)
    doublings: int = ll.Field(default=13, ge=1, le=20)


def descent(z: NDArray[np.float64], doublings: int) -> NDArray[np.float64]:
    """θ after 1, 2, 4, ... steps from 0 on each data set, with the step 1/(smoothness of F)."""
    moves = 4 * z.mT / np.linalg.norm(z, 2, axis=(1, 2), keepdims=True) ** 2
    theta, path = np.zeros((len(z), 2, 1)), []
    for k in range(1, 2**doublings + 1):
        theta = theta + moves @ expit(-z @ theta)
        if k.bit_count() == 1:
            path.append(theta[..., 0])
    return np.stack(path, axis=1)


def compute(params: Params) -> ll.Tables:
    drawn = np.random.default_rng(11).integers(-2, 3, (params.random_sets, 4, 2))
    sets = NAMED | {f"random {i + 1}": z.tolist() for i, z in enumerate(drawn)}
    paths = descent(np.array(list(sets.values()), dtype=float), params.doublings)
    rows, norms = [], []
    for (data, z), path in zip(sets.items(), paths, strict=True):
        found = separation(z)
        rows.append(
            {
                "data": data,
                "kind": found.kind,
                "has_minimiser": found.has_minimiser,
                "positive_margins": int(sum(found.margins > 0)),
                "steps": 2**params.doublings,
                "drift": np.linalg.norm(path[-1] - path[-2]),
            }
        )
        if data in NAMED:
            steps, norm = 2 ** np.arange(len(path)), np.linalg.norm(path, axis=1)
            norms.append(pd.DataFrame({"data": data, "k": steps, "norm": norm}))
    return {"sets": pd.DataFrame(rows), "norms": pd.concat(norms)}


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    sets, by = tables["sets"], ["data", "kind"]
    inseparable = sets[sets["kind"] != "separable"]
    drift = r"$\norm{\theta_{2k} - \theta_k}$"
    yield ll.inequality(
        "settles",
        f"Where the programme finds no such $v$, gradient descent settles: {drift} vanishes.",
        sets[sets["has_minimiser"]],
        "drift",
        "<=",
        SETTLED,
        by=by,
    )
    yield ll.inequality(
        "escapes",
        f"Where it finds one, gradient descent runs off: {drift} stays large.",
        sets[~sets["has_minimiser"]],
        "drift",
        ">=",
        DRIFTING,
        by=by,
    )
    yield ll.inequality(
        "not_separable",
        "On data that are not separable, a direction that lowers no margin raises none.",
        inseparable[inseparable["data"].isin(NAMED)],
        "positive_margins",
        "<=",
        0,
        evidence="exact",
        expected="refuted",
        by=by,
    )
    yield ll.inequality(
        "not_separable_settles",
        f"On data that are not separable, gradient descent settles: {drift} vanishes.",
        inseparable,
        "drift",
        "<=",
        SETTLED,
        expected="refuted",
        by=by,
    )


def plot(tables: ll.Tables, figure: Figure) -> None:
    axes, norms = figure.subplots(), tables["norms"]
    for data, marker in [("separable", "o"), ("quasi-separable", "s"), ("overlapping", "^")]:
        axes.semilogx("k", "norm", marker=marker, label=data, data=norms[norms["data"] == data])
    axes.set(xlabel="steps $k$", ylabel=r"$\|\theta_k\|$", ylim=(0, None))
    axes.minorticks_off()
    axes.legend()
