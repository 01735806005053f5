"""The course's style of figures."""

import re
from pathlib import Path
from typing import Any

import matplotlib

from lemmalab.errors import InputError, suggest
from lemmalab.text import read_text

_UNCOMMENTED = re.compile(r'(?:"[^"]*"|[^#])*')


def read_style(path: Path) -> dict[str, Any]:
    """A Matplotlib style sheet. Matplotlib's own reader only logs a bad line, and drops it."""
    style: Any = matplotlib.RcParams()
    for number, line in enumerate(read_text(path).splitlines(), 1):
        key, colon, value = (part.strip() for part in _UNCOMMENTED.findall(line)[0].partition(":"))
        try:
            if key:
                style[key] = value.removeprefix('"').removesuffix('"')
        except KeyError:
            problem = f"unknown key '{key}': {suggest(key, matplotlib.rcParams)}"
            raise InputError(
                problem if colon else "must be `key: value`", str(path), number
            ) from None
        except ValueError as error:
            raise InputError(str(error), str(path), number) from None
    return dict(style)
