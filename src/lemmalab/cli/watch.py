"""`lemmalab run --watch`: run again at each save."""

import subprocess
import sys
from collections.abc import Sequence

from lemmalab.build.watching import saves
from lemmalab.results import layout


def watch_course(arguments: Sequence[str]) -> None:
    """Each run is a process of its own, so an error in a file ends that run alone."""
    command = [sys.executable, "-P", "-m", "lemmalab", "run", *arguments]
    for _ in saves(_inputs):
        with subprocess.Popen(command) as process:
            try:
                process.wait()
            finally:
                process.terminate()
                process.wait()
        print("Watching for changes; Ctrl-C stops.", flush=True)


def _inputs() -> set[str]:
    return set(layout.INPUTS.read_text("utf-8").splitlines() if layout.INPUTS.exists() else ())
