"""Tell an error in a script by the author's own file and line."""

import ast
import os
import sys
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

from lemmalab.errors import InputError
from lemmalab.experiment import loader
from lemmalab.experiment.libraries import is_installed
from lemmalab.locations import PACKAGE


@contextmanager
def located(script: Path, functions: Sequence[str], *, trace: bool = True) -> Iterator[None]:
    """Turn any error into an InputError at the deepest line of the course that led to it.

    An error about what a function returned has no such line, and points at the first of
    `functions`. With `trace`, the traceback from the script's first frame on goes to stderr.
    """
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = course_frames(frames)
        is_system = isinstance(error, MemoryError) or (isinstance(error, OSError) and not own)
        if is_system or (isinstance(error, InputError) and error.file):
            raise
        message = str(error)
        if not isinstance(error, InputError):
            message = f"{type(error).__name__}: {error}"
            if isinstance(error, KeyError):
                message += " (no such column or key)"
            elif isinstance(error, AttributeError) and error.name:
                near = get_close_matches(error.name, dir(error.obj), n=1)
                message += f"; did you mean '{near[0]}'?" if near else ""
            if trace:
                shown = frames[frames.index(own[0]) :] if own else frames[-1:]
                print("".join(traceback.format_list(shown)), file=sys.stderr)
        message = "; ".join([message, *getattr(error, "__notes__", ())])
        if own:
            raise InputError(message, os.path.relpath(own[-1].filename), own[-1].lineno) from None
        raise InputError(message, str(script), _line_of(script, functions)) from None


def course_frames(frames: Iterable[traceback.FrameSummary]) -> list[traceback.FrameSummary]:
    return [frame for frame in frames if is_course(frame.filename)]


def is_course(file: str) -> bool:
    return file.startswith("/") and not is_installed(file) and not file.startswith(f"{PACKAGE}/")


def _line_of(script: Path, names: Sequence[str]) -> int | None:
    tree = ast.parse(loader.source(str(script.absolute())))
    lines = {getattr(node, "name", None): node.lineno for node in tree.body}
    return next((lines[name] for name in names if name in lines), None)
