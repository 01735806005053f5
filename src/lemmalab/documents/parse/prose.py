"""markdown-it's tokens to our nodes."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from markdown_it.token import Token

from lemmalab.documents.faults import Fault, Faults
from lemmalab.documents.maths.formulas import read_formula
from lemmalab.documents.maths.macros import DEFINING, define_all
from lemmalab.documents.maths.tokens import Macro
from lemmalab.documents.parse.addresses import as_link, image_path
from lemmalab.documents.parse.block_rules import BAR
from lemmalab.documents.parse.blocks import INNER, Line
from lemmalab.documents.parse.fences import Fence, read_fence
from lemmalab.documents.parse.markdown import MARKDOWN, MAX_LEVEL
from lemmalab.documents.parse.marks import as_written
from lemmalab.documents.parse.openers import read_size, split_label
from lemmalab.documents.parse.tidy import check_markdown, tidy_blocks, tidy_paragraph, tidy_table
from lemmalab.documents.parse.typography import typeset
from lemmalab.documents.pictures import drawing_source
from lemmalab.documents.placeholders import read_placeholder
from lemmalab.documents.tree import Node, Prose, as_prose, rewrite

MAX_NESTING = 4  # lists and quotations inside each other: as deep as LaTeX goes

_CONTAINERS = ("bullet_list", "ordered_list", "blockquote")
_DEFINITIONS = re.compile(f"(?:{'|'.join(map(re.escape, DEFINING))})(?![A-Za-z])")
_TARGET = re.compile(r"\(([^\s()]+)\)=")
_CAPTION = re.compile(r"(?:Table|Figure)?: +")
_KEYWORDS = re.compile(
    r"(?i:^(?:end ?(?:for|while|if)|end|else if|else|for each|for all|for|while|repeat|until|if"
    r"|return|function|procedure|input|output|require|ensure|break))\b:?|(?<= )(?:do|then)$"
)


@dataclass(frozen=True)
class ProseReader:
    """Reads the prose of one block."""

    path: str
    faults: Faults
    macros: dict[str, Macro]
    environment: dict[str, Any]  # markdown-it's, with the links that this block may use
    public: bool
    lines: Sequence[Line]
    inner: Callable[[int, int], Prose]  # the inner block of this index, at this nesting
    footnote: Callable[[Node], Prose]  # the text of the note that a mark names
    nesting: int = 0
    last: list[str] = field(default_factory=lambda: [""])  # the character before, for quotes

    def blocks(self, tokens: Iterator[Token]) -> Prose:
        """The nodes up to the token that closes the present one."""
        nodes: list[Node] = []
        for token in tokens:
            if token.nesting < 0:
                break
            with self.faults.caught():
                nodes += self._block(token, tokens)
        return tidy_blocks(nodes, self.faults)

    def inline(self, text: str, row: int) -> Prose:
        tokens: list[Token] = []
        MARKDOWN.inline.parse(text.replace(BAR, "|"), MARKDOWN, self.environment, tokens)
        self.last[0] = ""
        return self._spans(iter(tokens), row, [row], 0)

    def _line(self, row: int) -> int:
        return self.lines[min(row, len(self.lines) - 1)].number

    def _block(self, token: Token, tokens: Iterator[Token]) -> Prose:
        kind, row = token.type.removesuffix("_open"), token.map[0] if token.map else 0
        line = self._line(row)
        if kind == "inner":
            return self.inner(int(token.content), self.nesting)
        if kind == "fence":
            if INNER in token.content:
                raise Fault(
                    "it is unclear where this code ends; indent its last ``` like its first", line
                )
            return self._fence(read_fence(token.info, token.content, line), row)
        if kind in ("paragraph", "heading", "th", "td"):
            inline, _ = next(tokens), next(tokens)
            return self._leaf(token, inline.content, inline.map[0] if inline.map else row)
        if kind == "hr":
            return (Node(kind, line=line),)
        nesting = self.nesting + (kind in _CONTAINERS)
        if nesting == MAX_NESTING + 1 and kind in _CONTAINERS:
            self.faults.add(f"lists and quotations may nest {MAX_NESTING} deep", line)
        children = replace(self, nesting=nesting).blocks(tokens)
        match kind:
            case "thead" | "tbody":
                return children
            case "table":
                return (tidy_table(Node(kind, "", children, line)),)
            case "tr" if token.meta["cells"] > len(children):
                message = (
                    f"this row has {token.meta['cells']} cells, and the heading {len(children)}"
                )
                raise Fault(message + r"; for a bar write \|", line)
            case "ordered_list":
                first = int(token.attrs.get("start", 1))
                children = tuple(
                    item._replace(text=item.text or f"{number}{token.markup}")
                    for number, item in enumerate(children, first)
                )
        return (Node(kind, token.meta.get("marker", ""), children, line),)

    def _leaf(self, token: Token, text: str, row: int) -> Prose:
        kind, line, label = token.type.removesuffix("_open"), self._line(row), ""
        if kind in ("th", "td"):
            side = str(token.attrs.get("style", "left")).removeprefix("text-align:")
            text = re.sub("`[^`]*`", lambda code: code[0].replace(f"\\{BAR}", BAR), text)
            return (Node(kind, side, self.inline(text, row), line),)
        if _DEFINITIONS.match(text):
            define_all(text, self.path, line, self.macros)
            return ()
        if target := _TARGET.match(text):
            rest = text[target.end() :].lstrip()
            return (
                Node("target", line=line, label=target[1]),
                *(self._leaf(token, rest, row + 1) if rest else ()),
            )
        if caption := _CAPTION.match(text):
            kind, text = "caption", text[caption.end() :]
        if kind != "paragraph":
            text, label = split_label(text)
        check_markdown(text, line)
        children = self.inline(text, row)
        if kind == "paragraph":
            return tidy_paragraph(
                Node("tight_paragraph" if token.hidden else kind, "", children, line)
            )
        level = str(min(int(token.tag[1]), 4)) if kind == "heading" else ""
        return (Node(kind, caption[0] if caption else "", children, line, label=label, form=level),)

    def _fence(self, fence: Fence, row: int) -> Prose:
        line, first = self._line(row), row + 1 + fence.skipped
        label, width = fence.options.get("label", ""), fence.options.get("width", "")
        rows = fence.body.strip("\n").split("\n")
        match fence.kind:
            case "nothing":
                return ()
            case "listing":
                return (Node("listing", "\n".join(rows), line=line, form=fence.argument),)
            case "pseudocode":
                steps = (self._step(text, first + number) for number, text in enumerate(rows))
                return (Node("pseudocode", "", tuple(steps), line),)
            case "display":
                node = Node("display", fence.body, line=self._line(first - 1), label=label)
            case "tikz":
                node = Node("tikz", fence.body, line=self._line(first), form=width)
            case _:
                node = Node(
                    "image",
                    fence.argument,
                    as_prose(fence.options.get("alt", "")),
                    line,
                    form=width,
                )
        shown = self._finish(node)
        if fence.kind == "picture" and (fence.body.strip() or label):
            caption = self.inline(fence.body.strip(), first)
            return (Node("picture", "", shown, line, title=caption, label=label),)
        return tidy_paragraph(Node("paragraph", "", shown, line))

    def _step(self, text: str, row: int) -> Node:
        step = text.strip()
        step = _KEYWORDS.sub(r"**\g<0>**", step)
        indent = text[: len(text) - len(text.lstrip())]
        return Node("step", indent, self.inline(step, row), self._line(row))

    def _spans(self, tokens: Iterator[Token], first: int, row: list[int], level: int) -> Prose:
        """`row` holds the line that has been reached."""
        nodes: list[Node] = []
        for token in tokens:
            if token.nesting < 0:
                break
            if token.type == "text":
                nodes += typeset(token.content, self.last[0])
                self.last[0] = token.content[-1:] or self.last[0]
                continue
            row[0] = max(first + token.meta.get("row", 0), row[0])
            line = self._line(row[0])
            if level > MAX_LEVEL:
                raise Fault(f"emphasis and links may nest {MAX_LEVEL} deep", line)
            inner = tokens if token.nesting else iter(token.children or ())
            if not token.nesting:
                self.last[0] = " " if token.type.endswith("break") else "x"
            children = self._spans(inner, first, row, level + 1)
            row[0] += token.type == "softbreak" or token.type == "hardbreak"
            with self.faults.caught():
                nodes += self._finish(_node(token, children, line))
        return tuple(nodes)

    def _finish(self, node: Node) -> Prose:
        folder = posixpath.dirname(self.path)
        match node.kind:
            case "fault":
                raise Fault(node.text, node.line)
            case "group" if not node.label:
                return node.children
            case "math" | "display":
                formula = read_formula(node, self.path, self.macros)
                keep = self.environment["is_given"] or node.kind == "display"
                written = as_written(node, self.path, self.macros, keep)
                return tuple(one._replace(written=written) for one in formula)
            case "placeholder":
                read_placeholder(node.text, node.line)
            case "link":
                node = as_link(node, folder, self.public)
            case "footnote":
                node = node._replace(children=self.footnote(node))
            case "image":
                node = node._replace(text=image_path(node.text, folder, node.line))
            case "tikz":
                node = node._replace(text=drawing_source(node.text, self.macros))
        if node.kind in ("image", "tikz") and node.form:
            node = node._replace(form=read_size(node.form, node.line, share=True))
        return (node,)


def _node(token: Token, children: Prose, line: int) -> Node:
    kind = token.type.removesuffix("_open")
    match kind:
        case "node" if token.meta["node"].kind in ("math", "display"):
            formula: Node = token.meta["node"]
            return formula._replace(line=line)  # the lines of its marks count from this one
        case "node":
            made: Prose = rewrite((token.meta["node"],), lambda node, _: node._replace(line=line))
            return made[0]._replace(children=children or made[0].children)
        case "softbreak":
            return Node("text", "\n")
        case "text_special":
            return Node("text", token.content)
        case "link" | "image":
            options = token.meta.get("options", {})
            return Node(
                kind,
                str(token.attrs["href" if kind == "link" else "src"]),
                children or as_prose(options.get("fig-alt", "")),
                line,
                title=as_prose(str(token.attrs.get("title", ""))),
                label=options.get("label", ""),
                form=options.get("width", ""),
            )
    return Node(kind, token.content, children, line)
