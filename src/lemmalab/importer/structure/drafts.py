"""The write-ups that are to be, and their labels."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from string import ascii_uppercase

from lemmalab.documents.outline import label_order
from lemmalab.importer.blocks import Block, Place, Span
from lemmalab.importer.notes import Notes


@dataclass(eq=False)
class Draft:
    kind: str  # sheet, section or question
    place: Place
    blocks: list[Block]
    label: str = ""
    titles: dict[str, list[Span]] = field(default_factory=dict)  # by their key in the front matter
    points: float | None = None
    doubt: tuple[Place, str] | None = None  # why it is withheld


def labelled(drafts: list[Draft], notes: Notes) -> list[Draft]:
    """With the source's numbers where they give its order, and each section's in front."""
    groups: dict[Draft, list[Draft]] = {}  # the sheet's own questions, then each section's
    for draft in drafts:
        if draft.kind == "question":
            groups[next(reversed(groups))].append(draft)
        else:
            groups[draft] = []
    count = 0
    for inside in groups.values():
        _renumber(inside, count)
        count += len(inside)
    own = groups.pop(drafts[0])
    prefixes = [_prefix(section, inside) for section, inside in groups.items()]
    if not _rise([*(draft.label for draft in own), *prefixes]):
        # Numbers that go on through the sections are kept, behind letters.
        go_on = _rise([draft.label for draft in drafts if draft.kind == "question"])
        letters = (first + last for first in ("", *ascii_uppercase) for last in ascii_uppercase)
        prefixes = [next(letters, "Z") if own or go_on else str(n + 1) for n in range(len(groups))]
    for prefix, (section, inside) in zip(prefixes, groups.items(), strict=True):
        section.label = prefix
        notes.take("a heading", "section", section.place)
        for draft in inside:
            draft.label = f"{prefix}.{draft.label.removeprefix(f'{prefix}.')}"
    return drafts


def _renumber(questions: list[Draft], before: int) -> None:
    """Unless their own labels rise. One that is lost stays in the title, unless all share it."""
    labels = [draft.label for draft in questions]
    if _rise(labels) and all(label[0].isdigit() or not before for label in labels):
        return
    is_uniform = len(labels) > len(set(labels)) == 1
    for number, draft in enumerate(questions, 1 + before * (not any(labels))):
        if draft.label not in ("", str(number)) and not is_uniform:
            draft.titles["title"].insert(0, Span("text", f"({draft.label}) ", draft.place))
        draft.label = str(number)


def _prefix(section: Draft, questions: list[Draft]) -> str:
    heads = {draft.label.rpartition(".")[0] for draft in questions}
    own = section.label if re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9.]{0,4}", section.label) else ""
    return heads.pop() if len(heads) == 1 and "" not in heads else own


def _rise(labels: list[str]) -> bool:
    return all(labels) and all(label_order(a) < label_order(b) for a, b in pairwise(labels))
