"""One write-up as it stands on a page, with its numbers and its evidence."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from lemmalab.documents.evidence.checks import Check, Figure, make_check, make_figure
from lemmalab.documents.evidence.margins import Margin, margins_of
from lemmalab.documents.evidence.verdicts import Tally, tally
from lemmalab.documents.faults import faults_in
from lemmalab.documents.givens import subject_of
from lemmalab.documents.inputs import Remember, Sheet
from lemmalab.documents.maths.macros import read_macros
from lemmalab.documents.numbering import Counts, number
from lemmalab.documents.outline import APPENDIX, anchor
from lemmalab.documents.parse.titles import read_line
from lemmalab.documents.resolve import resolve
from lemmalab.documents.rows import Row, Stage, lay_out
from lemmalab.documents.surroundings import Summary, Surroundings, shown
from lemmalab.documents.tree import Node, Prose, Writeup, Written
from lemmalab.documents.words import Words
from lemmalab.outcome.printed import claims_in
from lemmalab.results.digests import digest, file_digest


class Facts(NamedTuple):
    """What the rest of a page says about an entry."""

    title: Prose
    tally: Tally
    steps: Tally  # of its formulas alone
    signs: frozenset[str]  # those in its margins
    has_erratum: bool
    has_sketch: bool
    is_pending: bool  # in a preview: some of its verdicts are yet to come


class Entry:
    """A question, a section, the top of the sheet, or its closing `appendix`.

    Its rows are laid out on first use, and not at all if what is wanted of them is remembered.
    """

    def __init__(
        self,
        writeup: Writeup,
        summary: Summary,
        around: Surroundings,
        sheet: Sheet,
        words: Words,
        remember: Remember,
        remember_rows: Remember,
    ) -> None:
        header = writeup.header
        self.kind, self.label, self.path = header.kind, header.label, writeup.path
        self.line, self.depth, self.points = header.line("title"), around.depth, around.points
        self.anchor = APPENDIX if header.kind == "appendix" else anchor(header.label)
        self._writeup, self._around, self._words = writeup, around, words
        self._subject = subject_of(header.label) if writeup.path else ""
        self._sheet, self._summary, self._remember_rows = sheet, summary, remember_rows
        results = [
            sheet.digests.get(name) for name in (self._subject, *sorted(summary.experiments))
        ]
        images = [file_digest(sheet.images[name]) for name in sorted(summary.images)]
        self.identity = digest(writeup.identity, repr(around), results, images)
        self.facts = remember(f"facts {self.identity}", self._facts)
        self.title = self.facts.title
        self.tally, self.has_erratum = self.facts.tally, self.facts.has_erratum

    @cached_property
    def _own(self) -> Sheet:
        """The sheet with only what `identity` covers."""
        sheet, subject = self._sheet, self._subject
        verdicts = sheet.formulas.get(subject) if sheet.edition == "solutions" else None
        return replace(
            sheet,
            writeups=(),
            works={},
            experiments={
                n: e for n, e in sheet.experiments.items() if n in self._summary.experiments
            },
            formulas={subject: verdicts} if verdicts else {},
        )

    @cached_property
    def stages(self) -> list[Stage]:
        return self._remember_rows(f"stages {self.identity}", self._lay_out)

    def _lay_out(self) -> list[Stage]:
        sheet, around = self._own, self._around
        names: list[str] = []

        def evidence(block: Node) -> Iterator[Check | Figure]:
            with faults.caught():
                if block.kind == "check":
                    is_repeat = block.text in (*around.repeats, *names)
                    names.append(block.text)
                    yield make_check(
                        block, around.checks + len(names), is_repeat, sheet, self._words
                    )
                else:
                    yield make_figure(block, sheet)

        printed = number(shown(self._writeup, sheet.edition), Counts(around.counts), around.shared)
        blocks = resolve(printed, around, sheet, self._words)
        with faults_in(self.path) as faults:
            return lay_out(blocks, evidence, spaces=sheet.edition == "questions")

    @cached_property
    def margins(self) -> Mapping[Written, Margin]:
        if self._sheet.edition != "solutions":
            return {}
        return self._remember_rows(
            f"margins {self.identity}",
            lambda: margins_of(self._writeup, self._around.macros, self._own, self._words),
        )

    @property
    def statement(self) -> list[Row]:
        """That of the first stage."""
        return self.stages[0].statement

    @property
    def answer(self) -> list[Row]:
        return self.stages[0].answer

    @property
    def checks(self) -> list[Check]:
        items = (item for stage in self.stages for row in stage.answer for item in row.evidence)
        return [item for item in items if isinstance(item, Check)]

    def _facts(self) -> Facts:
        sheet, checks = self._own, self.checks
        outcomes = {check.name: check.outcome for check in checks if not check.is_outdated}
        steps = claims_in(sheet.formulas.get(self._subject, {})).values()
        signs = frozenset(step.sign for margin in self.margins.values() for step in margin.steps)
        title = read_line(self._writeup.header.title, read_macros(sheet.macros))
        return Facts(
            title or (read_line(sheet.name) if self.kind == "sheet" else ()),
            tally([*outcomes.values(), *steps]),
            tally(steps),
            signs,
            any(row.kind == "erratum" for stage in self.stages for row in stage.answer),
            any(check.sketch for check in checks),
            "pending" in signs or any(check.is_outdated for check in checks),
        )
