"""Nodes that belong together, joined: a caption and its table, a label and its heading."""

import re

from lemmalab.documents.faults import Fault, Faults
from lemmalab.documents.parse.spans import find_spans
from lemmalab.documents.tree import Node, Prose, as_prose

MAX_ROWS = 500
MAX_COLUMNS = 20

_NOT_MARKDOWN = re.compile(
    r"^ *(?:(?P<table>(?=.*-)(?=.*\|)[-|: ]{3,}|\+[-=:+]{4,}\+"
    r"|\|[^|\n]*\|.*\||-{3,}(?: +-{3,})+) *$"
    r"|[!?]{3}\+? \w+|=== \")",
    re.M,
)


def check_markdown(paragraph: str, line: int) -> None:
    """Refuse what is meant as a table or as another tool's block, and was read as a paragraph."""
    if not _NOT_MARKDOWN.search(paragraph):
        return
    spans = [span for span in find_spans(paragraph) if span.kind != "sign"]
    for found in _NOT_MARKDOWN.finditer(paragraph):
        if not any(span.start < found.start() < span.end for span in spans):
            table = "a table needs a heading, then a row of --- with as many cells, between bars"
            other = f"'{found[0]}' is another tool's markup: write a ::: block"
            row = paragraph.count("\n", 0, found.start())
            raise Fault(table if found["table"] else other, line + row)


def tidy_paragraph(paragraph: Node) -> Prose:
    """Without the line breaks that a display makes needless. A lone labelled image is a figure."""
    nodes = paragraph.children
    kinds = ["display", *(node.kind for node in nodes), "display"]
    kept = tuple(
        Node("text", "\n") if node.kind == "hardbreak" and "display" in kinds[at : at + 3] else node
        for at, node in enumerate(nodes)
    )
    shown = [node for node in kept if node.kind != "text" or node.text.strip()]
    if len(shown) == 1 and shown[0].kind == "image" and shown[0].label:
        image = shown[0]
        inside = (image._replace(label="", children=()),)
        return (Node("picture", "", inside, image.line, title=image.children, label=image.label),)
    return (paragraph._replace(children=kept),) if shown else ()


def tidy_table(table: Node) -> Node:
    rows = table.children
    if len(rows) > MAX_ROWS or (rows and len(rows[0].children) > MAX_COLUMNS):
        raise Fault(f"a table may have {MAX_ROWS} rows and {MAX_COLUMNS} columns", table.line)
    return table


def tidy_blocks(nodes: list[Node], faults: Faults) -> Prose:
    joined: list[Node] = []
    for node in nodes:
        last = joined[-1] if joined else Node("")
        is_figure = any(one.text.startswith("Figure") for one in (last, node))
        if last.kind == "target" and not node.label and node.kind != "target":
            joined[-1] = node._replace(label=last.label)
        elif node.kind == "caption" and is_figure and _is_pictures(last):
            joined[-1] = last._replace(kind="picture", title=node.children, label=node.label)
        elif {last.kind, node.kind} == {"table", "caption"} and not (last.title or is_figure):
            table, caption = (last, node) if last.kind == "table" else (node, last)
            joined[-1] = table._replace(title=caption.children, label=caption.label or table.label)
        else:
            joined.append(node)
    for at, node in enumerate(joined):
        if node.kind == "target":
            faults.add(f"({node.label})= labels nothing, or what has a label already", node.line)
        elif node.kind == "caption" and node.text.startswith(":"):
            faults.add(
                "': ' starts a caption, and no table is beside it; for a colon write \\:", node.line
            )
        elif node.kind == "caption":
            joined[at] = Node("paragraph", "", (*as_prose(node.text), *node.children), node.line)
    return tuple(joined)


def _is_pictures(node: Node) -> bool:
    kinds = {one.kind for one in node.children if one.kind != "text" or one.text.strip()}
    return node.kind.endswith("paragraph") and kinds <= {"image", "tikz"}
