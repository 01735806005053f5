"""What a reference becomes, at the place where it stands."""

import re
from dataclasses import dataclass

from lemmalab.importer.blocks import Span
from lemmalab.importer.notes import Notes
from lemmalab.importer.structure.drafts import Draft
from lemmalab.importer.write import escapes
from lemmalab.importer.write.labels import LABEL, Labels, Target

_REFERENCE = re.compile(r"\\(eq)?ref\s*\{([^{}]*)\}")
_NOWHERE = "it refers to nothing that its readers see"


@dataclass(frozen=True)
class References:
    labels: Labels
    draft: Draft
    is_public: bool
    notes: Notes

    def in_prose(self, span: Span) -> str:
        keys = span.text.split(",") if span.form == "cref" else [span.text]
        return ", ".join(self._one(key, span) for key in keys)

    def in_formula(self, tex: str, span: Span) -> str:
        """With the new names of its own labels, too."""

        def label(found: re.Match[str]) -> str:
            name = self.labels.in_formulas.get((id(span), found[1]))
            return f"\\label{{{name}}}" if name else ""

        def reference(found: re.Match[str]) -> str:
            if not (target := self._find(found[2])):
                self.notes.fail(span.place, _NOWHERE, found[0])
                text = re.sub(r"[\W_]", " ", found[2]) + "?"
            elif target.name:
                return f"\\{found[1] or ''}ref{{{target.name}}}"
            else:
                text = target.text or target.draft.label
            return f"\\text{{({text})}}" if found[1] else f"\\text{{{text}}}"

        return _REFERENCE.sub(reference, LABEL.sub(label, tex))

    def prints_brackets(self, span: Span) -> bool:
        target = self._find(span.text)
        return bool(target and (target.kind == "part" or target.text.startswith("(")))

    def _one(self, key: str, span: Span) -> str:
        if not (target := self._find(key)):
            self.notes.fail(span.place, _NOWHERE, typed := f"\\{span.form}{{{key}}}")
            return escapes.unconverted(typed, span.place, as_block=False)
        if target.name:
            return f"\\{span.form}{{{target.name}}}"
        is_question = target.draft.label and not target.text
        return f"[](#{target.draft.label})" if is_question else escapes.escaped(target.text)

    def _find(self, key: str) -> Target | None:
        return self.labels.find(key, self.draft, self.is_public)
