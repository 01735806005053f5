"""Signs that text which students would get may hold an answer."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

from lemmalab.importer.blocks import (
    OBJECT,
    Block,
    Place,
    Span,
    all_spans,
    has_words,
    plain,
    shown,
    walk,
    words,
)
from lemmalab.importer.names import says_solutions
from lemmalab.importer.phrases import HINT, POINTS, PROOF, asks, last_request, markers, reasons
from lemmalab.importer.structure.roles import ANSWERS

Doubt = tuple[Place, str]

ASKS_NOTHING = "asks nothing"
_LONG = 60  # words
_TICKS = re.compile(r"[✓✔☑☒●■]|\\(?:checkmark|blacksquare|boxtimes|CIRCLE)\b")
_STRESSED = re.compile(r"\\(?:boxed|fbox|color|textcolor|colorbox)\b")


@dataclass(frozen=True)
class Facts:
    """Of the whole source."""

    main: str
    says_solutions: bool  # its title or its file's name
    has_solutions: bool
    declares_solutions: bool  # by a command, an environment or a switch, and not only by words


def signs(blocks: list[Block], facts: Facts, home: str) -> Iterator[Doubt]:
    """Those that count wherever students would see them. The question starts in the file `home`."""
    for block in walk(blocks, ANSWERS):
        code = [Span("code", block.text, block.place, role=block.role)] * (block.kind == "code")
        for span in all_spans(block.spans + code):
            if plain([span]).strip():
                yield from _signs_of(span, (home, facts.main))
        notes = [span.children for span in all_spans(block.spans) if span.children]
        for found in (found for spans in (block.spans, *notes) for found in markers(spans)):
            yield block.place, f"“{found[0].strip()}” may head a solution"
        if block.kind == "list" and 0 < sum(map(_is_ticked, block.children)) < len(block.children):
            yield block.place, "some of these choices are marked, and others not"


def _signs_of(span: Span, own_files: tuple[str, ...]) -> Iterator[Doubt]:
    if span.role and span.role.kind == "doubt":
        yield (
            span.role.place,
            f"{span.role.sign} may hold a solution; --solution or --public would say",
        )
    if "white" in span.style and "box" not in span.style:
        yield span.place, "it has text that is white, or may be"
    if span.kind == "image" and re.search(r"\bclip\b", span.form):
        yield span.place, f"students would get all of {span.text}, which the source crops"
    if span.kind != "text":
        for name in filter(says_solutions, re.findall(r"\\([A-Za-z]+) *[{\[]", span.text)):
            yield span.place, f"\\{name} may hold a solution, where it cannot be taken out"
    files = [span.text] * (span.kind == "image")
    if span.place.file not in own_files:
        files.append(os.path.relpath(span.place.file, PurePath(own_files[0]).parent))
    for file in filter(says_solutions, files):
        yield span.place, f"{file} is named as a solution"


def _is_ticked(item: Block) -> bool:
    spans = [span for span in _spans([item]) if has_words([span])]
    is_styled = all(span.style & {"strong", "colour", "box", "u"} for span in spans)
    has_tick = any(_TICKS.search(span.text) for span in _spans([item]) if span.kind != "comment")
    return has_tick or (bool(spans) and is_styled)


def unmarked(
    blocks: list[Block], facts: Facts, is_enclosed: bool, stem: str = ""
) -> Iterator[Doubt]:
    """Those of an answer that nothing marks. `stem` is the text of the question around a part."""
    stem += _text([block for block in blocks if block.kind != "part"])
    solved = [
        at for at, block in enumerate(blocks) if any(one.kind in ANSWERS for one in walk([block]))
    ]
    last = max((at for at in solved if blocks[at].kind in ANSWERS), default=-1)
    for at, block in enumerate(blocks):
        if block.kind == "part" and (at > last or at in solved):
            yield from unmarked(block.children, facts, is_enclosed, stem)
    if solved:
        yield from _around_solutions(blocks, solved, facts, is_enclosed, stem)
        return
    parts = [at for at, block in enumerate(blocks) if block.kind == "part"]
    own = _prose(blocks[max(parts, default=-1) + 1 :])
    if own and not parts and facts.has_solutions and not facts.declares_solutions:
        yield own[0].place, "no solution is marked here, as others are"
    elif problem := _as_answer(own, is_enclosed, stem):
        yield own[0].place, f"no solution is marked, and the text {problem}"


def _around_solutions(
    blocks: list[Block], solved: list[int], facts: Facts, is_enclosed: bool, stem: str
) -> Iterator[Doubt]:
    first = blocks[solved[0]]
    before, after = _prose(blocks[: solved[0]]), _prose(blocks[solved[-1] :])
    # A proof proves a claim, which may stand before it and be the answer.
    may_claim = first.kind in ANSWERS and PROOF.search(first.name) and not is_enclosed
    if may_claim and asks(_text(before)) and (problem := _as_answer(before, False, stem)):
        yield before[0].place, f"the text before a proof {problem}"
    later = _prose(blocks[solved[0] :])
    if len(found := sorted(set(reasons(_text(later))))) > 1:
        yield later[0].place, f"text after a solution reads like more of it (“{found[0]}”)"
    # Where solutions are declared, what follows them may be meant for students.
    if problem := _as_answer(after, facts.declares_solutions, stem):
        yield after[0].place, f"text after a solution {problem}"


def _as_answer(blocks: list[Block], is_enclosed: bool, stem: str) -> str:
    """How these read like one, or "". What an environment encloses needs a plainer sign."""
    text = _text(blocks)
    rest = HINT.split(text[last_request(text) :])[0]
    if found := reasons(rest) or reasons(text)[2:]:
        return f"reads like an answer (“{found[0]}”)"
    for span in _spans(blocks):
        if _is_stressed(span, {"colour"} if is_enclosed else {"colour", "box"}):
            return f"has something coloured or boxed (“{words([span])[:30]}”)"
    if is_enclosed or not blocks:
        return "goes on long after what it asks" if len(rest.split()) > _LONG else ""
    if not asks(stem):
        return ASKS_NOTHING
    later = rest.partition("\n\n")[2]
    goes_on = re.search(rf"\w|{OBJECT}", re.sub(r"(?i)good luck|have fun|the end", "", later))
    ending = text[: len(text) - len(later)].rstrip()[-1:]
    is_announced = ending not in f".?!{OBJECT}" and later.count("\n\n") < 6
    return "goes on after what it asks" if goes_on and not is_announced else ""


def _is_stressed(span: Span, styles: set[str]) -> bool:
    if span.kind in ("math", "display") and _STRESSED.search(span.text):
        return True
    return bool(span.style & styles) and has_words([span]) and not POINTS.search(span.text)


def _prose(blocks: list[Block]) -> list[Block]:
    return [block for block in shown(blocks) if block.kind not in ("part", "hint", *ANSWERS)]


def _spans(blocks: list[Block]) -> Iterator[Span]:
    return all_spans(span for block in walk(blocks, ANSWERS) for span in block.spans)


def _text(blocks: list[Block]) -> str:
    texts = (
        OBJECT if one.kind == "code" else plain(one.spans)
        for one in walk(blocks, (*ANSWERS, "hint"))
    )
    return "\n\n".join(texts)
