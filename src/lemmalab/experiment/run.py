"""Run one experiment in this process, for a notebook or a debugger."""

import runpy
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lemmalab.experiment.tables import NamedTables, Tables, tidy
from lemmalab.experiment.tallies import fold
from lemmalab.outcome import Outcome

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Result:
    tables: Tables
    script: Mapping[str, Any]
    error_rate: float

    @property
    def outcomes(self) -> dict[str, Outcome]:
        from lemmalab.claims.judge import judge

        claims = self.script["claims"](self.tables)
        return {claim.name: judge(claim, self.error_rate, 1)[0] for claim in claims}

    def figure(self, name: str = "") -> "Figure":
        import matplotlib.style
        from matplotlib.figure import Figure

        from lemmalab.locations import TEMPLATES

        matplotlib.style.use(TEMPLATES / "figure.mplstyle")
        figure = Figure()
        plot: Callable[..., None] = self.script[f"plot_{name}" if name else "plot"]
        plot(self.tables, figure)
        return figure


def run(path: str | Path, *, seed: int = 0, scale: int = 1, error_rate: float = 1e-6) -> Result:
    script = runpy.run_path(str(path))
    params = script["Params"]() if "Params" in script else None
    tables = dict(script["compute"](params)) if "compute" in script else {}
    if "sample" in script:
        rngs = (np.random.Generator(np.random.SFC64([seed, b])) for b in range(scale))
        batches = [script["sample"](params, rng) for rng in rngs]
        for name, first in batches[0].items():
            tables[name] = fold((batch[name].rows for batch in batches), first.folds)
    return Result(NamedTables({n: tidy(t, n) for n, t in tables.items()}), script, error_rate)
