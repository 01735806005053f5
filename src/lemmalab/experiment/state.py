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

from lemmalab.errors import InputError
from lemmalab.experiment.loader import SourceLoader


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


def seeded_numba() -> Any:
    """Numba, whose generators start from the clock if it is first imported inside `repeatable`."""
    is_new = "numba" not in sys.modules
    import numba

    for helpers, generator in _compiled_generators() if is_new else ():
        helpers.rnd_seed(generator, 0)
    return numba


def _compiled_generators() -> list[tuple[Any, int]]:
    """Numba's own two. Its public way to seed them is to compile a function, which is slow."""
    numba = sys.modules.get("numba._helperlib")
    return (
        [(numba, numba.rnd_get_np_state_ptr()), (numba, numba.rnd_get_py_state_ptr())]
        if numba
        else []
    )


@contextmanager
def batch_generators(entropy: int) -> Iterator[None]:
    """Refuse a use of the global generators that could make one batch repeat another.

    Libraries draw from NumPy's on their own account, so that one gets a stream of the batch's own,
    and only seeding it again is refused.
    """

    def others() -> list[object]:
        compiled = (numba.rnd_get_state(generator) for numba, generator in _compiled_generators())
        return [random.getstate(), *compiled]

    numpy: Any = np.random
    with repeatable(entropy):
        before, usual, stream = others(), numpy.get_bit_generator(), np.random.MT19937(entropy)
        numpy.set_bit_generator(stream)
        try:
            yield
            is_seeded = numpy.get_bit_generator() is not stream or stream.seed_seq is None
        finally:
            numpy.set_bit_generator(usual)
        if is_seeded or others()[: len(before)] != before:
            raise InputError(
                "sample() uses a global random generator (np.random.seed, random.*, or Numba's), "
                "so its batches might repeat each other: draw from its rng argument"
            )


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
            cells = pd.util.hash_pandas_object(value, categorize=False)
            return value.shape, snapshot(cells.to_numpy())
        case Mapping() if depth:
            return [(key, snapshot(item, depth - 1)) for key, item in value.items()]
        case list() | tuple() | set() if depth:
            return [snapshot(item, depth - 1) for item in value]
        case FunctionType() if depth:
            closure = [cell.cell_contents for cell in value.__closure__ or ()]
            held = (value.__defaults__, vars(value), *closure)  # each lasts, and so does its id
            return [snapshot(item, depth - 1) for item in held]
        case object(__dict__=attributes) if depth and not isinstance(value, ModuleType):
            # Caches aside: a cached property, and what a library keeps private.
            kind = value if isinstance(value, type) else type(value)
            loader = getattr(sys.modules.get(kind.__module__), "__loader__", None)
            private = "__" if isinstance(loader, SourceLoader) else "_"
            return [
                (name, snapshot(item, depth - 1))
                for name, item in attributes.items()
                if not name.startswith(private) and not hasattr(getattr(kind, name, 0), "attrname")
            ]
    return id(value)
