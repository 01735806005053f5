"""Which formulas of a sheet go to the checker, each with the givens that hold where it stands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

from lemmalab.documents.faults import Fault, Faults, faults_in
from lemmalab.documents.kinds import BLOCKS
from lemmalab.documents.labels import Mention, Register, labels_in
from lemmalab.documents.maths.layouts import join
from lemmalab.documents.outline import contains, label_order
from lemmalab.documents.placeholders import PLACEHOLDER, Placeholder, read_placeholder
from lemmalab.documents.tree import SLOT, Node, Prose, Writeup, Written, walk

Givens = tuple[Written, ...]
_EQREF = re.compile(r"\s*\\eqref\s*\{([^{}]*)\}[\s.,;]*")
_STATEMENTS = ("introduction", "question", "part")


@dataclass(frozen=True)
class Formula:
    """One to check or to declare. Those of a `given` block have no name."""

    written: Written
    givens: Givens  # in the order declared, its own conditions last
    previous: Written | None = None  # the display before it, from which it may go on

    @property
    def parts(self) -> Givens:
        return (*self.givens, *filter(None, [self.previous]), self.written)

    @property
    def placeholders(self) -> Iterator[tuple[Placeholder, Written]]:
        for one in self.parts:
            for text in PLACEHOLDER.findall(one.tex):
                yield read_placeholder(text, one.line), one

    @cached_property
    def identity(self) -> str:
        """All that its verdict depends on, but for tables. Where it stands is no part of that."""
        texts = [
            (one.tex, [(n, m.body, m.arguments, m.default, m.paired) for n, m in one.macros])
            for one in self.parts
        ]
        marks = [one.mark for one in (*self.givens, self.written)]
        return ascii((self.written.name, marks, texts))


def subject_of(label: str) -> str:
    """What a write-up's formulas are stored under. No experiment has a hyphen in its name."""
    return f"q-{re.sub('[()]', '_', label)}" if label else "sheet-top"


def formulas_of(writeup: Writeup, sheet: Sequence[Writeup]) -> list[Formula]:
    """Those of one write-up, in order. `sheet` has the others, for their givens and labels."""
    givens: Givens = ()
    outer = (other for other in sheet if contains(other.header, writeup.header))
    for one in (*sorted(outer, key=lambda other: label_order(other.header.label)), writeup):
        with faults_in(one.path) as faults:
            reader = _Reader(sheet, faults)
            givens = reader.block(one.blocks, givens)
    return list(reader.formulas.values())


@dataclass
class _Reader:
    sheet: Sequence[Writeup]
    faults: Faults
    formulas: dict[Written, Formula] = field(default_factory=dict)  # a footnote's may come twice
    previous: Written | None = None
    of_part: Givens = ()  # those that the last part printed

    def block(self, nodes: Prose, givens: Givens) -> Givens:
        """Note the formulas of a block, and return the givens that hold at its end."""
        for node in nodes:
            if node.kind == "part":
                givens = tuple(one for one in givens if one not in self.of_part)
            if node.written:
                givens = self._formula(node, node.written, givens)
            inner = self.block(node.title + node.children, givens)
            if node.kind in ("given", "withheld") or node.kind not in BLOCKS:
                givens = inner
            elif node.kind in _STATEMENTS:
                # What a statement prints as {given} serves the answer that follows it.
                added = [one for one in inner if one not in givens]
                printed = tuple(takewhile(lambda one: one.name, added))
                self.of_part = printed if node.kind == "part" else self.of_part
                givens += printed
        return givens

    def _formula(self, node: Node, written: Written, givens: Givens) -> Givens:
        previous = self.previous
        if node.kind == "display":
            self.previous = written
        if written.mark == "given":
            written = self._resolved(written)
            self.formulas.setdefault(written, Formula(written, givens))
            return (*givens, written)
        if written.mark in ("check", "false"):
            conditions = tuple(map(self._resolved, written.conditions))
            self.formulas.setdefault(written, Formula(written, givens + conditions, previous))
        return givens

    def _resolved(self, given: Written) -> Written:
        r"""With the TeX of the equation, if it is an \eqref."""
        if not (found := _EQREF.fullmatch(given.tex)):
            return given
        label, register = found[1].strip(), Register(())
        for one in self.sheet:
            register.add(one.path, "", labels_in(one.blocks))
        with self.faults.caught():
            path, _ = register.find(given.path, Mention(label, given.line, False, "tag")) or (
                "",
                "",
            )
            blocks = next(one.blocks for one in self.sheet if one.path == path)
            for node, _ in walk(blocks):
                if node.written and any(row.label == label for row in node.children):
                    tex = _labelled(node, label) or node.written.tex
                    return given._replace(tex=tex, macros=node.written.macros, cited=label)
            raise Fault(f"'{label}' labels no equation, so it cannot be a given", given.line)
        return given


def _labelled(display: Node, label: str) -> str:
    """The row of this label and those that it goes on from; or "" if that is the whole display."""
    rows = [row for row in display.children if row.kind != "intertext"]
    first = last = next(at for at, row in enumerate(rows) if row.label == label)
    while first and rows[first].text.startswith("&"):
        first -= 1
    if (first, last) == (0, len(rows) - 1):
        return ""
    return join("aligned", [[unfilled(row)] for row in rows[first : last + 1]])


def unfilled(formula: Node) -> str:
    """A formula's TeX with each placeholder and reference back in its slot."""
    slots = iter(formula.children)

    def written(_: re.Match[str]) -> str:
        slot = next(slots)
        return slot.text if slot.kind == "placeholder" else f"\\eqref{{{slot.text}}}"

    return re.sub(SLOT, written, formula.text)


def without_givens(nodes: Prose) -> Prose:
    """What is printed."""
    return tuple(
        node._replace(children=without_givens(node.children)) if node.children else node
        for node in nodes
        if node.kind != "given"
    )
