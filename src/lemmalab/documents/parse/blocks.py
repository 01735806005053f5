"""A write-up's lines sorted into its `:::` blocks, with its comments left out.

This comes before Markdown is read, so that nothing left open in a question can run into a solution.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import NamedTuple

from lemmalab.documents.faults import Fault, Faults
from lemmalab.documents.kinds import BLOCKS, TOP, is_public, place_of
from lemmalab.documents.parse import markers
from lemmalab.documents.parse.openers import LAYOUT, Opener, read_opener, read_option
from lemmalab.errors import suggest

MAX_DEPTH = 6
INNER = "\ufdd1"  # starts the line that stands for an inner block; Unicode keeps it for such use
COMMENT = r"<!--(?:(?!<!--).)*?-->"

_COLONS = re.compile(r" *:{3,}(.*)")
_CODE = re.compile(r"(?:[ >]|[-+*] |\(?\w{1,4}[.)] )*+(`{3,}(?=[^`]*$)|~{3,})(.*)")
# Directives that hold no prose, and are read as fenced code is.
_AS_CODE = re.compile(
    r"\s*\{(?:math|code[\w-]*|tikz|image|figure(?=\} *\S+\.(?i:png|jpe?g|svg|pdf)))\}"
)
_NEAR_FENCE = re.compile(rf"^ *:: *(?:{'|'.join(BLOCKS)})\b|(?<![\\\w]):::|(?<!\\):::(?!\w)", re.I)
_CODE_SPAN = r"(?<!`)(`++).+?(?<!`)\1(?!`)"
_COMMENTS = re.compile(rf"{_CODE_SPAN}|\\.|(?P<whole>{COMMENT})|(?P<open><!--.*)")


class Line(NamedTuple):
    text: str
    number: int


@dataclass
class Draft:
    """A block whose prose is yet to be read."""

    opener: Opener
    line: int
    public: bool
    closer: str = ":::"
    name: str = ""  # the kind that heads it, if it is only set as a note
    lines: list[Line] = field(default_factory=list)
    inner: list["Draft"] = field(default_factory=list)


def read_blocks(text: str, first_line: int, public: bool, faults: Faults) -> Draft:
    """The body of a write-up, as a block that holds all the others."""
    opened = [Draft(Opener(TOP), first_line, public, closer="none")]
    rows = (Line(row, number) for number, row in enumerate(text.split("\n"), first_line))
    for written in rows:
        holder = opened[-1]
        line = written._replace(text=_without_comments(written, rows))
        fence, rest, opener = _fence(line, rows, faults)
        is_shown = holder.public and len(opened) > 1
        if opener:
            if len(opened) > MAX_DEPTH:
                raise Fault(f"blocks may nest at most {MAX_DEPTH} deep", line.number)
            opened.append(
                _open(Draft(opener, line.number, holder.public, fence), holder, line.text, faults)
            )
        elif fence.startswith(holder.closer) and not rest:
            opened.pop().lines.append(Line("", line.number))
        elif fence[:1] in (":", "{") and not rest:
            closes = f"the {holder.opener.kind} of line {holder.line} ends with {holder.closer}"
            faults.add(closes if len(opened) > 1 else f"this {fence} closes no block", line.number)
        elif fence:
            holder.lines += _code(line, fence, rows, is_shown, faults)
        elif not holder.lines and len(opened) > 1 and (option := read_option(line.text)):
            holder.opener.options.update([option])
        else:
            if is_shown and markers.marks_solution(written.text, line.text):
                faults.add(markers.REMEDY, line.number)
            # Taken for prose, a mistyped "solution" would go out with the question.
            if "::" in line.text and _NEAR_FENCE.search(
                re.sub(f"{_CODE_SPAN}|^ *%.*", "", line.text)
            ):
                faults.add("a block starts or ends with ::: on a line of its own", line.number)
            holder.lines.append(line)
    if len(opened) > 1:
        last = opened[-1]
        faults.add(f"this {last.opener.kind} block is never closed by {last.closer}", last.line)
    return opened[0]


def _fence(line: Line, rows: Iterator[Line], faults: Faults) -> tuple[str, str, Opener | None]:
    """The colons or backticks of a line, what follows them, and the block that they open."""
    if colons := _COLONS.fullmatch(line.text):
        fence, rest = ":::", colons[1].strip().rstrip(" :")
    elif code := _CODE.fullmatch(line.text):
        fence, rest = code[1], code[2].strip()
    else:
        return "", "", None
    is_directive = rest.startswith("{") and line.text.lstrip().startswith(fence)
    if not (rest and (colons or is_directive)) or _AS_CODE.match(rest):
        return fence, rest, None
    opener = read_opener(rest)
    if gate := re.fullmatch("(.+)-(start|end)", opener.kind):
        # MyST's other form: one empty directive starts the block, and another ends it.
        for inside in _code(line, fence, rows, False, faults)[1:-1]:
            if option := read_option(inside.text):
                opener.options.update([option])
            elif inside.text:
                faults.add(f"{{{opener.kind}}} holds only options", inside.number)
        opener.kind = gate[1]
        return f"{{{gate[1]}-end}}", "", opener if gate[2] == "start" else None
    return fence, rest, opener if colons or opener.kind in BLOCKS else None


def _open(draft: Draft, holder: Draft, row: str, faults: Faults) -> Draft:
    kind, outer = draft.opener.kind, holder.opener.kind
    if kind == LAYOUT:
        holder.lines.append(Line("", draft.line))
        return replace(holder, closer=draft.closer)
    # Other tools put these anywhere. Where students see neither, nothing hangs on the place.
    is_foreign = row.lstrip(" :`~").startswith("{") and kind in ("solution", "hint", "remark")
    if is_foreign and not holder.public:
        draft.name, kind, draft.opener.kind = kind, "note", "note"
    draft.public = is_public(kind, holder.public)
    if kind not in BLOCKS:
        faults.add(f"there is no block '{kind}'; {suggest(kind, BLOCKS)}", draft.line)
    elif outer == TOP and TOP not in BLOCKS[kind].holders:
        where = "the question, solution or other block that it belongs to"
        faults.add(f"this {kind} must stand inside {where}, which decides who sees it", draft.line)
    elif outer in BLOCKS and not _can_hold(holder, kind):
        message = f"this {kind} cannot stand inside the {outer} of line {holder.line}"
        faults.add(f"{message}; close that with ::: first", draft.line)
    # One that is a row of the page ends the list in which it is written.
    indent = 0 if place_of(kind) in ("statement", "answer") else len(row) - len(row.lstrip())
    holder.lines.append(Line(f"{' ' * indent}{INNER}{len(holder.inner)}", draft.line))
    holder.inner.append(draft)
    return draft


def _can_hold(holder: Draft, kind: str) -> bool:
    if place_of(holder.opener.kind) != "prose":
        return holder.opener.kind in BLOCKS[kind].holders
    place = place_of(kind)
    return place in ("prose", "nowhere") or (place == "evidence" and not holder.public)


def _code(first: Line, fence: str, rows: Iterator[Line], shown: bool, faults: Faults) -> list[Line]:
    """Fenced code, to its end."""
    as_markdown = "~" * 20 if fence == ":::" else fence
    closer = re.compile(f"[ >]*({fence}{fence[0]}*) *")
    lines = [first._replace(text=re.sub(f"{fence}{fence[0]}*", as_markdown, first.text, count=1))]
    for line in rows:
        if found := closer.fullmatch(line.text):
            for marked in (one for one in lines if shown and markers.marks_solution(one.text)):
                faults.add(markers.REMEDY, marked.number)
            return [*lines, line._replace(text=line.text.replace(found[1], as_markdown))]
        colons = _COLONS.fullmatch(line.text)
        kind = read_opener(colons[1].rstrip(" :")).kind if colons else ""
        if shown and kind in BLOCKS and not is_public(kind, True):
            raise Fault(f"this block starts inside code; close the {fence} above it", line.number)
        lines.append(line)
    raise Fault(f"this {fence} is never closed", first.number)


def _without_comments(line: Line, rows: Iterator[Line]) -> str:
    """A line, joined to the rest of the line on which a comment that starts in it ends."""
    kept, text = "", line.text
    while "<!--" in text:
        opened = next((found for found in _COMMENTS.finditer(text) if found["open"]), None)
        start = opened.start() if opened else len(text)
        kept += _COMMENTS.sub(lambda found: "" if found["whole"] else found[0], text[:start])
        if not opened:
            # Spaces before a comment ask for no line break.
            return kept.rstrip()
        inside = [text[start + 4 :]]
        while "-->" not in inside[-1] and "<!--" not in inside[-1] and (row := next(rows, None)):
            inside.append(row.text)
        inside[-1], end, text = inside[-1].partition("-->")
        # It may hold whole blocks. With half of one, it would join a solution to a question.
        whole = inside if inside[0].strip(" :") else inside[1:]
        fences = (found[1].strip(" :") for row in whole if (found := _COLONS.fullmatch(row)))
        depths = [0, *accumulate(1 if name else -1 for name in fences)]
        if not end or "<!--" in inside[-1] or min(depths) < 0 or depths[-1]:
            raise Fault("<!-- is never closed in its block; end it with -->", line.number)
    return kept + text
