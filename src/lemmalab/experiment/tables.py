"""The tables that an experiment's functions return."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import TypeVar

import pandas as pd

from lemmalab.errors import InputError, suggest
from lemmalab.outcome import PRECISION, SEARCHED

Tables = Mapping[str, pd.DataFrame]
T = TypeVar("T")

MAX_CELLS = 20_000_000
_NAME = re.compile(r"[a-z][a-z0-9_]*")
_DTYPES = {"integer": "int64", "floating": "float64", "mixed-integer-float": "float64"}
_DTYPES |= {"boolean": "bool", "string": "str", "empty": "float64"}


class NamedTables(dict[str, pd.DataFrame]):
    """Tables by name, with a message for a name that is missing."""

    def __missing__(self, name: str) -> pd.DataFrame:
        raise InputError(f"there is no table '{name}': {suggest(str(name), self)}")


def named(returned: object, function: str, kind: type[T], example: str) -> dict[str, T]:
    """Check that a function returned a dict from table names to values of one kind."""
    wanted = f'{function}() must return a dict such as {{"name": {example}}}'
    if not isinstance(returned, Mapping):
        raise InputError(f"{wanted}, but returned {type(returned).__name__}")
    for name, value in returned.items():
        if not isinstance(name, str) or not _NAME.fullmatch(name):
            raise InputError(f"the table name {name!r} must be lower-case letters, digits and _")
        if not isinstance(value, kind):
            raise InputError(f"{wanted}, but '{name}' is a {type(value).__name__}")
    return dict(returned)


def tidy(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """The table as it will read back from its CSV: plain columns of one type each."""
    if table.size > MAX_CELLS:
        raise InputError(f"table '{name}' has {table.size:,} cells; the limit is {MAX_CELLS:,}")
    table = table.reset_index(drop=not any(table.index.names))
    if table.columns.empty:
        raise InputError(f"table '{name}' has no columns")
    if not table.columns.is_unique or not all(isinstance(c, str) and c for c in table.columns):
        raise InputError(f"the columns of table '{name}' need distinct names that are text")
    plain = pd.DataFrame({column: _plain(table[column], name) for column in table.columns})
    plain.attrs = {key: value for key, value in table.attrs.items() if key == SEARCHED}
    if short := {
        c: str(kind) for c, kind in table.dtypes.items() if kind in ("float16", "float32")
    }:
        plain.attrs[PRECISION] = short
    return plain


def _plain(column: pd.Series, table: str) -> pd.Series:
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object)
    kind = pd.api.types.infer_dtype(column)
    if kind == "string":
        return column.fillna("").astype("str")
    if kind in _DTYPES and (kind != "boolean" or not column.hasnans):
        if kind == "integer" and column.hasnans:
            return column.astype("float64")
        if kind != "integer" or column.empty or max(-int(column.min()), int(column.max())) < 2**63:
            return column.astype(pd.api.types.pandas_dtype(_DTYPES[kind]))
    if all(isinstance(cell, Fraction | int) for cell in column):
        return pd.Series([Fraction(cell) for cell in column], dtype=object)
    found = ", ".join(sorted({type(cell).__name__ for cell in column}))
    raise InputError(
        f"column '{column.name}' of table '{table}' holds {found}; "
        "a column must be all numbers, all fractions, all text or all booleans"
    )
