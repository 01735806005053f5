"""Number a sheet's equations, and put values and numbers in place of names in its prose."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count

from lemmalab.documents.inputs import Experiment
from lemmalab.documents.maths.formulas import EQREF, equation_anchor, number_display
from lemmalab.documents.outline import anchor
from lemmalab.documents.parse.placeholders import PLACEHOLDER, fill
from lemmalab.documents.tree import Block, Node, Prose, Writeup, faults_in

_TEXT_ESCAPES = {"\\": r"}\backslash\text{", "^": r"}{\wedge}\text{", "~": r"}{\sim}\text{"}


def resolve(writeups: Sequence[Writeup], experiments: Mapping[str, Experiment]) -> list[Writeup]:
    """The write-ups, in which no placeholder or `eqref` is left and a link has its text.

    Students see equations (1), (2), ...; those of the solutions are (S1), (S2), ..., so that
    both editions give an equation the same number.
    """
    series = {True: map(str, count(1)), False: map("S{}".format, count(1))}
    numbers: dict[str, str] = {}

    def number(node: Node, block: Block) -> Node:
        if node.kind != "display":
            return node
        tex, labels = number_display(node.text, series[block.public])
        numbers.update(labels)
        return replace(node, text=tex, children=tuple(Node("anchor", label) for label in labels))

    def substitute(node: Node, _: Block) -> Node:
        match node.kind:
            case "placeholder":
                return fill(node.text, node.line, experiments)
            case "eqref":
                text = Node("text", f"({numbers[node.text]})")
                return Node("link", f"#{equation_anchor(node.text)}", (text,))
            case "link" if node.text.startswith("#"):
                label = node.text[1:]
                return Node("link", f"#{anchor(label)}", node.children or (Node("text", label),))
            case "math" | "display":
                tex = EQREF.sub(lambda match: rf"\text{{({numbers[match[1]]})}}", node.text)
                return replace(node, text=_fill_maths(tex, node.line, experiments))
        return node

    return _rewrite(_rewrite(writeups, number), substitute)


def _fill_maths(tex: str, line: int, experiments: Mapping[str, Experiment]) -> str:
    def value(match: re.Match[str]) -> str:
        node = fill(match[0], line + tex.count("\n", 0, match.start()), experiments)
        if node.kind == "math":
            # Braces keep "x^<< ... >>" and "<< ... >>^2" whole.
            return f"{{{node.text}}}"
        text = re.sub(r"[\\^~&%$#_{}]", lambda c: _TEXT_ESCAPES.get(c[0], f"\\{c[0]}"), node.text)
        return rf"{{\text{{{text}}}}}"

    return PLACEHOLDER.sub(value, tex)


def _rewrite(writeups: Iterable[Writeup], change: Callable[[Node, Block], Node]) -> list[Writeup]:
    def prose(nodes: Prose, block: Block) -> Prose:
        return tuple(
            change(
                Node(n.kind, n.text, prose(n.children, block), n.line) if n.children else n, block
            )
            for n in nodes
        )

    rewritten = []
    for writeup in writeups:
        with faults_in(writeup.path):
            blocks = tuple(replace(b, body=prose(b.body, b)) for b in writeup.blocks)
        rewritten.append(replace(writeup, blocks=blocks))
    return rewritten
