"""The labels of a source, and what a reference to each becomes."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from lemmalab.documents.kinds import BLOCKS
from lemmalab.importer.blocks import Block, Span, all_spans, is_blank, walk, words
from lemmalab.importer.structure.drafts import Draft
from lemmalab.importer.structure.roles import ANSWERS

LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")


@dataclass(frozen=True)
class Target:
    draft: Draft
    is_public: bool
    name: str = ""  # in the write-up
    text: str = ""  # to print in its place, where a write-up has no label for it
    kind: str = ""


@dataclass
class Labels:
    converts: Callable[[Span], bool]  # whether a formula does
    targets: dict[str, list[Target]] = field(default_factory=dict)
    in_formulas: dict[tuple[int, str], str] = field(default_factory=dict)  # by the id of the span
    _names: set[str] = field(default_factory=set)

    def add(self, draft: Draft) -> None:
        self._visit(draft.blocks, None, draft, True)

    def find(self, key: str, draft: Draft, is_public: bool) -> Target | None:
        """None if there is none, or if students would see the reference and not its target."""
        found = self.targets.get(key.strip(), [])
        target = next((one for one in found if one.draft is draft), found[-1] if found else None)
        if target and is_public and target.name:
            is_seen = target.is_public and (target.draft is draft or not target.draft.doubt)
            return target if is_seen else None
        return target

    def _visit(
        self, blocks: list[Block], holder: Block | None, draft: Draft, is_public: bool
    ) -> None:
        heading = None
        for block in blocks:
            shown = is_public and block.kind not in ANSWERS
            heading = block if block.kind == "heading" else heading if is_blank(block) else None
            is_numbered = block.kind in BLOCKS and BLOCKS[block.kind].numbered
            is_target = (
                is_numbered or block.kind in ("item", "float") or (block.kind == "part" and shown)
            )
            owner = block if is_target else holder
            for span in all_spans(block.spans):
                if span.kind == "label" and block.name == "step":
                    self._note(span.text, Target(draft, shown, text=str(blocks.index(block) + 1)))
                elif (
                    span.kind == "label" and "equations" not in span.style
                ):  # a group has no number
                    self._label(span.text, heading or owner, draft, shown)
                elif span.kind == "display" and "\\label" in span.text and self.converts(span):
                    for key in LABEL.findall(span.text):
                        name = self.in_formulas[id(span), key] = self._name(key)
                        self._note(key, Target(draft, shown, name, kind="equation"))
            self._visit(block.children, owner, draft, shown)

    def _label(self, key: str, owner: Block | None, draft: Draft, is_public: bool) -> None:
        if owner and owner.kind in ("item", "heading"):
            text = (owner.marker or words(owner.spans)).rstrip(".")
            self._note(key, Target(draft, is_public, text=text, kind=owner.kind))
        elif owner and (owner.kind != "float" or _is_numbered(owner)):
            owner.labels = owner.labels or [self._name(key)]
            self._note(key, Target(draft, is_public, owner.labels[0], kind=owner.kind))
        elif not owner:
            self._note(key, Target(draft, True, kind=draft.kind))

    def _note(self, key: str, target: Target) -> None:
        self.targets.setdefault(key.strip(), []).append(target)

    def _name(self, key: str) -> str:
        name = re.sub(r"[^\w:.+-]+", "-", key, flags=re.A).strip("-:.")
        name = name or "label"
        name += f"-{len(self._names)}" * (name in self._names)
        self._names.add(name)
        return name


def _is_numbered(block: Block) -> bool:
    """Whether a float holds what a write-up can give a number."""
    inside = list(walk(block.children, ANSWERS))
    has_picture = any(span.kind in ("image", "drawing") for one in inside for span in one.spans)
    return block.name == "algorithm" or has_picture or any(one.kind == "table" for one in inside)
