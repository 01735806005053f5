"""A source's blocks as the write-ups of a sheet."""

import re
from pathlib import Path

from lemmalab.importer.blocks import Block, Place, cut, plain, shown, walk, words
from lemmalab.importer.names import says_solutions
from lemmalab.importer.notes import Notes
from lemmalab.importer.phrases import COMMENTARY, reasons
from lemmalab.importer.structure.doubts import ASKS_NOTHING, Doubt, Facts, signs, unmarked
from lemmalab.importer.structure.drafts import Draft, labelled
from lemmalab.importer.structure.headings import NUMBERED, take_closing_points, take_heading
from lemmalab.importer.structure.keys import answer_key, attach
from lemmalab.importer.structure.parts import Arranger, is_solved, lead
from lemmalab.importer.structure.questions import Stretch, stretches
from lemmalab.importer.structure.roles import ANSWERS, separated
from lemmalab.importer.structure.top import take_top


def outline(
    blocks: list[Block], front: dict[str, list[Block]], place: Place, notes: Notes, all_marked: bool
) -> list[Draft]:
    """The top of the sheet comes first. With `all_marked`, plain text raises no doubt."""
    titles, heading = take_top(blocks, front, notes)
    blocks, key = answer_key(separated(blocks))
    found = stretches(blocks, place)
    facts = Facts(
        main=place.file,
        says_solutions=bool(key) or says_solutions(f"{heading} {Path(place.file).stem}"),
        has_solutions=is_solved(blocks),
        declares_solutions=any(b.kind in ANSWERS and "proof" not in b.name for b in walk(blocks)),
    )
    drafts = [_draft(one, notes) for one in found]
    drafts[0].titles = titles
    questions = [draft for draft in drafts if draft.kind == "question"]
    if not questions:
        raise place.error("its document has no text")
    attach(key, questions, notes)
    for draft, stretch, following in zip(drafts, found, [*found[1:], None], strict=True):
        doubts = list(signs(draft.blocks, facts, draft.place.file))
        if not all_marked and draft.kind == "question":
            doubts += _in_question(draft, stretch, facts)
        elif not all_marked:
            doubts += _in_introduction(
                draft, bool(following and following.kind == "question"), facts
            )
        draft.doubt = draft.doubt or next(iter(doubts), None)
    # Where many answers are unmarked, the rest may be too.
    doubted = sum(bool(one.doubt and ASKS_NOTHING not in one.doubt[1]) for one in questions)
    if not (all_marked or key or facts.has_solutions) and doubted * 3 >= max(len(questions), 4):
        for draft in questions:
            draft.doubt = draft.doubt or (draft.place, "other questions seem to hold their answers")
    return labelled(drafts, notes)


def _draft(stretch: Stretch, notes: Notes) -> Draft:
    blocks, arranger = list(stretch.blocks), Arranger(notes)
    draft = Draft(stretch.kind, stretch.place, [])
    if stretch.kind == "section":
        head = blocks[0]
        typed = NUMBERED.match(plain(head.spans))
        number, title = cut(head.spans, typed.end() if typed and typed["stop"] else 0)
        draft.label = typed["label"] if typed and number else head.marker
        draft.titles = {"title": title}
        notes.leave_out(draft.place, "the number of a section", plain(number))
        others = [span for span in head.spans if span.kind not in ("text", "code", "math")]
        blocks[0] = Block("paragraph", head.place, others)
    if stretch.kind == "question":
        heading = take_heading(blocks, NUMBERED if stretch.is_typed else None)
        draft.blocks = arranger.arrange(stretch.before + blocks)
        take_closing_points(draft.blocks, heading)
        draft.label, draft.titles = heading.label, {"title": heading.title}
        draft.points = heading.points if stretch.points is None else stretch.points
        word = re.sub(r"[(\[].*|\b[IVX]+\b", "", heading.sign).strip()
        is_typed = word and not stretch.sign.startswith("\\")
        notes.take(
            f"{stretch.sign} “{word}”" if is_typed else stretch.sign, "question", draft.place
        )
        notes.leave_out(draft.place, "the head of a question", heading.sign)
    else:
        draft.blocks = arranger.arrange(blocks, depth=2)
    draft.doubt = next(iter(arranger.doubts), None)
    return draft


def _in_question(draft: Draft, stretch: Stretch, facts: Facts) -> list[Doubt]:
    is_promised = facts.says_solutions and not (stretch.is_enclosed and facts.has_solutions)
    if is_promised and not is_solved(draft.blocks):
        return [(draft.place, "the source is one of solutions, and none is marked here")]
    return list(unmarked(draft.blocks, facts, stretch.is_enclosed))


def _in_introduction(draft: Draft, has_questions: bool, facts: Facts) -> list[Doubt]:
    text = [block for block in shown(draft.blocks) if block.kind not in ANSWERS]
    if text and any(
        b.kind in ANSWERS and "proof" not in b.name and shown(b.children[1:]) for b in draft.blocks
    ):
        return [(draft.place, "it has a solution, and so perhaps questions that were not found")]
    if text and draft.kind == "section" and (facts.has_solutions or facts.says_solutions):
        if not has_questions:
            return [(draft.place, "no question follows this text, so it may belong to a solution")]
        if COMMENTARY.search(words(draft.titles["title"])):
            return [(draft.place, "by its title, this text may belong to a solution")]
    found = sorted(set(reasons(lead(text))))
    return [(draft.place, f"this text reads like an answer (“{found[0]}”)")] if found[2:] else []
