"""Give a sheet's equations, theorems, figures, parts and footnotes their numbers and anchors."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from itertools import count

from lemmalab.documents.kinds import BLOCKS
from lemmalab.documents.outline import anchor
from lemmalab.documents.tree import Node, Prose, Writeup, as_prose, parts_of, rewrite

Counts = Counter[tuple[str, bool]]  # by run of numbers, and by whether students see them

_ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
ROMAN = [ten + one for ten in ("", "x", "xx") for one in _ONES][1:]


def series_of(node: Node) -> str:
    """The run of numbers from which a node takes one, which also names it; or ""."""
    match node.kind:
        case "picture" | "figure":
            return "figure"
        case "equation":
            return "" if node.title else "equation"
        case "table":
            return "table" if node.title or node.label else ""
    is_numbered = node.kind == "footnote" or (node.kind in BLOCKS and BLOCKS[node.kind].numbered)
    return node.kind if is_numbered else ""


def number(writeup: Writeup, counts: Counts, shared: Collection[str]) -> Writeup:
    """What students see is numbered 1, 2, ... and the rest S1, S2, ..., so the editions agree.

    The S is left out where students see none of a kind, except for equations: `shared` has the
    kinds that they see. `counts` has the numbers taken so far, and this write-up's are added.
    """
    errata = count(1)
    notes: dict[tuple[str, bool], Node] = {}

    def following(series: str, public: bool) -> str:
        counts[series, public] += 1
        is_marked = not public and (series in shared or series in ("equation", "place"))
        return f"{'S' * is_marked}{counts[series, public]}"

    def change(node: Node, public: bool) -> Node:
        if node.kind == "footnote" and (first := notes.get((node.text, public))):
            return first._replace(children=())
        if series := series_of(node):
            digits = following(series, public)
            node = node._replace(number=as_prose(digits), anchor=f"{series}-{digits}")
            node = node._replace(title=as_prose(f"({digits})")) if series == "equation" else node
        elif node.kind == "erratum":
            node = node._replace(anchor=anchor(writeup.header.label, next(errata)))
        elif node.label:
            node = node._replace(anchor=f"place-{following('place', public)}")
        if node.kind == "footnote" and node.text:
            notes[node.text, public] = node
        return node

    return replace(writeup, blocks=rewrite(_lettered(writeup.blocks, ()), change))


def _lettered(nodes: Prose, outer: Prose) -> Prose:
    """Parts as (a), (b), and theirs as (a)(i), (a)(ii)."""
    names = ROMAN if outer else "abcdefghijklmnopqrstuvwxyz"
    letters = {part.line: name for part, name in zip(parts_of(nodes), names, strict=False)}

    def change(node: Node) -> Node:
        if node.kind == "question":
            return node._replace(children=tuple(map(change, node.children)))
        if node.kind == "withheld":
            return node._replace(children=_lettered(node.children, outer))
        if node.kind != "part":
            return node
        own = (*outer, *as_prose(f"({letters[node.line]})"))
        # An author who writes "::: part (a)" means that letter, and no title.
        title = () if node.text.strip("().") == letters[node.line] else node.title
        return node._replace(number=own, title=title, children=_lettered(node.children, own))

    return tuple(map(change, nodes))
