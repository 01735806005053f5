"""The result of a batch of trials, and how batches fold into one table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lemmalab.errors import InputError, suggest
from lemmalab.outcome import FOLDS, UNSUMMED

_FOLDS = {"sum": np.add, "min": np.minimum, "max": np.maximum}


@dataclass(frozen=True)
class Tally:
    """Rows, and how each column that is not a key folds: by "sum", "min" or "max"."""

    rows: pd.DataFrame
    folds: Mapping[str, str]


Tallies = Mapping[str, Tally]


def tally(
    rows: pd.DataFrame | Iterable[Mapping[str, object]],
    *,
    sums: Sequence[str] = (),
    minima: Sequence[str] = (),
    maxima: Sequence[str] = (),
) -> Tally:
    """One table of a batch. Columns not named are keys; rows with equal keys fold into one.

    sums, minima, maxima: the columns that fold in each way. Rows from `histogram` or `totals` know
        theirs.

    >>> rows = [{"n": 5, "hits": 1, "trials": 10}, {"n": 5, "hits": 2, "trials": 10}]
    >>> tally(rows, sums=["hits", "trials"]).rows
       n  hits  trials
    0  5     3      20
    """
    table = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(list(rows))
    table = table.reset_index(drop=not any(table.index.names))
    folds: dict[str, str] = {}
    for how, columns in (("sum", sums), ("min", minima), ("max", maxima)):
        for column in [columns] if isinstance(columns, str) else columns:
            if column not in table:
                hint = suggest(column, map(str, table.columns))
                raise InputError(f"the tally has no column '{column}': {hint}")
            if column in folds:
                raise InputError(f"column '{column}' can fold in one way only: make a copy of it")
            if len(table) and table[column].dtype.kind not in "biuf":
                raise InputError(f"column '{column}' must hold numbers to fold by {how}")
            folds[column] = how
    folds = folds or dict(table.attrs.get(FOLDS, {}))
    for column in ("hits", "trials", "count"):
        if column in table and folds.get(column) != "sum":
            raise InputError(
                f"put '{column}' in sums=, or rename it: a count must grow with the scale"
            )
    if not folds:
        raise InputError("a tally needs at least one column in sums=, minima= or maxima=")
    return Tally(fold([table], folds), folds)


def fold(parts: Iterable[pd.DataFrame], folds: Mapping[str, str]) -> pd.DataFrame:
    """Fold rows with equal keys, one after another, so that no bit depends on the parts' sizes."""
    total = pd.DataFrame()
    for part in parts:
        if len(total) and not len(part):  # its columns' types mean nothing
            continue
        rows = pd.concat([total, part], ignore_index=True) if len(total) else part
        keys = [column for column in rows.columns if column not in folds]
        groups = rows.groupby(keys or np.zeros(len(rows)), sort=False, dropna=False)
        group = groups.ngroup().to_numpy()
        first = np.zeros(len(rows), dtype=bool)
        first[np.unique(group, return_index=True)[1]] = True
        total = rows[first].reset_index(drop=True)
        for column, how in folds.items():
            values = rows[column].to_numpy()
            if values.dtype.kind == "u":
                _check_range(values, column)
            values = values.astype(np.float64 if values.dtype.kind == "f" else np.int64)
            folded = values[first]
            with np.errstate(invalid="ignore"):  # a NaN stays a NaN, for the claim to see
                _FOLDS[how].at(folded, group[~first], values[~first])
            if how == "sum" and values.dtype.kind == "i":
                _check_range(np.bincount(group, weights=abs(values.astype(np.float64))), column)
            total[column] = folded
    total.attrs = {UNSUMMED: [column for column in total.columns if folds.get(column) != "sum"]}
    return total


def _check_range(sizes: ArrayLike, column: str) -> None:
    if np.max(sizes, initial=0) >= 2.0**62:  # half of what int64 holds, since `sizes` is rounded
        raise InputError(f"the sum of '{column}' is too large for whole numbers: make it a float")
