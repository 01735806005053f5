"""What the workflow hands to the report. Rendering reads nothing else."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol, TypeVar

from lemmalab.documents.tree import Writeup
from lemmalab.outcome import Cell, Outcome
from lemmalab.outcome.printed import Printed

T = TypeVar("T")
Edition = Literal["solutions", "questions"]
Verdicts = Mapping[str, Mapping[str, Printed]]  # by `givens.subject_of` a write-up, then by name


class Remember(Protocol):
    """Gives what `compute` gave for this key before, if it is still known."""

    def __call__(self, key: str, compute: Callable[[], T], /) -> T: ...


def afresh(key: str, compute: Callable[[], T], /) -> T:
    """Remembers nothing."""
    return compute()


@dataclass(frozen=True)
class Source:
    """A text file of the course: its path from the course folder, and its text with \\n ends."""

    path: str
    text: str


@dataclass(frozen=True)
class Experiment:
    """The results of one script."""

    script: Source
    tables: Mapping[str, Sequence[Mapping[str, Cell]]]  # rows by table; read on first use
    outcomes: Mapping[str, Outcome]  # by claim
    figures: Mapping[str, Path]  # by name ("svm", "svm.kinks"); add ".svg" or ".pdf" to the path
    helpers: Sequence[Source] = ()  # the modules of its sheet's folder that it imports
    cases: Mapping[str, Sequence[Mapping[str, Cell]]] = field(default_factory=dict)  # by claim
    outdated: frozenset[str] = frozenset()  # in a preview: which of tables, outcomes and figures


@dataclass(frozen=True)
class Work:
    """An entry of the bibliography. Its parts are text with `$maths$`."""

    surnames: tuple[str, ...]  # ending in "others" if the entry does
    authors: str
    year: str
    title: str
    details: str  # the journal or publisher, the pages
    address: str


@dataclass(frozen=True)
class Sheet:
    """One edition of one sheet. The students' edition gets only the experiments that it uses."""

    name: str
    edition: Edition
    writeups: Sequence[Writeup]  # each from its outline
    macros: Sequence[Source]
    images: Mapping[str, Path]  # by path from the course folder; a drawing's PDF by its source
    experiments: Mapping[str, Experiment]
    templates: Sequence[Path]  # folders to search, the course's first
    formats: Sequence[str]  # those of html, tex and pdf that are published
    error_rate: float
    language: str = "en"
    files: Mapping[str, Path] = field(default_factory=dict)  # those linked to, like `images`
    works: Mapping[str, Work] = field(default_factory=dict)  # those cited, by key
    formulas: Verdicts = field(default_factory=dict)
    # Of each of `experiments` and `formulas`, by its name there. `Remember` needs them.
    digests: Mapping[str, str] = field(default_factory=dict)
