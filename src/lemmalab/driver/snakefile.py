"""What the rules call. Snakemake schedules the tasks; lemmalab says which exist and runs each.

A task is found by its output, whose folder is its fingerprint. So the one question that Snakemake
has to ask is whether the file exists.
"""

import atexit
import os
import pickle
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from snakemake.exceptions import WorkflowError

from lemmalab.course import entries
from lemmalab.course.plan import Request
from lemmalab.driver import cluster
from lemmalab.driver.run import Build
from lemmalab.driver.summary import outcomes, summarise
from lemmalab.errors import InputError, describe
from lemmalab.jobs.pool import Pool
from lemmalab.jobs.task import Task
from lemmalab.store import atomic, lock
from lemmalab.store.layout import CACHE, MANIFEST

PUBLISHED = str(CACHE / "published")  # stands for the fixed paths, which are no rule's output
_REMOTE_TASKS = CACHE / "remote.pickle"
_REMOTE_RULES = ("compute", "sample")

# The build that `lemmalab run` has planned and locked, when it is the one that calls Snakemake.
handed_over: Build | None = None
_until_exit = ExitStack()
atexit.register(_until_exit.close)


def attach(workflow: Any) -> "Rules":
    """Plan the build of the course in the current folder, or join the one that is under way."""
    global handed_over
    if not workflow.is_main_process:
        return Rules(workflow, pickle.loads(_REMOTE_TASKS.read_bytes()), None)
    dry = workflow.output_settings.dryrun
    try:
        settings = workflow.config_settings
        overrides = [entry for path in settings.configfiles for entry in entries.from_file(path)]
        overrides += entries.from_mapping(settings.config, "--config")
        rules_own_build = handed_over is None
        if handed_over is None:
            if not dry:
                _until_exit.enter_context(lock.held())
            handed_over = Build(Request(overrides=tuple(overrides)), dry=dry)
            _until_exit.callback(handed_over.close)
        elif handed_over.folder != Path.cwd():
            raise InputError("--directory cannot follow `lemmalab run`: go to that folder instead")
        elif overrides:
            request = handed_over.request
            handed_over.pool.close()
            handed_over = Build(
                replace(request, overrides=(*request.overrides, *overrides)), dry=dry
            )
    except (InputError, OSError) as error:
        print(f"error: {describe(error)}", file=sys.stderr)
        sys.exit(2)
    return Rules(workflow, handed_over.plan.planner.tasks, handed_over, speaks=rules_own_build)


class Rules:
    """`build` is None in a job on a cluster, which runs the tasks that it was given and no more."""

    def __init__(
        self, workflow: Any, tasks: Mapping[str, Task], build: Build | None, *, speaks: bool = False
    ) -> None:
        self._workflow, self._build, self._speaks = workflow, build, speaks
        self._tasks = tasks
        self._by_fingerprint = {task.fingerprint: task for task in tasks.values()}
        self._pool = Pool()
        _until_exit.callback(self._pool.close)

    def targets(self, _: object) -> list[str]:
        build = self._build
        if build is None:
            return []
        self._tune()
        executes = self._workflow.execution_settings is not None
        if executes and not self._workflow.dryrun:
            if not self._workflow.local_exec:
                self._share(build)
            build.note_start()
        if build.publication is None or not executes:
            return self.results(None)
        # Plain `snakemake` fails in the last rule, so it runs that while a verdict is unexpected.
        if build.must_publish or self._is_whole() or not _all_as_expected(build):
            Path(PUBLISHED).unlink(missing_ok=True)
            return [PUBLISHED]
        return [str(MANIFEST)] if MANIFEST.exists() else []

    def results(self, _: object) -> list[str]:
        return self._seals([task.folder for task in self._build.plan.wanted] if self._build else [])

    def needs(self, wildcards: Any) -> list[str]:
        return self._seals(self._by_fingerprint[wildcards.fingerprint].needs)

    def group(self, wildcards: Any) -> str | None:
        return cluster.group(self._by_fingerprint[wildcards.fingerprint])

    def memory(self, wildcards: Any, attempt: int) -> int:
        return cluster.megabytes(attempt)

    def minutes(self, wildcards: Any, attempt: int) -> int:
        return cluster.minutes(self._by_fingerprint[wildcards.fingerprint], attempt)

    def run(self, output: Sequence[str]) -> None:
        folder = str(Path(output[0]).parent)
        error = self._build.run(folder) if self._build else self._pool.run(self._tasks[folder])
        if error:
            raise WorkflowError(error)

    def publish(self) -> None:
        assert self._build
        if error := self._build.publish():
            raise WorkflowError(error)
        if self._speaks and summarise(self._build):
            raise WorkflowError("A claim did not come out as expected.")

    def _seals(self, folders: Sequence[str]) -> list[str]:
        """Finished tasks stay out of the graph, so that planning costs only what has changed."""
        self._tune()
        if self._build and not self._is_whole():
            folders = [folder for folder in folders if folder in self._build.pending]
        return [self._tasks[folder].seal for folder in folders]

    def _is_whole(self) -> bool:
        """Does Snakemake need the finished tasks too: to force them, draw them or report them?"""
        dag = self._workflow.dag_settings
        return self._workflow.execution_settings is None or bool(dag.forceall or dag.forcerun)

    def _tune(self) -> None:
        """Settings that every course needs, and that a Snakefile has no directive for.

        Snakemake fixes its settings after it has read the Snakefile, so an input function is the
        first place where they can be changed.
        """
        self._workflow.dag_settings.rerun_triggers = frozenset()
        if execution := self._workflow.execution_settings:
            execution.use_threads = True  # a rule only hands its task to a worker process
            execution.keep_going = True
            execution.keep_incomplete = True  # outputs are atomic: one that exists is whole
            if self._workflow.local_exec:
                self._workflow.scheduling_settings.max_jobs_per_timespan = None

    def _share(self, build: Build) -> None:
        """Write down the tasks for the cluster's jobs, which do not plan again."""
        try:
            if self._workflow.executor_plugin.name == "slurm":
                cluster.check_slurm()
        except InputError as error:
            print(f"error: {error}", file=sys.stderr, flush=True)
            os._exit(2)  # here Snakemake would turn any exception into a traceback
        remote = {f: build.plan.ready(t) for f, t in self._tasks.items() if t.rule in _REMOTE_RULES}
        atomic.write(_REMOTE_TASKS, pickle.dumps(remote))


def _all_as_expected(build: Build) -> bool:
    return all(outcome.as_expected for outcome in outcomes(build).values())
