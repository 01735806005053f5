"""Call a script's plots, in the course's style."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

import matplotlib.style
from matplotlib.figure import Figure

from lemmalab.errors import InputError
from lemmalab.experiment.calls import call_with, repeatable
from lemmalab.experiment.tables import NamedTables


@contextmanager
def styled(style: str | Path) -> Iterator[None]:
    """This style alone, whatever the user's matplotlibrc says, with ids that repeat."""
    with matplotlib.style.context(["default", str(style), {"svg.hashsalt": "lemmalab"}]):
        yield


def draw(script: ModuleType, plot: str, tables: NamedTables) -> Figure:
    figure = Figure()
    with repeatable(0):
        call_with(getattr(script, plot), tables, figure)
    if not figure.axes:
        raise InputError(
            f"{plot}() drew nothing on its figure argument: start with axes = figure.subplots()"
        )
    return figure
