"""Checks and figures, ready for either format."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from lemmalab.documents.evidence.cases import Cases, case_table
from lemmalab.documents.evidence.sketch import Sketch, sketch
from lemmalab.documents.evidence.verdicts import Tone, headline, tone
from lemmalab.documents.faults import faults_in
from lemmalab.documents.inputs import Sheet
from lemmalab.documents.maths.macros import read_macros
from lemmalab.documents.parse.titles import read_line
from lemmalab.documents.placeholders import look_up
from lemmalab.documents.tree import Node, Prose
from lemmalab.documents.words import Words
from lemmalab.outcome import Outcome


@dataclass(frozen=True)
class Check:
    kind: ClassVar[str] = "check"
    name: str  # EXPERIMENT.CLAIM
    number: int  # in its sheet, from 1
    anchor: str
    outcome: Outcome
    tone: Tone
    headline: str
    statement: Prose
    finding: Prose
    method: Prose
    cases: Cases | None
    sketch: Sketch | None
    remark: Prose
    script: str  # its path, for an error in the statement
    csv: str | None  # these two are addresses from the published folder
    source: str
    is_outdated: bool  # only ever in a preview


@dataclass(frozen=True)
class Figure:
    kind: ClassVar[str] = "figure"
    name: str
    number: str
    anchor: str
    caption: Prose
    file: Path  # without its suffix
    source: str
    is_outdated: bool


def make_check(block: Node, number: int, is_repeat: bool, sheet: Sheet, words: Words) -> Check:
    name, _, claim = block.text.partition(".")
    experiment = look_up(sheet.experiments, name, "experiment", block.line)
    outcome = look_up(experiment.outcomes, claim, f"claim of {name}", block.line)
    with faults_in(f"{experiment.script.path}, claim '{claim}'"):
        statement = read_line(outcome.statement, read_macros(sheet.macros))
        # An outcome without phrases has only its text.
        texts = {"finding": outcome.finding, "method": outcome.method}
        texts |= {part: words.say(sentences) for part, sentences in outcome.phrases.items()}
        finding, method = (read_line(text, escaped=True) for text in texts.values())
    csv = f"data/{sheet.name}/{name}/claims/{claim}.csv"
    has_numbers, is_outdated = outcome.evidence != "symbolic", "outcomes" in experiment.outdated
    rows = experiment.cases.get(claim) or [vars(case) for case in outcome.tightest]
    return Check(
        name=block.text,
        number=number,
        anchor=check_anchor(name, claim) + f".{number}" * is_repeat,
        outcome=outcome,
        tone="pending" if is_outdated else tone(outcome),
        headline=words("outdated") if is_outdated else headline(outcome, words),
        statement=statement,
        finding=finding,
        method=method,
        cases=case_table(outcome, words),
        sketch=sketch(rows, outcome.relation) if has_numbers else None,
        remark=block.children,
        script=experiment.script.path,
        csv=csv if has_numbers else None,
        source=f"{source_page(sheet.name, name)}#claim-{claim}",
        is_outdated=is_outdated,
    )


def make_figure(block: Node, sheet: Sheet) -> Figure:
    name = block.text.partition(".")[0]
    experiment = look_up(sheet.experiments, name, "experiment", block.line)
    file = look_up(experiment.figures, block.text, f"figure of {name}", block.line)
    number, source = block.number[0].text, source_page(sheet.name, name)
    is_outdated = "figures" in experiment.outdated
    return Figure(block.text, number, block.anchor, block.children, file, source, is_outdated)


def check_anchor(experiment: str, claim: str) -> str:
    return f"check-{experiment}.{claim}"


def source_page(sheet: str, experiment: str) -> str:
    return f"source/{sheet}/{experiment}.html"
