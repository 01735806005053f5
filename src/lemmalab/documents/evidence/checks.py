"""What stands in the right-hand column: checks and figures, ready for either format."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from lemmalab.claims.wording import count
from lemmalab.documents.evidence.cases import Cases, case_table
from lemmalab.documents.evidence.verdicts import Tone, headline, tone
from lemmalab.documents.faults import faults_in
from lemmalab.documents.inputs import Sheet
from lemmalab.documents.maths.macros import read_macros
from lemmalab.documents.parse.titles import read_line
from lemmalab.documents.placeholders import look_up
from lemmalab.documents.tree import Node, Prose
from lemmalab.outcome import Outcome


@dataclass(frozen=True)
class Check:
    kind: ClassVar[str] = "check"
    name: str  # EXPERIMENT.CLAIM
    outcome: Outcome
    tone: Tone
    headline: str
    extent: str  # how many cases, and how many of them say nothing
    statement: Prose
    finding: Prose
    method: Prose
    cases: Cases | None
    remark: Prose
    script: str  # its path, for an error in the statement
    csv: str | None  # these two are addresses from the published folder
    source: str


@dataclass(frozen=True)
class Figure:
    kind: ClassVar[str] = "figure"
    name: str
    number: str
    anchor: str
    caption: Prose
    file: Path  # without its suffix
    source: str


def make_check(block: Node, sheet: Sheet) -> Check:
    name, _, claim = block.text.partition(".")
    experiment = look_up(sheet.experiments, name, "experiment", block.line)
    outcome = look_up(experiment.outcomes, claim, f"claim of {name}", block.line)
    with faults_in(f"{experiment.script.path}, claim '{claim}'"):
        statement = read_line(outcome.statement, read_macros(sheet.macros))
        finding = read_line(outcome.finding, escaped=True)
        method = read_line(outcome.method, escaped=True)
    idle = [(outcome.counts.get(status), status) for status in ("out of reach", "vacuous")]
    extent = [count(outcome.cases, "case"), *(f"{n:,} {status}" for n, status in idle if n)]
    csv = f"data/{sheet.name}/{name}/claims/{claim}.csv"
    return Check(
        name=block.text,
        outcome=outcome,
        tone=tone(outcome),
        headline=headline(outcome),
        extent=", ".join(extent),
        statement=statement,
        finding=finding,
        method=method,
        cases=case_table(outcome),
        remark=block.children,
        script=experiment.script.path,
        csv=None if outcome.evidence == "symbolic" else csv,
        source=source_page(sheet.name, name),
    )


def make_figure(block: Node, sheet: Sheet) -> Figure:
    name = block.text.partition(".")[0]
    experiment = look_up(sheet.experiments, name, "experiment", block.line)
    file = look_up(experiment.figures, block.text, f"figure of {name}", block.line)
    number = block.number[0].text
    return Figure(
        block.text, number, block.anchor, block.children, file, source_page(sheet.name, name)
    )


def source_page(sheet: str, experiment: str) -> str:
    return f"source/{sheet}/{experiment}.html"
