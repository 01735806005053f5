"""The tasks of one experiment."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lemmalab.code.loader import search_folders, source
from lemmalab.code.modules import Modules
from lemmalab.course.discover import EXPERIMENT_NAME, EXPERIMENT_RULE
from lemmalab.course.entries import Entry
from lemmalab.course.mistakes import check_script
from lemmalab.course.settings import Settings
from lemmalab.course.tasks import Planner
from lemmalab.errors import InputError
from lemmalab.jobs.task import Task
from lemmalab.store.digests import digest
from lemmalab.store.layout import STYLE

MAX_JOBS = 20_000


@dataclass(frozen=True)
class ExperimentPlan:
    script: Path
    overrides: Mapping[str, Any]
    tables: tuple[Task, ...]  # compute and merge
    batches: tuple[Task, ...]
    judge: Task | None
    plot: Task | None

    @property
    def results(self) -> list[Task]:
        return [task for task in (*self.tables, self.judge, self.plot) if task]

    @property
    def verdicts(self) -> str | None:
        """The folder of its outcomes, if it has claims."""
        return self.judge.folder if self.judge else None

    @property
    def figures(self) -> dict[str, Path]:
        """Each figure's path, less its extension."""
        names = self.plot.arguments["figures"] if self.plot else ()
        return {name: Path(self.plot.folder, name) for name in names if self.plot}


def is_experiment(modules: Modules, script: Path) -> bool:
    """Otherwise it is a helper module."""
    return not {"compute", "sample", "claims"}.isdisjoint(_stages(modules, script))


def _stages(modules: Modules, script: Path) -> list[str]:
    """The functions of a script that the workflow calls. `from random import sample` is none."""
    module, stages = modules.script(script), []
    for name, indices in sorted(module.bindings.items()):
        last = module.statements[indices[-1]]
        if name in ("compute", "sample", "claims", "plot"):
            own = not last.is_import or modules.top(last.loads[0][0], search_folders(script))
            stages += [name] if own else []
        elif name.startswith("plot_") and last.is_function:
            stages.append(name)
    return stages


def plan_experiment(
    planner: Planner, script: Path, settings: Settings, entries: Mapping[str, Entry]
) -> ExperimentPlan:
    if not EXPERIMENT_NAME.fullmatch(script.stem):
        raise InputError(f"rename this file: {EXPERIMENT_RULE}", str(script))
    subject = f"{script.parent.name}/{script.stem}"
    module = planner.modules.script(script)
    planner.memo.get(f"slips {module.sha}", lambda: check_script(source(module.path), str(script)))
    defined = _stages(planner.modules, script)
    overrides = _overrides(planner, script, entries)
    tables, batches, judge, plot = [], [], None, None

    if "compute" in defined:
        code = planner.code("compute", script, ["compute", "Params"])
        tables.append(planner.task("compute", subject, code, {"overrides": overrides}))
    if "sample" in defined:
        _check_size(settings, len(planner.tasks))
        code = planner.code("sample", script, ["sample", "Params"])
        common = {"overrides": overrides, "experiment": subject, "seed": settings.seed}
        for start in range(0, settings.scale, settings.batches_per_job):
            stop = min(start + settings.batches_per_job, settings.scale)
            detail = f"(batches {start + 1}-{stop})" if settings.scale > 1 else ""
            arguments = common | {"batches": (start, stop)}
            batches.append(planner.task("sample", subject, code, arguments, detail=detail))
        parts = [task.folder for task in batches]
        # How the batches were dealt to jobs leaves no trace in the merged tables.
        identity = [code.digest, code.data, common, settings.scale]
        merge = planner.code("merge")
        tables.append(
            planner.task("merge", subject, merge, {"parts": parts}, identity=identity, needs=parts)
        )

    folders = [task.folder for task in tables]
    if "claims" in defined:
        code = planner.code("judge", script, ["claims"])
        scale = settings.scale if batches else 1
        arguments = {"tables": folders, "error_rate": settings.error_rate, "scale": scale}
        judge = planner.task("judge", subject, code, arguments, needs=folders)
    if figures := _figures(script.stem, defined):
        code = planner.code("plot", script, list(figures.values()))
        kinds = sorted({"svg" if name == "html" else "pdf" for name in settings.formats})
        arguments = {"tables": folders, "figures": figures, "kinds": kinds}
        style = planner.templates[STYLE]
        plot = planner.task(
            "plot",
            subject,
            code,
            arguments | {"style": style},
            identity=arguments,
            needs=folders,
            reads={STYLE: style},
        )
    return ExperimentPlan(script, overrides, tuple(tables), tuple(batches), judge, plot)


def _figures(stem: str, stages: list[str]) -> dict[str, str]:
    """`plot` draws the figure named after the script, and `plot_NAME` the figure STEM.NAME."""
    plots = (name for name in stages if name.startswith("plot"))
    return {stem + name.removeprefix("plot").replace("_", ".", 1): name for name in plots}


def _overrides(planner: Planner, script: Path, entries: Mapping[str, Entry]) -> dict[str, Any]:
    """Checking them imports the script, so each set is checked once."""
    if not entries:
        return {}

    def check() -> dict[str, Any]:
        from lemmalab.course.overrides import checked

        return checked(script, entries, planner.kernel_caches(str(script)))

    code = planner.code("compute", script, ["Params"])
    values = {name: entry.value for name, entry in entries.items()}
    return planner.memo.get(digest("overrides", code.digest, code.data, values), check)


def _check_size(settings: Settings, planned: int) -> None:
    if planned + settings.scale / settings.batches_per_job > MAX_JOBS:
        raise InputError(
            f"scale {settings.scale} with batches_per_job {settings.batches_per_job} makes more "
            f"than the limit of {MAX_JOBS:,} jobs: raise batches_per_job"
        )
