"""What a write-up names and needs, without its text, and the checks across a sheet."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from lemmalab.errors import InputError, suggest

Kind = Literal["question", "section", "sheet"]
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
class Image:
    """A picture that a write-up shows, by its path from the course folder."""

    path: str
    line: int
    public: bool


@dataclass(frozen=True)
class Mention:
    """The label of an equation or a question, where it is set or referred to."""

    label: str
    line: int
    public: bool


@dataclass(frozen=True)
class Outline:
    """One write-up. Titles are text with `$maths$`; the label of sheet.md is empty."""

    path: str
    kind: Kind
    label: str
    title: str
    subtitle: str = ""
    points: float | None = None
    line: int = 1  # of the label
    uses: tuple[Use, ...] = ()
    images: tuple[Image, ...] = ()
    equations: tuple[Mention, ...] = ()
    equation_references: tuple[Mention, ...] = ()
    question_references: tuple[Mention, ...] = ()
    errata: tuple[str, ...] = ()  # their titles, which may be empty
    public_digest: str = ""  # of all here that can affect the students' edition


@cache
def label_order(label: str) -> tuple[tuple[int, str], ...]:
    """A sort key, which for a section is the start of the keys of its questions.

    >>> sorted(["2.10", "3.1a", "2.9", "3.1", "2"], key=label_order)
    ['2', '2.9', '2.10', '3.1', '3.1a']
    """
    parts = re.findall(r"[0-9]+|[A-Za-z]+", label)
    return tuple((int(part), "") if part.isdigit() else (10**20, part) for part in parts)


def anchor(label: str, erratum: int = 0) -> str:
    """The name by which links reach a question or section, or its erratum of that number."""
    name = f"q-{label}" if label else "top"
    return f"{name}_erratum{erratum}" if erratum else name


def check_sheet(outlines: Iterable[Outline]) -> None:
    """Refuse a label that is used twice, and a reference that leads nowhere."""
    ordered = sorted(outlines, key=lambda outline: outline.path)
    labels: dict[str, Outline] = {}
    for outline in ordered:
        if (first := labels.setdefault(outline.label, outline)) is not outline:
            message = f"the label '{outline.label}' is already used by {first.path}"
            raise InputError(message, outline.path, outline.line)
    equations = _equations(ordered)
    for outline in ordered:
        for link in outline.question_references:
            if link.label not in labels:
                hint = suggest(link.label, filter(None, labels))
                message = f"this sheet has no question or section '{link.label}'; {hint}"
                raise InputError(message, outline.path, link.line)
        for link in outline.equation_references:
            if link.label not in equations:
                message = f"no equation is labelled '{link.label}'; "
                raise InputError(message + suggest(link.label, equations), outline.path, link.line)
            if link.public and not equations[link.label].public:
                message = f"students would not see equation '{link.label}': it is in the solutions"
                raise InputError(message, outline.path, link.line)


def _equations(outlines: Sequence[Outline]) -> dict[str, Mention]:
    equations: dict[str, Mention] = {}
    places: dict[str, str] = {}
    for outline in outlines:
        for equation in outline.equations:
            if place := places.get(equation.label):
                message = f"the equation label '{equation.label}' is already used at {place}"
                raise InputError(message, outline.path, equation.line)
            equations[equation.label] = equation
            places[equation.label] = f"{outline.path}:{equation.line}"
    return equations
