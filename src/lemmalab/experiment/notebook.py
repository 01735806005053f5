"""Run one experiment in this process: for a notebook, a debugger or a test."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import TYPE_CHECKING, Any

from lemmalab.errors import InputError
from lemmalab.experiment import calls, loader
from lemmalab.experiment.tables import NamedTables
from lemmalab.experiment.tallies import fold
from lemmalab.locations import TEMPLATES
from lemmalab.outcome import Outcome
from lemmalab.results import layout

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Result:
    """An experiment's tables. Its verdicts and figures are worked out when asked for."""

    tables: NamedTables
    script: Path
    scale: int
    error_rate: float

    @cached_property
    def outcomes(self) -> dict[str, Outcome]:
        """Each claim with its verdict, by name."""
        from lemmalab.experiment.verdicts import judge_all

        with _imported(self.script) as script:
            if not hasattr(script, "claims"):
                return {}
            judged = judge_all(script, self.tables, self.error_rate, self.scale)
        return {name: outcome for name, (outcome, _) in judged.items()}

    def figure(self, name: str = "") -> "Figure":
        """Draw `plot`, or `plot_NAME`, as the script now stands."""
        from lemmalab.experiment.figures import draw
        from lemmalab.experiment.style import read_style

        own = self.script.parents[2] / layout.TEMPLATES / layout.STYLE
        style = own if own.exists() else TEMPLATES / own.name
        with _imported(self.script) as script:
            return draw(script, f"plot_{name}" if name else "plot", self.tables, read_style(style))


def run(
    script: str | Path,
    *,
    seed: int = 0,
    scale: int = 1,
    error_rate: float = 1e-6,
    params: Mapping[str, Any] | None = None,
) -> Result:
    """Run scripts/SHEET/NAME.py to the tables that the workflow gives with the same settings.

    Nothing is stored, config.yaml is not read, and the script's own errors keep their traceback.
    """
    path = Path(script).absolute()
    if not path.is_file():
        raise InputError("there is no such script", str(script))
    if scale < 1 or not 0 < error_rate < 1:
        raise InputError("scale must be at least 1, and error_rate between 0 and 1")
    with _imported(path) as module:
        values = calls.params_of(module, params or {})
        computed = calls.compute(module, values) if hasattr(module, "compute") else {}
    with _imported(path) as module:  # afresh, as in the workflow
        values = calls.params_of(module, params or {})
        sampled: dict[str, Any] = {}
        batches = range(scale if hasattr(module, "sample") else 0)
        for tallies in calls.sample(
            module, values, f"{path.parent.name}/{path.stem}", seed, batches
        ):
            for name, tally in tallies.items():
                earlier = [sampled[name]] if name in sampled else []
                sampled[name] = fold([*earlier, tally.rows], tally.folds)
    return Result(calls.together([computed, sampled]), path, len(batches) or 1, error_rate)


@contextmanager
def _imported(script: Path) -> Iterator[ModuleType]:
    loader.source.cache_clear()  # a notebook outlives edits
    with TemporaryDirectory() as kernels, loader.imported(script, kernels) as module:
        yield module
