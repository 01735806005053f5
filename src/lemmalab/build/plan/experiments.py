"""The tasks of one experiment."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from lemmalab.build.fingerprint.code import Code
from lemmalab.build.fingerprint.modules import Modules
from lemmalab.build.fingerprint.statements import ENTRY_POINT
from lemmalab.build.plan.discover import EXPERIMENT_NAME, EXPERIMENT_RULE
from lemmalab.build.plan.mistakes import check_script
from lemmalab.build.plan.planner import Planner, files_of
from lemmalab.build.settings.model import ExperimentSettings, Settings
from lemmalab.build.settings.written import Setting
from lemmalab.build.task import Task, variables_of
from lemmalab.documents.sources import macro_sources
from lemmalab.errors import InputError
from lemmalab.experiment.loader import STATEMENT, search_folders, source
from lemmalab.results.digests import content_digest, digest
from lemmalab.results.layout import STYLE

MAX_JOBS = 20_000
_ALGEBRA = ("sympy", "mpmath", "lemmalab.claims.symbolic")


@dataclass(frozen=True, eq=False)
class ExperimentPlan:
    script: Path
    overrides: Mapping[str, Any]
    tables: tuple[Task, ...]  # compute and merge
    judge: Task | None
    plot: Task | None

    @property
    def results(self) -> list[Task]:
        return [task for task in (*self.tables, self.judge, self.plot) if task]


def entry_points(modules: Modules, script: Path) -> dict[str, list[str]]:
    """The functions that the workflow calls, each with the script's names that it needs.

    A script that only plots is a helper module.
    """
    module = modules.script(script)
    found: dict[str, list[str]] = {}
    for name in filter(ENTRY_POINT.fullmatch, sorted(module.bindings)):
        last = module.statements[module.bindings[name][-1]]
        if name.startswith("plot_"):
            found |= {name: [name]} if last.kind is ast.FunctionDef else {}
        elif last.kind not in (ast.Import, ast.ImportFrom) or modules.top(
            last.imports[0][2][0],
            search_folders(script),  # not `from random import sample`
        ):
            found[name] = [name]
    for statement in module.statements:
        if statement.claim is not None:
            name = statement.binds[0]
            found.setdefault("sample" if "rng" in statement.claim else "compute", []).append(name)
            found.setdefault("claims", []).extend([name, STATEMENT + name])
            if statement.claim - {"params"}:
                found.setdefault(f"plot_{name}", [name])
    return {} if all(name.startswith("plot") for name in found) else found


def plan_experiment(
    planner: Planner, script: Path, settings: Settings, own: ExperimentSettings
) -> ExperimentPlan:
    if not EXPERIMENT_NAME.fullmatch(script.stem):
        raise InputError(f"rename this file: {EXPERIMENT_RULE}", str(script))
    subject = f"{script.parent.name}/{script.stem}"
    module = planner.modules.script(script)
    planner.memo.get(f"slips {module.sha}", lambda: check_script(source(module.path), str(script)))
    defined = entry_points(planner.modules, script)
    overrides, resources = _overrides(planner, script, own.params), own.resources
    threads = resources.get("threads", 1)  # a sum's last bits depend on it
    tables, judge, plot = [], None, None

    def simulate(stage: str, arguments: dict[str, Any], detail: str = "") -> Task:
        code, identity = _code(planner, script, [*defined[stage], "Params"]), [arguments, threads]
        return planner.task(
            stage,
            subject,
            arguments,
            identity=identity,
            script=code,
            resources=resources,
            detail=detail,
        )

    if "compute" in defined:
        tables.append(simulate("compute", {"overrides": overrides}))
    if "sample" in defined:
        common = {"overrides": overrides, "experiment": subject, "seed": settings.seed}
        parts = tuple(
            simulate("sample", common | {"batches": (start, stop)}, detail)
            for start, stop, detail in _deal(settings, len(planner.tasks))
        )
        code = parts[0].script
        behind = [parts[0].engine.digest, code and code.digest, variables_of(code), threads]
        identity = [behind, common, settings.scale]
        tables.append(
            planner.task("merge", subject, {}, identity=identity, needs=parts, files=parts[0].files)
        )
    if "claims" in defined:
        scale = settings.scale if "sample" in defined else 1
        arguments: dict[str, Any] = {"error_rate": settings.error_rate, "scale": scale}
        code = _code(planner, script, defined["claims"])
        judge = planner.task("judge", subject, arguments, script=code, needs=tuple(tables))
    if figures := _figures(script.stem, defined):
        kinds = sorted({"svg" if name == "html" else "pdf" for name in settings.formats})
        arguments, style = {"figures": figures, "kinds": kinds}, planner.templates[STYLE]
        macros = macro_sources(script.parent.name)
        plot = planner.task(
            "plot",
            subject,
            arguments | {"style": style, "macros": macros},
            identity=[arguments, [one.text for one in macros]],
            script=_code(
                planner, script, [name for plot in figures.values() for name in defined[plot]]
            ),
            needs=tuple(tables),
            files={STYLE: style},
        )
    return ExperimentPlan(script, overrides, tuple(tables), judge, plot)


def _deal(settings: Settings, planned: int) -> list[tuple[int, int, str]]:
    """The batches of each job, and how to name them."""
    scale, size = settings.scale, settings.batches_per_job
    if planned + scale / size > MAX_JOBS:
        raise InputError(
            f"scale {scale} with batches_per_job {size} makes more than the limit of "
            f"{MAX_JOBS:,} jobs: raise batches_per_job"
        )
    ends = ((start, min(start + size, scale)) for start in range(0, scale, size))
    return [(start, stop, f"(batches {start + 1}-{stop})" * (scale > 1)) for start, stop in ends]


def _figures(stem: str, defined: Mapping[str, list[str]]) -> dict[str, str]:
    """`plot_NAME` draws the figure STEM.NAME, and `plot` or else the first claim's draws STEM."""
    plots = (name for name in defined if name.startswith("plot"))
    figures = {stem + name.removeprefix("plot").replace("_", ".", 1): name for name in plots}
    of_claims = (f"plot_{name}" for name in defined.get("claims", ()))
    if first := next((plot for plot in of_claims if plot in defined), None):
        figures.setdefault(stem, first)
    return figures


def _code(planner: Planner, script: Path, roots: list[str]) -> Code:
    """Any claim's function might be an identity, but not in a course's code that has no SymPy.

    That saves a worker the import. A job that wants it after all imports it for itself.
    """
    code = planner.code(script, roots)
    if any(b"sympy" in source(path) for path in code.parts):
        return code
    return replace(code, imports=_without_algebra(code.imports))


@cache  # a preview plans again at each save
def _without_algebra(imports: frozenset[str]) -> frozenset[str]:
    return frozenset(name for name in imports if not name.startswith(_ALGEBRA))


def _overrides(planner: Planner, script: Path, written: Mapping[str, Setting]) -> dict[str, Any]:
    """Checking them imports the script, so each set is checked once."""
    values = {name: setting.value for name, setting in written.items()}
    code = planner.code(script, ["Params"]) if written else None
    files = [*files_of(code).values()]
    if not code or not all(Path(path).exists() for path in files):
        return values  # a rule has yet to make the script's data, so its job will check them

    def check() -> dict[str, Any]:
        from lemmalab.build.settings.overrides import checked

        return checked(script, written)

    inputs = code.digest, [*map(content_digest, files)], variables_of(code)
    return planner.memo.get(digest("overrides", inputs, values), check)
