"""Run one job, and store its result only if it is the one that its folder names."""

import json
import os
import pkgutil
import sys
from functools import partial
from pathlib import Path

from lemmalab.build.stages import STAGES
from lemmalab.build.task import Job
from lemmalab.build.workers.sandbox import sandboxed
from lemmalab.errors import InputError
from lemmalab.experiment import loader
from lemmalab.experiment.tracebacks import located
from lemmalab.locations import PACKAGE
from lemmalab.results import artifacts, atomic, layout
from lemmalab.results.digests import bytes_digest, stamp


def execute(job: Job, scratch: Path) -> None:
    """Call this in a process of the job's own, with an empty folder."""
    task = job.task
    for code in filter(None, (task.engine, task.script)):
        for path in code.files.keys() - code.parts:
            if bytes_digest(loader.source(path)) != code.files[path]:
                raise _saved(path)
    for need in job.needs:
        if artifacts.examine(need.folder) != (need.files, []):
            raise InputError(f"{need.folder} was damaged during the run: run again to rebuild it")
    with atomic.scratch() as staging:
        draft = staging.absolute() / "draft"
        draft.mkdir()
        function = pkgutil.resolve_name(STAGES[task.stage].function)
        call = partial(function, draft, job.needs, **task.arguments)
        if task.script is None:
            call()
        else:
            with (
                located(Path(os.path.relpath(task.script.path)), task.script.roots),
                sandboxed(job, scratch, draft) as (script, guard),
            ):
                call(script=script)
            names = sorted(guard.imported - sys.stdlib_module_names - {PACKAGE.name})
            observed = {
                "paths": guard.observed,
                "libraries": {n: job.libraries.get(n) for n in names},
            }
            (draft / layout.OBSERVED).write_text(json.dumps(observed), encoding="utf-8")
        for path, earlier in job.stamps.items():
            if stamp(path) != earlier:
                raise _saved(path)
        artifacts.store(draft, task.stage, job.folder)


def _saved(path: str) -> InputError:
    name = os.path.relpath(path)
    return InputError("changed during the run, so nothing was stored: run again", name)
