"""Describe a version, and write the files of a report that are about all its sheets."""

import json
import shlex
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lemmalab.build.plan.course import Plan
from lemmalab.build.plan.experiments import ExperimentPlan
from lemmalab.build.plan.sheets import SheetPlan
from lemmalab.build.survey import Survey
from lemmalab.build.task import Task, variables_of
from lemmalab.documents.outline import label_order
from lemmalab.outcome import SEARCHED, Outcome
from lemmalab.outcome.printed import Printed, StepClaim, claims_in
from lemmalab.results.digests import digest
from lemmalab.results.layout import CLAIMS, MANIFEST, PARAMS
from lemmalab.results.outcomes import read_outcomes, read_printed
from lemmalab.results.rows import read_attrs
from lemmalab.results.versions import manifest

if TYPE_CHECKING:
    from lemmalab.documents.html.overview import Handout


# A run asks several times, and a folder is never written again.
_printed, _outcomes = cache(read_printed), cache(read_outcomes)


def outcomes_of(one: ExperimentPlan, survey: Survey) -> dict[str, Outcome]:
    return _outcomes(survey.result(one.judge).folder) if one.judge else {}


def printed_in(sheet: SheetPlan, survey: Survey) -> dict[str, dict[str, Printed]]:
    """The verdicts on a sheet's formulas, by write-up and then by name."""
    return {name: _printed(survey.result(task).folder) for name, task in sheet.formulas.items()}


def read_ahead(sheet: SheetPlan, survey: Survey) -> None:
    """Describe the results that the survey has found, so that `write_version` need not."""
    for one in sheet.experiments.values():
        if all(map(survey.found.get, one.results)):
            _experiment(one, survey)
    for found in filter(None, map(survey.found.get, sheet.formulas.values())):
        _printed(found.folder)


def write_students_index(plan: Plan, sheets: Sequence[SheetPlan], path: Path) -> None:
    from lemmalab.documents.html.overview import write_handouts

    templates = plan.planner.template_folders
    write_handouts(
        _handouts(plan, sheets), templates, plan.settings.language, path, plan.planner.memo.get
    )


def _handouts(plan: Plan, sheets: Sequence[SheetPlan]) -> list["Handout"]:
    from lemmalab.documents.html.overview import Handout

    ordered = sorted(sheets, key=lambda sheet: label_order(sheet.name))
    return [Handout.of(one.name, one.outlines, plan.formats, one.macros) for one in ordered]


def write_version(
    plan: Plan,
    sheets: Sequence[SheetPlan],
    handouts: Sequence[SheetPlan],
    not_built: Sequence[str],
    survey: Survey,
    folder: Path,
) -> manifest.Manifest:
    """Write the overview, claims.csv and the manifest, and return that.

    The overview also lists `handouts`, whose solutions are no part of the version.
    """
    from lemmalab.documents.html import overview

    printed = {sheet.name: printed_in(sheet, survey) for sheet in sheets}
    version = manifest.identified(
        {
            "settings": {n: vars(plan.settings)[n] for n in ("seed", "scale", "error_rate")},
            "sheets": [sheet.name for sheet in sheets],
            "experiments": {
                f"{sheet.name}/{name}": _experiment(one, survey)
                for sheet in sheets
                for name, one in sheet.experiments.items()
            }
            | {
                task.subject: _formulas(task, printed[sheet.name][name])
                for sheet in sheets
                for name, task in sheet.formulas.items()
            },
        }
    )
    (folder / MANIFEST.name).write_bytes(manifest.encode(version))
    summaries = [
        overview.SheetSummary(
            sheet.name,
            sheet.outlines,
            {name: outcomes_of(one, survey) for name, one in sheet.experiments.items()},
            plan.formats,
            [name for name in ("html", "tex", "pdf") if name not in plan.formats],
            sheet.macros,
            printed[sheet.name],
        )
        for sheet in sheets
    ]
    overview.write_claims_csv(summaries, folder / CLAIMS.name)
    page = overview.Overview(
        summaries,
        not_built,
        version["id"],
        **version["settings"],
        command=_command(version),
        templates=plan.planner.template_folders,
        language=plan.settings.language,
        handouts=_handouts(plan, handouts),
    )
    overview.write_overview(page, folder, plan.planner.memo.get)
    return version


@cache
def _experiment(one: ExperimentPlan, survey: Survey) -> dict[str, Any]:
    tasks = [t for task in (*one.tables, one.judge) if task for t in (task, *task.needs[:1])]
    codes = [code for task in tasks for code in (task.engine, task.script) if code]
    modules = sorted({module for code in codes for module in code.digests})
    tables = [survey.result(task) for task in one.tables]
    data = {path: survey.files[path] for code in codes for path in code.named("data")}
    return {
        "params": json.loads(Path(tables[0].folder, PARAMS).read_bytes()) if tables else {},
        "overrides": sorted(one.overrides),
        "code": {m: digest([code.digests.get(m) for code in codes]) for m in modules},
        "data": data
        | {f"${n}": digest(v) for code in codes for n, v in variables_of(code).items()},
        "libraries": dict(sorted(pair for code in codes for pair in code.libraries.items())),
        "tables": {
            file.removesuffix(".csv"): sha
            for artifact in tables
            for file, sha in artifact.files.items()
            if file.endswith(".csv")
        },
        "searches": [
            name
            for artifact in tables
            for name, attrs in read_attrs(artifact.folder).items()
            if SEARCHED in attrs
        ],
        "claims": _claims(outcomes_of(one, survey)),
    }


def _formulas(task: Task, printed: Mapping[str, Printed]) -> dict[str, Any]:
    """A write-up's formulas are listed as an experiment, so that every release can read them."""
    return {
        "params": {},
        "overrides": [],
        "code": {"the formula checker": digest(task.engine.digests)},
        "data": {},
        "libraries": dict(sorted(task.engine.libraries.items())),
        "tables": {},
        "searches": [],
        "formulas": {one.written.name: digest(one.identity) for one in task.arguments["printed"]},
        "claims": _claims(claims_in(printed)),
    }


def _claims(outcomes: Mapping[str, Outcome | StepClaim]) -> dict[str, dict[str, str]]:
    return {
        name: {"evidence": o.evidence, "expected": o.expected, "verdict": o.verdict}
        for name, o in outcomes.items()
    }


def _command(version: manifest.Manifest) -> str:
    """The command that gives this version, whatever config.yaml says about these settings."""
    values = version["settings"] | manifest.overrides(version)
    options = (f"--set {shlex.quote(f'{key}={json.dumps(v)}')}" for key, v in values.items())
    return " ".join(["lemmalab run", *version["sheets"], *options])
