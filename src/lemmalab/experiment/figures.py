"""Call a script's plots, in the course's style."""

from contextlib import AbstractContextManager
from types import ModuleType
from typing import Any

import matplotlib.style
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure

from lemmalab.errors import InputError, suggest
from lemmalab.experiment.calls import call_with
from lemmalab.experiment.state import repeatable
from lemmalab.experiment.tables import NamedTables


class _StyledFigure(Figure):
    """Colours and ticks are looked up when a figure is saved, so it keeps its style till then."""

    style: dict[str, Any]

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        with _styled(self.style):
            super().savefig(*args, **kwargs)

    def draw(self, renderer: RendererBase) -> None:
        with _styled(self.style):
            super().draw(renderer)


def _styled(style: dict[str, Any]) -> AbstractContextManager[None]:
    """This style alone, whatever the user's matplotlibrc says, with ids that repeat."""
    return matplotlib.style.context(["default", style, {"svg.hashsalt": "lemmalab"}])


def draw(script: ModuleType, plot: str, tables: NamedTables, style: dict[str, Any]) -> Figure:
    if not hasattr(script, plot):
        plots = (name for name in vars(script) if name.startswith("plot"))
        raise InputError(f"the script has no function {plot}(): {suggest(plot, plots)}")
    with _styled(style), repeatable(0):
        figure = _StyledFigure()
        figure.style = style
        call_with(getattr(script, plot), tables, figure)
    if not figure.axes:
        raise InputError(
            f"{plot}() drew nothing on its figure argument: start with axes = figure.subplots()"
        )
    return figure
