"""The search for a counterexample."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from lemmalab.claims.domains import Domain


def search(
    sides: Callable[..., tuple[float, float]],
    /,
    *,
    budget: int = 4000,
    seed: int = 0,
    **domain: Domain,
) -> pd.DataFrame:
    """Hunt for a point of the domain where lhs > rhs. Returns the worst points, worst first."""
    positions = np.random.default_rng(seed).random((budget, len(domain)))
    table = pd.DataFrame(
        {
            name: axis.at(column, 6).astype(int if axis.whole else float)
            for (name, axis), column in zip(domain.items(), positions.T, strict=True)
        }
    ).drop_duplicates()
    values = np.array([sides(**point) for point in table.to_dict("records")], dtype=float)
    table["lhs"], table["rhs"] = values.T
    score = (values[:, 0] - values[:, 1]) / np.maximum(abs(values).max(axis=1), 1e-300)
    return table.iloc[np.argsort(-np.nan_to_num(score, nan=3))[:10]].reset_index(drop=True)
