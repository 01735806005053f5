"""The words with which people head a question, a solution or a hint, and give points."""

import re
from collections.abc import Sequence

from lemmalab.importer import vocabulary as known
from lemmalab.importer.blocks import OBJECT, Span, cut, plain

_WHICH = (
    r" (?:to|of|for|de|du|zu|zur) [^.:\n]{1,40}?| ?#?\(?\d[\d.]{0,5}[a-z]?\)?| ?\([^()]{1,30}\)"
)
MARKER = re.compile(
    rf"(?P<word>(?:{known.BEFORE_SOLUTION} )?(?:{known.SOLUTION}|{known.PROOF}))(?:{_WHICH})?"
    r"\s*(?P<stop>[:：.–—]+|-\s)?[\])]?",
    re.I,
)
PROOF = re.compile(known.PROOF, re.I)
COMMENTARY = re.compile(rf"\b(?:{known.COMMENTARY}|{known.SOLUTION}\b)", re.I)
HINT = re.compile(rf"[\s(\[]*{known.HINT}(?: \d)?\s*[:.]\s*")
QUESTION = rf"(?:{known.BEFORE_QUESTION} )?{known.QUESTION}"
GENERAL = re.compile(rf"(?:general |important |submission )?{known.GENERAL}", re.I)
_NUMBER = r"([0-9]{1,3}(?:[.,][0-9]{1,2})?)"
POINTS = re.compile(
    rf"[(\[]\s*(?:total:? *)?{_NUMBER}\s*{known.POINTS}\.?(?: total)?\s*[)\]][.:]?"
    rf"|(?<![\w+=/(\[]){_NUMBER}\s*(?:points?|pts?|marks?)\s*[.:]?\s*$",
    re.I,
)
_CLAUSE = rf"^|[.:;,!)\]\n{OBJECT}]\s*"
_ASKING = re.compile(rf"\?|(?:{_CLAUSE}|\b{known.BEFORE_ASKING}\s+){known.ASKING}\b", re.I)
_REASONING = re.compile(
    rf"(?:{_CLAUSE}){known.CONCLUDING}\b(?! (?:far|that|{known.ASKING})\b)|\b{known.REASONING}\b"
    r"|(?:^|[.?\n]\s*)(?-i:Yes|No|True|False|TRUE|FALSE)\s*(?:[.,:!]|$)|[∎■✓✔☑☒]",
    re.I,
)
_STYLES = {"strong", "em", "u", "smallcaps", "colour", "large", "box"}


def as_points(text: str) -> float | None:
    found = re.fullmatch(r"\s*([0-9]{0,4}(?:[.,][0-9]+)?)\s*", text.replace(" ", ""))
    return float(found[1].replace(",", ".")) if found and found[1] else None


def asks(text: str) -> bool:
    """Whether it has a question mark, or a clause that starts with an order."""
    return bool(_ASKING.search(text.strip()))


def reasons(text: str) -> list[str]:
    """The phrases in it that an answer has more often than a question."""
    return [found[0].strip(" \n.:,;?\ufffc") for found in _REASONING.finditer(text)]


def last_request(text: str) -> int:
    """Where the last sentence ends that asks for something, or 0."""
    start = max((found.end() - 1 for found in _ASKING.finditer(text)), default=None)
    end = re.compile(r"[.?!](?=\s|$)|\n\n|$").search(text, start or 0)
    return end.end() if end and start is not None else 0


def styled_run(spans: Sequence[Span], start: int = 0) -> int:
    """Where the emphasis ends that the text at this position has; `start` if it has none."""
    end, style = start, None
    for span in cut(spans, start)[1]:
        text = plain([span])
        if text.strip():
            style = span.style & _STYLES if style is None else style
            if not style or not style <= span.style:
                break
        end += len(text)
    return end if style else start


def markers(spans: Sequence[Span]) -> list[re.Match[str]]:
    """The words in a paragraph that head a solution, such as a bold "Answer:"."""
    text = plain(spans)
    return [found for found in MARKER.finditer(text) if _heads(found, text, spans)]


def opening_marker(spans: Sequence[Span]) -> int:
    """Where the marker ends that a paragraph starts with, or 0."""
    first = next(iter(markers(spans)), None)
    return first.end() if first and not re.search(r"\w", first.string[: first.start()]) else 0


def _heads(found: re.Match[str], text: str, spans: Sequence[Span]) -> bool:
    before, after = text[max(found.start() - 30, 0) : found.start()], text[found.end() :]
    if before[-1:].isalnum() or (
        not found["stop"] and after[:1].isalnum() and found[0][-1].isalnum()
    ):
        return False
    is_capital, has_colon = not found[0][0].islower(), ":" in (found["stop"] or "")
    starts_line = not re.search(r"[\w\ufffc]", before)
    if starts_line and (is_capital or has_colon) and (found["stop"] or not after.strip()):
        return True
    end = styled_run(spans, found.start())
    is_styled = end >= found.end("word") and (
        starts_line or styled_run(spans, found.start() - 2) < end
    )
    starts_sentence = starts_line or bool(re.search(rf"(?:[.?!:\n{OBJECT})\]]\s*|[(\[])$", before))
    if is_styled and (is_capital or has_colon):
        stands_alone = end <= found.end() + 1 and not after.lstrip()[:1].islower()
        return has_colon or (starts_sentence and bool(found["stop"] or stands_alone))
    return (
        is_capital
        and starts_sentence
        and (has_colon or (before[-1:] in "([" and bool(found["stop"])))
    )
