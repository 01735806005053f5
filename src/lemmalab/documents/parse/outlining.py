"""Check a write-up as far as is possible without results, and outline it."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from itertools import repeat

from lemmalab.documents.inputs import Source
from lemmalab.documents.maths.formulas import EQREF, LABEL, number_display
from lemmalab.documents.maths.mathml import check_macros, to_mathml
from lemmalab.documents.outline import Image, Mention, Outline, Use
from lemmalab.documents.parse.blocks import read_writeup
from lemmalab.documents.parse.placeholders import PLACEHOLDER, read_placeholder
from lemmalab.documents.parse.spans import read_line
from lemmalab.documents.tree import Block, Fault, Node, Writeup, faults_in, walk


def read_outline(source: Source, macros: Sequence[Source]) -> Outline:
    """The outline of a write-up, or an InputError with the file and line of its first fault."""
    check_macros(macros)
    writeup = read_writeup(source)
    header, blocks = writeup.header, writeup.blocks
    nodes = [(node, block.public) for block in blocks for node in walk(block.body)]
    with faults_in(source.path):
        for node in _title_maths(writeup):
            to_mathml(node.text, node.line, macros)
        for node, _ in nodes:
            _check_maths(node, macros)
        uses = tuple(use for block in blocks for use in _uses(block))
    public = (source.path, header, [block for block in blocks if block.public])
    return Outline(
        path=source.path,
        kind=header.kind,
        label=header.label,
        title=header.title,
        subtitle=header.subtitle,
        points=header.points,
        line=header.lines.get("label") or header.lines.get("section", 1),
        uses=uses,
        images=tuple(Image(n.text, n.line, shown) for n, shown in nodes if n.kind == "image"),
        equations=tuple(
            Mention(label, line, shown) for n, shown in nodes for label, line in _in_maths(n, LABEL)
        ),
        equation_references=tuple(
            Mention(label, line, shown)
            for n, shown in nodes
            for label, line in ([(n.text, n.line)] if n.kind == "eqref" else _in_maths(n, EQREF))
        ),
        question_references=tuple(
            Mention(n.text[1:], n.line, shown)
            for n, shown in nodes
            if n.kind == "link" and n.text.startswith("#")
        ),
        errata=tuple(block.argument for block in blocks if block.kind == "erratum"),
        public_digest=hashlib.sha256(ascii(public).encode()).hexdigest(),
    )


def _title_maths(writeup: Writeup) -> Iterator[Node]:
    header = writeup.header
    titles = [
        (getattr(header, key), header.lines.get(key, 1)) for key in ("title", "subtitle", "credit")
    ]
    for title, line in titles + [(block.argument, block.line) for block in writeup.blocks]:
        if PLACEHOLDER.search(title) or EQREF.search(title):
            raise Fault("a title cannot hold a placeholder or a reference", line)
        yield from (node for node in read_line(title, line) if node.kind == "math")


def _check_maths(node: Node, macros: Sequence[Source]) -> None:
    if node.kind not in ("math", "display"):
        return
    tex = EQREF.sub("{0}", PLACEHOLDER.sub("{0}", node.text))
    numbered = number_display(tex, repeat("0"))[1] if node.kind == "display" else {}
    for label, line in _in_maths(node, LABEL):
        if not re.fullmatch(r"[A-Za-z0-9:._-]+", label):
            raise Fault(f"the label '{label}' may have only letters, digits and : . _ -", line)
        if label not in numbered:
            raise Fault(f"'{label}' labels a formula that has no number", line)
    to_mathml(tex, node.line, macros, display=node.kind == "display")


def _uses(block: Block) -> Iterator[Use]:
    experiment, _, name = block.argument.partition(".")
    if block.kind == "check":
        yield Use("claim", experiment, name, block.line, public=False)
    if block.kind == "figure":
        if not block.body:
            raise Fault("a figure needs a caption, which is also its alt text", block.line)
        yield Use("figure", experiment, block.argument, block.line, public=False)
    for node in walk(block.body):
        texts = [(node.text, node.line)] if node.kind == "placeholder" else []
        for text, line in texts or _in_maths(node, PLACEHOLDER):
            wanted = read_placeholder(text, line)
            yield Use("table", wanted.experiment, wanted.table, line, block.public)


def _in_maths(node: Node, pattern: re.Pattern[str]) -> list[tuple[str, int]]:
    """The matches in a formula (their group, if there is one), each with its line."""
    if node.kind not in ("math", "display"):
        return []
    return [
        (match[pattern.groups], node.line + node.text.count("\n", 0, match.start()))
        for match in pattern.finditer(node.text)
    ]
