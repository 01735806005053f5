"""The index of each edition, and claims.csv: what was checked, and what came of it."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self, get_args

from jinja2 import Environment

from lemmalab.documents.evidence.coverage import Coverage, coverage
from lemmalab.documents.evidence.verdicts import Tally, error_statement, tally
from lemmalab.documents.givens import subject_of
from lemmalab.documents.html.prose import HtmlProse
from lemmalab.documents.inputs import Remember, Source, Verdicts, afresh
from lemmalab.documents.maths.macros import read_macros
from lemmalab.documents.outline import APPENDIX, Outline, anchor, label_order
from lemmalab.documents.parse.titles import read_line
from lemmalab.documents.templating import html_environment, render, write
from lemmalab.documents.tree import Header
from lemmalab.documents.words import Words, read_words
from lemmalab.outcome import Evidence, Outcome
from lemmalab.outcome.printed import StepClaim, claims_in
from lemmalab.results.rows import escape


@dataclass(frozen=True)
class SheetSummary:
    """A sheet that was built."""

    name: str
    outlines: Sequence[Outline]
    outcomes: Mapping[str, Mapping[str, Outcome]]  # by experiment, then by claim
    formats: Sequence[str]  # those of html, tex and pdf that are published
    formats_not_built: Sequence[str] = ()
    macros: Sequence[Source] = ()
    formulas: Verdicts = field(default_factory=dict)

    def steps(self, outline: Outline) -> dict[str, StepClaim]:
        """Those of one write-up, by their names in claims.csv."""
        subject = subject_of(outline.label)
        claims = claims_in(self.formulas.get(subject, {}))
        return {f"{subject}.{name}": claim for name, claim in claims.items()}

    @property
    def header(self) -> Outline | None:
        return next((outline for outline in self.outlines if outline.kind == "sheet"), None)

    @property
    def title(self) -> str:
        return (self.header and self.header.title) or self.name


@dataclass(frozen=True)
class Handout:
    """All that an index is told of a sheet whose solutions it must not show."""

    name: str
    title: str
    subtitle: str
    due: str
    questions: int
    formats: Sequence[str]
    macros: Sequence[Source]

    @classmethod
    def of(
        cls,
        name: str,
        outlines: Sequence[Outline],
        formats: Sequence[str],
        macros: Sequence[Source],
    ) -> Self:
        top = next((o.writeup.header for o in outlines if o.kind == "sheet"), Header("sheet"))
        questions = sum(outline.kind == "question" for outline in outlines)
        return cls(name, top.title or name, top.subtitle, top.due, questions, formats, macros)


@dataclass(frozen=True)
class Overview:
    sheets: Sequence[SheetSummary]
    sheets_not_built: Sequence[str]
    version: str
    seed: int
    scale: int
    error_rate: float
    command: str  # the one that reproduces this version
    templates: Sequence[Path]  # folders to search, the course's first
    language: str = "en"
    handouts: Sequence[Handout] = ()  # the sheets that are there without their solutions


@dataclass(frozen=True)
class _Claim:
    sheet: SheetSummary
    question: str  # the first that shows the claim, if any does
    anchor: str
    name: str
    outcome: Outcome | StepClaim


@dataclass(frozen=True)
class _Card:
    sheet: SheetSummary
    errata: list[tuple[Outline, str, str]]  # each with its anchor, and its title if it has one
    questions: int
    unchecked: int
    tally: Tally
    coverage: Coverage


def write_overview(overview: Overview, folder: Path, remember: Remember = afresh) -> None:
    """Write index.html."""
    words = read_words(overview.language, overview.templates)
    claims = [claim for sheet in overview.sheets for claim in _claims(sheet)]
    outcomes = [claim.outcome for claim in claims]
    kinds = ("proved", "searched") * any(sheet.formulas for sheet in overview.sheets)
    page = render(
        _environment(overview.templates, words, remember),
        "index.html",
        overview=overview,
        cards=[
            _card(sheet) for sheet in sorted(overview.sheets, key=lambda s: label_order(s.name))
        ],
        total=tally(outcomes),
        by_evidence={
            kind: tally(outcome for outcome in outcomes if outcome.evidence == kind)
            for kind in (*kinds, *get_args(Evidence))
        },
        coverage=coverage((sheet.outlines, sheet.formulas) for sheet in overview.sheets),
        unexpected=[claim for claim in claims if not claim.outcome.as_expected],
        command_parts=re.split(r" (?=--)", overview.command),
        error_statement=error_statement(outcomes, overview.error_rate, words),
    )
    write(folder / "index.html", page)


def write_handouts(
    handouts: Sequence[Handout],
    templates: Sequence[Path],
    language: str,
    path: Path,
    remember: Remember,
) -> None:
    """Write the index of the students' edition."""
    environment = _environment(templates, read_words(language, templates), remember)
    write(path, render(environment, "handouts.html", handouts=handouts))


def _environment(templates: Sequence[Path], words: Words, remember: Remember) -> Environment:
    environment = html_environment(templates, remember)
    environment.filters |= {
        "line": lambda text, macros=(): HtmlProse().html(read_line(text, read_macros(macros)))
    }
    environment.globals["words"] = words
    return environment


def write_claims_csv(sheets: Sequence[SheetSummary], path: Path) -> None:
    """Write one row for each claim, in the order of the questions."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        names = ("evidence", "expected", "verdict", "cases", "statement", "finding", "method")
        writer.writerow(("sheet", "question", "claim", *names))
        for claim in (claim for sheet in sheets for claim in _claims(sheet)):
            fields = (str(getattr(claim.outcome, name)) for name in names)
            writer.writerow(map(escape, (claim.sheet.name, claim.question, claim.name, *fields)))


def _ordered(sheet: SheetSummary) -> list[Outline]:
    return sorted(sheet.outlines, key=lambda outline: (label_order(outline.label), outline.label))


def _claims(sheet: SheetSummary) -> Iterator[_Claim]:
    left = {
        f"{experiment}.{name}": outcome
        for experiment, outcomes in sorted(sheet.outcomes.items())
        for name, outcome in outcomes.items()
    }
    for outline in _ordered(sheet):
        for name, step in sheet.steps(outline).items():
            yield _Claim(sheet, outline.label, anchor(outline.label), name, step)
        for use in outline.uses:
            name = f"{use.experiment}.{use.name}"
            if use.kind == "claim" and name in left:
                yield _Claim(sheet, outline.label, anchor(outline.label), name, left.pop(name))
    yield from (_Claim(sheet, "", APPENDIX, name, outcome) for name, outcome in left.items())


def _card(sheet: SheetSummary) -> _Card:
    questions = [outline for outline in sheet.outlines if outline.kind == "question"]
    return _Card(
        sheet,
        errata=[
            (outline, anchor(outline.label, number), title or outline.title)
            for outline in _ordered(sheet)
            for number, title in enumerate(outline.errata, 1)
        ],
        questions=len(questions),
        unchecked=sum(
            not sheet.steps(outline) and all(use.kind != "claim" for use in outline.uses)
            for outline in questions
        ),
        tally=tally(claim.outcome for claim in _claims(sheet)),
        coverage=coverage([(sheet.outlines, sheet.formulas)]),
    )
