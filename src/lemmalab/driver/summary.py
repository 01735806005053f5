"""What a build came to, in a few lines, and its exit status."""

import re
import sys
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from lemmalab.course.experiments import ExperimentPlan
from lemmalab.driver.run import Build
from lemmalab.outcome import Outcome
from lemmalab.store import layout
from lemmalab.store.outcomes import read_outcomes


def outcomes(build: Build) -> dict[str, Outcome]:
    """Of all that a finished build shows, as SHEET/EXPERIMENT.CLAIM."""
    plan = build.plan
    sheets = [plan.sheets[name] for name in plan.asked if "solutions" in plan.editions]
    if build.publication:
        sheets = list(build.publication.sheets.get("solutions", ()))
    shown = {f"{s.name}/{name}": e for s in sheets if s for name, e in s.experiments.items()}
    return _outcomes({**shown, **plan.experiments})


def _outcomes(experiments: Mapping[str, ExperimentPlan]) -> dict[str, Outcome]:
    return {
        f"{subject}.{name}": outcome
        for subject, one in experiments.items()
        for name, outcome in read_outcomes(one.verdicts).items()
    }


def summarise(build: Build) -> int:
    if not build.is_complete:
        _failures(build)
        return 1
    plan, judged = build.plan, outcomes(build)
    named = _outcomes(plan.experiments)
    for name, outcome in judged.items():
        if not outcome.as_expected:
            print(f"UNEXPECTED {name}: {outcome.verdict}, expected {outcome.expected}")
        elif name in named:
            print(f"{name}: {outcome.verdict}, as expected")
        else:
            continue
        print(f"  {_plain(outcome.finding)}")
    for one in plan.experiments.values():
        for task in one.tables:
            print(f"Tables: {task.folder}")
        for path in one.figures.values():
            print(f"Figure: {path}.{'svg' if 'html' in plan.formats else 'pdf'}")
    if plan.asked and "pdf" in plan.settings.formats and "pdf" not in plan.formats:
        print(
            "No PDF, since pdflatex is not installed: install TeX Live "
            "(on Debian: apt install texlive-latex-recommended lmodern)."
        )
    unexpected = sum(not outcome.as_expected for outcome in judged.values())
    if "solutions" in plan.editions or named:
        counts = Counter(outcome.verdict for outcome in judged.values())
        print(
            f"{len(judged)} claim{'s' * (len(judged) != 1)}: {counts['holds']} hold, "
            f"{counts['refuted']} refuted, {counts['inconclusive']} inconclusive; "
            + (f"{unexpected} NOT as expected." if unexpected else "all as expected.")
        )
    if build.publication and "solutions" not in plan.editions:
        print(f"Questions: {layout.QUESTIONS}")
    elif build.publication:
        if build.publication.not_built:
            print(f"Not built, and left out: {', '.join(build.publication.not_built)}")
        print(f"Report: {layout.REPORT / 'index.html'}")
    return 1 if unexpected else 0


def _failures(build: Build) -> None:
    failures = {error: task for task, error in reversed(build.failures())}
    for error, task in reversed(failures.items()):
        log = f"; log: {task.log}" if Path(task.log).exists() else ""
        print(f"error: {error}\n  ({task}{log})", file=sys.stderr)
    if build.publish_error:
        print(f"error: {build.publish_error}", file=sys.stderr)
    elif not failures:
        print(f"error: the run did not finish; see {layout.SNAKEMAKE_LOG}", file=sys.stderr)
    if build.publication and layout.REPORT.exists():
        print(f"The last good report stays in {layout.REPORT}.", file=sys.stderr)


def _plain(text: str) -> str:
    """A finding for a terminal, without its TeX."""
    text = re.sub(r" ?\\times 10\^\{?(-?\d+)\}?", r"e\1", text)
    text = text.replace(r"\varepsilon", "epsilon")
    text = re.sub(r"\\(?:mathrm|text|operatorname)\{([^{}]*)\}", r"\1", text)
    return re.sub(r"\{(,)\}|\\([^\w,])|\\,|[$\\]", r"\1\2", text)
