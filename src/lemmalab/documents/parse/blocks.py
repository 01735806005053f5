"""A write-up's text to its front matter and `:::` blocks."""

import posixpath
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from lemmalab.documents.inputs import Source
from lemmalab.documents.parse.frontmatter import read_header
from lemmalab.documents.parse.markdown import read_prose
from lemmalab.documents.parse.spans import Line, mask
from lemmalab.documents.tree import EVIDENCE, PRIVATE, PUBLIC, Block, Fault, Writeup, faults_in
from lemmalab.errors import suggest

MAX_CHARACTERS = 200_000

_KINDS = PUBLIC + PRIVATE + EVIDENCE
_FENCE = re.compile(r"\s*:{3,}\s*(?:\{\s*\.?(\w+)\s*\}|([^\s:]*))\s*(.*?)[\s:]*")
_NEAR_FENCE = re.compile(
    rf"\s*::\s*(?:{'|'.join(_KINDS)})\b|.*\S\s*:::+\s*(?:{'|'.join(_KINDS)})?\s*$", re.I
)
_NAMES = {
    "check": (r"\w+\.\w+", "EXPERIMENT.CLAIM"),
    "figure": (r"\w+(\.\w+)?", "EXPERIMENT, or EXPERIMENT.NAME for plot_NAME"),
}


@dataclass
class _Draft:
    kind: str
    argument: str
    line: int
    lines: list[Line] = field(default_factory=list)


def read_writeup(source: Source) -> Writeup:
    """Parse a write-up. Its formulas and placeholders are checked by `read_outline`."""
    with faults_in(source.path):
        text = _clean(source.text)
        folder, name = posixpath.split(source.path)
        header, end = read_header(text, is_sheet=name.lower() == "sheet.md")
        lines, spans = mask(text[end:], text.count("\n", 0, end) + 1)
        blocks = tuple(
            Block(draft.kind, draft.argument, draft.line, read_prose(draft.lines, spans, folder))
            for draft in _drafts(lines, text.split("\n"))
        )
        asked = [block for block in blocks if block.kind == "question"]
        if header.kind == "question" and not asked:
            raise Fault("a write-up with a label needs a '::: question' block", 1)
        if header.kind != "question" and asked:
            raise Fault(f"a {header.kind} has an introduction, not a question", asked[0].line)
        return Writeup(source.path, header, blocks)


def _clean(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise Fault(f"a write-up may have at most {MAX_CHARACTERS:,} characters", 1)
    text = unicodedata.normalize("NFC", re.sub("[\u200b\ufeff\x1a]", "", text)).expandtabs(4)
    if control := re.search("[\0-\t\v-\x1f\x7f\ufdd0\ufdd1]", text):
        line = text.count("\n", 0, control.start()) + 1
        raise Fault(f"the control character U+{ord(control[0]):04X} cannot be shown", line)
    # Markdown would make a line break of two trailing spaces, which nobody can see.
    return "\n".join(line.rstrip() for line in text.split("\n"))


def _drafts(lines: Sequence[Line], original: Sequence[str]) -> list[_Draft]:
    drafts: list[_Draft] = []
    opened: list[_Draft] = []
    for line in lines:
        fence = _FENCE.fullmatch(line.text)
        if line.is_code:
            if fence and (fence[1] or fence[2]).lower() in PRIVATE:
                raise Fault("this block starts inside code; close the ``` above it", line.number)
            fence = None
        if not fence:
            # Taken for prose, a mistyped "solution" would go out with the question.
            if not line.is_code and _NEAR_FENCE.match(line.text):
                raise Fault("a block starts or ends with ::: on a line of its own", line.number)
            if opened:
                opened[-1].lines.append(line)
            elif line.text.strip():
                raise Fault("this text is outside any ::: block", line.number)
        elif kind := (fence[1] or fence[2]).lower():
            # The line as written, since a title keeps its maths as text.
            written = _FENCE.fullmatch(re.sub("<!--.*?(-->|$)", "", original[line.number - 1]))
            draft = _Draft(kind, (written or fence)[3], line.number)
            _check_opening(draft, opened)
            if opened:
                opened[-1].lines.append(Line("", line.number))
            drafts.append(draft)
            opened.append(draft)
        elif opened:
            opened.pop()
        else:
            raise Fault("this ::: closes no block", line.number)
    if opened:
        raise Fault(f"this {opened[-1].kind} block is never closed by :::", opened[-1].line)
    return drafts


def _check_opening(draft: _Draft, opened: Sequence[_Draft]) -> None:
    kind, line = draft.kind, draft.line
    if kind not in _KINDS:
        raise Fault(f"there is no block '{kind}'; {suggest(kind, _KINDS)}", line)
    if opened and not (kind in EVIDENCE and opened[-1].kind in PRIVATE):
        outer = opened[-1]
        message = f"a {kind} cannot stand inside the {outer.kind} of line {outer.line}"
        raise Fault(f"{message}; close that with ::: first", line)
    if kind in _NAMES and not re.fullmatch(_NAMES[kind][0], draft.argument):
        raise Fault(f"write '::: {kind} {_NAMES[kind][1]}'", line)
    if kind in ("introduction", "question") and draft.argument:
        raise Fault(f"'::: {kind}' takes no title; start its text on the next line", line)
