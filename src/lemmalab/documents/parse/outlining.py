"""Check a write-up as far as is possible without results, and outline it."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lemmalab.documents.inputs import Source
from lemmalab.documents.labels import Mention, labels_in
from lemmalab.documents.outline import Drawing, File, Outline, Use
from lemmalab.documents.parse.writeup import read_writeup
from lemmalab.documents.placeholders import read_placeholder
from lemmalab.documents.tree import Node, public_part, walk
from lemmalab.results.digests import digest


def read_outline(source: Source, macros: Sequence[Source]) -> Outline:
    """The outline of a write-up, or an InputError with the file and line of each fault."""
    writeup = read_writeup(source, macros)
    header, nodes = writeup.header, list(walk(writeup.blocks))
    public = (source.path, header, public_part(writeup.blocks))
    return Outline(
        path=source.path,
        kind=header.kind,
        label=header.label,
        title=header.title,
        writeup=replace(writeup, digest=digest(source.path, source.text, [m.text for m in macros])),
        subtitle=header.subtitle,
        points=header.points,
        line=header.line("section" if header.kind == "section" else "label"),
        uses=tuple(use for node, shown in nodes for use in _uses(node, shown)),
        images=tuple(File(n.text, n.line, shown) for n, shown in nodes if n.kind == "image"),
        files=tuple(File(n.text, n.line, shown) for n, shown in nodes if n.kind == "file"),
        drawings=tuple(Drawing(n.text, n.line, shown) for n, shown in nodes if n.kind == "tikz"),
        labels=labels_in(writeup.blocks),
        references=tuple(
            Mention(n.text, n.line, shown, n.form) for n, shown in nodes if n.kind == "reference"
        ),
        has_marks=any(node.written and node.written.mark for node, _ in nodes),
        formulas=tuple(
            (n.written.name if n.written else "", n.kind == "display")
            for n, _ in nodes
            if n.kind == "display" or (n.written and n.written.name)
        ),
        errata=tuple(node.text for node, _ in nodes if node.kind == "erratum"),
        public_digest=hashlib.sha256(ascii(public).encode()).hexdigest(),
        digest=hashlib.sha256(source.text.encode()).hexdigest(),
    )


def _uses(node: Node, public: bool) -> Iterator[Use]:
    experiment, _, name = node.text.partition(".")
    if node.kind == "check":
        yield Use("claim", experiment, name, node.line, public)
    elif node.kind == "figure":
        yield Use("figure", experiment, node.text, node.line, public)
    elif node.kind == "placeholder":
        wanted = read_placeholder(node.text, node.line)
        yield Use("table", wanted.experiment, wanted.table, node.line, public)
