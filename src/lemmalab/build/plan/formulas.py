"""The tasks that check a sheet's printed formulas: one for each write-up that has any."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lemmalab.build.plan.experiments import ExperimentPlan
from lemmalab.build.plan.planner import Planner
from lemmalab.build.task import Task
from lemmalab.documents.faults import each_checked, faults_in
from lemmalab.documents.givens import Formula, formulas_of, subject_of
from lemmalab.documents.outline import Outline, contains
from lemmalab.documents.placeholders import Placeholder, look_up
from lemmalab.documents.tree import Writeup, Written
from lemmalab.results.digests import digest
from lemmalab.results.rows import COLUMNS


class _Read(NamedTuple):
    """The formulas of one write-up."""

    printed: list[Formula]
    identity: str
    placeholders: list[tuple[Placeholder, Written]]
    problems: list[tuple[str, int, str]]
    cited: dict[str, list[str] | None]  # by label: the write-ups that a given takes its TeX from


def plan_formulas(
    planner: Planner,
    sheet: str,
    outlines: Sequence[Outline],
    experiments: Mapping[str, ExperimentPlan],
) -> dict[str, Task]:
    """By the name of their subject. Raises InputError for every formula that cannot be read."""
    writeups = [outline.writeup for outline in outlines]
    outer = [writeup for writeup in writeups if writeup.header.kind in ("sheet", "section")]
    owners: dict[str, list[str]] = {}
    for outline in outlines:
        for mention in outline.labels:
            owners.setdefault(mention.label, []).append(outline.writeup.digest)

    def read(writeup: Writeup) -> _Read:
        formulas = formulas_of(writeup, writeups)
        cited = {one.cited for formula in formulas for one in formula.parts if one.cited}
        printed = [formula for formula in formulas if formula.written.name]
        return _Read(
            printed,
            digest([formula.identity for formula in printed]),
            [place for formula in formulas for place in formula.placeholders],
            _problems(planner, formulas),
            {label: owners.get(label) for label in cited},
        )

    def remembered(outline: Outline) -> _Read:
        around = [one.digest for one in outer if contains(one.header, outline.writeup.header)]
        return planner.memo.get(
            f"formulas {outline.writeup.digest} {around}",
            lambda: read(outline.writeup),
            lambda found: all(owners.get(label) == was for label, was in found.cited.items()),
        )

    marked = [outline for outline in outlines if outline.has_marks]
    found = each_checked(remembered, marked)
    used = each_checked(lambda one: _tables(one.placeholders, experiments), found)
    if problems := [problem for one in found for problem in one.problems]:
        from lemmalab.formulas.writeups import refuse

        refuse(problems)
    tasks = {}
    for outline, own, tables in zip(marked, found, used, strict=True):
        if own.printed:
            name = subject_of(outline.label)
            tasks[name] = planner.task(
                "formulas",
                f"{sheet}/{name}",
                {"printed": own.printed},
                identity=own.identity,
                needs=tuple(task for one in tables for task in experiments[one].tables),
                reads=(COLUMNS, *sorted(f"{t}.csv" for own in tables.values() for t in own)),
            )
    return tasks


def _tables(
    placeholders: Sequence[tuple[Placeholder, Written]], known: Mapping[str, ExperimentPlan]
) -> dict[str, set[str]]:
    """Those that they read, by experiment."""
    tables: dict[str, set[str]] = {}
    for wanted, written in placeholders:
        with faults_in(written.path):
            look_up(known, wanted.experiment, "experiment of this sheet", written.line)
        tables.setdefault(wanted.experiment, set()).add(wanted.table)
    return tables


def _problems(planner: Planner, formulas: Sequence[Formula]) -> list[tuple[str, int, str]]:
    def read() -> list[tuple[str, int, str]]:
        from lemmalab.formulas.writeups import problems_in

        return problems_in(formulas)

    # Only the lack of faults is remembered: a fault has a line, which the key leaves out.
    key = digest("formulas", [formula.identity for formula in formulas])
    return [] if planner.memo.get(key, lambda: not read()) else read()
