"""`lemmalab run`: plan, and let Snakemake run what is missing."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

from lemmalab.cli.progress import showing
from lemmalab.course.plan import Request
from lemmalab.driver.cluster import check_slurm
from lemmalab.driver.run import Build
from lemmalab.driver.summary import summarise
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
                if not (slurm or extra) and (cores or os.cpu_count() or 1) > 1:
                    _prepare_worker(build)
                build, status = _schedule(build, options, extra)
        finally:
            build.close()
        yield build, status


def _slurm_options(cores: int | None) -> list[str]:
    check_slurm()
    profile = _PROFILE if _PROFILE.is_dir() else BUNDLED / _PROFILE
    return ["--profile", str(profile), *(["--local-cores", str(cores)] if cores else [])]


def _prepare_worker(build: Build) -> None:
    """Snakemake takes a second to load. A worker can import its libraries meanwhile."""
    ready = [t for t in build.pending.values() if build.pending.keys().isdisjoint(t.needs)]
    if ready:
        build.pool.prepare(ready[0].code.imports | ready[-1].code.imports)


def _schedule(build: Build, options: list[str], extra: Sequence[str]) -> tuple[Build, int]:
    # Snakemake loads many modules that stay. Collecting among them, now or at exit, is time lost.
    gc.disable()
    import snakemake.cli  # noqa: F401

    from lemmalab.driver import snakefile

    gc.freeze()
    gc.enable()

    snakefile.handed_over = build
    arguments = [*options, "--scheduler", "greedy", "--nolock", "--nocolor", *extra]
    interrupted = threading.Event()

    def interrupt(*_: object) -> None:
        """Snakemake would wait for the running tasks, and then report them as failures."""
        interrupted.set()
        assert snakefile.handed_over
        snakefile.handed_over.pool.stop()
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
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
        if interrupted.is_set():
            raise KeyboardInterrupt
        return snakefile.handed_over, status
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        snakefile.handed_over.pool.close()


def _snakemake(arguments: list[str]) -> int:
    from snakemake.cli import main

    try:
        main(arguments)
    except SystemExit as ending:
        return int(ending.code or 0)
    return 0
