"""The one error that is shown to users as a message, without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """Something the user wrote is wrong: a setting, a write-up or a script."""

    def __init__(self, message: str, file: str | None = None, line: int | None = None) -> None:
        self.file = file
        place = ":".join(str(part) for part in (file, line) if part)
        super().__init__(f"{place}: {message}" if place else message)


def suggest(name: str, valid: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest valid one, or the choices.

    >>> suggest("sede", ["seed", "scale"])
    "did you mean 'seed'?"
    """
    choices = sorted(valid)
    if nearest := get_close_matches(name.lower(), choices, n=1):
        return f"did you mean '{nearest[0]}'?"
    if not choices:
        return "there are none"
    return f"choose from {', '.join(choices[:20])}{', ...' if len(choices) > 20 else ''}"


def describe(error: InputError | OSError) -> str:
    """An error as one message; the system's, such as a full disk, with the file it concerns."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
