"""The one table of `:::` blocks: who sees each, where it may stand, and what it takes."""

from dataclasses import dataclass, replace
from typing import Literal

TOP = "write-up"  # the holder of a block that stands in no other


@dataclass(frozen=True)
class BlockKind:
    audience: Literal["public", "private", "holder"]  # the last: whoever sees the block around it
    place: Literal["statement", "answer", "evidence", "prose", "nowhere"]  # on the page
    holders: tuple[str, ...]  # the blocks that it may stand in; see also `_can_hold` in blocks.py
    options: tuple[str, ...] = ()
    titled: bool = True
    numbered: bool = False


_ASKING = ("question", "part")
_ANSWERING = ("solution", "erratum", "pitfall", "remark", "rubric")
_ANSWER = BlockKind("private", "answer", (TOP, *_ASKING))
_EVIDENCE = BlockKind("private", "evidence", (TOP, "part", *_ANSWERING))
_PROSE = BlockKind("holder", "prose", ("introduction", "hint", *_ASKING, *_ANSWERING))
_NUMBERED = replace(_PROSE, numbered=True)

BLOCKS = {
    "introduction": BlockKind("public", "statement", (TOP,), titled=False),
    "question": BlockKind("public", "statement", (TOP,), ("space",), titled=False),
    "part": BlockKind("public", "statement", (TOP, *_ASKING), ("points", "space")),
    "hint": BlockKind("public", "statement", (TOP, *_ASKING)),
    "solution": _ANSWER,
    "rubric": _ANSWER,
    **dict.fromkeys(
        ("erratum", "pitfall", "remark"), replace(_ANSWER, holders=(TOP, *_ASKING, "solution"))
    ),
    "withheld": BlockKind("private", "answer", ()),  # all of a write-up whose front matter says so
    "given": BlockKind("private", "nowhere", (TOP, *_PROSE.holders), titled=False),
    "check": _EVIDENCE,
    "figure": _EVIDENCE,
    **dict.fromkeys(("theorem", "lemma", "proposition", "corollary", "conjecture"), _NUMBERED),
    **dict.fromkeys(("definition", "assumption", "example", "exercise", "algorithm"), _NUMBERED),
    "aside": _NUMBERED,
    "proof": _PROSE,
    "note": _PROSE,
}


def place_of(kind: str) -> str:
    """Where a node of this kind goes: what is no block is prose."""
    return BLOCKS[kind].place if kind in BLOCKS else "prose"


def is_public(kind: str, in_public: bool) -> bool:
    """Whether students see a node of this kind, given whether they see what holds it."""
    return in_public and (kind not in BLOCKS or BLOCKS[kind].audience in ("public", "holder"))
