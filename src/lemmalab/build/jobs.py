"""Run the job of a task, here or on a cluster's node, and write its receipt.

A result's folder is named after the bytes of its inputs, which may not exist when Snakemake needs
a name. So a job's output is a receipt: a line with that folder. A job that finds its folder whole
has nothing else to do.
"""

import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from lemmalab.build.stages import STAGES
from lemmalab.build.survey import Survey
from lemmalab.build.task import Failure, Job, Task, variables_of
from lemmalab.build.workers.pool import Pool
from lemmalab.errors import describe
from lemmalab.experiment import loader
from lemmalab.results import artifacts, atomic
from lemmalab.results.artifacts import CHECKSUMS, Artifact
from lemmalab.results.digests import digest, read_checksums, stamp

_FAILED = "\nFailed: "
_RAN = "\nbuilt by this job"


class Jobs:
    """Runs the code as it was planned, whatever has been saved since."""

    def __init__(
        self, tasks: Iterable[Task], done: Mapping[Task, Artifact], forced: set[str]
    ) -> None:
        self.tasks = {task.receipt: task for task in tasks}
        self.errors: dict[Task, str] = {}
        self._done, self._forced = done, forced
        scripts = [task.script for task in self.tasks.values() if task.script]
        self._sources = {path: loader.source(path) for code in scripts for path in code.parts}
        self._variables = {n: value for code in scripts for n, value in variables_of(code).items()}

    def for_nodes(self) -> "Jobs":
        """Only simulations go to a cluster, and they need no other task."""
        tasks = (task for task in self.tasks.values() if STAGES[task.stage].simulates)
        return Jobs(tasks, {}, self._forced)

    def result(self, task: Task) -> Artifact | None:
        if task.receipt not in self.tasks:
            return self._done.get(task)
        with suppress(FileNotFoundError):
            if folder := Path(task.receipt).read_text(encoding="utf-8").removesuffix(_RAN):
                files = read_checksums(f"{folder}/{task.stage}{CHECKSUMS}")
                return Artifact(task.stage, task.subject, folder, files)
        return None

    def run(self, receipt: str, survey: Survey, pool: Pool, is_remote: bool = False) -> bool:
        """On a cluster, a fault of the course gives an empty receipt, so that it is not retried."""
        task = self.tasks[receipt]
        needs = [found for need in task.needs if (found := self.result(need))]
        if len(needs) < len(task.needs) or task in self.errors:
            return False
        try:
            job = self._job(task, needs, survey)
            runs = not survey.at(task, job.folder) or task.stage in self._forced
            if faults := survey.unusable.pop(job.folder, None):
                place = artifacts.set_aside(job.folder)
                note = f"{job.folder} is damaged or out of date ({', '.join(faults)})"
                print(f"{note}: moved to {place}, rebuilding", file=sys.__stderr__)
            if not (failure := pool.run(job) if runs else None):
                atomic.write(Path(receipt), f"{job.folder}{_RAN * runs}".encode())
                return True
        except OSError as error:
            failure = Failure(describe(error))
        self.errors[task] = failure.message
        with suppress(OSError), Path(task.log).open("a", encoding="utf-8") as log:
            log.write(f"{_FAILED}{failure.message}\n")
        if is_remote and failure.is_certain:
            Path(receipt).touch()
        return is_remote and failure.is_certain

    def _job(self, task: Task, needs: list[Artifact], survey: Survey) -> Job:
        stamps = {path: stamp(path) for path in task.files.values()}
        code = task.script
        sources = {path: self._sources[path] for path in (code.parts if code else ())}
        names = self._variables.keys() & (code.named("variable") if code else ())
        variables = {name: self._variables[name] for name in sorted(names)}
        digests = survey.digests(stamps)
        kernels = digest(code and code.digest, digests, variables)
        return Job(
            task,
            task.folder(needs, digests),
            needs,
            stamps,
            sources,
            variables,
            survey.libraries,
            kernels,
        )

    def error(self, task: Task) -> str | None:
        """Wherever it ran."""
        return self.errors.get(task) or logged_error(task)


def logged_error(task: Task) -> str | None:
    log = Path(task.log)
    text = log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
    _, found, error = text.rpartition(_FAILED)
    return error.strip() if found else None


def has_run(task: Task) -> bool | None:
    """None until its job has ended, and False if that built nothing."""
    with suppress(FileNotFoundError):
        return Path(task.receipt).read_text(encoding="utf-8").endswith(_RAN)
    return None
