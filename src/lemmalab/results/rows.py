"""The CSV format of tables, and a reader that needs no scientific library.

A folder of tables has `<table>.csv` for each, and `columns.json` with the type of each column.
`attrs.json` has what each table remembers of its making.
"""

import csv
import json
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path

from lemmalab.outcome import Cell

COLUMNS = "columns.json"
ATTRS = "attrs.json"

# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
_ACTIVE = tuple("=+-@\t\r'")


def escape(text: str) -> str:
    return f"'{text}" if text.startswith(_ACTIVE) else text


def unescape(text: str) -> str:
    return text.removeprefix("'")


def _fraction(text: str) -> int | float:
    top, _, bottom = text.partition("/")
    return float(Decimal(top) / Decimal(bottom)) if bottom else int(top)


PARSERS: dict[str, Callable[[str], Cell]] = {
    "int": int,
    "float": float,
    "bool": "True".__eq__,
    "text": unescape,
    "fraction": _fraction,
}


def read_columns(folder: str | Path) -> dict[str, dict[str, str]]:
    """The type of each column of each table in a folder."""
    columns: dict[str, dict[str, str]] = json.loads(Path(folder, COLUMNS).read_bytes())
    return columns


def read_attrs(folder: str | Path) -> dict[str, dict[str, object]]:
    attrs: dict[str, dict[str, object]] = json.loads(Path(folder, ATTRS).read_bytes())
    return attrs


def read_cells(path: Path) -> Iterator[list[str]]:
    """The rows of a CSV file as text, the header first."""
    csv.field_size_limit(2**31 - 1)
    with path.open(encoding="utf-8", newline="") as file:
        yield from csv.reader(file)
