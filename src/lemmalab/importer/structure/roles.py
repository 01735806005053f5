"""Text that has a role, or follows a word such as "Solution:", set apart as blocks of its own."""

import re
from dataclasses import replace
from itertools import groupby

from lemmalab.documents.parse.markers import marks_solution
from lemmalab.importer.blocks import (
    Block,
    Role,
    Span,
    cut,
    has_words,
    is_blank,
    paragraph,
    plain,
    unseen,
    words,
)
from lemmalab.importer.phrases import MARKER, markers, opening_marker

ANSWERS = ("solution", "rubric")
_ASKS_FOR_ANSWER = re.compile(
    r"\W*(?:\w+ ){0,3}(?:answers?|solutions?) (?:goes |starts |begins )?(?:here|below)", re.I
)


def separated(blocks: list[Block]) -> list[Block]:
    """With each stretch that is a solution, a rubric or a hint inside a block of that kind."""
    pieces = [piece for block in blocks for piece in _pieces(block)]
    made: list[Block] = []
    for role, run in groupby(pieces, lambda block: _apart(block.role)):
        inside = list(run)
        if role and not all(map(is_blank, inside)):
            made.append(Block(role.kind, role.place, children=inside, name=role.sign))
        else:
            made += [one for block in inside for one in marked(block)]
    return made


def _apart(role: Role | None) -> Role | None:
    return role if role and role.kind != "doubt" else None


def _pieces(block: Block) -> list[Block]:
    if block.kind == "paragraph":
        return _split(block)
    if (block.role and block.role.kind in ANSWERS) or block.kind in ANSWERS:
        return [block]
    taken: list[Span] = []
    block.spans = _without_answers(block.spans, taken, blank=block.kind != "heading")
    if block.kind in ("table", "steps"):
        for line in (cell for row in block.children for cell in row.children or [row]):
            line.spans = _without_answers(line.spans, taken, blank=True)
    elif block.kind == "list":
        return _list(block)
    else:
        block.children = _inside(block.children, block)
    return [block, *_as_paragraphs(taken)]


def _inside(blocks: list[Block], holder: Block) -> list[Block]:
    """What stands inside a hint is no hint of its own."""
    is_hint = holder.role and holder.role.kind == "hint"
    parts = (one.children if is_hint and one.kind == "hint" else [one] for one in separated(blocks))
    return [block for part in parts for block in part]


def _list(block: Block) -> list[Block]:
    """An item that is a solution goes with the item before it."""
    items: list[Block] = []
    before: list[Block] = []
    for item in block.children:
        is_answer = bool(item.role and item.role.kind in ANSWERS)
        if is_answer or opening_marker(item.spans):
            (items[-1].children if items else before).extend(paragraph(item.spans) + item.children)
        else:
            taken: list[Span] = []
            item.spans = _without_answers(item.spans, taken, blank=False)
            item.children += _as_paragraphs(taken)
            items.append(item)
    for item in items:
        item.children = _inside(item.children, block)
    block.children = items
    return [piece for one in before for piece in _pieces(one)] + [block] * bool(items)


def _split(block: Block) -> list[Block]:
    """An answer in mid-sentence leaves a blank, and follows its paragraph."""
    runs = [(role, list(run)) for role, run in groupby(block.spans, lambda span: _apart(span.role))]
    public = [at for at, (role, run) in enumerate(runs) if not role and plain(run).strip()]
    worded = [at for at in public if has_words(runs[at][1])]
    first, last = (worded[0], public[-1] + 1) if worded else (0, 0)
    middle = [span for _, run in runs[first:last] for span in run]
    made: list[Block] = []
    for role, run in [*runs[:first], (None, middle), *runs[last:]]:
        taken: list[Span] = []
        kept = run if role and role.kind in ANSWERS else _without_answers(run, taken, blank=True)
        made += [replace(one, name=block.name, role=role) for one in paragraph(kept)]
        made += _as_paragraphs(taken)
    return made


def _without_answers(
    spans: list[Span] | tuple[Span, ...], taken: list[Span], blank: bool
) -> list[Span]:
    kept: list[Span] = []
    for role, run in groupby(spans, lambda span: _apart(span.role)):
        same = list(run)
        if role and role.kind in ANSWERS:
            taken += same
            if blank and plain(same).strip() and not plain(kept).rstrip().endswith("_"):
                kept.append(Span("text", "____", same[0].place))
        else:
            kept += [
                replace(span, children=tuple(_without_answers(span.children, taken, blank)))
                if span.children
                else span
                for span in same
            ]
    return kept


def _as_paragraphs(spans: list[Span]) -> list[Block]:
    return [one for _, run in groupby(spans, lambda span: span.role) for one in paragraph(run)]


def marked(block: Block) -> list[Block]:
    """A paragraph, cut at its first marker; or a heading or a proof as what it stands for."""
    if block.kind == "proof":
        return [replace(block, kind="solution")]
    if block.kind == "quote" and any(one.kind in ("marker", *ANSWERS) for one in block.children):
        return block.children
    if block.kind == "heading" and MARKER.fullmatch(text := words(block.spans)):
        return [replace(block, kind="marker", name=f"the heading “{text}”", text=text)]
    if block.kind != "paragraph":
        return [block]
    found = next(iter(markers(block.spans)), None)
    for at, span in enumerate(block.spans):
        if found and len(plain(block.spans[:at])) > found.start():
            break
        if span.kind == "comment" and _starts_solution(span.text):
            marker = Block(
                "marker", span.place, name=f"the comment “{span.text.lstrip('%').strip()}”"
            )
            return [*paragraph(block.spans[:at]), marker, *paragraph(block.spans[at:])]
    if not found:
        return [block]
    before, rest = cut(block.spans, found.start())
    word, after = cut(rest, len(found[0]))
    text = " ".join(found[0].split())
    marker = Block("marker", word[0].place, word, name=f"“{text}”", text=text)
    before, bracket = cut(before, len(plain(before).rstrip().removesuffix("(").removesuffix("[")))
    if plain(bracket).strip() and (text := plain(after).rstrip(" .\n"))[-1:] in (")", "]"):
        after = cut(after, len(text) - 1)[0] + cut(after, len(text))[1]
    before = (before if has_words(before) else unseen(before)) + unseen(bracket)
    return [
        *paragraph(before),
        marker,
        *(one for rest in paragraph(unseen(word) + after) for one in marked(rest)),
    ]


def _starts_solution(comment: str) -> bool:
    """As other tools mark one, or as a template asks for one."""
    line = comment.strip("% \t\n")
    if "\n" in line or re.search(r"\bend|\\", line, re.I):
        return False
    return marks_solution(f"% {line}") or bool(_ASKS_FOR_ANSWER.match(line))
