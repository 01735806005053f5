"""The tables that pages and formulas read, and the few rows that these want of a large one.

Which rows those are is remembered, under the digests of the table, the question and lemmalab's
code. So an edit to prose parses no large table, and other bytes never get an old answer.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from lemmalab.errors import InputError
from lemmalab.outcome import Cell
from lemmalab.results import atomic, layout
from lemmalab.results.artifacts import CHECKSUMS
from lemmalab.results.digests import digest, file_digest, package_digest, read_checksums
from lemmalab.results.rows import PARSERS, read_cells, read_columns

Row = Mapping[str, Cell]
_Columns = Mapping[str, tuple[int, Callable[[str], Cell]]]  # the place and the parser of each
LARGE = 100_000  # bytes; a smaller table is read sooner than its excerpt is found
_MOST_REMEMBERED = 10_000  # rows


def excerpt(rows: Sequence[Row], choose: Callable[..., list[int]], *arguments: object) -> list[Row]:
    """The rows whose numbers `choose(rows, *arguments)` gives, in rising order.

    `choose` is a pure function of lemmalab's, and the arguments are plain data.
    """
    if isinstance(rows, _Table):
        return rows.excerpt(choose, arguments)
    return [rows[number] for number in choose(rows, *arguments)]


class Rows(Mapping[str, Sequence[Row]]):
    """The tables of some artifacts, each read on first use."""

    def __init__(self, folders: Iterable[str]) -> None:
        self._tables = {
            name: (Path(folder, f"{name}.csv"), types)
            for folder in folders
            for name, types in read_columns(folder).items()
        }
        self._rows: dict[str, Sequence[Row]] = {}

    def __getitem__(self, name: str) -> Sequence[Row]:
        if name not in self._rows:
            path, types = self._tables[name]
            table = _Table(path, types)
            self._rows[name] = table if path.stat().st_size > LARGE else table.whole
        return self._rows[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)


class _Table(Sequence[Row]):
    """A table in its file. A loop over it holds one row at a time."""

    def __init__(self, path: Path, types: Mapping[str, str]) -> None:
        self._path, self._types = path, types
        self._columns = {name: (at, PARSERS[types[name]]) for at, name in enumerate(types)}
        self._excerpts: dict[str, list[Row]] = {}
        self._shown: dict[int, Row] = {}  # a row is one object, whichever excerpt has it

    def __iter__(self) -> Iterator[Row]:
        return (_LazyRow(self._columns, line) for line in self._lines())

    def __len__(self) -> int:
        return sum(1 for _ in self._lines())

    def __bool__(self) -> bool:
        return any(self._lines())

    def __getitem__(self, index: Any) -> Any:
        return self.whole[index]

    @cached_property
    def whole(self) -> list[Row]:
        return list(map(self._parsed, self._lines()))

    def excerpt(self, choose: Callable[..., list[int]], arguments: Sequence[object]) -> list[Row]:
        question = choose.__module__, choose.__name__, repr(arguments)
        key = digest(self._sha, list(self._types.items()), question, package_digest())
        if key in self._excerpts:
            return self._excerpts[key]
        if (lines := _recall(key)) is None:
            wanted = set(choose(self, *arguments))
            numbered = islice(enumerate(self._lines()), max(wanted, default=-1) + 1)
            lines = [(number, line) for number, line in numbered if number in wanted]
            if file_digest(self._path) != self._sha:
                raise InputError("was damaged during the run: run again", str(self._path))
            if len(lines) <= _MOST_REMEMBERED:
                _remember(key, lines)
        rows = [self._shown.setdefault(number, self._parsed(line)) for number, line in lines]
        return self._excerpts.setdefault(key, rows)

    @cached_property
    def _sha(self) -> str:
        """Whoever hands over an artifact has checked it against its checksums."""
        (checksums,) = self._path.parent.glob(f"[!.]*{CHECKSUMS}")
        return read_checksums(checksums)[self._path.name]

    def _lines(self) -> Iterator[list[str]]:
        return islice(read_cells(self._path), 1, None)

    def _parsed(self, line: list[str]) -> Row:
        return {name: parse(line[at]) for name, (at, parse) in self._columns.items()}


class _LazyRow(Row):
    """Parses only the cells that are asked for."""

    __slots__ = ("_columns", "_line")

    def __init__(self, columns: _Columns, line: list[str]) -> None:
        self._columns, self._line = columns, line

    def __getitem__(self, name: str) -> Cell:
        at, parse = self._columns[name]
        return parse(self._line[at])

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)


def _recall(key: str) -> list[tuple[int, list[str]]] | None:
    with suppress(FileNotFoundError, ValueError):
        checksum, lines = json.loads((layout.EXCERPTS / key).read_bytes())
        if checksum == digest(key, lines):
            return list(lines)
    return None


def _remember(key: str, lines: list[tuple[int, list[str]]]) -> None:
    atomic.write(layout.EXCERPTS / key, json.dumps([digest(key, lines), lines]).encode())
