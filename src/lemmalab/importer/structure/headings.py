"""The number, title and points with which a question or a part starts."""

import re
from dataclasses import dataclass, field

from lemmalab.importer.blocks import Block, Span, cut, has_words, is_blank, paragraph, plain, unseen
from lemmalab.importer.phrases import POINTS, QUESTION, as_points, asks, styled_run

MAX_TITLE = 90  # characters, past which it is the start of the statement

_COUNT = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_LABEL = r"(?:[A-Z][.-]?)?\d{1,4}(?:[.-]\d+)*(?:\.? ?\(?[a-z]\)|[a-z]\b)?|(?-i:[IVX]+|[A-Z])\b(?!')"
_LABEL += rf"|(?:{'|'.join(_COUNT)})\b"
NAMED = re.compile(
    rf"[\s\W]*?(?P<word>{QUESTION})(?![^\W\d])\.?\s*(?:no\.?|nr\.?|n°|#)?\s*(?P<label>{_LABEL})?",
    re.I,
)
NUMBERED = re.compile(
    r"\s*\(?#?(?P<label>(?:[A-Z]\.?)?\d{1,2}(?:\.\d{1,2})*[a-z]?)(?P<stop>[.):]|(?=\s|$))(?![\d])"
)
LETTERED = re.compile(
    r"\s*(?:(?i:part|teil|partie)\s+\(?(?P<named>[a-zA-Z]|[ivx]+|\d{1,2})\b\)?"
    r"|(?:\d{1,2}\.? ?)?(?:\(?(?P<label>[a-z]|[ivx]+)\)|(?P<dotted>[a-z])\.(?=\s|$)))[.:]?"
)
_GAP = re.compile(r"[\s.:,;)–—-]*")


@dataclass
class Heading:
    label: str = ""
    title: list[Span] = field(default_factory=list)
    points: float | None = None
    sign: str = ""  # the words that have been taken from the text


def named(block: Block) -> re.Match[str] | None:
    """The "Problem 3" with which a heading or a paragraph starts, if it heads what follows."""
    text = plain(block.spans)
    if block.kind == "heading":
        found = NAMED.match(f"{block.marker} {text}") or NAMED.match(text)
        is_plural = found and not found["label"] and found.string[found.end() :][:1].isalpha()
        return None if is_plural else found
    found = NAMED.match(text) if block.kind == "paragraph" else None
    if not found:
        return None
    rest = text[found.end("label" if found["label"] else "word") :]
    is_closed = re.match(r"\s*(?:$|[.:)(\[–—-])", rest)
    is_styled = styled_run(block.spans) >= found.end("word")
    if found["label"]:
        return found if is_closed or (is_styled and not rest.lstrip()[:1].islower()) else None
    return found if is_closed and is_styled else None


def take_heading(blocks: list[Block], pattern: re.Pattern[str] | None = None) -> Heading:
    """What the first of these blocks says of the rest, which is removed from it.

    `pattern` is that of a number which is typed by hand, and known to be one.
    """
    heading = Heading()
    for _ in range(2):  # a number may stand on one line, and a title or the points on the next
        at = next((at for at, block in enumerate(blocks) if not is_blank(block)), None)
        if at is None or blocks[at].kind not in ("heading", "paragraph"):
            break
        left = _take_title(blocks[at], heading, _take_number(blocks[at], heading, pattern))
        blocks[at : at + 1] = paragraph(left)
        if has_words(left):
            break
        pattern = None
    return heading


def _take_number(block: Block, heading: Heading, pattern: re.Pattern[str] | None) -> int:
    """Return where it ends in the block's text."""
    text = plain(block.spans)
    found = NAMED.match(text) if named(block) else None
    if not (found or pattern) and not POINTS.match(text.strip()):
        pattern = NUMBERED if block.kind == "heading" or styled_run(block.spans) else None
    found = found or (pattern.match(text) if pattern else None)
    groups = found.groupdict() if found else {}
    typed = groups.get("label") or groups.get("named") or groups.get("dotted")
    counted = own["label"] if (own := NAMED.match(block.marker)) else block.marker
    heading.label = _label(typed or counted or "") or heading.label
    end = _after_gap(text, found.end()) if found else 0
    heading.sign += f" {block.marker} {text[:end]}"
    return end


def _take_title(block: Block, heading: Heading, start: int) -> list[Span]:
    """And the points around it. Return the rest of the block's text."""
    is_whole = block.kind == "heading"
    taken, rest = cut(block.spans, start)
    rest = _take_points(rest, heading, anywhere=is_whole)
    # What has the style of the number goes with it.
    styled = styled_run(block.spans) - len(plain(block.spans)) + len(plain(rest)) if start else 0
    end = len(plain(rest)) if is_whole else max(styled, 0) or _title_end(rest, bool(start))
    title, after = cut(rest, end)
    if heading.title or not _is_title(title, plain(after), is_whole):
        return unseen(taken) + rest
    title = _take_points(title, heading, anywhere=True)
    heading.title = [span for span in title if span.kind in ("text", "code", "math")]
    gap, after = cut(after, _after_gap(plain(after), 0))
    return unseen(taken + title + gap) + _take_points(after, heading)


def _after_gap(text: str, start: int) -> int:
    gap = _GAP.match(text, start)
    return gap.end() if gap else start


def _title_end(spans: list[Span], follows_number: bool) -> int:
    """That of bold words, or of a few in brackets."""
    text = plain(spans)
    if found := re.match(r"\s*\([A-Z][^()]{2,60}\)", text):
        return found.end() * follows_number
    end = styled_run(spans)
    first = next((span for span in spans if plain([span]).strip()), None)
    return end if first and first.style & {"strong", "smallcaps", "large", "u"} else 0


def _is_title(spans: list[Span], after: str, is_whole: bool) -> bool:
    text = plain(spans).strip()
    is_plain = all(span.kind in ("text", "code", "math", "label", "comment") for span in spans)
    ends = is_whole or not after.strip()[:1].islower()
    is_sentence = asks(text) and (text[-1:] in ".?:" or len(text) > 50)
    is_word = bool(re.search(r"[^\W\d_]{2}", text)) and not re.match(
        r"(?i)hint|true|false|note\b", text
    )
    return is_plain and ends and is_word and len(text) <= MAX_TITLE and not is_sentence


def _take_points(spans: list[Span], heading: Heading, anywhere: bool = False) -> list[Span]:
    text = plain(spans)
    start = len(text) - len(text.lstrip())
    found = POINTS.search(text) if anywhere else POINTS.match(text, start)
    if heading.points is not None:
        return spans
    if not found:  # as in "[25 points: 5 for each part]", which says more than a number can
        shared = re.match(r"\s*[(\[]\s*(\d{1,3}) *(?:points?|pts?|marks?) *[:;,/]", text)
        heading.points = as_points(shared[1]) if shared else None
        return spans
    heading.points = as_points(found[1] or found[2])
    heading.sign += f" {found[0]}"
    before, rest = cut(spans, found.start())
    taken, after = cut(rest, len(found[0]))
    return before + unseen(taken) + after


def take_closing_points(blocks: list[Block], heading: Heading) -> None:
    """Points in brackets at the end of the only paragraph that has any."""
    found = [
        (b, m)
        for b in blocks
        if b.kind == "paragraph"
        for m in POINTS.finditer(plain(b.spans))
        if m[1]
    ]
    if len(found) == 1 and not found[0][1].string[found[0][1].end() :].strip():
        found[0][0].spans = _take_points(found[0][0].spans, heading, anywhere=True)


def _label(text: str) -> str:
    """
    >>> [_label(text) for text in ("Three", "1 a)", "2.(b)", "A.1")]
    ['3', '1a', '2b', 'A.1']
    """
    if text.lower() in _COUNT:
        return str(_COUNT.index(text.lower()) + 1)
    label = re.sub(r"\.? ?\(?([a-z])\)", r"\1", text).strip(" .:)(")
    return label if re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9.-]{0,11}", label) else ""
