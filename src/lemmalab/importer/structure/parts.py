"""The blocks of one question, arranged as its statement, parts, hints and solutions."""

import re
from dataclasses import dataclass, field

from lemmalab.documents.numbering import ROMAN
from lemmalab.documents.parse.structure import MAX_PARTS
from lemmalab.importer.blocks import (
    Block,
    Place,
    Span,
    as_spans,
    cut,
    is_blank,
    paragraph,
    plain,
    unseen,
    walk,
    words,
)
from lemmalab.importer.notes import Notes
from lemmalab.importer.phrases import HINT, POINTS, PROOF, asks, reasons
from lemmalab.importer.structure.headings import (
    LETTERED,
    NUMBERED,
    named,
    take_closing_points,
    take_heading,
)
from lemmalab.importer.structure.roles import ANSWERS

SOLVING = ("marker", *ANSWERS)
_SERIES = (list("abcdefghijklmnopqrstuvwxyz"), ROMAN, [str(n) for n in range(1, 27)])


def is_solved(blocks: list[Block]) -> bool:
    return any(block.kind in SOLVING for block in walk(blocks))


def lead(blocks: list[Block]) -> str:
    """The text before the first solution."""
    end = next((at for at, block in enumerate(blocks) if block.kind in SOLVING), len(blocks))
    return "\n".join(plain(block.spans) for block in walk(blocks[:end], SOLVING))


def with_following(holder: Block, after: list[Block]) -> list[Block]:
    """What an environment holds, and what follows it. That answers it, unless it asks for more."""
    first = next((at for at, block in enumerate(after) if not is_blank(block)), None)
    if (
        not holder.children
        or first is None
        or after[first].kind in ("part", "marker", "introduction")
    ):
        return holder.children + after
    inside = list(holder.children)
    while after and (after[0].kind in (*ANSWERS, "hint") or is_blank(after[0])):
        inside.append(after.pop(0))
    text = lead(after[: next((at for at, b in enumerate(after) if b.kind == "part"), None)])
    goes_on = is_solved(after) and asks(text) and not reasons(text)
    if not after or goes_on or not text.strip() or after[0].kind in ("part", "marker"):
        return inside + after
    sign = f"the text after {holder.name.replace('begin', 'end')}"
    return [*inside, Block("marker", after[0].place, name=sign), *after]


@dataclass
class Arranger:
    notes: Notes
    doubts: list[tuple[Place, str]] = field(default_factory=list)

    def arrange(self, blocks: list[Block], depth: int = 0) -> list[Block]:
        """`depth` is the number of parts that they are in."""
        starts, pattern = _starts(blocks) if depth < 2 else ([], None)
        made = self._run(blocks[: starts[0] if starts else None], depth)
        parts = []
        for start, end in zip(starts, [*starts[1:], None], strict=False):
            first, rest = blocks[start], blocks[start + 1 : end]
            inside = with_following(first, rest) if first.kind == "part" else [first, *rest]
            parts.append(self._part(first, inside, depth, pattern))
        answered = [part for part in parts if is_solved(part.children)]
        if len(parts) > 1 and answered == parts[-1:]:  # one solution for them all
            last = parts[-1].children
            at = next((at for at, block in enumerate(last) if block.kind in ANSWERS), len(last))
            parts[-1].children, parts = last[:at], parts + last[at:]
        return made + parts

    def _part(
        self, first: Block, inside: list[Block], depth: int, pattern: re.Pattern[str] | None
    ) -> Block:
        heading = take_heading(inside, pattern)
        children = self.arrange(inside, depth + 1)
        take_closing_points(children, heading)
        sign = (
            first.name
            if first.kind in ("part", "item")
            else f"“{heading.sign.strip() or 'a heading'}”"
        )
        self.notes.take(re.sub(r"\b[b-z]\b", "a", sign), "part", first.place)
        self.notes.leave_out(first.place, "the head of a part", heading.sign)
        points = heading.points if first.points is None else first.points
        return Block("part", first.place, heading.title, children, points=points, role=first.role)

    def _run(self, blocks: list[Block], depth: int) -> list[Block]:
        made: list[Block] = []
        for at, block in enumerate(blocks):
            if block.kind == "marker":
                return [*made, self._solution(block, blocks[at + 1 :])]
            if block.kind in (*ANSWERS, "hint"):
                self.notes.take(block.name, block.kind, block.place)
                made += self._hint(block) if block.kind == "hint" else [block]
            elif block.kind == "paragraph" and HINT.match(plain(block.spans)):
                self.notes.take("“Hint:”", "hint", block.place)
                made += self._hint(Block("hint", block.place, children=[block]))
            elif block.kind == "list" and depth < 2 and _are_parts(block, made):
                made += [self._item(item, block, depth) for item in block.children]
            elif block.kind in ("part", "question", "introduction"):
                made += self._run(block.children, depth)
            else:
                answers = self._lifted(block)
                made += [block, *answers]
        return made

    def _item(self, item: Block, holder: Block, depth: int) -> Block:
        item.name = "\\part" if holder.name == "parts" else f"\\item of {holder.name}"
        is_labelled = bool(plain(item.spans).strip())
        label = [Block("heading", item.place, item.spans)] if is_labelled else paragraph(item.spans)
        pattern = LETTERED if is_labelled and LETTERED.match(plain(item.spans)) else None
        return self._part(item, label + item.children, depth, pattern)

    def _solution(self, marker: Block, rest: list[Block]) -> Block:
        self.notes.take(marker.name, "solution", marker.place)
        # A proof or a final answer may well come twice in one solution.
        is_once = marker.text and not (PROOF.search(marker.text) or "answer" in marker.text.lower())
        again = [
            other
            for other in walk(rest, ANSWERS)
            if other.kind == "marker" and other.name == marker.name
        ]
        if is_once and again and asks(lead(rest)):
            self.doubts.append(
                (again[0].place, f"a second {marker.name}: where does the first end?")
            )
        return Block("solution", marker.place, children=[marker, *rest], name=marker.name)

    def _hint(self, hint: Block) -> list[Block]:
        answers = self._lifted(hint)
        first = next((block for block in hint.children if not is_blank(block)), None)
        if first and (found := HINT.match(text := plain(first.spans))):
            before, first.spans = cut(first.spans, found.end())
            if found[0].lstrip()[0] in "([" and text.rstrip(" .\n")[-1:] in ")]":
                end = len(text.rstrip(" .\n")) - found.end()
                first.spans = cut(first.spans, end - 1)[0] + cut(first.spans, end)[1]
            first.spans += unseen(before)
            if is_blank(first) and len(hint.children) == 1:  # it only heads what follows
                return paragraph(before + first.spans) + answers
        return [hint, *answers]

    def _lifted(self, block: Block) -> list[Block]:
        """The solutions inside a list or a theorem, which cannot stand there."""
        answers: list[Block] = []
        kept: list[Block] = []
        for at, child in enumerate(block.children):
            if child.kind == "marker":
                answers.append(self._solution(child, block.children[at + 1 :]))
                break
            if child.kind in ANSWERS:
                self.notes.take(child.name, child.kind, child.place)
                answers.append(child)
            else:
                answers += self._lifted(child)
                kept.append(child)
        block.children = kept
        if block.kind == "item" and (label := block.marker or words(block.spans)):
            for answer in answers:
                answer.spans = [Span("text", f"{label} ", block.place), *answer.spans]
        return answers


def _are_parts(block: Block, before: list[Block]) -> bool:
    items = block.children
    if len(items) + sum(one.kind == "part" for one in before) > MAX_PARTS:
        return False
    if block.name == "parts" or is_solved(items):
        return True
    texts = [plain(as_spans([item])).strip() for item in items]
    is_counted = block.name == "enumerate" or all(
        LETTERED.match(plain(item.spans)) for item in items
    )
    are_asked = sum(bool(asks(text) or POINTS.match(text)) for text in texts) * 2 >= len(items)
    return is_counted and are_asked and len(items) > 1


def _starts(blocks: list[Block]) -> tuple[list[int], re.Pattern[str] | None]:
    """Where the parts start that are in no list, and the pattern of their letters."""
    own = [at for at, block in enumerate(blocks) if block.kind in ("part", "question")]
    if own:
        return [at for at in own if blocks[at].name == blocks[own[0]].name][:MAX_PARTS], None
    answer = next((at for at, block in enumerate(blocks) if block.kind == "marker"), len(blocks))
    headings = [at for at, block in enumerate(blocks) if block.kind == "heading" or named(block)]
    if headings and headings[0] < answer:
        level = min(blocks[at].level for at in headings if at < answer)
        same = [at for at in headings if blocks[at].level == level][:MAX_PARTS]
        runs = [blocks[start + 1 : end] for start, end in zip(same, [*same[1:], None], strict=True)]
        is_lettered = all(LETTERED.match(plain(blocks[at].spans)) for at in same)
        if len(same) > 1 and sum(map(is_solved, runs)) > 1 and not is_lettered:
            # After a marker, a heading with no solution of its own is one within that solution.
            return [
                at for at, run in zip(same, runs, strict=True) if at < answer or is_solved(run)
            ], None
    for pattern in (LETTERED, NUMBERED):
        for series in _SERIES:
            starts = _in_order(blocks, pattern, series)
            is_sure = pattern is LETTERED or is_solved(
                blocks[starts[0] : starts[-1]] if starts else []
            )
            if len(starts) > 1 and starts[0] < answer and is_sure:
                return starts, pattern
    return [], None


def _in_order(blocks: list[Block], pattern: re.Pattern[str], series: list[str]) -> list[int]:
    starts: list[int] = []
    for at, block in enumerate(blocks):
        found = block.kind in ("paragraph", "heading") and pattern.match(plain(block.spans))
        label = next(filter(None, found.groups())).lower() if found else ""
        if starts and label == series[0]:  # the letters start again, in an answer
            break
        if len(starts) < MAX_PARTS and label == series[len(starts)]:
            starts.append(at)
    return starts
