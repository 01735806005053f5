"""What a write-up names and needs, and the checks across a sheet."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal

from lemmalab.documents.faults import each_checked, faults_in
from lemmalab.documents.inputs import Edition
from lemmalab.documents.labels import Mention, Register
from lemmalab.documents.tree import Header, Kind, Writeup

APPENDIX = "further-checks"  # the anchor of the claims that no write-up places


@dataclass(frozen=True)
class Use:
    """A result that a write-up shows. It is `public` if the students' edition shows it too."""

    kind: Literal["claim", "figure", "table"]
    experiment: str
    name: str
    line: int
    public: bool


@dataclass(frozen=True)
class File:
    """One that a write-up shows or links to, by its path from the course folder."""

    path: str
    line: int
    public: bool


@dataclass(frozen=True)
class Drawing:
    """A TikZ picture, as a whole LaTeX document."""

    source: str
    line: int
    public: bool


@dataclass(frozen=True)
class Outline:
    """One write-up. Titles are text with `$maths$`; the label of sheet.md is empty."""

    path: str
    kind: Kind
    label: str
    title: str
    writeup: Writeup  # its tree, so that a page is made without parsing again
    subtitle: str = ""
    points: float | None = None
    line: int = 1  # of the label
    uses: tuple[Use, ...] = ()
    images: tuple[File, ...] = ()
    files: tuple[File, ...] = ()
    drawings: tuple[Drawing, ...] = ()
    labels: tuple[Mention, ...] = ()
    references: tuple[Mention, ...] = ()
    has_marks: bool = False  # whether any formula of it goes to the checker
    formulas: tuple[
        tuple[str, bool], ...
    ] = ()  # named ones and displays: the name, and if a display
    errata: tuple[str, ...] = ()  # their titles, which may be empty
    public_digest: str = ""  # of all here that can affect the students' edition
    digest: str = ""  # of the whole text

    def seen_by(self, edition: Edition) -> "Outline":
        """For students, without the images, files, drawings and references of private blocks."""
        if edition == "solutions":
            return self
        names = ("images", "files", "drawings", "references")
        public: dict[str, Any] = {n: tuple(x for x in getattr(self, n) if x.public) for n in names}
        return replace(self, **public)


@cache
def label_order(label: str) -> tuple[tuple[int, str], ...]:
    """A sort key, which for a section is the start of the keys of its questions.

    >>> sorted(["2.10", "3.1a", "2.9", "3.1", "2"], key=label_order)
    ['2', '2.9', '2.10', '3.1', '3.1a']
    """
    parts = re.findall(r"[0-9]+|[A-Za-z]+", label)
    return tuple((int(part), "") if part.isdigit() else (10**20, part) for part in parts)


def contains(outer: Header, inner: Header) -> bool:
    """Whether the first is the top of the second's sheet, or a section that it is in."""
    if outer.kind not in ("sheet", "section") or outer is inner or inner.kind == "sheet":
        return False
    prefix = label_order(outer.label)
    return label_order(inner.label)[: len(prefix)] == prefix


def anchor(label: str, erratum: int = 0) -> str:
    """The name by which links reach a question or section, or its erratum of that number."""
    name = f"q-{label}" if label else "top"
    return f"{name}_erratum{erratum}" if erratum else name


def language_of(outlines: Iterable[Outline], usual: str) -> str:
    """The one that sheet.md gives, or else the course's."""
    return next(filter(None, (outline.writeup.header.language for outline in outlines)), usual)


def check_sheet(outlines: Iterable[Outline], works: Collection[str] = ()) -> None:
    """Refuse a question's label that is used twice, and each reference that leads nowhere.

    `works` are the keys of the bibliography.
    """
    ordered = sorted(outlines, key=lambda outline: outline.path)
    register = Register(works)
    for outline in ordered:
        register.add(outline.path, outline.label, outline.labels)
    first = {outline.label: outline for outline in reversed(ordered)}

    def check(outline: Outline) -> None:
        with faults_in(outline.path) as faults:
            if (other := first[outline.label]) is not outline:
                what = f"the label '{outline.label}'" if outline.label else "the top of the sheet"
                faults.add(f"{what} is already used by {other.path}", outline.line)
            for reference in outline.references:
                with faults.caught():
                    register.find(outline.path, reference)

    each_checked(check, ordered)
