"""The formulas in a write-up's prose, each with what its sentence says of it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lemmalab.documents.parse.blocks import COMMENT
from lemmalab.documents.parse.spans import find_spans

# The last of these before a formula says whether its sentence supposes it or claims it.
_CUE = re.compile(
    r"\b(?:contradiction|contrary|otherwise|cases?"
    r"|(?P<supposes>let|suppose|assume|fix|given|consider|define|denote|take|put|set|where"
    r"|soit|soient|sei|seien)|(?P<ranges>for|with|if|whenever|pour|für)"
    r"|show|prove|then|deduce|conclude|verify|hence|thus|so|therefore|get|have|obtain|find|gives"
    r")\b|[.?!](?=\s)",
    re.I,
)
_NOT_PROSE = rf"\A---.*?^---|^ *(`{{3,}}).*?^ *\1|{COMMENT}|^::: *given.*?^:::|^ *:::[^\n]*"
_PREDICATE = re.compile(r"\s+(?:be|is|are|an?)\s(?:i\.i\.d\.|[\w\s,-])*")
_OTHER_SUBJECT = r"\b(?:such|that|with|let|of|on|where|for)\b"


class Mention(NamedTuple):
    tex: str
    line: int
    cue: str  # supposes, ranges, or ""
    words: str  # those that describe it, such as "a positive integer"
    is_display: bool


def mentions(text: str) -> Iterator[Mention]:
    text = re.sub(
        _NOT_PROSE, lambda found: "." + "\n" * found[0].count("\n"), text, flags=re.S | re.M
    )
    spans = [span for span in find_spans(text) if span.kind in ("math", "display")]
    ends = [0, *(span.end for span in spans)]
    starts = [*(span.start for span in spans[1:]), len(text)]
    cue, line = "", 1
    for span, start, end in zip(spans, ends, starts, strict=False):
        before = text[start : span.start]
        for found in _CUE.finditer(before):
            cue = found.lastgroup or ""
        line += before.count("\n")
        words = _description(before, text[span.end : end])
        yield Mention(bare(span.text), line, cue, words, span.kind == "display")
        line += text.count("\n", span.start, span.end)
        cue = "" if span.text.rstrip().endswith(".") else cue


def _description(before: str, after: str) -> str:
    """What follows "be", or else the words that lead up to it, as in "a convex function $f$"."""
    if predicate := _PREDICATE.match(after):
        return " ".join(re.split(_OTHER_SUBJECT, predicate[0])[0].split())
    near = re.split(rf"{_OTHER_SUBJECT}|\b(?:and|be|is|are)\b|[,;:]|\.\s(?=[A-Z])", before)[-1]
    return " ".join(near.split()[-5:])


def bare(tex: str) -> str:
    return " ".join(tex.split()).rstrip(".,; ")
