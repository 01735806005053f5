"""Data files that an experiment reads."""

import sys
from pathlib import Path


def data_file(path: str) -> Path:
    """Declare a file or folder, named from the course folder, and return its full path.

    Write the name as a plain string in the call: the fingerprints find it without running the
    script.

    >>> data_file("data/points.csv").name
    'points.csv'
    """
    caller = Path(sys._getframe(1).f_globals.get("__file__", ""))
    course = next((up for up in caller.parents if (up / "Snakefile").is_file()), Path.cwd())
    return course / path
