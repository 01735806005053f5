"""Run one task, and store its result only if it is the one that its fingerprint names."""

import os
import pkgutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lemmalab.code import loader, reach
from lemmalab.code.blame import blamed
from lemmalab.code.modules import Modules
from lemmalab.errors import InputError
from lemmalab.jobs.guard import only_reading
from lemmalab.jobs.task import FUNCTIONS, Task
from lemmalab.store import artifacts, atomic
from lemmalab.store.digests import bytes_digest, content_digest, own_files


def execute(task: Task) -> None:
    _check_code(task)
    for folder in task.needs:
        if artifacts.examine(folder) != []:
            raise InputError(f"{folder} was damaged during the run: run again to rebuild it")
    function = pkgutil.resolve_name(FUNCTIONS[task.rule])
    with atomic.scratch() as scratch:
        draft = (scratch / "draft").absolute()
        draft.mkdir()
        with _unchanged(task):
            if task.code.script is None:
                function(draft, **task.arguments)
            else:
                from lemmalab.experiment.script import loaded  # not for pages: it imports NumPy

                path = Path(task.code.script)
                readable = [*task.code.files, *task.reads, *task.needs, str(draft)]
                with (
                    blamed(path, task.code.roots),
                    only_reading(readable),
                    loaded(path, task.kernel_caches) as script,
                ):
                    function(draft, script, **task.arguments)
        artifacts.store(draft, Path(task.seal))


def _saved(path: str) -> InputError:
    name = os.path.relpath(path)
    return InputError("changed during the run, so nothing was stored: run again", name)


def _check_code(task: Task) -> None:
    """Read each module for good. If one was saved since planning, compare what the task reaches."""
    code = task.code
    for path, sha in code.files.items():
        if not Path(path).exists():
            raise _saved(path)
        if bytes_digest(loader.source(path)) != sha:
            modules = Modules()
            now = reach.of_function(modules, FUNCTIONS[task.rule])
            if code.script:
                now |= reach.of_script(modules, Path(code.script), code.roots)
            if now.code != code.digests:
                raise _saved(path)
            return


@contextmanager
def _unchanged(task: Task) -> Iterator[None]:
    """The task's other files must be as planned, from before it starts until after it ends."""
    stamps = {path: _stamp(path) for path in task.reads}
    for path, sha in task.reads.items():
        if not Path(path).exists() or content_digest(path) != sha:
            raise _saved(path)
    yield
    for path, stamp in stamps.items():
        if _stamp(path) != stamp:
            raise _saved(path)


def _stamp(path: str) -> list[tuple[int, int, int]]:
    files = [Path(path, name) for name in own_files(path)] if Path(path).is_dir() else [Path(path)]
    stats = (file.stat() for file in files if file.exists())
    return [(stat.st_ino, stat.st_size, stat.st_ctime_ns) for stat in stats]
