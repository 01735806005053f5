"""A tabular to rows of cells; or, if it only lays out a page, to what its cells hold."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from lemmalab.documents.parse.tidy import MAX_COLUMNS, MAX_ROWS
from lemmalab.importer.blocks import Block, Place, Role, as_spans, is_blank, walk

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"


def table(
    nodes: Sequence[Any],
    columns: str,
    place: Place,
    role: Role | None,
    convert: Callable[[Sequence[Any]], list[Block]],
) -> list[Block]:
    rows = [[convert(cell) for cell in row] for row in _split(nodes)]
    inside = [block for row in rows for cell in row for block in cell]
    captions = [block for block in inside if block.kind == "caption"]
    shown = [
        row for row in rows if any(b.kind != "caption" and not is_blank(b) for c in row for b in c)
    ]
    width = max(map(len, shown), default=0)
    is_plain = all(
        block.kind in ("paragraph", "caption", "table", "row", "cell")
        and all(span.kind != "drawing" for span in block.spans)
        for block in walk(inside)
    )
    if not (is_plain and 1 < width <= MAX_COLUMNS and 1 < len(shown) <= MAX_ROWS):
        return inside
    made = Block("table", place, role=role, text=_sides(columns).ljust(width, "l")[:width])
    for row in shown:
        cells = [
            Block("cell", place, as_spans(b for b in cell if b not in captions)) for cell in row
        ]
        cells += [Block("cell", place) for _ in range(width - len(row))]
        made.children.append(Block("row", place, children=cells))
    hidden = [
        b for row in rows if row not in shown for cell in row for b in cell if b not in captions
    ]
    return [made, *captions, *hidden]


def _split(nodes: Sequence[Any]) -> list[list[list[Any]]]:
    rows: list[list[list[Any]]] = [[[]]]
    extra = 0  # the further columns that this cell spans
    for node in nodes:
        name = getattr(node, "macroname", "") or getattr(node, "specials_chars", "")
        if name in ("&", "\\"):
            rows[-1] += [[] for _ in range(extra + (name == "&"))]
            rows += [[[]]] * (name == "\\")
            extra = 0
        else:
            rows[-1][-1].append(node)
            if name == "multicolumn":
                count = re.search(r"\d{1,2}", node.nodeargd.argnlist[0].latex_verbatim())
                extra = int(count[0]) - 1 if count else 0
    return rows


def _sides(columns: str) -> str:
    """
    >>> _sides("|l|*{2}{c}@{ }p{3cm}r")
    'lcclr'
    """
    columns = re.sub(rf"\*\{{?(\d{{1,2}})\}}?({_GROUP})", lambda m: m[2][1:-1] * int(m[1]), columns)
    letters = re.findall("[A-Za-z]", re.sub(rf"{_GROUP}|\[[^\]]*\]", "", columns))
    return "".join(letter if letter in "cr" else "l" for letter in letters)
