"""A source cut into its questions, its sections, and what comes before them."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

from lemmalab.importer.blocks import Block, Place, is_blank, plain, shown
from lemmalab.importer.phrases import asks
from lemmalab.importer.structure.forms import TYPED, find_questions, level_of
from lemmalab.importer.structure.headings import NUMBERED, named
from lemmalab.importer.structure.parts import is_solved, lead, with_following

_LOWEST = 4  # the level of \subsubsection; a \paragraph heads no section


@dataclass
class Stretch:
    kind: str  # sheet, section or question
    place: Place
    blocks: list[Block] = field(default_factory=list)
    sign: str = ""  # what starts it
    points: float | None = None
    is_enclosed: bool = False  # whether the source says where its statement ends
    is_typed: bool = False  # whether it starts with a bare number
    before: list[Block] = field(default_factory=list)  # as the exam class's \uplevel gives it


def stretches(blocks: list[Block], place: Place) -> list[Stretch]:
    if all(map(is_blank, blocks)):
        return [Stretch("sheet", place, blocks)]
    blocks, starts = find_questions(blocks)
    sections = _sections(blocks, starts)
    cuts = sorted({*starts, *sections})
    made = [Stretch("sheet", place, blocks[: cuts[0]])]
    for start, end in pairwise([*cuts, len(blocks)]):
        inside = blocks[start:end]
        made.append(
            Stretch("section", inside[0].place, inside) if start in sections else _question(inside)
        )
    for one, following in pairwise(made):
        last = shown(one.blocks)[-1:]
        if one.kind == following.kind == "question" and last and last[0].kind == "introduction":
            one.blocks.remove(last[0])
            following.before = last
    return made


def _question(blocks: list[Block]) -> Stretch:
    first, *rest = blocks
    if first.kind == "question":
        is_enclosed = first.name.startswith("\\begin") or first.name.endswith("question")
        inside = with_following(first, rest)
        return Stretch("question", first.place, inside, first.name, first.points, is_enclosed)
    made = Stretch(
        "question",
        first.place,
        blocks,
        f"a {'heading' if first.kind == 'heading' else 'paragraph'}",
    )
    opening = next(iter(shown(rest)), first)
    if first.kind == "heading" and opening.kind == "quote" and asks(lead([opening])):
        at = blocks.index(opening)
        inside = blocks[:at] + with_following(opening, blocks[at + 1 :])
        return replace(made, blocks=inside, is_enclosed=True)
    is_typed = first.kind == "paragraph" and not named(first) and NUMBERED.match(plain(first.spans))
    return replace(made, is_typed=bool(is_typed))


def _sections(blocks: list[Block], starts: list[int]) -> set[int]:
    """The headings that stand over questions, and those of their rank."""
    is_start = set(starts)
    own = min(
        (level_of(blocks[at]) for at in starts if blocks[at].kind != "question"), default=TYPED
    )
    heads = [
        at
        for at, block in enumerate(blocks)
        if block.kind == "heading" and block.level <= min(own, _LOWEST) and at not in is_start
    ]

    def stands_over(at: int) -> bool:
        # After a question, any text under it could be the end of a solution.
        following = [n for n in range(at + 1, min(at + 12, len(blocks))) if not is_blank(blocks[n])]
        near = following[: 8 if at < starts[0] else 1]
        is_title = any(
            one.kind == "question" and not one.children for one in blocks[max(at - 2, 0) : at]
        )
        return not is_title and any(n in is_start and not is_solved(blocks[at:n]) for n in near)

    over = list(filter(stands_over, heads))
    level = max((blocks[at].level for at in over), default=own if own < TYPED else -1)
    first = max((at for at in over if at < starts[0]), default=starts[0])
    found = {at for at in heads if at >= first and blocks[at].level <= level}
    # A lone heading before them all is the sheet's own.
    return found if any(at > starts[0] for at in over) else found - {first}
