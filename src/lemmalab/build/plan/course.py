"""The plan of a build: every task that the course implies, and those that are wanted now."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lemmalab.build.plan.discover import SHEET_NAME, SHEET_RULE, SheetFiles, discover
from lemmalab.build.plan.experiments import ExperimentPlan, entry_points, plan_experiment
from lemmalab.build.plan.planner import Planner
from lemmalab.build.plan.sheets import SheetPlan, available_formats, plan_sheet
from lemmalab.build.request import Request
from lemmalab.build.settings.model import ExperimentSettings, Settings, resolve
from lemmalab.build.settings.written import Setting
from lemmalab.build.task import Task
from lemmalab.errors import InputError, suggest
from lemmalab.results.layout import SCRIPTS, WRITEUPS


@dataclass(frozen=True)
class Plan:
    request: Request
    settings: Settings
    formats: Sequence[str]
    sheets: Mapping[str, SheetPlan | None]  # None: not asked for, and it has an error
    asked: Sequence[SheetPlan]
    experiments: Mapping[str, ExperimentPlan]  # those asked for by name
    planner: Planner
    errors: Mapping[str, InputError]  # of the sheets that are None

    @property
    def wanted(self) -> list[Task]:
        """With the tasks that these need, they are all that is asked for."""
        pages = [
            t for s in self.asked for e in self.request.editions_of(s.name) for t in s.pages[e]
        ]
        # A step that fails may mean that the question is wrong, so an export checks every sheet.
        for sheet in self.asked if self.request.export else ():
            pages += sheet.formulas.values()
            pages += [one.judge for one in sheet.experiments.values() if one.judge]
        subjects = set(self.request.subjects or ())
        named = [task for task in self.planner.tasks.values() if task.subject in subjects]
        named = [task for task in named if task.stage != "sample"]  # a merge asks for those
        return pages + named + [task for one in self.experiments.values() for task in one.results]


def make_plan(request: Request, written: Iterable[Setting], planner: Planner | None = None) -> Plan:
    """Raises InputError for all bad input that can be found without running an experiment."""
    planner, found = planner or Planner(), discover()
    scripts = {name: list(files.scripts) for name, files in found.items()}
    settings, by_experiment = resolve(written, scripts, planner.memo.get)
    formats = available_formats(settings)
    is_preview, targets = request.subjects is not None, (*request.targets, *request.questions)
    asked, named = ([], []) if is_preview else _targets(targets, found)

    def experiments(files: SheetFiles, names: Iterable[str]) -> dict[str, ExperimentPlan]:
        if not SHEET_NAME.fullmatch(files.name):
            folder = (WRITEUPS if files.writeups else SCRIPTS) / files.name
            raise InputError(f"rename this folder: {SHEET_RULE}", str(folder))
        plans = {}
        for name in names:
            script, own = files.scripts[name], by_experiment.get((files.name, name))
            if entry_points(planner.modules, script):
                plans[name] = plan_experiment(
                    planner, script, settings, own or ExperimentSettings()
                )
            elif own or (files.name, name) in named:
                raise InputError(
                    "is no experiment: it has no compute, sample or claims", str(script)
                )
        return plans

    sheets: dict[str, SheetPlan | None] = {}
    errors: dict[str, InputError] = {}
    for name, files in found.items() if asked or is_preview else ():
        try:
            own = experiments(files, files.scripts)
            if own or files.writeups:
                sheets[name] = plan_sheet(planner, files, own, settings, formats)
        except InputError as error:
            if name in asked:
                raise
            sheets[name], errors[name] = None, error
    singles = {f"{s}/{name}": experiments(found[s], [name])[name] for s, name in named}
    if not sheets and not singles:
        raise InputError("this course has no question yet: add one with `lemmalab new SHEET/NAME`")
    chosen = [sheet for name in asked if (sheet := sheets.get(name))]
    return Plan(request, settings, formats, sheets, chosen, singles, planner, errors)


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
