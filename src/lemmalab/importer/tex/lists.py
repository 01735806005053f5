r"""The lists that are open. An \item may stand in any group inside its list."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from lemmalab.importer.blocks import Block, Role, Span, as_spans, bold, paragraph, plain
from lemmalab.importer.tex.counters import numeral

_STYLES = {"1": "arabic", "a": "alph", "A": "Alph", "i": "roman", "I": "Roman"}


@dataclass
class Lists:
    open: list[Block] = field(default_factory=list)  # each has its items' count as its `level`
    _counts: dict[int, int] = field(default_factory=dict)  # of the last list at each depth

    def begin(self, block: Block, options: str) -> None:
        """`options` has the label of each depth, and then the list's own, between signs ¦."""
        *labels, own = options.split("¦", 3)
        depth = sum(one.name == "enumerate" for one in self.open)
        given = re.search(r"label\*? *=([^,]*)", own) or re.match(
            r"(?!resume|no|wide)([^,=]+)(,|$)", own
        )
        block.marker = (given[1] if given else labels[min(depth, 2)] if labels else "").strip()
        start = re.search(r"start *= *(\d{1,4})", own)
        block.level = int(start[1]) - 1 if start else self._counts.get(depth, 0) * ("resume" in own)
        self.open.append(block)

    def count(self, value: int) -> None:
        if self.open:
            self.open[-1].level = value

    def add(self, item: Block, is_counted: bool) -> list[Block]:
        """Return where its text goes."""
        holder = self.open[-1]
        holder.level += is_counted
        item.level = holder.level
        item.marker = marker(holder.marker, holder.level) if is_counted else ""
        holder.children.append(item)
        return item.children

    def mark_correct(self) -> None:
        for holder in self.open[-1:]:
            holder.children[-1].name = "correct"

    def end(self) -> list[Block]:
        block = self.open.pop()
        items = block.children
        if block.name == "enumerate":
            self._counts[sum(one.name == "enumerate" for one in self.open)] = block.level
        if block.name == "list" and not block.marker and (len(items) < 2 or not items[1].spans):
            return [inner for item in items for inner in _run_in(item)]
        correct = [item for item in items if item.name == "correct"]
        role = Role("solution", "\\CorrectChoice", correct[0].place) if correct else None
        answers = (
            [Span("text", f"{item.marker} ", item.place), *as_spans(item.children)]
            for item in correct
        )
        shown = ([replace(span, role=role) for span in spans] for spans in answers)
        return [block] * bool(items) + [one for spans in shown for one in paragraph(spans)]

    @contextmanager
    def aside(self, is_apart: bool) -> Iterator[None]:
        """Within a theorem or a proof, no item belongs to a list around it."""
        outer, self.open = self.open, [] if is_apart else self.open
        yield
        self.open = outer


def marker(first: str, number: int) -> str:
    """That of an item, from that of the first.

    >>> marker("(a)", 3), marker("Problem 1.", 12), marker("2.1", 2), marker("$", 2)
    ('(c)', 'Problem 12.', '2.2', '$')
    """
    pattern = r"(?<![0-9])1(?!.*[0-9])|(?<![A-Za-z])[aAiI](?![A-Za-z])(?!.*[0-9])"
    return re.sub(pattern, lambda found: numeral(number, _STYLES[found[0]]), first, count=1)


def _run_in(item: Block) -> list[Block]:
    """An item of a list that only indents, with its label as its first words."""
    if not plain(item.spans).strip():
        return paragraph(item.spans) + item.children
    label = [*bold(item.spans), Span("text", " ", item.place, role=item.role)]
    if item.children and item.children[0].kind == "paragraph":
        return paragraph(label + item.children[0].spans) + item.children[1:]
    return paragraph(label) + item.children
