"""What the rules call. Snakemake schedules the jobs; lemmalab says which there are, and runs each.

Nothing happens until a rule is asked for its input, so a target of the user's that needs nothing
of the course plans nothing and takes no lock.
"""

import os
import pickle
import sys
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from lemmalab.build import slurm, stopping
from lemmalab.build.build import Build, plain_build, until_exit
from lemmalab.build.graph import FINISHED, Graph
from lemmalab.build.jobs import Jobs
from lemmalab.build.progress import showing
from lemmalab.build.request import Request
from lemmalab.build.settings.snakemake import share, written_in
from lemmalab.build.settings.sources import has_own_rules, in_force
from lemmalab.build.stages import STAGES
from lemmalab.build.summary import summarise
from lemmalab.build.survey import Survey
from lemmalab.build.task import Task
from lemmalab.build.workers.pool import Pool
from lemmalab.build.workers.server import serving
from lemmalab.errors import InputError, describe
from lemmalab.results import atomic, layout

_FOR_NODES = layout.CACHE / "jobs.pickle"


def attach(workflow: Any) -> "Course":
    """The course in the current folder; a module's Snakefile may be read more than once."""
    if not hasattr(workflow, "lemmalab_course"):
        workflow.lemmalab_course = Course(workflow)
    course: Course = workflow.lemmalab_course
    return course


class Course:
    def __init__(self, workflow: Any) -> None:
        self._workflow, self._config, self._request = workflow, workflow.config, Request.receive()
        self._snakefile = Path(str(workflow.main_snakefile))
        self._is_plain = not has_own_rules(self._snakefile)
        if not self._is_plain:
            share(self._config)

    def targets(self, _: object) -> list[str]:
        """The whole course, published. A report of Snakemake's also gets figures and verdicts."""
        if not self._workflow.is_main_process:
            return []
        return [FINISHED, *(self._graph.for_report() if self._only_looks else ())]

    def results(self, _: object) -> list[str]:
        wanted = self._graph.build.plan.wanted if self._workflow.is_main_process else ()
        return [task.receipt for task in wanted]

    def needs(self, stage: str, wildcards: Any) -> list[str]:
        task = self._task(stage, wildcards)
        return self._graph.inputs(task) if self._workflow.is_main_process else []

    def threads(self, stage: str, wildcards: Any) -> int:
        return self._task(stage, wildcards).resources.get("threads", 1)

    def memory(self, stage: str, wildcards: Any, attempt: int) -> int:
        task = self._task(stage, wildcards)
        return task.resources.get("mem_mb", 0) if self._is_here else slurm.megabytes(task, attempt)

    def minutes(self, stage: str, wildcards: Any, attempt: int) -> int:
        return slurm.minutes(self._task(stage, wildcards), attempt)

    def priority(self, wildcards: Any) -> float:
        return self._graph.priority(wildcards.subject) if self._workflow.is_main_process else 0

    def group(self, stage: str, wildcards: Any) -> str | None:
        return slurm.group(self._task(stage, wildcards))

    def environment(self, wildcards: Any) -> None:
        """Jobs run in Snakemake's own, which is environment.yml, even with `--sdm conda`."""

    def _task(self, stage: str, wildcards: Any) -> Task:
        name = f"{wildcards.subject}/{stage}-{wildcards.key}"
        if self._workflow.is_main_process:
            return self._graph.build.plan.planner.tasks[name]
        return self._on_node.tasks[f"{layout.RECEIPTS}/{name}"]

    @property
    def _only_looks(self) -> bool:
        """To draw the graph, say, or to write a report."""
        return self._workflow.execution_settings is None

    @property
    def _is_here(self) -> bool:
        return self._only_looks or (self._workflow.is_main_process and self._workflow.local_exec)

    @cached_property
    def _on_node(self) -> Jobs:
        sent: tuple[Jobs, dict[str, str]] = pickle.loads(_FOR_NODES.read_bytes())
        jobs, libraries = sent
        run = partial(jobs.run, survey=Survey(libraries), pool=Pool(), is_remote=True)
        until_exit.enter_context(serving(run))
        return jobs

    @cached_property
    def _graph(self) -> Graph:
        try:
            return self._start()
        except (InputError, OSError) as error:
            print(f"error: {describe(error)}", file=sys.__stderr__, flush=True)
            until_exit.close()
            os._exit(2 if isinstance(error, InputError) else 1)  # Snakemake would add a traceback

    def _start(self) -> Graph:
        workflow, request = self._workflow, self._request
        is_dry = self._only_looks or workflow.dryrun or workflow.touch
        written = written_in(workflow, self._config)
        if request.subjects is not None:
            atomic.write(layout.SNAKEFILE_SETTINGS, pickle.dumps(written[0]))
        if self._is_plain and not is_dry and not any(written) and layout.SNAKEFILE.exists():
            build = plain_build(request)
        else:
            build = Build(
                request, in_force(request.assignments, self._snakefile, *written), dry=is_dry
            )
        asked = workflow.dag_settings
        forced = {
            s for s in STAGES if asked.forceall or any(str(r).endswith(s) for r in asked.forcerun)
        }
        graph = Graph(
            build, () if self._is_plain else workflow.rules, self._only_looks or bool(forced)
        )
        if is_dry:
            return graph
        build.begin(graph.scheduled, forced)
        if not workflow.local_exec:
            if workflow.executor_plugin.name == "slurm":
                until_exit.enter_context(slurm.supervised())
            atomic.write(_FOR_NODES, pickle.dumps((build.jobs.for_nodes(), build.survey.libraries)))
        run = partial(build.jobs.run, survey=build.survey, pool=build.pool)
        until_exit.enter_context(
            serving(lambda out: build.finish() if out == FINISHED else run(out))
        )
        until_exit.callback(lambda: None if stopping.asked.is_set() else summarise(build))
        if request.progress and build.pending and sys.__stderr__:
            until_exit.enter_context(showing(build.pending, sys.__stderr__))
        until_exit.callback(os.chdir, Path.cwd())  # Snakemake leaves its --directory before that
        stopping.on_signal(build.pool.stop, until_exit.close)
        return graph
