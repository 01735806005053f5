"""The title of a sheet, and the lines that go with it."""

import re
from itertools import takewhile

from lemmalab.importer.blocks import (
    Block,
    Span,
    as_spans,
    cut,
    has_words,
    paragraph,
    plain,
    shown,
    words,
)
from lemmalab.importer.notes import Notes
from lemmalab.importer.phrases import asks
from lemmalab.importer.structure.headings import named

_SOLUTIONS = re.compile(
    r"[\s,:·|(\[–—-]*\b(?:with |and |mit |avec )?(?:model |sample |suggested |practice )?"
    r"(?:solutions?|answers|answer key|(?:muster)?lösung(?:en)?|corrigé)\b"
    r"(?: (?:to|for|of|zu|du|de)\b)?[)\]]?",
    re.I,
)
_TITLE = re.compile(r"homework|assignment|sheet|\bset\b|exam\b|quiz|midterm|blatt|solutions", re.I)
_NEAR = 8  # blocks from the start, within which a title stands
_LINE = 120  # characters


def take_top(
    blocks: list[Block], front: dict[str, list[Block]], notes: Notes
) -> tuple[dict[str, list[Span]], str]:
    """Its title, subtitle and credit, taken out of `blocks`; and the words of its head."""
    head = list(takewhile(_may_be_head, shown(blocks)[:_NEAR]))
    standing = list(takewhile(_stands_out, (block for block in head if block.kind != "table")))
    title = shown(front.get("title", []))
    lines = (words(as_spans([block])) for block in title + head)
    heading = " ".join(line for line in lines if len(line) <= _LINE and not line.endswith("."))
    for block in standing[:]:  # a line that would read as the start of a solution
        if _SOLUTIONS.fullmatch(words(block.spans).rstrip(".")):
            notes.leave_out(block.place, "a line of the title", words(block.spans))
            standing.remove(block)
            blocks.remove(block)
    standing = [block for block in standing if words(block.spans)]
    if standing and not title:
        title = [max(standing, key=lambda block: any("large" in s.style for s in block.spans))]
        blocks.remove(title[0])
    parts = {
        "title": title[:1],
        "subtitle": title[1:] + front.get("subtitle", []) + front.get("date", []),
        "credit": front.get("credit", []),
    }
    rest: list[Span] = []
    made = {key: _line(paragraphs, rest, notes) for key, paragraphs in parts.items()}
    blocks[:0] = paragraph(rest)
    if title:
        notes.take(f"“{words(made['title'])}”", "title", title[0].place)
    return made, heading


def _may_be_head(block: Block) -> bool:
    return block.kind in ("paragraph", "heading", "table") and not named(block)


def _stands_out(block: Block) -> bool:
    spans = [span for span in block.spans if has_words([span]) and span.kind == "text"]
    if block.role or plain(block.spans).rstrip().endswith(":"):
        return False
    if block.kind == "heading":
        return bool(_TITLE.search(plain(spans)))
    is_styled = all(span.style & {"large", "centred", "strong", "smallcaps"} for span in spans)
    return is_styled and len(words(spans)) <= _LINE and not asks(plain(spans))


def _line(blocks: list[Block], rest: list[Span], notes: Notes) -> list[Span]:
    """Without its word for solutions, since students get it too. What is no text joins `rest`."""
    made: list[Span] = []
    for block in blocks:
        spans: list[Span] = []
        for span in as_spans([block]):
            if span.role:
                notes.leave_out(span.place, f"a part of the title in {span.role.sign}", span.text)
            elif span.kind == "link" and span.text.startswith("mailto:"):
                spans += span.children
            else:
                (spans if span.kind in ("text", "code", "math", "break") else rest).append(span)
        if found := _SOLUTIONS.search(plain(spans)):
            notes.leave_out(block.place, "a part of the title", found[0])
            spans = cut(spans, found.start())[0] + cut(spans, found.end())[1]
        if has_words(spans):
            made += [Span("text", " · ", block.place)] * bool(made) + spans
    return made
