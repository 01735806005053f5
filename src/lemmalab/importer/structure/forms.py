"""The usual forms of a sheet's questions. Each says where they start, if the source has it."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from lemmalab.documents.kinds import BLOCKS
from lemmalab.importer.blocks import Block, as_spans, is_blank, paragraph, plain, shown, walk
from lemmalab.importer.phrases import GENERAL, asks
from lemmalab.importer.structure.headings import NAMED, NUMBERED, named
from lemmalab.importer.structure.parts import SOLVING, is_solved, lead
from lemmalab.importer.structure.roles import ANSWERS

TYPED = 8  # the level of a paragraph that starts as a heading does


class Found(NamedTuple):
    blocks: list[Block]  # the source's, perhaps with a list opened
    starts: list[int]


def find_questions(blocks: list[Block]) -> Found:
    """By the most explicit form that the source has."""
    forms = (_declared, _named, _headed, _typed, _listed, _paired)
    return next(found for form in forms if (found := form(blocks)).starts)


def level_of(block: Block) -> int:
    return block.level if block.kind == "heading" else TYPED


def _declared(blocks: list[Block]) -> Found:
    """By a command or an environment. Under headings such as "Problem 1", those are parts."""
    opened = _opened(blocks)
    if not any(block.kind == "question" for block in opened):
        return Found(blocks, [])
    for block, following in pairwise(shown(opened)):
        if block.kind == "note" and following.kind == "solution" and "proof" not in following.name:
            # Such as a "Challenge" that has its own solution.
            block.children.insert(0, Block("heading", block.place, block.spans, level=TYPED))
            block.kind, block.spans = "question", []
        elif _is_mark(block) and following.kind == "question" and block.place == following.place:
            opened.remove(block)  # one command has called another
    starts = [at for at, block in enumerate(opened) if block.kind == "question"]
    heads = [
        at
        for at, block in enumerate(opened)
        if level_of(block) < TYPED
        and _is_numbered(block)
        and not any(map(_is_mark, opened[max(at - 2, 0) : at]))
    ]
    return Found(blocks, []) if len(heads) > 1 and heads[0] < starts[0] else Found(opened, starts)


def _opened(blocks: list[Block]) -> list[Block]:
    """Without a list or the like that only wraps the questions."""
    made: list[Block] = []
    for block in blocks:
        kinds = ("question", "heading") if block.kind == "introduction" else ("question",)
        may_wrap = block.kind in ("list", "item", "quote", "introduction")
        if may_wrap and any(inner.kind in kinds for inner in walk(block.children, SOLVING)):
            made += _opened(paragraph(block.spans) + block.children)
        else:
            made.append(block)
    return made


def _is_mark(block: Block) -> bool:
    return block.kind == "question" and not block.children


def _is_numbered(block: Block) -> bool:
    found = named(block)
    return bool(found and found["label"])


def _named(blocks: list[Block]) -> Found:
    """By words such as "Problem 1", in a heading or at the start of a paragraph."""
    found = [at for at, block in enumerate(blocks) if named(block)]
    numbered = [at for at in found if _is_numbered(blocks[at]) or blocks[at].marker]
    level = min((level_of(blocks[at]) for at in numbered or found), default=0)
    if not numbered and found:  # a bare "Question:" may stand within one that is found otherwise
        is_lone = len(found) == 1 and len(_listed(blocks).starts) > 1
        if is_lone or (level == TYPED and _headed(blocks).starts):
            return Found(blocks, [])
    starts = [
        at
        for at in (numbered if numbered and level == TYPED else found)
        if level_of(blocks[at]) == level
    ]
    # One of their rank that is named otherwise, such as "Bonus", is a question if it reads as one.
    others = _asking(blocks, level) if starts else []
    if not is_solved(blocks[: min(starts, default=0)]):
        others = [at for at in others if at > starts[0]]
    return Found(blocks, sorted({*starts, *others}))


def _asking(blocks: list[Block], level: int) -> list[int]:
    """The headings of this level that have a solution, or stand among those that ask for one."""
    heads = [
        at for at, block in enumerate(blocks) if block.kind == "heading" and block.level <= level
    ]
    runs = {
        a: blocks[a + 1 : b] for a, b in pairwise([*heads, len(blocks)]) if blocks[a].level == level
    }
    solved = [at for at, run in runs.items() if is_solved(run)]
    others = [at for at, run in runs.items() if shown(run) and not _is_general(blocks[at])]
    if solved:
        last = max([*solved, *(at for at in others if asks(lead(runs[at])))])
        others = [at for at in others if at <= last and (at > solved[0] or blocks[at].marker)]
    return sorted({*solved, *others})


def _is_general(heading: Block) -> bool:
    return bool(GENERAL.match(plain(heading.spans).strip()))


def _headed(blocks: list[Block]) -> Found:
    """By sections, unless those only group numbered paragraphs or the items of lists."""
    for level in sorted({block.level for block in blocks if block.kind == "heading"}):
        if len(starts := _asking(blocks, level)) < 2:
            continue
        firsts = [next(iter(shown(blocks[at + 1 : at + 9])), blocks[at]) for at in starts]
        typed = _typed(blocks).starts
        if len(typed) > len(starts) and typed[0] < starts[1] < typed[-1]:
            break
        if _start_with_questions(firsts) and _listed(blocks).starts:
            break
        if not all(block.kind == "heading" and _has_own_title(block) for block in firsts):
            return Found(blocks, starts)
    return Found(blocks, [])


def _start_with_questions(firsts: list[Block]) -> bool:
    """Whether sections that open with these blocks hold lists of questions, and not of parts."""
    lists = [block for block in firsts if block.kind == "list" and block.name == "enumerate"]
    are_bare = sum(block.marker[:1].isdigit() for block in lists) * 2 > len(firsts)
    return are_bare or any(b.children[0].level > 1 or NAMED.match(b.marker) for b in lists)


def _has_own_title(heading: Block) -> bool:
    return bool(re.search(r"[^\W\d]{3}", re.sub("(?i)part", "", plain(heading.spans))))


def _typed(blocks: list[Block]) -> Found:
    """By numbers that are typed at the start of paragraphs, each one more than the last."""
    starts: list[int] = []
    counts = Counter[str]()  # by what stands before the number, as in A.1
    for at, block in enumerate(blocks):
        found = NUMBERED.match(plain(block.spans)) if block.kind == "paragraph" else None
        if found and (number := re.fullmatch(r"(.*?)(\d+)", found["label"])):
            series, value = number[1], int(number[2])
            if (found["stop"] or series) and value == counts[series] + 1:
                counts[series] = value
                starts.append(at)
    is_first = len(starts) > 1 and starts[0] < min(_listed(blocks).starts, default=len(blocks))
    return Found(blocks, starts if is_first else [])


def _listed(blocks: list[Block]) -> Found:
    """By the items of the outermost lists."""
    lists = {
        at for at, block in enumerate(blocks) if block.kind == "list" and block.name != "choices"
    }
    counted = {at for at in lists if _is_counted(blocks[at])}
    counted -= {at for at in counted if any(map(_is_general, _headings_over(blocks, at)))}
    solved = {at for at in lists if is_solved([blocks[at]])}
    solved |= {at for at in counted if is_solved(shown(blocks[at + 1 : at + 4])[:1])}
    asked = sorted(at for at in counted if asks(lead([blocks[at]])))
    sizes = {at: len(plain(as_spans([blocks[at]]))) for at in asked or counted}
    # A short list before the long one has the instructions.
    long = [at for at, size in sizes.items() if size * 3 >= max(sizes.values())]
    if (first := min(solved or long, default=None)) is None:
        return Found(blocks, [])
    first = next((at for at in asked if at < first and _headings_over(blocks, at)), first)
    made, starts, number, is_answering = blocks[:first], [], 0, False
    for at, block in enumerate(blocks[first:], first):
        is_answering = block.kind == "marker" or (is_answering and block.kind != "heading")
        goes_on = at in counted and block.children[0].level == number + 1
        is_fresh = at in counted and _headings_over(blocks, at)
        is_alike = at in solved and block.marker == blocks[first].marker
        if not (at == first or goes_on or ((is_fresh or is_alike) and not is_answering)):
            made.append(block)
            continue
        for item in block.children:
            starts.append(len(made))
            made.append(Block("question", item.place, name=f"\\item of {block.name}"))
            made.append(Block("heading", item.place, item.spans, marker=item.marker, level=TYPED))
            made += item.children
        number, is_answering = block.children[-1].level, False
    return Found(made, starts)


def _is_counted(block: Block) -> bool:
    return block.name == "enumerate" or any(
        re.search(r"\d", plain(item.spans)) for item in block.children
    )


def _headings_over(blocks: list[Block], at: int) -> list[Block]:
    """The one that stands over a list, with at most a paragraph between."""
    before = shown(blocks[max(at - 6, 0) : at])[-2:]
    return [block for block in before if block.kind == "heading"][-1:]


def _paired(blocks: list[Block]) -> Found:
    """With no other form, a question is what comes before a solution; or else all is one."""
    places = [at for at, block in enumerate(blocks) if not is_blank(block)]
    kinds = [(a, blocks[a].kind, b, blocks[b].kind) for a, b in pairwise(places)]
    theorems = [
        a
        for a, kind, _, then in kinds
        if kind in BLOCKS and kind not in ANSWERS and then in ANSWERS
    ]
    after = [b for _, kind, b, then in kinds if kind in ANSWERS and then not in ANSWERS]
    return Found(blocks, theorems or [places[0], *after])
