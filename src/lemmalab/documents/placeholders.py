"""Numbers in the prose, taken from tables: << svm.summary.optimum(step=0.1) | sig(4) >>."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from lemmalab.documents import digits
from lemmalab.documents.faults import Fault
from lemmalab.documents.tree import Node
from lemmalab.errors import suggest
from lemmalab.outcome import Cell
from lemmalab.outcome.notation import Number
from lemmalab.results.excerpts import Row, excerpt

T = TypeVar("T")
Rows = Sequence[Row]
Tables = Mapping[str, Mapping[str, Rows]]  # by experiment, then by name

# It starts with a dotted name, so that "a << b" in a formula is left alone.
PLACEHOLDER = re.compile(r"""<<\s*[A-Za-z_]\w*\.[A-Za-z_](?:"[^"\n]*"|[^<>"$]){0,500}+>>""")
_PARTS = re.compile(r"<<\s*(\w+)\.(\w+)\.(\w+)\s*(?:\((.*?)\))?\s*(?:\\?\|\s*([^|]*?))?\s*>>", re.S)
_KEY = re.compile(r"""\s*(\w+)\s*=\s*("[^"]*"|'[^']*'|[^,"'\s]+)\s*(?:,|$)""")
_FILTERS = ("sig", "fixed", "percent")
_CHOICES = 12  # values that an error offers


@dataclass(frozen=True)
class Placeholder:
    experiment: str
    table: str
    column: str
    keys: dict[str, Cell]
    filter: str
    digits: int


def read_placeholder(text: str, line: int) -> Placeholder:
    """The parts of a placeholder, given with its << and >>."""
    parts = _PARTS.fullmatch(text)
    if not parts or _KEY.sub("", parts[4] or "").strip():
        form = "<< EXPERIMENT.TABLE.COLUMN(key=value, ...) | sig(4) >>"
        raise Fault(f"{text} is not a placeholder of the form {form}", line)
    keys = {key: _literal(value, line) for key, value in _KEY.findall(parts[4] or "")}
    name, count = "", 0
    if parts[5] is not None:
        name = parts[5].partition("(")[0].strip()
        if name not in _FILTERS:
            raise Fault(f"there is no filter '{name}'; {suggest(name, _FILTERS)}", line)
        call = re.fullmatch(r"\w+\s*\(\s*([0-9]{1,2})\s*\)", parts[5])
        least = int(name == "sig")
        if not call or not least <= (count := int(call[1])) <= 17:
            raise Fault(f"{name} takes a number of digits from {least} to 17: {name}(3)", line)
    return Placeholder(parts[1], parts[2], parts[3], keys, name, count)


def fill(text: str, line: int, tables: Tables) -> Node:
    """The value of a placeholder: a `math` node for a number, and a `text` node otherwise."""
    wanted = read_placeholder(text, line)
    cell = cell_of(wanted, line, tables)
    value = digits.as_number(cell)
    if value is None:
        if wanted.filter:
            raise Fault(f"{wanted.filter} needs a number, and {wanted.column} is '{cell}'", line)
        return Node("text", str(cell))
    if value != value:
        raise Fault(f"{text} is NaN", line)
    match wanted.filter:
        case "sig":
            tex = digits.significant(value, wanted.digits)
        case "fixed":
            tex = digits.fixed(value, wanted.digits)
        case "percent":
            tex = digits.fixed(100 * value, wanted.digits) + r"\%"
        case _:
            tex = digits.natural(value)
    return Node("math", tex, line=line)


def look_up(known: Mapping[str, T], name: str, what: str, line: int) -> T:
    """`known[name]`, or a fault that offers the nearest name."""
    if name not in known:
        raise Fault(f"'{name}' is no {what}; {suggest(name, known)}", line)
    return known[name]


def cell_of(wanted: Placeholder, line: int, tables: Tables) -> Cell:
    """The one that a placeholder names."""
    rows = rows_of(wanted, line, tables)
    if len(rows) > 1:
        differ = [key for key in rows[0] if any(row[key] != rows[0][key] for row in rows)]
        hint = f"pick one with (key=value, ...); they differ in {', '.join(differ) or 'nothing'}"
        raise Fault(f"{len(rows)} rows of {wanted.experiment}.{wanted.table} match; {hint}", line)
    return rows[0][wanted.column]


def rows_of(wanted: Placeholder, line: int, tables: Tables) -> Rows:
    """Those that its keys select: at least one, and each with its column."""
    own = look_up(tables, wanted.experiment, "experiment", line)
    rows = look_up(own, wanted.table, f"table of {wanted.experiment}", line)
    name = f"{wanted.experiment}.{wanted.table}"
    if not rows:
        raise Fault(f"the table {name} is empty", line)
    for column in (*wanted.keys, wanted.column):
        look_up(next(iter(rows)), column, f"column of {wanted.table}", line)
    keys = list(wanted.keys.items())
    if found := excerpt(rows, _matching, keys):
        return found
    # The first key that leaves no row is to blame.
    at = next(at for at in range(len(keys)) if not excerpt(rows, _matching, keys[: at + 1]))
    (key, value), present = keys[at], dict[str, None]()
    for _, row in _filtered(rows, keys[:at]):
        present[repr(row[key])] = None
        if len(present) > _CHOICES:
            break
    choices = ", ".join(list(present)[:_CHOICES]) + ", ..." * (len(present) > _CHOICES)
    raise Fault(f"no row of {name} has {key}={value!r}; it has {choices}", line)


def _matching(rows: Rows, keys: Sequence[tuple[str, Cell]]) -> list[int]:
    return [number for number, _ in _filtered(rows, keys)]


def _filtered(rows: Rows, keys: Sequence[tuple[str, Cell]]) -> Iterator[tuple[int, Row]]:
    numbered: Iterator[tuple[int, Row]] = enumerate(rows)
    for key, value in keys:
        numbered = filter(partial(_has, key, value, digits.as_number(value)), numbered)
    return numbered


def _has(key: str, wanted: Cell, number: Number | None, numbered: tuple[int, Row]) -> bool:
    cell = numbered[1][key]
    if number is None or isinstance(cell, int) or (own := digits.as_number(cell)) is None:
        return cell == wanted
    # A grid such as logspace misses 1e-3 by a rounding error.
    return math.isclose(own, number, rel_tol=1e-12)


def _literal(text: str, line: int) -> Cell:
    if text[0] in "\"'":
        return text[1:-1]
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if digits.as_number(text) is not None:
        return text
    try:
        return int(text) if text.lstrip("-").isdigit() else float(text)
    except ValueError:
        raise Fault(f'{text} is not a number; write text in quotes, as "{text}"', line) from None
