"""One draft as the text of a write-up: its front matter, and its statement, parts and solutions."""

import math
import re
from dataclasses import replace
from itertools import groupby

from lemmalab.importer.blocks import (
    Block,
    Span,
    as_spans,
    bold,
    cut,
    is_blank,
    paragraph,
    plain,
    shown,
    unseen,
    words,
)
from lemmalab.importer.phrases import opening_marker
from lemmalab.importer.structure.roles import ANSWERS
from lemmalab.importer.write.escapes import colons
from lemmalab.importer.write.prose import ProseWriter

_ROWS = ("part", "hint", *ANSWERS)
_GENERIC = re.compile(
    r"(?i)\W*(?:model |sample |my )?(?:soln?|solutions?|ans|answers?|lösung|rubric)[\W\d]*"
)
_CENTIMETRES = {"cm": 1, "mm": 0.1, "in": 2.54, "pt": 0.035, "em": 0.35}
_ROOM = 2  # centimetres, from which a gap is room for an answer


def markdown(writer: ProseWriter, language: str) -> str:
    draft = writer.spans.draft
    whole = Block(draft.kind, draft.place, children=draft.blocks, points=draft.points)
    _settle_points(whole)
    draft.points = whole.points
    keys = {
        "section" if draft.kind == "section" else "label": draft.label,
        **{key: writer.spans.title(spans) for key, spans in draft.titles.items()},
        "points": f"{draft.points:g}" if draft.points else "",
        "language": language if draft.kind == "sheet" else "",
        "withheld": f"{draft.doubt[1]} (line {draft.doubt[0].line})" if draft.doubt else "",
    }
    lines = "".join(f"{key}: {_quoted(value)}\n" for key, value in keys.items() if value)
    blocks = _top(draft.blocks, draft.kind == "question", writer)
    return f"---\n{lines}---\n" + "\n\n".join(blocks) + "\n" * bool(blocks)


def _top(blocks: list[Block], is_question: bool, writer: ProseWriter) -> list[str]:
    """Each run of prose is a block of its own, between the parts and the solutions."""
    made = []
    for is_row, run in groupby(_gathered(blocks), lambda block: block.kind in _ROWS):
        inside = list(run)
        if is_row:
            made += _rows(inside, writer, 1)
        elif not shown(inside):
            made += _comments(inside, writer)
        elif is_question:
            made.append(colons("question", writer.blocks(inside, 1), options=_space(inside)))
        else:
            made.append(colons("introduction", writer.blocks(inside, 1)))
    is_asked = any(text.startswith(("::: question", "::: part")) for text in made)
    return made if is_asked or not is_question else [colons("question", []), *made]


def _rows(blocks: list[Block], writer: ProseWriter, depth: int) -> list[str]:
    made = []
    for kind, run in groupby(blocks, lambda block: block.kind):
        same = list(run)
        if kind == "part":
            made += [_part(part, writer, depth) for part in same]
        elif kind == "hint":
            made += [colons(kind, writer.blocks(hint.children, depth)) for hint in same]
        elif shown(inside := [block for answer in same for block in _without_head(answer)]):
            outer, writer.spans.is_public = writer.spans.is_public, False
            made.append(colons(kind, writer.blocks(inside, depth)))
            writer.spans.is_public = outer
        else:
            made += _comments(inside, writer)
    return made


def _part(part: Block, writer: ProseWriter, depth: int) -> str:
    blocks: list[Block] = []
    for block in _gathered(part.children):
        at = len(blocks)
        while block.kind not in _ROWS and at and blocks[at - 1].kind in ANSWERS:
            at -= 1  # text after a solution would be refused
        blocks.insert(at, block)
    title = writer.spans.line([replace(span, style=frozenset()) for span in part.spans])
    inside = []
    for is_row, run in groupby(blocks, lambda block: block.kind in _ROWS):
        same = list(run)
        inside += _rows(same, writer, depth + 1) if is_row else writer.blocks(same, depth)
    options = [f"points={part.points:g}"] if part.points else []
    options += [*_space(blocks), *(f"#{name}" for name in part.labels)]
    return colons("part", inside, title.strip(" .:"), options)


def _comments(blocks: list[Block], writer: ProseWriter) -> list[str]:
    return writer.blocks(paragraph(unseen(as_spans(blocks))))


def _gathered(blocks: list[Block]) -> list[Block]:
    """With a comment that follows a solution inside that, where it needs no block of its own."""
    made: list[Block] = []
    for block in blocks:
        if made and made[-1].kind in ANSWERS and is_blank(block):
            made[-1] = replace(made[-1], children=[*made[-1].children, block])
        else:
            made.append(block)
    return made


def _without_head(answer: Block) -> list[Block]:
    """What it holds, less a word that the block's own name repeats."""
    blocks = list(answer.children)
    for first in shown(blocks)[:2]:
        is_whole = first.kind in ("marker", "heading")
        head, rest = cut(
            first.spans, len(plain(first.spans)) if is_whole else opening_marker(first.spans)
        )
        if _GENERIC.fullmatch(plain(head)) or (first.kind == "marker" and not head):
            at = blocks.index(first)
            blocks[at : at + 1] = paragraph(unseen(head) + rest)
        if first.kind != "marker" or head:  # a command such as \solution may print the word next
            break
    if _GENERIC.fullmatch(words(answer.spans)):
        return blocks
    if answer.name == "\\begin{proof}":
        return [replace(answer, kind="proof", children=blocks)]
    return paragraph(bold(answer.spans)) + blocks


def _settle_points(holder: Block) -> float | None:
    """A total that its parts do not add up to stays as text. Return the one that counts."""
    parts = [_settle_points(block) for block in holder.children if block.kind == "part"]
    total = sum(filter(None, parts))
    if holder.points and parts and not math.isclose(total, holder.points):
        is_wrong = total > holder.points or None not in parts
        text = Span("text", f"({holder.points:g} points)", holder.place)
        holder.children[:0] = paragraph([text] * is_wrong)
        holder.points = None if is_wrong else holder.points
    return holder.points or total or None


def _space(blocks: list[Block]) -> list[str]:
    """The option for the largest gap among these, if that is room for an answer."""
    gaps = " ".join(span.text for block in blocks for span in block.spans if span.kind == "space")
    lengths = re.findall(rf"(?<!\S)(\d{{1,3}}\.?\d*|\.\d+) ?({'|'.join(_CENTIMETRES)})", gaps)
    most = max((float(number) * _CENTIMETRES[unit] for number, unit in lengths), default=0)
    return [f"space={most:.0f}cm"] if most >= _ROOM else []


def _quoted(value: str) -> str:
    value = " ".join(value.replace("<!--", "<! --").split())
    return "'{}'".format(value.replace("'", "''")) if re.search(r"#|^['\">|]", value) else value
