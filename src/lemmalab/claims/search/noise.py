"""Arithmetic that rounds at random, to show how much a formula's value owes to rounding.

This is Monte Carlo arithmetic. Numbers and arrays of the classes here move each inexact result by
a few units in its last place. A cancellation then shows as a large change of the final value, even
where it is total and the plain value is smooth, as `1 - cos(x)` is exactly 0 below 1e-8.
"""

import math
import operator
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

_DRAWS = 4093  # a prime, so that runs which start at different draws stay different
_SPECIAL = 64  # SciPy's special functions lose this many times more than arithmetic does
# These round nothing, and their results are compared, counted and used as indices.
_EXACT = frozenset(
    """abs absolute fabs neg negative positive max min amax amin maximum minimum clip where sort
    floor ceil trunc round rint sign floordiv floor_divide array asarray copy transpose reshape
    concatenate stack append diag tril triu unique arange float float64
    """.split()  # noqa: SIM905
)
_ARITHMETIC = frozenset(
    "add sub subtract mul multiply truediv divide mod pow power square sqrt sum".split()  # noqa: SIM905
)


class Noise:
    """A stream of errors. Runs with the same number and opposite `ulps` mirror each other."""

    def __init__(self) -> None:
        rng = np.random.default_rng(0)
        self._draws = rng.uniform(0.25, 1, _DRAWS) * rng.choice([-1, 1], _DRAWS)
        self._floats: list[float] = self._draws.tolist()
        self._next, self._ulps = 0, 0.0

    def start(self, run: int, ulps: float) -> None:
        self._next, self._ulps = 157 * run, ulps

    def carry(self, value: Any) -> Any:
        """The same value, but such that arithmetic on it is noisy."""
        kind = type(value)
        if isinstance(value, tuple | list):
            return _each(self.carry, value)
        if kind in (float, np.float64, int):
            carrier: Any = _Integer(value) if kind is int else _Real(value)
        elif isinstance(value, np.ndarray | np.floating) and value.dtype.kind in "fiu":
            carrier = np.asarray(value).view(_Entries)
        elif _is_law(value):
            return Library(value, self)
        else:
            return value
        carrier.noise = self
        return carrier

    def moved(self, value: Any, times: float = 1, together: bool = False) -> Any:
        """Floats with an error each, and their signs kept. `together` sizes all by the largest.

        A 0 may be anything up to the least normal float, since libraries flush the rest to 0.
        """
        if isinstance(value, float):
            self._next += 1
            error = (
                self._floats[self._next % _DRAWS]
                * self._ulps
                * times
                * (math.ulp(value) if value else sys.float_info.min)
            )
            return math.copysign(value + error, value) if math.isfinite(value) else value
        if isinstance(value, tuple | list):
            return _each(lambda item: self.moved(item, times, together), value)
        if not (isinstance(value, np.ndarray | np.floating) and value.dtype.kind == "f"):
            return value
        start, self._next = self._next + 1, self._next + value.size
        draws = self._draws[np.arange(start, start + value.size) % _DRAWS].reshape(value.shape)
        if value.ndim == 2 and np.array_equal(value, value.T):
            draws = np.tril(draws) + np.tril(draws, -1).T
        size = np.abs(value).max(initial=0) if together else np.abs(value)
        moved = value + draws * self._ulps * times * np.where(
            size, np.spacing(size), np.finfo(value.dtype).tiny
        )
        moved = moved if together else np.copysign(moved, value)
        return np.where(np.isfinite(value), moved, value).astype(value.dtype)

    def call(self, function: Any, name: str, /, *inputs: Any, **options: Any) -> Any:
        inputs = _plain(inputs)
        result = function(*inputs, **{key: _plain(value) for key, value in options.items()})
        if name in _EXACT or _is_exact(name, inputs, result):
            return self.carry(result)
        module = getattr(function, "__module__", None) or ""
        is_basic = name in _ARITHMETIC or module.partition(".")[0] in ("math", "numpy")
        # The errors of a decomposition go by the size of the matrix, and not of each entry.
        return self.carry(self.moved(result, 1 if is_basic else _SPECIAL, "linalg" in module))


def _each(change: Callable[[Any], Any], items: Any) -> Any:
    """A list, a tuple or a named tuple, with its items changed."""
    if type(items) in (tuple, list) or hasattr(items, "_make"):
        return getattr(items, "_make", type(items))(map(change, items))
    return items


def _is_exact(name: str, inputs: Any, result: Any) -> bool:
    """Short numbers that give a short one have not been rounded, unless it is like tanh(40)."""
    saturated = isinstance(result, float) and result in (0, 1, -1) and name not in _ARITHMETIC
    return (
        _is_short(result) and _is_short(inputs) and not (saturated and any(map(_is_large, inputs)))
    )


def _is_short(value: Any) -> bool:
    if isinstance(value, int | float):
        return abs(value) < 2**40 and not value * 1024 % 1
    if isinstance(value, np.ndarray | np.floating) and value.dtype.kind == "f":
        return bool(np.all((np.abs(value) < 2**40) & (value * 1024 % 1 == 0)))
    return all(map(_is_short, value)) if isinstance(value, tuple | list) else True


def _is_large(value: Any) -> bool:
    return isinstance(value, int | float) and abs(value) > 4


def _is_law(value: Any) -> bool:
    return type(value).__module__.startswith("scipy.stats") and hasattr(value, "cdf")


def _plain(value: Any) -> Any:
    kind = type(value)
    if kind in (_Real, _Integer):
        return float(value) if kind is _Real else int(value)
    if isinstance(value, tuple | list):
        return _each(_plain, value)
    if kind is _Entries:
        return value.view(np.ndarray)
    return value.target if kind is Library else value


class Library:
    """A module, a function or a law of SciPy's, whose results are noisy."""

    def __init__(self, target: Any, noise: Noise) -> None:
        self.target, self._noise = target, noise

    @staticmethod
    def stands_for(value: Any) -> bool:
        if isinstance(value, type):
            return value is float or issubclass(value, np.floating)
        is_function = callable(value) and hasattr(value, "__name__")
        return is_function or isinstance(value, ModuleType) or _is_law(value)

    def __getattr__(self, name: str) -> Any:
        if name == "dtype" and isinstance(self.target, type):  # as in x.astype(float)
            return np.dtype(self.target)
        value = getattr(self.target, name)
        vars(self)[name] = Library(value, self._noise) if self.stands_for(value) else value
        return vars(self)[name]

    def __call__(self, /, *inputs: Any, **options: Any) -> Any:
        name = getattr(self.target, "__name__", "")
        return self._noise.call(self.target, name, *inputs, **options)

    def __instancecheck__(self, value: object) -> bool:
        return isinstance(value, self.target)


class _Real(float):
    noise: Noise

    def __getattr__(self, name: str) -> Any:
        """It may stand for one of NumPy's floats, which have methods such as `sum`."""
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(np.float64(self), name)


class _Integer(int):
    noise: Noise


class _Entries(np.ndarray[Any, Any]):
    noise: Noise

    def __array_finalize__(self, parent: Any) -> None:
        vars(self).update(getattr(parent, "__dict__", {}))

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        function = ufunc if method == "__call__" else getattr(ufunc, method)
        return self.noise.call(function, ufunc.__name__, *inputs, **options)

    def dot(self, other: Any) -> Any:  # type: ignore[override]
        return self.noise.call(np.dot, "dot", self, other)

    def __getitem__(self, index: Any) -> Any:
        return self.noise.carry(super().__getitem__(index))


def _operator(name: str, is_reflected: bool) -> Callable[..., Any]:
    function = pow if name == "pow" else getattr(operator, name)  # only one takes a modulus

    def method(self: Any, *others: Any) -> Any:
        return self.noise.call(
            function, name, *((*others, self) if is_reflected else (self, *others))
        )

    return method


for _kind in (_Real, _Integer):
    for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow"):
        setattr(_kind, f"__{_name}__", _operator(_name, False))
        setattr(_kind, f"__r{_name}__", _operator(_name, True))
    for _name in ("neg", "abs"):
        setattr(_kind, f"__{_name}__", _operator(_name, False))
