"""Tell an error in a script by the author's own file and line."""

import ast
import os
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

from lemmalab.code import loader
from lemmalab.code.libraries import is_installed
from lemmalab.errors import InputError
from lemmalab.locations import PACKAGE


@contextmanager
def blamed(script: Path, functions: Sequence[str], *, trace: bool = True) -> Iterator[None]:
    """Turn any error into an InputError at the deepest line of the course that led to it.

    An error about what a function returned has no such line, and points at the first of
    `functions`. With `trace`, the traceback from the script's first frame on goes to stderr.
    """
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if _is_course(frame.filename)]
        if isinstance(error, OSError) and not own:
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
        if own:
            raise InputError(message, os.path.relpath(own[-1].filename), own[-1].lineno) from None
        raise InputError(message, str(script), _line_of(script, functions)) from None


def _is_course(file: str) -> bool:
    return (
        Path(file).is_absolute() and not is_installed(file) and not file.startswith(f"{PACKAGE}/")
    )


def _line_of(script: Path, names: Sequence[str]) -> int | None:
    tree = ast.parse(loader.source(str(script.absolute())))
    lines = {getattr(node, "name", None): node.lineno for node in tree.body}
    return next((lines[name] for name in names if name in lines), None)
