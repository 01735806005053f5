"""A write-up's text to its tree, with every fault that it shows by itself."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from markdown_it.token import Token

from lemmalab.documents.faults import Fault, Faults, faults_in
from lemmalab.documents.inputs import Source
from lemmalab.documents.kinds import place_of
from lemmalab.documents.maths.macros import read_macros
from lemmalab.documents.maths.tokens import Macro, Macros
from lemmalab.documents.parse.blocks import Draft, Line, read_blocks
from lemmalab.documents.parse.frontmatter import read_header, split_front_matter
from lemmalab.documents.parse.markdown import MARKDOWN
from lemmalab.documents.parse.marks import declarations, named
from lemmalab.documents.parse.openers import split_label
from lemmalab.documents.parse.prose import ProseReader
from lemmalab.documents.parse.structure import check_structure, read_options
from lemmalab.documents.parse.titles import read_line, read_title
from lemmalab.documents.tree import Node, Prose, Writeup, as_prose, walk

MAX_CHARACTERS = 200_000
TITLES = ("title", "subtitle", "credit", "due")

# Jekyll's Markdown writes every formula between $$, even one symbol in a sentence.
_KRAMDOWN = re.compile(r"\w \$\$(?:\\[A-Za-z]+|[A-Za-z](?:_\w)?)\$\$[,.]? \w")


def read_writeup(source: Source, macros: Sequence[Source]) -> Writeup:
    """The tree, or an InputError that has a line for each fault."""
    known = read_macros(macros)
    with faults_in(source.path) as faults:
        text = _clean(source.text)
        front, start, end = split_front_matter(text, is_sheet := _is_sheet(source.path))
        header = read_header(front, start, is_sheet, faults)
        for key in TITLES:
            with faults.caught():
                read_title(getattr(header, key), known, header.line(key))
        top = read_blocks(text[end:], text.count("\n", 0, end) + 1, not header.withheld, faults)
        has_givens = _has_givens(top)
        file = _File(source.path, text, faults, known, bool(_KRAMDOWN.search(text)), has_givens)
        blocks = named(file.read(top), header.kind == "question", has_givens, faults)
        header = check_structure(header, blocks, faults)
    writeup = Writeup(source.path, header, blocks)
    return _withheld(writeup, known) if header.withheld else writeup


def _withheld(writeup: Writeup, macros: Macros) -> Writeup:
    """All in one private block, with its title. Only a sheet keeps that."""
    header = writeup.header
    own = "" if header.kind == "sheet" else header.title
    title = (*read_line(own and f"{own}: ", macros), *as_prose(header.withheld))
    block = Node("withheld", "", writeup.blocks, header.line("withheld"), title)
    return Writeup(writeup.path, replace(header, title=header.title.removeprefix(own)), (block,))


def _is_sheet(path: str) -> bool:
    return posixpath.basename(path).lower() == "sheet.md"


def _has_givens(draft: Draft) -> bool:
    return draft.opener.kind == "given" or any(map(_has_givens, draft.inner))


def _clean(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise Fault(f"a write-up may have at most {MAX_CHARACTERS:,} characters", 1)
    text = unicodedata.normalize("NFC", re.sub("[\u200b\ufeff\x1a]", "", text)).expandtabs(4)
    if control := re.search("[\0-\t\v-\x1f\x7f\ufdd0-\ufdef]", text):
        line = text.count("\n", 0, control.start()) + 1
        raise Fault(f"the control character U+{ord(control[0]):04X} cannot be shown", line)
    return "\n".join(line if line.strip() else "" for line in text.split("\n"))


@dataclass
class _Note:
    draft: Draft
    tokens: list[Token]
    line: int
    is_used: bool = False


@dataclass
class _File:
    """What the blocks of a file share: its macros, footnotes and named links."""

    path: str
    text: str
    faults: Faults
    sheet_macros: Macros
    kramdown: bool
    has_givens: bool
    tokens: dict[int, list[Token]] = field(default_factory=dict)  # by the id of a draft
    notes: dict[str, _Note] = field(default_factory=dict)
    links: dict[bool, dict[str, Any]] = field(default_factory=lambda: {True: {}, False: {}})

    def read(self, top: Draft) -> Prose:
        self._gather(top)
        blocks = self._prose(top, self.tokens[id(top)], dict(self.sheet_macros), 0)
        for name, note in self.notes.items():
            if not note.is_used:
                self.faults.add(f"no text has the mark [^{name}] of this footnote", note.line)
        return blocks

    def _gather(self, draft: Draft) -> None:
        """Find the footnotes and links, which may be used before they are defined."""
        found: list[Token] = []
        environment: dict[str, Any] = {}
        MARKDOWN.block.parse(
            "".join(f"{line.text}\n" for line in draft.lines), MARKDOWN, environment, found
        )
        for public in {False, draft.public}:
            self.links[public] = environment.get("references", {}) | self.links[public]
        self.tokens[id(draft)] = kept = []
        tokens = iter(found)
        for token in tokens:
            if token.type != "definition_open" or not token.map:
                kept.append(token)
                continue
            note = _Note(draft, [*_inside(token, tokens)], draft.lines[token.map[0]].number)
            if self.notes.setdefault(token.info, note) is not note:
                self.faults.add(f"the footnote [^{token.info}] is written twice", note.line)
        for inner in draft.inner:
            self._gather(inner)

    def _reader(
        self, draft: Draft, macros: dict[str, Macro], nesting: int, in_note: bool = False
    ) -> ProseReader:
        def footnote(mark: Node) -> Prose:
            if in_note or any(node.kind == "footnote" for node, _ in walk(mark.children)):
                raise Fault("a footnote cannot have a footnote", mark.line)
            if not mark.text:
                return (Node("paragraph", "", mark.children, mark.line),)
            if not (note := self.notes.get(mark.text)):
                raise Fault(f"no line '[^{mark.text}]: ...' gives this footnote's text", mark.line)
            note.is_used = True
            if draft.public and not note.draft.public:
                kind = note.draft.opener.kind
                message = f"students would see this footnote, but its text is in the {kind}"
                raise Fault(f"{message}; move it from line {note.line} to this block", mark.line)
            reader = self._reader(replace(note.draft, public=draft.public), macros, 0, in_note=True)
            return reader.blocks(iter(note.tokens))

        def inner(index: int, depth: int) -> Prose:
            if in_note:
                raise Fault("a footnote cannot hold a block", draft.inner[index].line)
            return (self._block(draft.inner[index], macros, depth),)

        def names(label: str) -> bool:
            return f"`{label}`" in self.text or f"(#{label})" in self.text

        environment = {
            "references": self.links[draft.public],
            "kramdown": self.kramdown,
            "names": names,
            "has_givens": self.has_givens,
            "is_given": draft.opener.kind == "given",
            "refused": 0,
        }
        lines = draft.lines or [Line("", draft.line)]
        return ProseReader(
            self.path,
            self.faults,
            macros,
            environment,
            draft.public,
            lines,
            inner,
            footnote,
            nesting,
        )

    def _prose(
        self, draft: Draft, tokens: list[Token], macros: dict[str, Macro], nesting: int
    ) -> Prose:
        return self._reader(draft, macros, nesting).blocks(iter(tokens))

    def _block(self, draft: Draft, macros: dict[str, Macro], nesting: int) -> Node:
        kind, written = draft.opener.kind, draft.opener.title
        # What a solution defines must not change what students see.
        macros = macros if draft.public or place_of(kind) == "prose" else dict(macros)
        tokens = self.tokens[id(draft)]
        if (
            place_of(kind) == "prose"
            and not written
            and tokens
            and tokens[0].type == "heading_open"
        ):
            # As Quarto gives a title.
            (written, label), tokens = split_label(tokens[1].content), tokens[3:]
            draft.opener.options.setdefault("label", label)
        node = Node(kind, written, self._prose(draft, tokens, macros, nesting), draft.line)
        with self.faults.caught():
            node = read_options(node, draft)
            if kind == "given":
                return node._replace(children=declarations(node, self.path, self.faults))
            if place_of(kind) == "prose" or kind == "part":
                reader = self._reader(replace(draft, lines=[]), macros, nesting)
                node = node._replace(title=reader.inline(node.text, 0))
            elif place_of(kind) != "evidence":
                # The overview repeats an erratum's title, and knows only the sheet's macros.
                node = node._replace(title=read_title(node.text, self.sheet_macros, draft.line))
        return node


def _inside(opening: Token, tokens: Iterator[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.nesting < 0 and token.level == opening.level:
            return
        yield token
