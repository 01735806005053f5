"""What each write-up takes from the rest of its sheet.

An entry of a page is made from its write-up, its results and its `Surroundings`, and from nothing
else. So an edit leaves every entry whose three are the same, and no other write-up's tree is read.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from lemmalab.documents.bibliography import told_apart
from lemmalab.documents.evidence.margins import macros_in
from lemmalab.documents.faults import faults_in
from lemmalab.documents.givens import without_givens
from lemmalab.documents.inputs import Edition, Remember, Sheet, Work
from lemmalab.documents.kinds import place_of
from lemmalab.documents.labels import Mention, Register, labels_in
from lemmalab.documents.maths.macros import read_macros
from lemmalab.documents.maths.tokens import Macro
from lemmalab.documents.numbering import Counts, number
from lemmalab.documents.outline import anchor, contains
from lemmalab.documents.placeholders import read_placeholder
from lemmalab.documents.tree import Node, Writeup, as_prose, public_part, rewrite, walk
from lemmalab.documents.words import Words


class Summary(NamedTuple):
    """What the rest of the sheet must know of a write-up."""

    numbers: Counts  # those that it takes
    labels: tuple[Mention, ...]
    references: tuple[Mention, ...]
    evidence: tuple[tuple[str, str], ...]  # the kind and the name of each check and figure
    experiments: frozenset[str]  # whose results it shows or quotes
    images: frozenset[str]
    macros: dict[str, Macro]  # those that its formulas use


class Found(NamedTuple):
    """What a reference leads to."""

    node: Node
    question: str  # the label of the write-up that has it
    is_own: bool


@dataclass(frozen=True)
class Surroundings:
    counts: Counts  # of the numbers taken before it, in the runs that it takes from
    shared: list[str]  # those of these runs that students see some of
    targets: Mapping[tuple[str, bool, bool], Found | None]  # by label, if public, and if a link
    works: Mapping[str, tuple[Work, str]]  # those that it cites, with their anchors
    checks: int  # how many come before its own
    repeats: list[str]  # those of its checks that were shown before
    depth: int
    points: float | None
    macros: Mapping[str, Macro]  # the others' own: a given that comes from one may use them


def shown(writeup: Writeup, edition: Edition) -> Writeup:
    """With only what an edition prints."""
    printed = without_givens if edition == "solutions" else public_part
    return replace(writeup, blocks=printed(writeup.blocks))


def summary_of(writeup: Writeup, edition: Edition, remember: Remember) -> Summary:
    def summarise() -> Summary:
        printed, counts = shown(writeup, edition), Counts()
        number(printed, counts, ())
        nodes = list(walk(printed.blocks))
        evidence = tuple((n.kind, n.text) for n, _ in nodes if place_of(n.kind) == "evidence")
        quoted = (read_placeholder(n.text, n.line) for n, _ in nodes if n.kind == "placeholder")
        experiments = [name.partition(".")[0] for _, name in evidence]
        return Summary(
            counts,
            labels_in(printed.blocks),
            tuple(
                Mention(n.text, n.line, seen, n.form) for n, seen in nodes if n.kind == "reference"
            ),
            evidence,
            frozenset([*experiments, *(placeholder.experiment for placeholder in quoted)]),
            frozenset(n.text for n, _ in nodes if n.kind in ("image", "tikz")),
            macros_in(writeup) if edition == "solutions" else {},
        )

    return remember(f"summary {writeup.identity}", summarise)


class Neighbours:
    """A sheet's write-ups in the order of its page."""

    def __init__(
        self,
        summaries: Sequence[tuple[Writeup, Summary]],
        sheet: Sheet,
        words: Words,
        remember: Remember,
    ) -> None:
        self._all, self._edition, self._remember = summaries, sheet.edition, remember
        self._register = Register(sheet.works)
        self._numbering: list[tuple[Writeup, Counts, list[str]]] = []
        seen = {series for _, one in summaries for series, public in one.numbers if public}
        counts = Counts()
        for writeup, summary in summaries:
            self._register.add(writeup.path, writeup.header.label, summary.labels)
            before = Counts({run: counts[run] for run in summary.numbers})
            shared = sorted(seen.intersection(series for series, _ in summary.numbers))
            self._numbering.append((writeup, before, shared))
            for run, count in summary.numbers.items():
                counts[run] += count
        self._by_path = {one[0].path: one for one in self._numbering}
        named = {reference.label for _, one in summaries for reference in one.references}
        cited = (named & sheet.works.keys()) - self._register.labels.keys()
        works = told_apart({key: sheet.works[key] for key in cited}, words)
        self.works = {key: (works[key], f"work-{at}") for at, key in enumerate(works, 1)}
        usual = read_macros(sheet.macros)
        self._macros = {
            name: replace(macro, place="")  # which would change with each line added above it
            for _, summary in reversed(summaries)
            for name, macro in summary.macros.items()
            if name not in usual
        }

    def surroundings(self) -> Iterator[Surroundings]:
        """Of each write-up in turn."""
        headers = [writeup.header for writeup, _ in self._all]
        sections = [header for header in headers if header.kind == "section"]
        earlier, count = set[str](), 0
        for (writeup, summary), (_, counts, shared) in zip(self._all, self._numbering, strict=True):
            header = writeup.header
            checks = [name for kind, name in summary.evidence if kind == "check"]
            inner = headers if header.kind in ("sheet", "section") else ()
            inside = [other.points for other in inner if other.points and contains(header, other)]
            with faults_in(writeup.path):
                targets = {
                    (one.label, one.public, one.form == "link"): self._find(writeup.path, one)
                    for one in summary.references
                }
            yield Surroundings(
                counts,
                shared,
                targets,
                {label: self.works[label] for label, _, _ in targets if label in self.works},
                count if checks else 0,
                sorted(earlier.intersection(checks)),
                sum(contains(section, header) for section in sections),
                sum(inside) if inside else header.points,
                self._macros,
            )
            earlier.update(checks)
            count += len(checks)

    def _find(self, path: str, reference: Mention) -> Found | None:
        """None if it cites a work."""
        if not (target := self._register.find(path, reference)):
            return None
        writeup, counts, shared = self._by_path[target[0]]
        question = writeup.header.label
        if target[1]:
            find = partial(_labelled, writeup, self._edition, counts, shared)
            key = f"labels {writeup.identity} {dict(counts)} {shared}"
            node = self._remember(key, find)[target[1]]
        else:
            node = Node("writeup", number=as_prose(question), anchor=anchor(question))
        return Found(node, question, target[0] == path)


def _labelled(
    writeup: Writeup, edition: Edition, counts: Counts, shared: Sequence[str]
) -> dict[str, Node]:
    """Each node that has a label, with only what a reference to it may print."""

    def bare(node: Node, _: bool) -> Node:
        return node._replace(line=0, written=None)

    found = {}
    for node, _ in walk(number(shown(writeup, edition), Counter(counts), shared).blocks):
        if node.label:
            children = node.children if node.kind == "heading" else ()
            found[node.label] = rewrite((node._replace(text="", children=children),), bare)[0]
    return found
