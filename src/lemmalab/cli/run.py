"""`lemmalab run` and `export`: let Snakemake run what is missing, unless that is very little."""

import gc
import os
import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr
from dataclasses import replace
from pathlib import Path

from lemmalab.build import shortcut, stopping
from lemmalab.build.build import plain_build, until_exit
from lemmalab.build.graph import FINISHED
from lemmalab.build.request import Request
from lemmalab.build.settings.sources import has_own_rules
from lemmalab.build.slurm import check_slurm
from lemmalab.build.summary import summarise
from lemmalab.errors import InputError
from lemmalab.locations import BUNDLED
from lemmalab.results import layout

_PROFILE = Path("workflow/profiles/slurm")
# The course has a lock of its own, which a killed run does not leave behind.
_ALWAYS = ("--keep-going", "--rerun-incomplete", "--nolock", "--nocolor", "--scheduler", "greedy")


def run(
    request: Request, cores: int | None = None, slurm: bool = False, extra: Sequence[str] = ()
) -> int:
    """The Snakefile shows the progress and the summary, as it does for plain `snakemake`."""
    if any(argument == "-d" or argument.startswith("--dir") for argument in extra):
        raise InputError("--directory cannot follow `lemmalab run`: go to that folder instead")
    gc.disable()  # the plan and Snakemake's many modules stay, so collecting them is time lost
    options = [*_ALWAYS, *(_slurm_options(cores) if slurm else _local_options(cores))]
    target = [] if request == Request(assignments=request.assignments) else [FINISHED]
    request = replace(request, progress=not extra)
    request.send()
    if extra:
        return _snakemake([*target, *options, *extra])
    if not has_own_rules():
        build = plain_build(request)
        if shortcut.is_short(build, slurm):
            if build.pending:
                shortcut.run_jobs(build, cores)
            is_as_expected = build.is_as_expected() if build.is_complete else build.finish()
            summarise(build)
            return 0 if is_as_expected else 1
    layout.LOGS.mkdir(parents=True, exist_ok=True)
    with redirect_stderr(layout.SNAKEMAKE_LOG.open("w", encoding="utf-8", buffering=1)):
        status = _snakemake([*target, *options])
    until_exit.close()
    if status and not stopping.asked.is_set():
        for error in _errors_in(layout.SNAKEMAKE_LOG.read_text(encoding="utf-8")):
            print(error, file=sys.stderr)
    return status


def _errors_in(log: str) -> list[str]:
    """Snakemake's and Slurm's own, and those of the user's rules. The summary has the others."""
    from_slurm = re.findall(r"SLURM sbatch failed\.(?s:.*?)'\.$|SLURM-job .*?'\.", log, re.M)
    blocks = re.findall(
        r"^(?:Error in|\w+(?:Error|Exception)\b).*(?:\n(?![\[\n]).+){0,20}", log, re.M
    )
    others = (block for block in blocks if not re.search("LEMMALAB_CLIENT|At least one job", block))
    return [*dict.fromkeys(from_slurm), *others]


def _local_options(cores: int | None) -> list[str]:
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 10**6
    # The scheduler wakes once in each such span for every job that has ended, by default a second.
    rate = "--max-jobs-per-timespan=1000000/1h"
    return [rate, "--resources", f"mem_mb={memory}", "--cores", str(cores or "all")]


def _slurm_options(cores: int | None) -> list[str]:
    check_slurm()
    profile = _PROFILE if _PROFILE.is_dir() else BUNDLED / _PROFILE
    return ["--profile", str(profile), *(["--local-cores", str(cores)] if cores else [])]


def _snakemake(arguments: list[str]) -> int:
    from snakemake.cli import main

    gc.freeze()
    gc.enable()
    try:
        main(arguments)
    except SystemExit as ending:
        return int(ending.code or 0)
    finally:
        stopping.drop_timers()
    return 0
