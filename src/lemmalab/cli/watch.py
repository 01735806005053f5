"""`lemmalab run --watch`: run again at each save."""

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import watchfiles

from lemmalab.store.digests import is_clutter
from lemmalab.store.layout import RESULTS


def watch_course(arguments: Sequence[str]) -> None:
    """Each run is a process of its own, so an error in a file ends that run alone."""
    command = [sys.executable, "-P", "-m", "lemmalab", "run", *arguments]
    course = Path.cwd()
    folders = [course, *(path for path in course.iterdir() if path.is_symlink() and path.is_dir())]

    def is_input(_: watchfiles.Change, path: str) -> bool:
        name = os.path.relpath(path)
        if is_clutter(name) or Path(name).parts[0] == RESULTS.name:
            return False
        # Output that is sent to the course folder must not start a run that adds to it.
        with suppress(OSError):
            if any(os.path.samestat(Path(path).stat(), os.fstat(stream)) for stream in (1, 2)):
                return False
        return not name.endswith((".log", ".out"))

    # The first, empty set of changes comes once the watcher is on: no save during a run is lost.
    changes = watchfiles.watch(
        *folders,
        watch_filter=is_input,
        yield_on_timeout=True,
        rust_timeout=200,
        raise_interrupt=False,
    )
    for index, changed in enumerate(changes):
        if changed or index == 0:
            subprocess.run(command, check=False)
            print("Watching for changes; Ctrl-C stops.", flush=True)
