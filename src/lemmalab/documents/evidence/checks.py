"""What stands in the right-hand column: checks and figures, ready for either format."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from lemmalab.claims.wording import count
from lemmalab.documents.evidence.cases import Cases, case_table
from lemmalab.documents.evidence.verdicts import Tone, headline, tone
from lemmalab.documents.inputs import Sheet
from lemmalab.documents.maths.mathml import to_mathml
from lemmalab.documents.parse.placeholders import look_up
from lemmalab.documents.parse.spans import read_line
from lemmalab.documents.tree import Block, Prose, faults_in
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
    script: str  # its path, to blame for the statement
    csv: str | None  # these two are addresses from the published folder
    source: str


@dataclass(frozen=True)
class Figure:
    kind: ClassVar[str] = "figure"
    name: str
    number: int
    caption: Prose
    file: Path  # without its suffix
    source: str


def make_check(block: Block, sheet: Sheet) -> Check:
    name, _, claim = block.argument.partition(".")
    experiment = look_up(sheet.experiments, name, "experiment", block.line)
    outcome = look_up(experiment.outcomes, claim, f"claim of {name}", block.line)
    with faults_in(f"{experiment.script.path}, claim '{claim}'"):
        statement = read_line(outcome.statement)
        finding = read_line(outcome.finding, escaped=True)
        method = read_line(outcome.method, escaped=True)
        for node in statement + finding + method:
            if node.kind == "math":
                to_mathml(node.text, 0, sheet.macros)
    idle = [(outcome.counts.get(status), status) for status in ("out of reach", "vacuous")]
    extent = [count(outcome.cases, "case"), *(f"{n:,} {status}" for n, status in idle if n)]
    csv = f"data/{sheet.name}/{name}/claims/{claim}.csv"
    return Check(
        name=block.argument,
        outcome=outcome,
        tone=tone(outcome),
        headline=headline(outcome),
        extent=", ".join(extent),
        statement=statement,
        finding=finding,
        method=method,
        cases=case_table(outcome),
        remark=block.body,
        script=experiment.script.path,
        csv=None if outcome.evidence == "symbolic" else csv,
        source=source_page(sheet.name, name),
    )


def make_figure(block: Block, number: int, sheet: Sheet) -> Figure:
    name = block.argument.partition(".")[0]
    experiment = look_up(sheet.experiments, name, "experiment", block.line)
    file = look_up(experiment.figures, block.argument, f"figure of {name}", block.line)
    return Figure(block.argument, number, block.body, file, source_page(sheet.name, name))


def source_page(sheet: str, experiment: str) -> str:
    return f"source/{sheet}/{experiment}.html"
