"""The plan of a build: every task that the course implies, and those that are wanted now."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from lemmalab.course import entries
from lemmalab.course.discover import SHEET_NAME, SHEET_RULE, SheetFiles, discover
from lemmalab.course.experiments import ExperimentPlan, is_experiment, plan_experiment
from lemmalab.course.settings import Settings, resolve
from lemmalab.course.sheets import SheetPlan, available_formats, plan_sheet
from lemmalab.course.tasks import Planner
from lemmalab.documents.inputs import Edition
from lemmalab.errors import InputError, suggest
from lemmalab.jobs.task import Task
from lemmalab.store import artifacts
from lemmalab.store.layout import CONFIG, SCRIPTS, WRITEUPS


@dataclass(frozen=True)
class Request:
    targets: tuple[str, ...] = ()  # sheets, or SHEET/EXPERIMENT; none means every sheet
    overrides: tuple[entries.Entry, ...] = ()
    editions: tuple[Edition, ...] = ("solutions", "questions")
    publish: bool = True

    @classmethod
    def of(
        cls, targets: Sequence[str], assignments: Sequence[str], editions: tuple[Edition, ...]
    ) -> Self:
        """From the command line, where settings are given as KEY=VALUE."""
        overrides = (entry for text in assignments for entry in entries.from_assignment(text))
        return cls(tuple(targets), tuple(overrides), editions)


@dataclass(frozen=True)
class Plan:
    settings: Settings
    formats: Sequence[str]
    sheets: Mapping[str, SheetPlan | None]  # None: not asked for, and it has an error
    asked: Sequence[str]  # the sheets to build
    experiments: Mapping[str, ExperimentPlan]  # those asked for by name
    editions: Sequence[Edition]
    planner: Planner

    @property
    def wanted(self) -> list[Task]:
        sheets = filter(None, (self.sheets[name] for name in self.asked))
        tasks = [task for sheet in sheets for e in self.editions for task in sheet.tasks(e)]
        return tasks + [task for one in self.experiments.values() for task in one.results]

    def survey(self, wanted: Iterable[Task]) -> tuple[list[Task], dict[str, list[str]]]:
        """The tasks to run for these, needs first, and what is wrong with each damaged folder."""
        missing: dict[str, list[str] | None] = {}
        pending, seen = [task.folder for task in wanted], set()
        while pending:
            if (folder := pending.pop()) not in seen:
                seen.add(folder)
                if (faults := artifacts.examine(folder)) != []:
                    missing[folder] = faults
                    pending += self.planner.tasks[folder].needs
        tasks = [task for folder, task in self.planner.tasks.items() if folder in missing]
        return tasks, {folder: faults for folder, faults in missing.items() if faults}

    def ready(self, task: Task) -> Task:
        """The task with what it needs to run, which is too slow to work out for every task."""
        if task.code.script is None:
            return task
        return replace(task, kernel_caches=self.planner.kernel_caches(task.code.script))


def make_plan(request: Request) -> Plan:
    """Raises InputError for all bad input that can be found without running an experiment."""
    planner, found = Planner(), discover()
    written = [*(entries.from_file(CONFIG) if CONFIG.exists() else ()), *request.overrides]
    settings, overrides = resolve(written, {name: list(f.scripts) for name, f in found.items()})
    formats = available_formats(settings)
    asked, named = _targets(request.targets, found)

    def experiments(files: SheetFiles, names: Iterable[str]) -> dict[str, ExperimentPlan]:
        if not SHEET_NAME.fullmatch(files.name):
            folder = (WRITEUPS if files.writeups else SCRIPTS) / files.name
            raise InputError(f"rename this folder: {SHEET_RULE}", str(folder))
        plans = {}
        for name in names:
            script, own = files.scripts[name], overrides.get((files.name, name), {})
            if is_experiment(planner.modules, script):
                plans[name] = plan_experiment(planner, script, settings, own)
            elif own or (files.name, name) in named:
                raise InputError(
                    "is no experiment: it has no compute, sample or claims", str(script)
                )
        return plans

    sheets: dict[str, SheetPlan | None] = {}
    for name, files in found.items() if asked else ():
        try:
            own = experiments(files, files.scripts)
            if own or files.writeups:
                sheets[name] = plan_sheet(planner, files, own, settings, formats)
        except InputError:
            if name in asked:
                raise
            sheets[name] = None
    singles = {f"{s}/{name}": experiments(found[s], [name])[name] for s, name in named}
    if not sheets and not singles:
        raise InputError("this course has no question yet: add one with `lemmalab new SHEET/NAME`")
    planner.memo.save()
    asked = [name for name in asked if name in sheets]
    return Plan(settings, formats, sheets, asked, singles, request.editions, planner)


def _targets(
    targets: Sequence[str], found: Mapping[str, SheetFiles]
) -> tuple[list[str], list[tuple[str, str]]]:
    """The sheets and the single experiments asked for. A script's path names its experiment."""
    sheets, experiments = [] if targets else list(found), []
    for target in targets:
        parts = Path(target).parts or ("",)
        if len(parts) > 1 and parts[0] in (SCRIPTS.name, WRITEUPS.name) and parts[0] not in found:
            parts = parts[1:]
        sheet, name = parts[0], "/".join(parts[1:]).removesuffix(".py")
        if sheet not in found:
            owners = [f"{name}/{sheet}" for name, files in found.items() if sheet in files.scripts]
            hint = f"did you mean '{owners[0]}'?" if owners else suggest(sheet, found)
            raise InputError(f"there is no sheet '{sheet}': {hint}")
        if name and name not in found[sheet].scripts:
            hint = suggest(name, found[sheet].scripts)
            raise InputError(f"sheet '{sheet}' has no experiment '{name}': {hint}")
        if name:
            experiments.append((sheet, name))
        else:
            sheets.append(sheet)
    return sorted(set(sheets)), experiments
