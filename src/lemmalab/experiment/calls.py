"""Call a script's `compute` and `sample`, and hold them to their contract."""

import hashlib
import pickle
import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from lemmalab.errors import InputError
from lemmalab.experiment.params import Params
from lemmalab.experiment.tables import NamedTables, named, tidy
from lemmalab.experiment.tallies import Tally


def params_of(script: ModuleType, overrides: Mapping[str, Any]) -> Params:
    model = getattr(script, "Params", Params)
    if not (isinstance(model, type) and issubclass(model, Params)):
        raise InputError("Params must be a class that inherits from lemmalab.Params")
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
    for batch in batches:
        entropy = int(hashlib.sha256(f"{seed} {experiment} {batch}".encode()).hexdigest(), 16)
        sequence = np.random.SeedSequence(entropy)
        rng = np.random.Generator(np.random.SFC64(sequence))
        with repeatable(entropy):
            own, shared = _state(rng), _global_state()
            returned = script.sample(params, rng)
            if _global_state() != shared:
                raise InputError(
                    "sample() uses a global random generator (np.random.* or random.*): "
                    "draw from its rng argument, and give SciPy random_state=rng"
                )
        if _state(rng) == own and not sequence.n_children_spawned:
            raise InputError(
                "sample() draws nothing from its rng argument, so more batches would add no "
                "evidence: draw from rng, or move the work to compute()"
            )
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


@contextmanager
def repeatable(entropy: int) -> Iterator[None]:
    """Seed the global generators, and any new generator that is given no seed."""
    bits: Any = np.random.bit_generator
    saved = bits.randbits, np.random.get_state(), random.getstate()
    bits.randbits = random.Random(entropy).getrandbits
    np.random.seed(entropy % 2**32)
    random.seed(entropy)
    try:
        yield
    finally:
        bits.randbits = saved[0]
        np.random.set_state(saved[1])
        random.setstate(saved[2])


def _state(rng: np.random.Generator) -> bytes:
    return pickle.dumps(rng.bit_generator.state)


def _global_state() -> bytes:
    return pickle.dumps((np.random.get_state(), random.getstate()))
