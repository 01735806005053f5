"""What a run on Slurm needs, and what its jobs ask for."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from lemmalab.build.task import Task
from lemmalab.errors import InputError
from lemmalab.locations import WORKFLOW
from lemmalab.results.layout import STAGING

_SHORT = 5  # batches: a job with no more than these is not worth a place in a queue by itself


def check_slurm() -> None:
    """Refuse, before anything is submitted, what would only fail later."""
    if missing := [name for name in ("sbatch", "squeue") if not shutil.which(name)]:
        raise InputError(f"a run on Slurm needs its {missing[0]} command, which is not on the PATH")
    if re.search(r"[^\w@%+=:,./-]", sys.executable):
        raise InputError(
            "Snakemake's Slurm plugin cannot cope with the spaces or punctuation in Python's path, "
            f"{sys.executable}: make the environment in a folder with a plainer name"
        )


@contextmanager
def supervised() -> Iterator[None]:
    """Let the plugin call Slurm through workflow/slurm. However the run ends, its jobs end too."""
    check_slurm()
    submitted = STAGING.absolute() / "slurm-jobs"
    submitted.touch()
    cancel = 'exec 3<"$0"; read -r _; jobs=$(cat <&3); [ -z "$jobs" ] || scancel --quiet $jobs'
    command = ["bash", "-c", cancel, str(submitted)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True):
        os.environ.update(LEMMALAB_SUBMITTED=str(submitted), LEMMALAB_RUN=str(os.getpid()))
        os.environ["PATH"] = f"{WORKFLOW.with_name('slurm')}:{os.environ['PATH']}"
        yield


def group(task: Task) -> str | None:
    return "short" if _batches(task) <= _SHORT and not task.resources else None


def megabytes(task: Task, attempt: int) -> int:
    """Unless it is set, a job that is cancelled or runs out is tried again with twice as much."""
    return task.resources.get("mem_mb") or 1000 << (attempt - 1)


def minutes(task: Task, attempt: int) -> int:
    """Two minutes, and six seconds a batch; three times as much at each new attempt."""
    return task.resources.get("runtime") or int((2 + _batches(task) // 10) * 3 ** (attempt - 1))


def _batches(task: Task) -> int:
    return len(range(*task.arguments.get("batches", (0, 1))))
