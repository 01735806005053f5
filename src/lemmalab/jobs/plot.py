"""The rule that turns tables into figures."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from lemmalab.experiment.calls import together
from lemmalab.experiment.figures import draw
from lemmalab.store.frames import read_tables

_NO_DATE: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def plot(
    folder: Path,
    script: ModuleType,
    tables: Sequence[str],
    figures: Mapping[str, str],
    kinds: Sequence[str],
    style: str,
) -> None:
    """`figures` gives the function that draws each."""
    frames = together(map(read_tables, tables))
    for name, function in figures.items():
        figure = draw(script, function, frames, style)
        for kind in kinds:
            figure.savefig(folder / f"{name}.{kind}", metadata=_NO_DATE[kind])
