"""The spans of a paragraph as Markdown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from lemmalab.documents.parse.spans import span_at
from lemmalab.importer.blocks import Span, plain, words
from lemmalab.importer.notes import Notes
from lemmalab.importer.structure.drafts import Draft
from lemmalab.importer.tex.files import Unavailable
from lemmalab.importer.write import escapes
from lemmalab.importer.write.attachments import Attachments
from lemmalab.importer.write.formulas import Formulas, is_environment, tidied
from lemmalab.importer.write.labels import LABEL, Labels

_KEPT = "\ufdd3"  # around the index of a piece whose lines are not to be touched
_REFERENCE = re.compile(r"\\(eq)?ref\s*\{([^{}]*)\}")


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
        item = (
            re.match(r"(?:\(\w\)|\([ivx]+\)|[a-z]\)|\d\d?[.)]) (?=[^-+>#=|:(\d])", first)
            if may_list
            else None
        )
        lines = [first if item else escapes.guarded(first), *map(escapes.guarded, rest)]
        # A line that holds only a comment would end the paragraph.
        text = re.sub(
            f"\n(?={_KEPT}c[0-9]+{_KEPT}$)", " ", "\n".join(filter(None, lines)), flags=re.M
        )
        return self._restored(text).replace("\n", "\n" + " " * min(item.end(), 4) if item else "\n")

    def line(self, spans: Sequence[Span]) -> str:
        """For a cell, a caption or a heading."""
        flat = [
            replace(
                span,
                kind="math",
                text=re.sub(r"\{align(\*?)\}", "{aligned}", LABEL.sub("", span.text)),
            )
            if span.kind == "display"
            else span
            for span in spans
        ]
        outer, self._is_in_line = self._is_in_line, True
        text, self._is_in_line = self._styled(_joined(flat), escapes.STYLES), outer
        return " ".join(self._restored(text).split())

    def title(self, spans: Sequence[Span]) -> str:
        """Plain text with formulas, as the front matter has it."""
        pieces = (
            self._formula(span, "", "")
            if span.kind == "math"
            and not self.sheet.formulas.problem(span)
            and "ref" not in span.text
            else re.sub(r"\\|(\$)", r"\\\1", words([span]).replace("\\", " "))
            if span.kind == "math"
            else plain([span]).replace("\\", "∖").replace("$", "\\$")
            * (span.kind in ("text", "code", "break"))
            for span in spans
        )
        text = " ".join("".join(pieces).split()).strip(" .:,;–—-·")
        return text[1:-1] if re.fullmatch(r"\([^()]*\)|\[[^\[\]]*\]", text) else text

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
        texts = [""]
        for at, span in enumerate(spans):
            after = plain(spans[at + 1 : at + 2])[:1]
            if span.kind == "math":
                texts.append(self._formula(span, texts[-1][-1:], after))
            elif span.kind == "reference":
                text = self._reference(span)
                is_bracketed = texts[-1].endswith("(") and after == ")"
                texts.append(text)
                if is_bracketed and self._prints_brackets(span):
                    texts[-2] = texts[-2][:-1]
                    spans = [
                        *spans[: at + 1],
                        replace(spans[at + 1], text=spans[at + 1].text[1:]),
                        *spans[at + 2 :],
                    ]
            else:
                texts.append(self._span(spans[at]))
        return "".join(texts)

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
                return " " * (" " in span.form) + self._keep(escapes.comment(span.text), "c")
            case "break":
                return "<br>"
            case "display":
                return f"\n{self._display(span)}\n"
            case "citation":
                return self._citation(span)
            case "link":
                return self._link(span)
            case "image":
                return self._image(span)
            case "footnote":
                self._count += 1
                notes = [
                    s
                    for one in span.children
                    for s in (one.children if one.kind == "footnote" else [one])
                ]
                name = f"[^{self._count}]"
                self.footnotes.append(f"{name}: {self.line(notes) or '…'}")
                return self._keep(name)
            case "raw" | "drawing":
                return self.unconverted(span, span.form or "a drawing cannot stand here")
        return ""

    def _formula(self, span: Span, before: str, after: str) -> str:
        if problem := self.sheet.formulas.problem(span):
            return self.unconverted(span, problem, f"${span.text}$")
        if not (tex := self._with_references(tidied(span), span)):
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
        names = self.sheet.labels.in_formulas
        tex = LABEL.sub(
            lambda m: f"\\label{{{names[id(span), m[1]]}}}" if (id(span), m[1]) in names else "",
            tex,
        )
        tex = re.sub(r"\n\s*\n", "\n", self._with_references(tex, span))
        is_bare = span.text.startswith("\\begin") and is_environment(tex) and tex.endswith("}")
        is_short = "\n" not in tex and len(tex) < 90
        return self._keep(
            tex if is_bare else f"$$ {tex} $$" if is_short else f"$$\n{tex}\n$$"
        ) * bool(tex)

    def _with_references(self, tex: str, span: Span) -> str:
        def resolved(found: re.Match[str]) -> str:
            target = self.sheet.labels.find(found[2], self.draft, self.is_public)
            if target and target.name:
                return f"\\{found[1] or ''}ref{{{target.name}}}"
            if not target:
                self.sheet.notes.fail(
                    span.place, "it refers to nothing that its readers see", found[0]
                )
            text = (
                (target.text or target.draft.label)
                if target
                else re.sub(r"[\W_]", " ", found[2]) + "?"
            )
            return f"\\text{{({text})}}" if found[1] else f"\\text{{{text}}}"

        return _REFERENCE.sub(resolved, tex)

    def _prints_brackets(self, span: Span) -> bool:
        target = self.sheet.labels.find(span.text, self.draft, self.is_public)
        return bool(target and (target.kind == "part" or target.text[:1] == "("))

    def _reference(self, span: Span) -> str:
        texts = []
        for key in span.text.split(",") if span.form == "cref" else [span.text]:
            target = self.sheet.labels.find(key, self.draft, self.is_public)
            if not target:
                reason = "it refers to nothing that its readers see"
                texts.append(self.unconverted(span, reason, f"\\{span.form}{{{key}}}"))
            elif target.name:
                texts.append(f"\\{span.form}{{{target.name}}}")
            elif target.text or not target.draft.label:
                texts.append(escapes.escaped(target.text))
            else:
                texts.append(f"[](#{target.draft.label})")
        return ", ".join(texts)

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
        return (
            f"[{text.replace(']', '&#93;').replace('[', '&#91;')}]({address})"
            if text
            else f"<{address}>"
        )

    def _image(self, span: Span) -> str:
        try:
            path = self.sheet.attachments.image(span)
        except Unavailable as error:
            return self.unconverted(span, str(error), f"\\includegraphics{{{span.text}}}")
        found = re.search(
            r"\bwidth *= *([\d.]*) *(cm|mm|in|pt|\\(?:text|line|column)width)", span.form
        )
        number = float(found[1]) if found and re.fullmatch(r"\d{1,4}\.?\d*|\.\d+", found[1]) else 1
        width = found and (
            f"{min(number, 1) * 100:.0f}%" if "\\" in found[2] else f"{number:g}{found[2]}"
        )
        return self._keep(f"![]({path})" + f"{{width={width}}}" * bool(width))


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
