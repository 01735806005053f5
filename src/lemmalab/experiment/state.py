"""State that outlives a call: the global generators, and a script's own variables."""

import hashlib
import pickle
import random
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd


@contextmanager
def repeatable(entropy: int) -> Iterator[None]:
    """Seed the global generators, and any new generator that is given no seed."""
    bits: Any = np.random.bit_generator
    saved = bits.randbits, np.random.get_state(), random.getstate()
    bits.randbits = random.Random(entropy).getrandbits
    np.random.seed(entropy % 2**32)
    random.seed(entropy)
    for numba, generator in _compiled_generators():
        numba.rnd_seed(generator, entropy % 2**32)
    try:
        yield
    finally:
        bits.randbits = saved[0]
        np.random.set_state(saved[1])
        random.setstate(saved[2])


def _compiled_generators() -> list[tuple[Any, int]]:
    """Numba's own two. Its public way to seed them is to compile a function, which is slow."""
    numba = sys.modules.get("numba._helperlib")
    return (
        [(numba, numba.rnd_get_np_state_ptr()), (numba, numba.rnd_get_py_state_ptr())]
        if numba
        else []
    )


def global_generators() -> list[object]:
    compiled = (numba.rnd_get_state(generator) for numba, generator in _compiled_generators())
    return [pickle.dumps(np.random.get_state()), random.getstate(), *compiled]


def variables(modules: list[ModuleType]) -> dict[str, object]:
    """A snapshot of these modules' top-level values, by name."""
    return {
        f"{module.__name__} {name}": snapshot(value)
        for module in modules
        for name, value in vars(module).items()
        if not name.startswith("__") and not isinstance(value, ModuleType)
    }


def snapshot(value: object, depth: int = 4) -> object:
    """Something that compares equal to a later snapshot unless the value has changed."""
    match value:
        case None | str() | bytes() | int() | float() | np.generic():
            return repr(value)  # a NaN differs from itself
        case np.random.Generator():
            sequence: Any = value.bit_generator.seed_seq
            return pickle.dumps(value.bit_generator.state), getattr(
                sequence, "n_children_spawned", 0
            )
        case np.random.RandomState() | random.Random():
            return pickle.dumps(value)
        case np.ndarray():
            return hashlib.sha256(value.tobytes()).digest()
        case pd.DataFrame() | pd.Series():
            return [snapshot(column.to_numpy()) for _, column in pd.DataFrame(value).items()]
        case Mapping() if depth:
            return [(key, snapshot(item, depth - 1)) for key, item in value.items()]
        case list() | tuple() | set() if depth:
            return [snapshot(item, depth - 1) for item in value]
        case FunctionType() if depth:
            return snapshot(value.__defaults__, depth - 1)
    return id(value)
