"""The spans of a paragraph as Markdown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, zip_longest

from lemmalab.documents.parse.spans import span_at
from lemmalab.importer.blocks import OBJECT, Span, plain, words
from lemmalab.importer.notes import Notes
from lemmalab.importer.structure.drafts import Draft
from lemmalab.importer.tex.files import Unavailable
from lemmalab.importer.write import escapes
from lemmalab.importer.write.attachments import Attachments
from lemmalab.importer.write.formulas import Formulas, is_environment, tidied
from lemmalab.importer.write.labels import LABEL, Labels
from lemmalab.importer.write.references import References

_KEPT = "\ufdd3"  # around the index of a piece whose lines are not to be touched
_ITEM = re.compile(r"(?:\(\w\)|\([ivx]+\)|[a-z]\)|\d\d?[.)]) (?=[^-+>#=|:(\d])")


@dataclass
class Sheet:
    """What all write-ups of one import share."""

    formulas: Formulas
    labels: Labels
    attachments: Attachments
    notes: Notes


@dataclass
class SpanWriter:
    sheet: Sheet
    draft: Draft
    is_public: bool = True
    footnotes: list[str] = field(default_factory=list)  # those that are yet to be written
    _count: int = 0
    _is_in_line: bool = False
    _pieces: list[str] = field(default_factory=list)

    def paragraph(self, spans: Sequence[Span], may_list: bool = False) -> str:
        text = re.sub(r"[ \t]+", " ", self._styled(_joined(spans), escapes.STYLES))
        first, *rest = [line.strip() for line in text.strip().split("\n")]
        # One that is lettered by hand becomes the item that it looks like.
        item = _ITEM.match(first) if may_list else None
        lines = [first if item else escapes.guarded(first), *map(escapes.guarded, rest)]
        # A line that holds only a comment would end the paragraph.
        text = re.sub(
            f"\n(?={_KEPT}c[0-9]+{_KEPT}$)", " ", "\n".join(filter(None, lines)), flags=re.M
        )
        return self._restored(text).replace("\n", "\n" + " " * min(item.end(), 4) if item else "\n")

    def line(self, spans: Sequence[Span]) -> str:
        """For a cell, a caption or a heading."""
        flat = [_as_inline(span) if span.kind == "display" else span for span in spans]
        outer, self._is_in_line = self._is_in_line, True
        text, self._is_in_line = self._styled(_joined(flat), escapes.STYLES), outer
        return " ".join(self._restored(text).split())

    def title(self, spans: Sequence[Span]) -> str:
        """Plain text with formulas, as the front matter has it."""
        text = " ".join("".join(map(self._in_title, spans)).split()).strip(" .:,;–—-·")
        return text[1:-1] if re.fullmatch(r"\([^()]*\)|\[[^\[\]]*\]", text) else text

    def _in_title(self, span: Span) -> str:
        if span.kind != "math":
            return plain([span]).replace(OBJECT, "").replace("\\", "∖").replace("$", "\\$")
        if problem := self.sheet.formulas.problem(span) or "a reference" * ("ref{" in span.text):
            self.sheet.notes.fail(span.place, f"in a title: {problem}", span.text)
            return span.text.replace("\\", " ")
        return self._formula(span, "", "")

    def unconverted(self, span: Span, reason: str, text: str = "") -> str:
        text = text or span.text
        self.sheet.notes.fail(span.place, reason, text)
        as_block = text.count("\n") > 1 and span.kind != "math" and not self._is_in_line
        kept = self._keep(escapes.unconverted(text, span.place, as_block))
        return f"\n{kept}\n" if as_block else kept

    def _keep(self, text: str, kind: str = "") -> str:
        self._pieces.append(text)
        return f"{_KEPT}{kind}{len(self._pieces) - 1}{_KEPT}"

    def _restored(self, text: str) -> str:
        return re.sub(f"{_KEPT}c?([0-9]+){_KEPT}", lambda found: self._pieces[int(found[1])], text)

    def _styled(self, spans: Sequence[Span], styles: Sequence[str]) -> str:
        used = [style for style in styles if any(_has(span, style) for span in spans)]
        if not used:
            return self._plain(spans)
        runs = [(on, list(run)) for on, run in groupby(spans, lambda span: _has(span, used[0]))]
        texts = [self._styled(run, used[1:]) for _, run in runs]
        for at, (on, run) in enumerate(runs):
            if on and any(span.kind == "text" and span.text.strip() for span in run):
                before, after = "".join(texts[at - 1 : at]), "".join(texts[at + 1 : at + 2])
                texts[at] = escapes.styled(used[0], texts[at], before, after)
        return "".join(texts)

    def _plain(self, spans: Sequence[Span]) -> str:
        texts, has_brackets = [""], False
        for span, following in zip_longest(spans, spans[1:]):
            after = plain([following])[:1] if following else ""
            text = (
                self._formula(span, texts[-1][-1:], after)
                if span.kind == "math"
                else self._span(span)
            )
            text = text.removeprefix(")") if has_brackets else text
            # "(\ref{first})" would be ((a)).
            has_brackets = span.kind == "reference" and after == ")" and texts[-1].endswith("(")
            if has_brackets := has_brackets and self._references.prints_brackets(span):
                texts[-1] = texts[-1][:-1]
            texts.append(text)
        return "".join(texts)

    @property
    def _references(self) -> References:
        return References(self.sheet.labels, self.draft, self.is_public, self.sheet.notes)

    def _span(self, span: Span) -> str:
        match span.kind:
            case "text" if "mono" in span.style and span.text.strip():
                edges = re.fullmatch(r"(\s*).*?(\s*)", span.text, re.S)
                assert edges
                return edges[1] + escapes.code(span.text) + edges[2]
            case "text":
                return escapes.escaped(span.text.replace("\xa0", " "))
            case "code":
                return escapes.code(span.text)
            case "comment":
                return self._keep(escapes.comment(span.text), "c")
            case "break":
                return "<br>"
            case "display":
                return f"\n{self._display(span)}\n"
            case "reference":
                return self._keep(self._references.in_prose(span))
            case "citation":
                return self._citation(span)
            case "link":
                return self._link(span)
            case "image":
                return self._image(span)
            case "footnote":
                self._count += 1
                inner = (one.children if one.kind == "footnote" else [one] for one in span.children)
                notes = list(chain.from_iterable(inner))
                name = f"[^{self._count}]"
                self.footnotes.append(f"{name}: {self.line(notes) or '…'}")
                return self._keep(name)
            case "raw" | "drawing":
                return self.unconverted(span, span.form or "a drawing cannot stand here")
        return ""

    def _formula(self, span: Span, before: str, after: str) -> str:
        if problem := self.sheet.formulas.problem(span):
            return self.unconverted(span, problem, f"${span.text}$")
        if not (tex := self._references.in_formula(tidied(span), span)):
            return ""
        text = f"{before}${tex}${after}"
        read = span_at(text, len(before), len(text))
        is_read = read and read.kind == "math" and read.text == tex and before != "$"
        return f"${tex}$" if is_read else f"\\({tex}\\)"

    def _display(self, span: Span) -> str:
        tex = tidied(span)
        if problem := self.sheet.formulas.problem(span):
            self.sheet.notes.fail(span.place, problem, tex)
            return self._keep(escapes.unconverted(tex, span.place, as_block=True))
        tex = re.sub(r"\n\s*\n", "\n", self._references.in_formula(tex, span))
        if tex and not (is_environment(tex) and span.text.startswith("\\begin")):
            tex = f"$$ {tex} $$" if "\n" not in tex and len(tex) < 90 else f"$$\n{tex}\n$$"
        return self._keep(tex) if tex else ""

    def _citation(self, span: Span) -> str:
        keys = [key.strip() for key in span.text.split(",")]
        note = re.sub(r"[\[\]{}]", "", words(span.children))
        tex = f"\\{span.form}{f'[{note}]' * bool(note)}{{{','.join(keys)}}}"
        if missing := [key for key in keys if not self.sheet.attachments.cite(key)]:
            return self.unconverted(span, f"no bibliography has '{missing[0]}'", tex)
        return self._keep(tex)

    def _link(self, span: Span) -> str:
        address = re.sub(r"\\(?=\W|_)|\s", "", span.text).replace("\xa0", "~")
        text = self._styled(_joined(span.children), escapes.STYLES).strip()
        if re.match(r"(?:www\.|[\w.-]+\.(?:com|org|edu|net|io)(?:/|$))", address):
            address = f"https://{address}"
        if not address.lower().startswith(("https://", "http://", "mailto:")):
            return f"{text} ({escapes.code(address)})" if text else escapes.code(address)
        address = address.translate({ord(sign): f"%{ord(sign):02X}" for sign in "()<>$"})
        text = text.replace("]", "&#93;").replace("[", "&#91;")
        return f"[{text}]({address})" if text else f"<{address}>"

    def _image(self, span: Span) -> str:
        try:
            path = self.sheet.attachments.image(span)
        except Unavailable as error:
            return self.unconverted(span, str(error), f"\\includegraphics{{{span.text}}}")
        return self._keep(f"![]({path}){_width(span.form)}")


def _width(options: str) -> str:
    found = re.search(r"\bwidth *= *(\d{1,4}\.?\d*|\.\d+)? *(cm|mm|in|pt|\\textwidth)", options)
    if not found:
        return ""
    number, is_share = float(found[1] or 1), found[2].startswith("\\")
    return f"{{width={min(number, 1):.0%}}}" if is_share else f"{{width={number:g}{found[2]}}}"


def _as_inline(display: Span) -> Span:
    return replace(
        display, kind="math", text=re.sub(r"\{align\*?\}", "{aligned}", LABEL.sub("", display.text))
    )


def _has(span: Span, style: str) -> bool:
    return style in span.style and span.kind not in ("display", "image", "break", "comment")


def _joined(spans: Sequence[Span]) -> list[Span]:
    """Neighbours of one kind and style as one, so that a sign is seen with what follows it."""
    made: list[Span] = []
    for span in spans:
        last = made[-1] if made else None
        if span.kind in ("label", "space"):
            continue
        if last and last.kind == span.kind == "comment":
            made[-1] = replace(last, text=f"{last.text.rstrip()}\n{span.text}")
        elif (
            last
            and last.kind == span.kind == "text"
            and (last.style == span.style or not span.text.strip())
        ):
            made[-1] = replace(last, text=last.text + span.text)
        else:
            made.append(span)
    return made
