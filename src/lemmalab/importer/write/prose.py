"""Paragraphs, lists, tables, figures and theorems as Markdown."""

import re
import textwrap
from dataclasses import dataclass, field, replace
from itertools import groupby

from lemmalab.documents.kinds import BLOCKS
from lemmalab.documents.parse.blocks import MAX_DEPTH
from lemmalab.importer.blocks import (
    Block,
    Place,
    Span,
    all_spans,
    as_spans,
    bold,
    is_blank,
    paragraph,
    plain,
    seen,
    unseen,
    walk,
    words,
)
from lemmalab.importer.write import escapes
from lemmalab.importer.write.drawings import drawing
from lemmalab.importer.write.spans import SpanWriter

_MARKER = re.compile(r"\((?:\w|\d\d|[ivx]+|[IVX]+)\)|(?:\w|\d\d|[ivx]+|[IVX]+)[.)]", re.A)
_LANGUAGES = {"py": "python", "m": "matlab", "jl": "julia", "lstlisting": "text"}
# A fence of the last names would be read as something other than code.
_LANGUAGES |= dict.fromkeys(
    ("verbatim", "math", "tikz", "figure", "image", "algorithm", "index"), "text"
)
_SIDES = {"l": "---", "c": ":-:", "r": "--:"}
_PICTURES = ("image", "drawing")


@dataclass
class ProseWriter:
    spans: SpanWriter
    refused: dict[Block, str]  # those to show as they were typed, and why
    written: list[tuple[str, Block]] = field(default_factory=list)
    _lists: int = 0  # those that are open

    def blocks(self, blocks: list[Block], depth: int = 0) -> list[str]:
        """`depth` is the number of ::: blocks around them."""
        made: list[str] = []
        for block in blocks:
            if block in self.refused:
                texts = self._refused(block)
            else:
                texts = [text for text in self._block(block, depth) if text]
                self.written += [(text, block) for text in texts]
            made += texts + self.spans.footnotes
            self.spans.footnotes.clear()
        return made

    def _block(self, block: Block, depth: int) -> list[str]:
        match block.kind:
            case "paragraph":
                return self._paragraph(block.spans)
            case "marker":
                return self._paragraph(bold(block.spans))
            case "heading":
                return [self._heading(block), self.spans.paragraph(unseen(block.spans))]
            case "list":
                return [self._list(block, depth)]
            case "table":
                return [self._table(block), self.spans.paragraph(unseen(as_spans([block])))]
            case "steps":
                return [self._steps(block), self.spans.paragraph(unseen(as_spans([block])))]
            case "float":
                return self._float(block, depth)
            case "quote":
                return self._quote(block, depth)
            case "code":
                name = re.sub(r"[^\w+]", "", block.name.lower())
                code = textwrap.dedent(block.text.expandtabs(4))
                return [escapes.fence(_LANGUAGES.get(name, name), code)] if code.strip() else []
        return self._holder(block, depth)

    def _refused(self, block: Block) -> list[str]:
        """Its labels stay, for the references to them."""
        spans = list(all_spans(as_spans([block])))
        typed = " ".join(f"${s.text}$" if s.kind == "math" else s.text for s in seen(spans))
        own, in_formulas = set(map(id, spans)), self.spans.sheet.labels.in_formulas
        names = [name for one in walk([block]) for name in one.labels]
        names += [name for (span, _), name in in_formulas.items() if span in own]
        places = "".join(f'<span id="{name}"></span>' for name in names)
        comments = self.spans.paragraph(unseen(spans))
        return [self._raw(block.place, self.refused[block], typed), places + comments]

    def _raw(self, place: Place, reason: str, text: str) -> str:
        self.spans.sheet.notes.fail(place, reason, text)
        return escapes.unconverted(text, place, as_block=True)

    def _holder(self, block: Block, depth: int) -> list[str]:
        """A theorem or the like. Another kind, or one too deep, is only a word in bold."""
        title = self.spans.line(seen(block.spans))
        is_prose = block.kind in BLOCKS and BLOCKS[block.kind].place == "prose"
        inside = self.blocks(paragraph(unseen(block.spans)) + block.children, depth + is_prose)
        if is_prose and depth < MAX_DEPTH - 1:
            return [
                escapes.colons(block.kind, inside, title, [f"#{name}" for name in block.labels])
            ]
        name = (
            f"{block.kind.capitalize() if is_prose or block.kind == 'hint' else ''} {title}".strip()
        )
        return [f"**{name}**", *inside] if name else inside

    def _paragraph(self, spans: list[Span]) -> list[str]:
        made: list[str] = []
        for is_drawing, run in groupby(spans, lambda span: span.kind == "drawing"):
            same = list(run)
            made += (
                map(self._drawing, same)
                if is_drawing
                else [self.spans.paragraph(same, not self._lists)]
            )
        return made

    def _drawing(self, span: Span) -> str:
        sheet = self.spans.sheet
        text, problem = drawing(span, sheet.attachments.setup.drawing, sheet.formulas.macros)
        return self._raw(span.place, problem, text) if problem else escapes.fence("tikz", text)

    def _heading(self, block: Block) -> str:
        spans = [replace(span, style=span.style - {"strong"}) for span in seen(block.spans)]
        text = f"{escapes.escaped(block.marker)} {self.spans.line(spans)}".strip()
        return text and f"{'###' if block.level < 4 else '####'} " + re.sub("#$", r"\\#", text)

    def _quote(self, block: Block, depth: int) -> list[str]:
        inside = self.blocks(block.children, depth)
        text = "\n\n".join(inside)
        if is_blank(block) or re.search(
            r"(?m)^(?::::|```|-->|\[\^)", text
        ):  # none may stand in one
            return inside
        return ["\n".join(f"> {line}".rstrip() for line in text.split("\n"))]

    def _list(self, block: Block, depth: int) -> str:
        markers = [item.marker or words(item.spans) for item in block.children]
        shapes = {
            re.sub(r"\w", "", marker) if _MARKER.fullmatch(marker) else "" for marker in markers
        }
        is_counted = len(shapes) == 1 and "" not in shapes
        items = []
        for item, marker in zip(block.children, markers, strict=True):
            own = "☐" if block.name == "checkboxes" else item.marker
            label = (
                unseen(item.spans)
                if is_counted
                else bold([Span("text", own, item.place), *item.spans])
            )
            self._lists += 1
            text = "\n\n".join(self.blocks(_labelled(label, item), depth))
            self._lists -= 1
            items.append(escapes.item(marker if is_counted else "-", text))
        return ("\n\n" if any("\n\n" in item for item in items) else "\n").join(items)

    def _table(self, block: Block) -> str:
        def cell(spans: list[Span]) -> str:
            bars = (
                replace(s, text=s.text.replace("|", "∣")) if s.kind == "text" else s for s in spans
            )
            return self.spans.line(seen(bars))

        rows = [[cell(one.spans) for one in row.children] for row in block.children]
        rows.insert(1, [_SIDES[side] for side in block.text])
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def _steps(self, block: Block) -> str:
        lines = ("  " * step.level + self.spans.line(seen(step.spans)) for step in block.children)
        text = re.sub("<!--.*?-->", "", "\n".join(line for line in lines if line.strip()))
        return escapes.fence("pseudocode", text)  # which can hold no comment, nor any mark

    def _float(self, block: Block, depth: int) -> list[str]:
        """The caption follows the pictures or the table; with neither, it is a note."""
        if block.name == "algorithm":
            return self._holder(replace(block, kind="algorithm"), depth)
        pictures: list[Span] = []
        others = paragraph(unseen(block.spans))
        for inner in block.children:
            if inner.kind == "paragraph":
                pictures += [span for span in inner.spans if span.kind in _PICTURES]
                inner = replace(inner, spans=[s for s in inner.spans if s.kind not in _PICTURES])
            others.append(inner)
        texts = self.blocks(others, depth)
        gap = Span("text", "\n", block.place)
        texts += filter(None, self._paragraph([one for span in pictures for one in (span, gap)]))
        caption, labels = self.spans.line(seen(block.spans)), [f"#{name}" for name in block.labels]
        if caption or labels:
            named = [
                at
                for at, text in enumerate(texts)
                if re.match(r"(?:!\[\].*\n?)+\Z|`+tikz|\|", text)
            ]
            if named:
                word = ":" if texts[named[-1]].startswith("|") else "Figure:"
                line = [word, caption or "&nbsp;", *(f"{{{label}}}" for label in labels)]
                texts.insert(named[-1] + 1, " ".join(line))
            else:
                texts.append(escapes.colons("note", [escapes.guarded(caption)], "Figure", labels))
        return texts


def _labelled(label: list[Span], item: Block) -> list[Block]:
    """An item's blocks, with its label in the first. A comment may not start it."""
    blocks = sorted(item.children[:2], key=is_blank) + item.children[2:]
    if not blocks or blocks[0].kind != "paragraph":
        return paragraph(label) + blocks
    spans = blocks[0].spans
    at = next((at for at, span in enumerate(spans) if plain([span]).strip()), 0)
    first = [*label, Span("text", " ", item.place), *spans[at:], *unseen(spans[:at])]
    return paragraph(first) + blocks[1:]
