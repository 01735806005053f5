"""`lemmalab run --watch`: run again at each save."""

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import watchfiles

from lemmalab.results import layout
from lemmalab.results.digests import files_at, is_clutter


def watch_course(arguments: Sequence[str]) -> None:
    """Each run is a process of its own, so an error in a file ends that run alone."""
    command = [sys.executable, "-P", "-m", "lemmalab", "run", *arguments]
    while True:
        inputs = _inputs()
        above = {path if path.is_dir() else path.parent for path in inputs}
        outside = (f for f in above if f.exists() and not f.is_relative_to(Path.cwd()))
        # The first, empty set of changes comes once the watcher is on, so no save is lost.
        changes = watchfiles.watch(
            Path.cwd(),
            *outside,
            watch_filter=partial(_is_input, inputs),
            yield_on_timeout=True,
            rust_timeout=200,
            ignore_permission_denied=True,
        )
        for index, changed in enumerate(changes):
            if changed or index == 0:
                with subprocess.Popen(command) as process:
                    try:
                        process.wait()
                    finally:
                        process.terminate()
                        process.wait()
                if not _inputs() <= inputs:
                    break  # to watch the new ones too
                print("Watching for changes; Ctrl-C stops.", flush=True)


def _inputs() -> set[Path]:
    """Where the inputs really are that a watch of the course folder would pass over."""
    listed = layout.INPUTS.read_text("utf-8").splitlines() if layout.INPUTS.exists() else []
    tops = (*listed, *map(str, (layout.SCRIPTS, layout.WRITEUPS, layout.CONFIG)))
    real = {Path(path).resolve() for top in tops for path in (top, *files_at(top))}
    return {path for path in real if not _is_plain(os.path.relpath(path))}


def _is_plain(name: str) -> bool:
    is_output = Path(name).parts[:1] == (layout.RESULTS.name,) or name.endswith((".log", ".out"))
    return not (is_clutter(name) or is_output)  # `..` is clutter too


def _is_input(inputs: set[Path], _: watchfiles.Change, path: str) -> bool:
    # Output that is sent to the course folder must not start a run that adds to it.
    with suppress(OSError):
        if any(os.path.samestat(Path(path).stat(), os.fstat(stream)) for stream in (1, 2)):
            return False
    is_new = Path(path).parent in inputs and not is_clutter(Path(path).name)
    return is_new or Path(path) in inputs or _is_plain(os.path.relpath(path))
