"""What a build came to, in a few lines."""

import sys
from collections import Counter
from pathlib import Path

from lemmalab.build.build import Build
from lemmalab.build.stages.pages import figures_in
from lemmalab.build.version import printed_in
from lemmalab.documents.evidence.coverage import coverage
from lemmalab.documents.outline import label_order
from lemmalab.outcome.printed import StepClaim
from lemmalab.outcome.terminal import plain
from lemmalab.results import layout


def summarise(build: Build) -> None:
    if not build.is_complete:
        _failures(build)
        return
    plan, judged, publication = build.plan, build.outcomes(), build.publication
    places = {
        f"{task.subject}.{formula.written.name}": formula.written
        for sheet in build.shown
        for task in sheet.formulas.values()
        for formula in task.arguments["printed"]
    }
    for name, outcome in judged.items():
        if not outcome.as_expected:
            print(f"UNEXPECTED {name}: {outcome.verdict}, expected {outcome.expected}")
        elif name.partition(".")[0] in plan.experiments:
            print(f"{name}: {outcome.verdict}, as expected")
        else:
            continue
        if isinstance(outcome, StepClaim):
            written = places[name.rpartition(".")[0]]
            formula = " ".join(outcome.step.formula.split())
            print(f"  {written.path}:{written.line + outcome.step.line}: {formula}")
        print(f"  {plain(outcome.finding)}")
    for one in plan.experiments.values():
        for task in one.tables:
            print(f"Tables: {build.survey.result(task).folder}")
        for path in figures_in([build.survey.result(one.plot)] if one.plot else []).values():
            print(f"Figure: {path}.{'svg' if 'html' in plan.formats else 'pdf'}")
    if plan.asked and "pdf" in plan.settings.formats and "pdf" not in plan.formats:
        print(
            "No PDF, since pdflatex is not installed: install TeX Live "
            "(on Debian: apt install texlive-latex-recommended lmodern)."
        )
    outlines = (outline for sheet in build.shown for outline in sheet.outlines)
    if withheld := [outline.path for outline in outlines if outline.writeup.header.withheld]:
        print(f"Withheld from students, by the front matter: {', '.join(withheld)}")
    if places:
        sheets = ((sheet.outlines, printed_in(sheet, build.survey)) for sheet in build.shown)
        print(coverage(sheets).summary)
    has_solutions = "solutions" in build.request.editions
    if has_solutions or judged:
        counts = Counter(outcome.verdict for outcome in judged.values())
        unexpected = sum(not outcome.as_expected for outcome in judged.values())
        print(
            f"{len(judged)} claim{'s' * (len(judged) != 1)}: {counts['holds']} hold, "
            f"{counts['refuted']} refuted, {counts['inconclusive']} inconclusive; "
            + (f"{unexpected} NOT as expected." if unexpected else "all as expected.")
        )
    if build.request.export and not build.is_as_expected():
        wrong = sorted({name.partition("/")[0] for name, o in judged.items() if not o.as_expected})
        print(
            f"error: nothing was exported, since a verdict of {', '.join(wrong)} is not as "
            "expected: correct it, or leave that sheet out",
            file=sys.stderr,
        )
    elif publication and build.request.export:
        editions = {"solutions": publication.solutions, "questions": publication.questions}
        parts = (
            f"the {edition} of {', '.join(sorted((s.name for s in sheets), key=label_order))}"
            for edition, sheets in editions.items()
            if sheets
        )
        print(f"Exported {' and '.join(parts)}: {Path(build.request.export, layout.INDEX)}")
    elif publication and has_solutions:
        if publication.not_built:
            print(f"Not built, and left out: {', '.join(publication.not_built)}")
        print(f"Report: {layout.REPORT / layout.INDEX}")
    elif publication:
        if publication.withdrawn:
            names = ", ".join(publication.withdrawn)
            print(f"Solutions of another version, taken out until `lemmalab run`: {names}")
        print(f"Questions: {layout.QUESTIONS}")


def _failures(build: Build) -> None:
    jobs, log = build.jobs, layout.SNAKEMAKE_LOG
    unbuilt = (task for task in reversed(jobs.tasks.values()) if not jobs.result(task))
    failures = {error: task for task in unbuilt if (error := jobs.error(task))}
    errors = [
        f"{error}\n  ({task}{f'; log: {task.log}' * Path(task.log).exists()})"
        for error, task in reversed(failures.items())
    ]
    errors += [build.error] if build.error else []
    if not errors and build.request.progress:
        errors.append(f"the run did not finish; see {log}")
    if errors and build.request.export:
        errors.append("nothing was exported")
    for error in errors:
        print(f"error: {error}", file=sys.stderr)
    if errors and build.plan.asked and not build.request.export and layout.MANIFEST.exists():
        print(f"The last good report stays in {layout.REPORT}.", file=sys.stderr)
