"""A build from start to end, whether `lemmalab` or `snakemake` started it."""

import atexit
import shutil
import sys
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

from lemmalab.build.export import check_export
from lemmalab.build.jobs import Jobs
from lemmalab.build.plan.course import make_plan
from lemmalab.build.plan.sheets import SheetPlan
from lemmalab.build.publication import Publication
from lemmalab.build.request import Request
from lemmalab.build.settings.sources import in_force
from lemmalab.build.settings.written import Setting
from lemmalab.build.stages import STAGES
from lemmalab.build.survey import Survey
from lemmalab.build.task import Task
from lemmalab.build.version import outcomes_of, printed_in
from lemmalab.build.workers.pool import Pool
from lemmalab.errors import InputError, describe
from lemmalab.outcome import Outcome
from lemmalab.outcome.printed import StepClaim, claims_in
from lemmalab.results import atomic, layout, lock
from lemmalab.results.digests import files_at
from lemmalab.results.folders import open_export, open_results
from lemmalab.results.owned import OwnedFiles
from lemmalab.results.versions import manifest, unfinished

_IMPORTS = {
    layout.SCRIPTS: {"lemmalab.build.stages.tables"},
    layout.WRITEUPS: {"lemmalab.build.stages.pages", "lemmalab.documents.html.sheet"},
}

until_exit = ExitStack()
atexit.register(until_exit.close)


@cache
def plain_build(request: Request) -> "Build":
    """That of a course whose Snakefile says nothing of its own, which can be planned without it."""
    return Build(request, in_force(request.assignments))


@cache
def _lock() -> None:
    until_exit.enter_context(lock.held())
    if layout.STAGING.exists():  # so the last run died, and Snakemake's lock is that run's
        shutil.rmtree(layout.STAGING, ignore_errors=True)
        for leftover in Path(".snakemake/locks").glob("*.lock"):
            leftover.unlink()
    layout.STAGING.mkdir(exist_ok=True)
    until_exit.callback(shutil.rmtree, layout.STAGING, ignore_errors=True)


def _likely_imports() -> set[str]:
    """What the first job may need, by what has been saved. Times decide nothing else."""
    if not layout.ARTIFACTS.exists():
        return {stage.function.rpartition(".")[0] for stage in STAGES.values()}
    with suppress(OSError):
        then = layout.PUBLISHED.stat().st_mtime
        for folder, modules in _IMPORTS.items():
            if any(Path(path).stat().st_mtime > then for path in files_at(str(folder))):
                return modules
    return set()


class Build:
    """Holds the course's lock until the process ends, unless it only looks."""

    def __init__(self, request: Request, written: Iterable[Setting], *, dry: bool = False) -> None:
        self.request, self.pool = request, Pool()
        self.destination = OwnedFiles(layout.PUBLISHED)
        until_exit.callback(self.pool.stop)
        if not dry and (likely := _likely_imports()):  # while the plan is made, on one core
            self.pool.prepare(likely)
        self.plan = plan = make_plan(request, written)
        if request.export:
            check_export(plan)
        plan.planner.save()
        self.survey = Survey(plan.planner.modules.library_digests())
        if not dry:
            export = open_export(Path(request.export)) if request.export else None
            _lock()
            self.destination = open_results()
            self.destination = export or self.destination
            atomic.write(layout.INPUTS, "\n".join(sorted(plan.planner.inputs)).encode())
        missing = self.survey.missing(plan.wanted)
        self.pending = [task for task in plan.planner.tasks.values() if task in missing]
        if self.pending and not dry:
            self._prepare_workers()
        self.jobs = Jobs((), {}, set())
        self.publication: Publication | None = None
        self.error: str | None = None  # of the publication
        self.is_complete = not self.pending and (not plan.asked or self._is_published())
        if plan.asked and not (dry or self.is_complete):
            self.destination.check({})  # before the work, and not only after it
        self._note = unfinished.note_for(
            [(*request.targets, *request.questions), request.assignments, request.editions]
        )

    def _prepare_workers(self) -> None:
        """The first job's libraries, and then the others', are imported while Snakemake loads."""
        self.pool.prepare(self.pending[0].imports)
        self.pool.prepare({name for task in self.pending for name in task.imports})

    def _is_published(self) -> bool:
        self.publication = Publication(self.plan, self.survey)
        return not self.request.export and self.publication.is_published(self.destination)

    def begin(self, scheduled: Iterable[Task], forced: set[str]) -> None:
        """From now until it is complete, `prune` spares this run's work."""
        done = {task: found for task, found in self.survey.found.items() if found}
        self.jobs = Jobs(scheduled, done, forced)
        for folder in (manifest.try_read(layout.MANIFEST) or {}).get("artifacts", ()):
            if self.survey.unusable.get(folder) == []:
                print(f"{folder} is missing: rebuilding", file=sys.__stderr__)
        for task in self.pending:
            Path(task.log).unlink(missing_ok=True)
        if self.pending:
            unfinished.begin(
                self._note, [*self.survey.unusable, *(a.folder for a in done.values())]
            )

    def finish(self) -> bool:
        """Publish, once the jobs have ended. Is every verdict as expected?"""
        self.survey.found |= {task: self.jobs.result(task) for task in self.jobs.tasks.values()}
        if self.survey.missing(self.plan.wanted):
            return False
        try:
            is_refused = self.request.export and not self.is_as_expected()
            if self.plan.asked and not (is_refused or self._is_published()):
                assert self.publication
                self.publication.publish(self.destination)
                self.plan.planner.memo.save()  # which now has the indexes' templates
        except (InputError, OSError) as error:
            self.error = describe(error)
            return False
        self.is_complete = True
        self._note.unlink(missing_ok=True)
        return self.is_as_expected()

    @property
    def shown(self) -> list[SheetPlan]:
        """The sheets whose verdicts a complete build shows."""
        if self.request.export:
            return list(self.plan.asked)
        shows = self.publication and "solutions" in self.request.editions
        return self.publication.solutions if self.publication and shows else []

    def outcomes(self) -> dict[str, Outcome | StepClaim]:
        """Of all that a complete build shows, as SHEET/EXPERIMENT.CLAIM."""
        shown = {f"{s.name}/{name}": one for s in self.shown for name, one in s.experiments.items()}
        steps = {
            f"{sheet.name}/{subject}.{name}": claim
            for sheet in self.shown
            for subject, formulas in printed_in(sheet, self.survey).items()
            for name, claim in claims_in(formulas).items()
        }
        return steps | {
            f"{subject}.{name}": outcome
            for subject, one in {**shown, **self.plan.experiments}.items()
            for name, outcome in outcomes_of(one, self.survey).items()
        }

    def is_as_expected(self) -> bool:
        return all(outcome.as_expected for outcome in self.outcomes().values())
