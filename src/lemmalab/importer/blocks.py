"""What has been read of a source: blocks, and the spans of their text."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from lemmalab.errors import InputError

OBJECT = "\ufffc"  # stands in plain text for a formula, an image or a reference
PRIVATE = ("solution", "rubric", "doubt")


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    def error(self, message: str) -> InputError:
        return InputError(message, self.file, self.line)


@dataclass(frozen=True, eq=False)
class Role:
    """One stretch of the source that is a hint, or one of `PRIVATE`."""

    kind: str
    sign: str  # what marks it, as it is written
    place: Place


@dataclass(frozen=True)
class Span:
    """A piece of a paragraph. Its kind is one of:

    text, code, comment     `text` is as it reads
    math, display, drawing  `text` is TeX, and `macros` has the definitions that it needs
    reference, citation     `text` has the keys, and `form` the command; `children` are a note
    link, footnote          `text` is an address
    image                   `text` is its name, and `form` its options
    label, space            `text` is a name; or a length that is left for an answer
    break                   between the paragraphs of a cell, a title or a footnote
    raw                     `text` could not be converted, and `form` says why
    """

    kind: str
    text: str
    place: Place
    style: frozenset[str] = frozenset()
    role: Role | None = None
    form: str = ""
    children: tuple["Span", ...] = ()
    macros: Mapping[str, str] = field(default_factory=dict)


@dataclass(eq=False)
class Block:
    """Its kind is one of `documents.kinds.BLOCKS`, whose `spans` are a title; or one of:

    paragraph, heading      `level` is a heading's depth, or the indentation of a step
    list, item              a list has the `marker` of its first item, and `level` counts from it
    table, row, cell        a table's `text` has a letter for each column
    float                   `spans` are its caption, and `name` says what it holds
    code, raw               `text`, with the language or the reason as `name`
    steps, quote            what they hold
    marker                  a word such as "Solution:", which claims what follows it
    """

    kind: str
    place: Place
    spans: list[Span] = field(default_factory=list)
    children: list["Block"] = field(default_factory=list)
    role: Role | None = None
    name: str = ""  # else the command or environment, as it is written
    text: str = ""
    marker: str = ""
    level: int = 0
    points: float | None = None
    labels: list[str] = field(default_factory=list)
    space: str = ""


def walk(blocks: Iterable[Block], skip: Iterable[str] = ()) -> Iterator[Block]:
    """In reading order, without those of the kinds to `skip`, and what they hold."""
    for block in blocks:
        if block.kind not in skip:
            yield block
            yield from walk(block.children, skip)


def all_spans(spans: Iterable[Span]) -> Iterator[Span]:
    for span in spans:
        yield span
        yield from all_spans(span.children)


def _plain(span: Span) -> str:
    if span.kind in ("text", "code"):
        return span.text
    return {"comment": "", "label": "", "space": "", "break": " "}.get(span.kind, OBJECT)


def plain(spans: Iterable[Span]) -> str:
    return "".join(map(_plain, spans))


def words(spans: Iterable[Span]) -> str:
    """On one line, with formulas as they are typed."""
    texts = (f"${span.text}$" if span.kind == "math" else _plain(span) for span in spans)
    return " ".join("".join(texts).replace(OBJECT, "").split())


def cut(spans: Iterable[Span], at: int) -> tuple[list[Span], list[Span]]:
    """Those before and after a position in their `plain` text."""
    before: list[Span] = []
    after: list[Span] = []
    for span in spans:
        size = len(_plain(span))
        if 0 < at < size:
            before.append(replace(span, text=span.text[:at]))
            after.append(replace(span, text=span.text[at:]))
        else:
            (before if at > 0 else after).append(span)
        at -= size
    return before, after


def unseen(spans: Iterable[Span]) -> list[Span]:
    """The comments and labels among some text that is about to be replaced."""
    return [span for span in spans if span.kind in ("comment", "label")]


def seen(spans: Iterable[Span]) -> list[Span]:
    return [span for span in spans if span.kind not in ("comment", "label")]


def bold(spans: Iterable[Span]) -> list[Span]:
    return [replace(span, style=span.style | {"strong"}) for span in spans]


def has_words(spans: Iterable[Span]) -> bool:
    """Or a formula, or an image."""
    return bool(re.search(rf"[^\W_]|{OBJECT}", plain(spans)))


def shown(blocks: Iterable[Block]) -> list[Block]:
    return [block for block in blocks if not is_blank(block)]


def is_blank(block: Block) -> bool:
    """Whether it shows a reader no word and no formula."""
    is_plain = block.kind in ("paragraph", "quote", "list", "item")
    return is_plain and not has_words(block.spans) and all(map(is_blank, block.children))


def paragraph(spans: Iterable[Span]) -> list[Block]:
    """One, unless there is nothing to put in it."""
    kept = list(spans)
    first = next((span for span in kept if span.kind != "text" or span.text.strip()), None)
    return [Block("paragraph", first.place, kept, role=first.role)] if first else []


def as_spans(blocks: Iterable[Block]) -> list[Span]:
    """Blocks as one run of text, for a place that holds no more."""
    spans: list[Span] = []
    has_text = False
    for block in walk(blocks):
        is_code = block.kind == "code"
        own = [Span("code", block.text, block.place, role=block.role)] if is_code else block.spans
        if plain(own).strip():
            spans += [Span("break", "", block.place, role=block.role)] * has_text
            has_text = True
        spans += own
    return spans
