"""Call a script's `compute` and `sample`, and hold them to their contract."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from lemmalab.errors import InputError, suggest
from lemmalab.experiment import loader
from lemmalab.experiment.params import Params
from lemmalab.experiment.state import batch_generators, repeatable, snapshot, variables
from lemmalab.experiment.tables import NamedTables, named, tidy
from lemmalab.experiment.tallies import Tally


def params_of(script: ModuleType, overrides: Mapping[str, Any]) -> Params:
    model = getattr(script, "Params", Params)
    if not (isinstance(model, type) and issubclass(model, Params)):
        raise InputError("Params must be a class that inherits from lemmalab.Params")
    if unknown := overrides.keys() - model.model_fields:
        name = min(unknown)
        raise InputError(f"there is no parameter '{name}': {suggest(name, model.model_fields)}")
    return model(**overrides)


def compute(script: ModuleType, params: Params) -> dict[str, pd.DataFrame]:
    with repeatable(0):
        returned = script.compute(params)
    tables = named(returned, "compute", pd.DataFrame, "pd.DataFrame(rows)")
    return {name: tidy(table, name) for name, table in tables.items()}


def sample(
    script: ModuleType, params: Params, experiment: str, seed: int, batches: Iterable[int]
) -> Iterator[dict[str, Tally]]:
    """The tallies of each batch. A batch's stream comes from the seed, the name and its number."""

    def lasting() -> dict[str, object]:
        return variables(loader.course_modules()) | {"params": snapshot(dict(params))}

    kept = lasting()
    for batch in batches:
        entropy = int(hashlib.sha256(f"{seed} {experiment} {batch}".encode()).hexdigest(), 16)
        rng = np.random.Generator(np.random.SFC64(entropy))
        unused = snapshot(rng)
        with batch_generators(entropy):
            returned = script.sample(params, rng)
        if snapshot(rng) == unused:
            raise InputError(
                "sample() draws nothing from its rng argument, so more batches would add no "
                "evidence: draw from rng, or move the work to compute()"
            )
        now = lasting()
        if changed := [name for name in kept if now.get(name) != kept[name]]:
            raise InputError(
                f"sample() changes '{changed[0].split()[-1]}', which outlives the call, so each "
                "batch would depend on those before it: work on a copy, and draw only from rng"
            )
        kept = now
        tallies = named(returned, "sample", Tally, 'll.tally(rows, sums=["hits", "trials"])')
        yield {name: Tally(tidy(t.rows, name), t.folds) for name, t in tallies.items()}


def together(parts: Iterable[Mapping[str, pd.DataFrame]]) -> NamedTables:
    """The tables of `compute` and `sample`, as `claims` and `plot` see them."""
    tables = NamedTables()
    for part in parts:
        if both := sorted(tables.keys() & part.keys()):
            raise InputError(f"compute() and sample() both return a table '{both[0]}'")
        tables |= part
    return tables


def call_with(function: Callable[..., Any], tables: NamedTables, *more: object) -> Any:
    """Call `claims` or a plot with tables of its own, which it is free to change."""
    return function(NamedTables({name: table.copy() for name, table in tables.items()}), *more)
