"""`lemmalab run --watch`: run again at each save."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import watchfiles

from lemmalab.store.layout import RESULTS


def watch_course(arguments: Sequence[str]) -> None:
    """Each run is a process of its own, so an error in a file ends that run alone."""
    command = [sys.executable, "-P", "-m", "lemmalab", "run", *arguments]
    course = Path.cwd()
    folders = [course, *(path for path in course.iterdir() if path.is_symlink() and path.is_dir())]

    def is_input(_: watchfiles.Change, path: str) -> bool:
        parts = Path(path).parts[len(course.parts) :]
        hidden = any(part.startswith((".", "#", "__pycache__")) for part in parts)
        # A log that the user sends to the course folder must not start a run that adds to it.
        noise = path.endswith(("~", ".swp", ".log", ".out"))
        return bool(parts) and parts[0] != RESULTS.name and not hidden and not noise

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
