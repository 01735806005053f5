"""A build from start to end, whether `lemmalab` or `snakemake` started it."""

import shutil
import sys
from pathlib import Path

from lemmalab.course.plan import Request, make_plan
from lemmalab.errors import InputError, describe
from lemmalab.jobs.pool import Pool, logged_error
from lemmalab.jobs.task import Task
from lemmalab.store import artifacts, layout
from lemmalab.versions import manifest, unfinished
from lemmalab.versions.publish import Publication


class Build:
    """The caller holds the course's lock, unless this is a dry run, which changes no result."""

    def __init__(self, request: Request, *, dry: bool = False) -> None:
        self.request, self.folder = request, Path.cwd()
        earlier = manifest.try_read(layout.MANIFEST) or {}
        self.plan = plan = make_plan(request)
        tasks, damaged = plan.survey(plan.wanted)
        self.pending = {task.folder: task for task in tasks}
        self.publication = Publication(plan) if request.publish and plan.asked else None
        self.must_publish = bool(
            self.publication and (tasks or not self.publication.is_published(earlier))
        )
        self.errors: dict[str, str] = {}  # by folder
        self.publish_error: str | None = None
        self.pool = Pool()
        overrides = [(entry.key, entry.value) for entry in request.overrides]
        self._note = unfinished.note_for([request.targets, overrides, request.editions])
        if not dry:
            self._begin(damaged, set(earlier.get("artifacts", ())))

    def _begin(self, damaged: dict[str, list[str]], published: set[str]) -> None:
        # We hold the lock, so these were left by a run that died.
        for leftover in (layout.STAGING, ".snakemake/locks", ".snakemake/incomplete"):
            shutil.rmtree(leftover, ignore_errors=True)
        for folder, task in self.pending.items():
            Path(task.log).unlink(missing_ok=True)
            if folder in damaged:
                place = artifacts.set_aside(Path(folder))
                faults = ", ".join(damaged[folder])
                print(
                    f"{folder} is damaged ({faults}): moved to {place}, rebuilding", file=sys.stderr
                )
            elif folder in published:
                print(f"{folder} is missing: rebuilding", file=sys.stderr)

    def note_start(self) -> None:
        """From now until it is complete, `prune` spares this run's work."""
        if self.pending:
            wanted = self.plan.wanted
            needed = (folder for task in wanted for folder in (task.folder, *task.needs))
            unfinished.begin(self._note, needed)

    def run(self, folder: str) -> str | None:
        """Run a task on this machine, and return its error. A retry would only repeat that."""
        if folder not in self.errors:
            task = self.plan.ready(self.plan.planner.tasks[folder])
            if error := self.pool.run(task):
                self.errors[folder] = error
        return self.errors.get(folder)

    def publish(self) -> str | None:
        assert self.publication
        try:
            self.publication.publish()
            self.must_publish = False
        except (InputError, OSError) as error:
            self.publish_error = describe(error)
        return self.publish_error

    def unbuilt(self) -> list[Task]:
        return [task for task in self.pending.values() if not Path(task.seal).exists()]

    def failures(self) -> list[tuple[Task, str]]:
        errors = ((t, self.errors.get(t.folder) or logged_error(t)) for t in self.unbuilt())
        return [(task, error) for task, error in errors if error]

    @property
    def is_complete(self) -> bool:
        return not self.must_publish and not self.unbuilt()

    def close(self) -> None:
        self.pool.close()
        if self.is_complete:
            self._note.unlink(missing_ok=True)
