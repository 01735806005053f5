"""Solutions that are gathered at the end of a sheet, put back with their questions."""

import re
from itertools import pairwise

from lemmalab.importer.blocks import Block, as_spans, paragraph, plain, shown
from lemmalab.importer.notes import Notes
from lemmalab.importer.phrases import PROOF
from lemmalab.importer.structure.drafts import Draft
from lemmalab.importer.structure.headings import NUMBERED, take_heading
from lemmalab.importer.structure.parts import is_solved
from lemmalab.importer.structure.questions import stretches
from lemmalab.importer.structure.roles import marked

Answer = tuple[str, list[Block]]  # with the label that it has, if any


def answer_key(blocks: list[Block]) -> tuple[list[Block], list[Block]]:
    """The blocks before a heading such as "Solutions", and those from there on."""
    # A proof may stand among the questions.
    solved = (at for at, b in enumerate(blocks) if is_solved([b]) and not PROOF.search(b.name))
    at = next(solved, 0)
    key = blocks[at:]
    if at and key[0].kind == "solution" and len(shown(key)) == 1:  # all under one switch
        key = [one for block in key[0].children for one in marked(block)] + key[1:]
    if at and (first := shown(key)[0]).kind == "marker":
        found = stretches(blocks[:at], blocks[at].place)
        is_plural = re.match(r"(?i)\w*(?:s|ungen)\b|answer key", first.text)
        is_first = re.search(r"(?<![\d.])1\W*$", first.text)
        if (is_plural or is_first) and sum(one.kind == "question" for one in found) > 1:
            return blocks[:at], [first, *(block for block in key if block is not first)]
    return blocks, []


def attach(key: list[Block], questions: list[Draft], notes: Notes) -> None:
    """Each answer goes with the question of its number, or else with the one before."""
    if not key:
        return
    notes.take(key[0].name, "solution", key[0].place)
    before, answers = _by_markers(key) or _as_questions(key, notes)
    target, by_label = questions[-1], {draft.label: draft for draft in questions}
    by_key = {s.text: one for one in questions for s in as_spans(one.blocks) if s.kind == "label"}
    target.blocks.append(Block("solution", key[0].place, children=before))
    for at, (label, blocks) in enumerate(answers):
        cited = [span.text for span in as_spans(shown(blocks)[:1])[:4] if span.kind == "reference"]
        if cited and cited[0] in by_key and len(plain(shown(blocks)[0].spans)) < 40:
            target = by_key[cited[0]]  # as in "Solution to Exercise \ref{...}"
        elif label in by_label and len(by_label) == len(questions):
            target = by_label[label]
        elif len(answers) == len(questions):
            target = questions[at]
        target.blocks.append(Block("solution", [*shown(blocks), key[0]][0].place, children=blocks))


def _by_markers(key: list[Block]) -> tuple[list[Block], list[Answer]] | None:
    """Such as "Solution 2."."""
    numbers = {
        at: re.search(r"\d[\w.]*\w|\d", b.text) for at, b in enumerate(key) if b.kind == "marker"
    }
    labels = {at: found[0] for at, found in numbers.items() if found}
    answers = [(labels[start], key[start:end]) for start, end in pairwise([*labels, len(key)])]
    return (key[: min(labels)], answers) if labels else None


def _as_questions(key: list[Block], notes: Notes) -> tuple[list[Block], list[Answer]]:
    """In any form that questions may have."""
    top, *rest = stretches(key[1:], key[0].place)
    answers: list[Answer] = []
    for one in rest:
        heading = take_heading(one.blocks, NUMBERED if one.is_typed else None)
        notes.leave_out(one.place, "the head of a solution", heading.sign)
        answers.append(
            (heading.label * (one.kind == "question"), paragraph(heading.title) + one.blocks)
        )
    return [key[0], *top.blocks], answers
