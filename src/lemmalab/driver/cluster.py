"""What a run on Slurm needs, and what its jobs ask for."""

import re
import shutil
import sys

from lemmalab.errors import InputError
from lemmalab.jobs.task import Task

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


def group(task: Task) -> str | None:
    return "short" if _batches(task) <= _SHORT else None


def megabytes(attempt: int) -> int:
    """A job that is cancelled or runs out is tried again with twice as much."""
    return 1000 << (attempt - 1)


def minutes(task: Task, attempt: int) -> int:
    """Two minutes, and six seconds a batch; three times as much at each new attempt."""
    return int((2 + _batches(task) // 10) * 3 ** (attempt - 1))


def _batches(task: Task) -> int:
    return len(range(*task.arguments.get("batches", (0, 1))))
