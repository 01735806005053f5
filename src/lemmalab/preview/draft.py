"""The course as it stands: its plan, which of its results are current, and what is being made."""

import pickle
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from lemmalab.build.plan.course import Plan, make_plan
from lemmalab.build.plan.planner import Planner
from lemmalab.build.request import Request
from lemmalab.build.settings.sources import has_own_rules, in_force
from lemmalab.build.survey import Survey
from lemmalab.build.task import Task
from lemmalab.errors import InputError, describe
from lemmalab.preview.checker import Answer
from lemmalab.preview.reruns import Reruns, Work
from lemmalab.preview.steps import Steps
from lemmalab.results import artifacts, layout
from lemmalab.results.artifacts import Artifact
from lemmalab.results.digests import digest, stamp

_OF_EXPERIMENTS = ("compute", "merge", "judge", "plot")


def told(error: Exception) -> str:
    """A fault of ours does not end the preview: the next save may well get past it."""
    if isinstance(error, InputError | OSError):
        return describe(error)
    traceback.print_exception(error)
    return f"lemmalab itself failed: {type(error).__name__}: {error}"


class _Survey(Survey):
    """It lasts from plan to plan, and reads each result once: a folder is never written again."""

    def __init__(self) -> None:
        super().__init__({})
        self._read: dict[str, Artifact] = {}

    def at(self, task: Task, folder: str) -> Artifact | None:
        known = self._read.get(folder)
        if not (known and self._is_there(known)) and (known := super().at(task, folder)):
            self._read[folder] = known
        return known

    def _is_there(self, known: Artifact) -> bool:
        if not Path(known.folder).is_dir():
            return False
        is_observed = layout.OBSERVED in known.files
        return not (is_observed and artifacts.changed_since(known.folder, self.libraries))


class Draft:
    """`tell` is as for `Steps`."""

    def __init__(self, assignments: tuple[str, ...], tell: Callable[[str, Answer], None]) -> None:
        self.steps, self.reruns, self.survey = Steps(tell), Reruns(), _Survey()
        self.plan: Plan | None = None  # the last that could be made
        self.error = ""  # why there is no newer
        self.inputs: frozenset[str] = frozenset()
        self.work: dict[str, Work] = {}
        self._request = Request(assignments=assignments, editions=(), subjects=())
        self._planner: Planner | None = None
        self._backlog: dict[str, set[str]] = {}  # by sheet: see `_note_backlog`
        self._saved: set[Path] = set()
        self._occasion = ""

    def read(self, saved: Iterable[Path]) -> None:
        """Plan the course again."""
        self.reruns.saved()
        self.steps.forget_errors()
        writeups = layout.WRITEUPS.resolve()
        self._saved.update(path for path in saved if not path.is_relative_to(writeups))
        with self._noting_errors():
            self._planner = planner = Planner(self._planner)
            self.plan, self.error = self._plan(self._request, planner), ""
            self.inputs = planner.inputs | (self.inputs if self.plan.errors else frozenset())
            self.survey.libraries = planner.modules.library_digests()
            self._occasion = self._of_own_rules(self.plan)
            self._look(self.plan)

    def tend(self) -> bool:
        """Follow the runs, this preview's or another's. Is there any news?"""
        confirmed, has_news = self.reruns.confirmed, self.reruns.tend()
        absent = (folder for folder, faults in self.survey.unusable.items() if not faults)
        if self.reruns.confirmed != confirmed:
            self.read(())  # with the settings that the Snakefile gave
        elif self.plan and (has_news := has_news or any(Path(f).is_dir() for f in absent)):
            with self._noting_errors():
                self._look(self.plan)
        return (not self.error and self.reruns.start()) or has_news

    def close(self) -> None:
        self.steps.close()
        self.reruns.close()
        if self._planner:
            self._planner.save()

    @contextmanager
    def _noting_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.error = told(error)

    def _plan(self, request: Request, planner: Planner) -> Plan:
        path = layout.SNAKEFILE_SETTINGS
        in_snakefile = pickle.loads(path.read_bytes()) if has_own_rules() and path.exists() else ()
        written = in_force(request.assignments, layout.SNAKEFILE, in_snakefile)
        plan = make_plan(request, written, planner)
        if "html" in plan.formats:
            return plan
        planner.tasks.clear()
        assignments = (*request.assignments, "formats=html")
        return self._plan(replace(request, assignments=assignments), planner)

    def _look(self, plan: Plan) -> None:
        """See which results there are, and ask for the others."""
        self.survey.found, self.survey.unusable = {}, {}
        tasks = plan.planner.tasks.values()
        if self._occasion not in ("", self.reruns.confirmed):
            # Only Snakemake knows whether the data that a rule makes is current.
            self.survey.found = {task: None for task in tasks if task.stage in _OF_EXPERIMENTS}
        self._note_backlog(plan)
        backlog = set().union(*self._backlog.values())
        by_subject: dict[str, list[Task]] = {}
        for task in tasks:
            if task.stage in (*_OF_EXPERIMENTS, "tikz_drawing") or task.name in backlog:
                by_subject.setdefault(task.subject, []).append(task)
        self.work = {s: work for s, own in by_subject.items() if (work := self._work(own)).tasks}
        self.reruns.want(self.work, plan, self._occasion)
        self.steps.update((t for t in tasks if t.stage == "formulas"), self.survey, set(self.work))

    def _note_backlog(self, plan: Plan) -> None:
        """The formulas that a sheet lacks when it is first seen, and whose tables are there.

        They go through the workflow, which stores their verdicts for the next run.
        """
        for name, sheet in plan.sheets.items():
            if sheet and name not in self._backlog:
                missing = (t for t in sheet.formulas.values() if not self.survey.artifact(t))
                ready = (task for task in missing if all(map(self.survey.artifact, task.needs)))
                self._backlog[name] = {task.name for task in ready}

    def _of_own_rules(self, plan: Plan) -> str:
        """A digest of the files that were saved, any of which a rule of the course's may read."""
        if not has_own_rules():
            return ""
        scripts = {task.script.path for task in plan.planner.tasks.values() if task.script}
        others = (str(path) for path in self._saved if path.is_file() and str(path) not in scripts)
        return digest({path: stamp(path) for path in others})

    def _work(self, tasks: list[Task]) -> Work:
        if not (missing := [task for task in tasks if not self.survey.artifact(task)]):
            return Work((), "", "")
        data = digest({path: stamp(path) for task in tasks for path in task.files.values()})
        script = tasks[0].script and stamp(tasks[0].script.path)  # so that a save tries again
        state = digest([task.name for task in tasks], data, script, self._occasion)
        return Work(missing, state, "" if self._occasion else data)
