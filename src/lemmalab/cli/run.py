"""`lemmalab run`: plan, and let Snakemake run what is missing."""

import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

from lemmalab.cli.progress import showing
from lemmalab.course.plan import Request
from lemmalab.driver.run import Build
from lemmalab.driver.summary import summarise
from lemmalab.errors import InputError
from lemmalab.locations import BUNDLED
from lemmalab.store import layout, lock

_PROFILE = Path("workflow/profiles/slurm")
_DRY_RUN = frozenset({"-n", "--dry-run", "--dryrun"})


def run(request: Request, cores: int | None, slurm: bool, extra: Sequence[str]) -> int:
    with built(request, cores, slurm, extra) as (build, status):
        if extra and not build.is_complete and not build.failures():
            return status  # a dry run, say: Snakemake has had the word
        return summarise(build) or status


@contextmanager
def built(
    request: Request, cores: int | None = None, slurm: bool = False, extra: Sequence[str] = ()
) -> Iterator[tuple[Build, int]]:
    """The build after Snakemake has had its turn, with Snakemake's exit status, under the lock."""
    options = _slurm_options(cores) if slurm else ["--cores", str(cores or "all")]
    with lock.held():
        build, status = Build(request, dry=not _DRY_RUN.isdisjoint(extra)), 0
        try:
            if build.pending or build.must_publish or extra:
                _prepare_workers(build, 0 if slurm or extra else cores or os.cpu_count() or 1)
                build, status = _schedule(build, options, extra)
        finally:
            build.close()
        yield build, status


def _slurm_options(cores: int | None) -> list[str]:
    if missing := [name for name in ("sbatch", "squeue") if not shutil.which(name)]:
        raise InputError(f"--slurm needs Slurm's {missing[0]} command, which is not on the PATH")
    if re.search(r"[^\w@%+=:,./-]", sys.executable):
        raise InputError(
            "Snakemake's Slurm plugin cannot cope with the spaces or punctuation in Python's path, "
            f"{sys.executable}: make the environment in a folder with a plainer name"
        )
    profile = _PROFILE if _PROFILE.is_dir() else BUNDLED / _PROFILE
    return ["--profile", str(profile), *(["--local-cores", str(cores)] if cores else [])]


def _prepare_workers(build: Build, cores: int) -> None:
    """Snakemake takes a second to load. A worker can import its libraries meanwhile."""
    ready = [t for t in build.pending.values() if build.pending.keys().isdisjoint(t.needs)]
    if cores > 1 and ready:
        build.pool.prepare(ready[0].code.imports | ready[-1].code.imports)


def _schedule(build: Build, options: list[str], extra: Sequence[str]) -> tuple[Build, int]:
    from lemmalab.driver import snakefile

    snakefile.handed_over = build
    arguments = [*options, "--scheduler", "greedy", "--nolock", "--nocolor", *extra]
    try:
        if extra:
            status = _snakemake(arguments)
        else:
            layout.LOGS.mkdir(exist_ok=True)
            with (
                showing(list(build.pending.values()), sys.stderr),
                layout.SNAKEMAKE_LOG.open("w", encoding="utf-8", buffering=1) as log,
                redirect_stdout(log),
                redirect_stderr(log),
            ):
                status = _snakemake(arguments)
        return snakefile.handed_over, status
    finally:
        snakefile.handed_over.pool.close()


def _snakemake(arguments: list[str]) -> int:
    from snakemake.cli import main

    try:
        main(arguments)
    except SystemExit as ending:
        return int(ending.code or 0)
    return 0
