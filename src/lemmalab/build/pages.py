"""Make the pages without Snakemake, when they are all that is missing, as after an edit to prose.

Loading it would take longer than they do. Their jobs are the workflow's own, and always run here.
"""

import os
import sys
from concurrent.futures import Future, ThreadPoolExecutor, wait
from importlib import import_module
from pathlib import Path

from lemmalab.build.build import Build
from lemmalab.build.progress import showing
from lemmalab.build.task import Task

# Each after those that it needs.
_ORDER = ("tikz_drawing", "latex", "html", "pdf", "script_pages")


def lacks_only_pages(build: Build) -> bool:
    return all(task.stage in _ORDER for task in build.pending)


def make_pages(build: Build, cores: int | None) -> None:
    def run(task: Task, needs: list[Future[bool]]) -> bool:
        wait(needs)  # which were handed in earlier, and so have begun
        return build.jobs.run(task.receipt, build.survey, build.pool)

    for task in build.pending:
        Path(task.receipt).unlink(missing_ok=True)
    build.begin(build.pending, set())
    jobs: dict[Task, Future[bool]] = {}
    with showing(build.pending, sys.stderr), ThreadPoolExecutor(cores or os.cpu_count()) as threads:
        try:
            for task in sorted(build.pending, key=lambda task: _ORDER.index(task.stage)):
                needs = [jobs[need] for need in task.needs if need in jobs]
                jobs[task] = threads.submit(run, task, needs)
            import_module("lemmalab.documents.html.overview")  # for the publication, meanwhile
            for job in jobs.values():
                job.result()
        finally:
            build.pool.stop()
