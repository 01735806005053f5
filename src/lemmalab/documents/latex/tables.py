"""A table that fits its column: long cells wrap, and rows and columns go on in further pieces."""

import math
import re
from collections.abc import Callable, Iterator, Sequence

from lemmalab.documents.tree import Node, Prose, walk

_GAP = 2  # characters between two columns
_LINES_A_PIECE = 28  # a page may end between two pieces
_LONGEST_WORD = 9  # characters; TeX hyphenates a longer one

Cells = Sequence[Sequence[Node]]


def table_latex(table: Node, room: int, latex: Callable[[Prose], str]) -> str:
    """`room` is about how many characters of small type a line holds."""
    cells = [row.children for row in table.children]
    columns = list(zip(*cells, strict=True))
    natural = [max(len(_sketch(cell)) for cell in column) for column in columns]
    least = [max(map(_unbreakable, column)) for column in columns]
    size = "\\footnotesize" if sum(natural) + _GAP * len(natural) > 0.8 * room else ""
    pieces = []
    for group in _groups(least, room):
        widths = _shared([natural[at] for at in group], [least[at] for at in group], room)
        formats = "".join(
            columns[at][0].text[0] if width >= natural[at] else f"P{{{width / room:.3f}}}"
            for at, width in zip(group, widths, strict=True)
        )
        end = " \\\\ \\addlinespace[2pt]\n" if "P" in formats else " \\\\\n"
        head, *rows = ([row[at] for at in group] for row in cells)
        for some in _runs(rows, widths):
            first, *rest = (
                " & ".join(f"{{{latex(cell.children)}}}" for cell in row) + end
                for row in (head, *some)
            )
            pieces.append(
                f"\\fittedtable{{{size}}}{{{formats}}}{{%\n{first}\\midrule\n{''.join(rest)}}}\n\n"
            )
    return "".join(pieces)


def _sketch(cell: Node) -> str:
    """About as many characters as a cell is wide, with spaces where it can break."""
    sketch = ""
    for node, _ in walk(cell.children):
        if node.kind in ("math", "row", "equation"):
            sketch += re.sub(
                r"(?<==)", " ", re.sub(r"[{}^_ ]", "", re.sub(r"\\[A-Za-z]+", "0", node.text))
            )
        elif node.kind in ("text", "code_inline") or (node.kind == "link" and not node.children):
            sketch += node.text
        elif node.kind in ("hardbreak", "image", "tikz"):
            sketch += " " if node.kind == "hardbreak" else "0" * 15
    return sketch


def _unbreakable(cell: Node) -> int:
    words = _sketch(cell).split()
    return max((min(len(w), _LONGEST_WORD if w.isalpha() else 30) for w in words), default=1)


def _groups(least: list[int], room: int) -> list[list[int]]:
    """The columns of each piece. All have the first, which says what a row is."""
    groups = [[0]]
    for column in range(1, len(least)):
        if (
            len(groups[-1]) > 1
            and sum(least[at] + _GAP for at in (*groups[-1], column)) > 1.15 * room
        ):
            groups.append([0])
        groups[-1].append(column)
    return groups


def _shared(natural: list[int], least: list[int], room: int) -> list[float]:
    """As a browser does: each column has its least width, and a share of the rest as it needs."""
    spare = max(room - sum(least) - _GAP * len(least), 0)
    wanted = sum(natural) - sum(least)
    share = min(spare / wanted, 1) if wanted > 0 else 1
    return [low + share * (high - low) for high, low in zip(natural, least, strict=True)]


def _runs(rows: Cells, widths: list[float]) -> Iterator[Cells]:
    start = lines = 0
    for at, row in enumerate(rows):
        height = max(
            math.ceil(len(_sketch(cell)) / max(width, 1))
            for cell, width in zip(row, widths, strict=True)
        )
        if lines and lines + height > _LINES_A_PIECE:
            yield rows[start:at]
            start, lines = at, 0
        lines += max(height, 1)
    yield rows[start:]
