"""DataFrames to CSV and back, with every value and type kept."""

import csv
import json
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from lemmalab.results.rows import (
    ATTRS,
    COLUMNS,
    PARSERS,
    escape,
    read_attrs,
    read_cells,
    read_columns,
)

_TYPES = {"int64": "int", "float64": "float", "bool": "bool", "str": "text", "object": "fraction"}
_DTYPES = {name: dtype for dtype, name in _TYPES.items()}
_PARSERS: dict[str, Callable[[str], Any]] = {**PARSERS, "fraction": Fraction}  # kept exact
_CHUNK = 50_000  # rows in memory at once while batches are merged


def types_of(table: pd.DataFrame) -> dict[str, str]:
    return {str(column): _TYPES[str(dtype)] for column, dtype in table.dtypes.items()}


def append(table: pd.DataFrame, path: Path) -> None:
    """Add a tidy table's rows to a CSV file, starting it if need be."""
    columns = [
        map(escape, table[column].tolist()) if kind == "text" else table[column].tolist()
        for column, kind in types_of(table).items()
    ]
    with path.open("a", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        if not file.tell():
            writer.writerow(map(escape, table.columns))
        writer.writerows(zip(*columns, strict=True))


def write_columns(types: Mapping[str, Mapping[str, str]], folder: Path) -> None:
    (folder / COLUMNS).write_text(json.dumps(types, indent=1), encoding="utf-8")


def write_tables(tables: Mapping[str, pd.DataFrame], folder: Path) -> None:
    for name, table in tables.items():
        append(table, folder / f"{name}.csv")
    write_columns({name: types_of(table) for name, table in tables.items()}, folder)
    attrs = {name: table.attrs for name, table in tables.items()}
    (folder / ATTRS).write_text(json.dumps(attrs, indent=1), encoding="utf-8")


def chunks(folder: str, name: str) -> Iterator[pd.DataFrame]:
    """A stored table in pieces; at least one, so that an empty table keeps its columns."""
    types = read_columns(folder)[name]
    rows = read_cells(Path(folder, f"{name}.csv"))
    next(rows)
    while True:
        lines = list(islice(rows, _CHUNK))
        yield pd.DataFrame(
            {
                column: pd.Series([_PARSERS[kind](line[i]) for line in lines], dtype=_DTYPES[kind])
                for i, (column, kind) in enumerate(types.items())
            }
        )
        if len(lines) < _CHUNK:
            return


def read_tables(folder: str) -> dict[str, pd.DataFrame]:
    names = read_columns(folder)
    tables = {name: pd.concat(chunks(folder, name), ignore_index=True) for name in names}
    for name, attrs in read_attrs(folder).items():
        tables[name].attrs.update(attrs.items())
    return tables
