"""Run the few jobs that one edit leaves, without Snakemake: loading it takes longer than they do.

They are the workflow's own jobs, and leave it nothing to decide.
"""

import os
import sys
from concurrent.futures import Future, ThreadPoolExecutor, wait
from importlib import import_module
from pathlib import Path

from lemmalab.build.build import Build
from lemmalab.build.progress import showing
from lemmalab.build.task import Task
from lemmalab.build.version import read_ahead
from lemmalab.results import layout

# Each after those that it needs, and the slower of two first.
_RESULTS = ("compute", "sample", "merge", "plot", "judge", "formulas")
_PAGES = ("tikz_drawing", "script_pages", "latex", "html", "pdf")
_FEW = 8  # jobs, beside those of the pages
_PROFILES = ("profiles/default", "workflow/profiles/default")  # which Snakemake takes unasked


def is_short(build: Build, slurm: bool) -> bool:
    """Pages always run here. Other jobs may have a profile to follow, or resources to share."""
    if not (others := [task for task in build.pending if task.stage not in _PAGES]):
        return True
    has_profile = slurm or "SNAKEMAKE_PROFILE" in os.environ or any(map(os.path.exists, _PROFILES))
    is_plain = not has_profile and not any(task.resources for task in others)
    return is_plain and len(others) <= _FEW and layout.MANIFEST.exists()


def run_jobs(build: Build, cores: int | None) -> None:
    def run(task: Task, needs: list[Future[bool]]) -> bool:
        wait(needs)  # which were handed in earlier, and so have begun
        return build.jobs.run(task.receipt, build.survey, build.pool)

    for task in build.pending:
        Path(task.receipt).unlink(missing_ok=True)
    build.begin(build.pending, set())
    build.pool.hurry()
    jobs: dict[Task, Future[bool]] = {}
    with showing(build.pending, sys.stderr), ThreadPoolExecutor(cores or os.cpu_count()) as threads:
        try:
            for task in sorted(build.pending, key=lambda t: (*_RESULTS, *_PAGES).index(t.stage)):
                needs = [jobs[need] for need in task.needs if need in jobs]
                jobs[task] = threads.submit(run, task, needs)
            _prepare_publication(build)
            for job in jobs.values():
                job.result()
        finally:
            build.pool.stop()


def _prepare_publication(build: Build) -> None:
    """While the jobs run, this process has nothing else to do."""
    import_module("lemmalab.documents.html.overview")
    for sheet in filter(None, build.plan.sheets.values()):
        read_ahead(sheet, build.survey)
