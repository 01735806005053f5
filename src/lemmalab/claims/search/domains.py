"""The values that a variable takes: a range of numbers, or a grid."""

import itertools
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context
from fractions import Fraction
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from lemmalab.errors import InputError

_FEW = 32  # integers, which are covered evenly


class Domain(ABC):
    """The values of one variable, each built from a few numbers that a search moves."""

    @abstractmethod
    def ranges(self, others: Mapping[str, "Domain"]) -> tuple["Range", ...]:
        """The range of each of those numbers, given the domains of the other variables."""

    @abstractmethod
    def build(self, numbers: Sequence[Any], others: Mapping[str, Any]) -> Any:
        """The value, given those of the earlier variables."""

    def admits(self, value: Any) -> bool:
        """Whether a value that was built is fit to try."""
        return True

    def cell(self, numbers: Sequence[float], others: Mapping[str, Any]) -> Any:
        """The value as a table holds it."""
        return self.build(numbers, others)


@dataclass(frozen=True)
class Range(Domain):
    """An interval of reals or of integers. Make one with `reals` or `integers`."""

    low: float
    high: float
    whole: bool
    deepest: int = 15  # a search comes no nearer to the ends than 10**-deepest

    def ranges(self, others: Mapping[str, Domain]) -> tuple["Range", ...]:
        return (self,)

    def build(self, numbers: Sequence[Any], others: Mapping[str, Any]) -> Any:
        return numbers[0]

    def scale(self, depth: int) -> Callable[[float], float]:
        """From a position in [0, 1] to a value. Real values come within 10**-depth of the ends.

        The middle half of the positions covers the range evenly, and each outer quarter closes
        in on its end on a logarithmic scale. A range around 0 is two ranges that end there.
        """
        if self.low < 0 < self.high and not (self.whole and self.high - self.low < _FEW):
            below, above = (replace(self, **{end: 0.0}).scale(depth) for end in ("high", "low"))  # type: ignore[arg-type]
            return lambda position: (
                below(2 * position) if position < 0.5 else above(2 * position - 1)
            )
        up, down = self._inward(self.low, depth), self._inward(self.high, depth)
        low, high, clip = self.low, self.high, self.clip
        return lambda position: clip(
            low + up(4 * position) if position < 0.5 else high - down(4 - 4 * position)
        )

    def _inward(self, end: float, depth: int) -> Callable[[float], float]:
        """The distance from an end, after so many quarters of the positions."""
        width, whole = self.high - self.low + self.whole, self.whole
        # A real stays thousands of floats from the end, so that a point has neighbours.
        least = min(1e-12 * abs(end), width / 16)
        nearest = 0.5 if whole else max(min(width, 1) * 10.0 ** -min(depth, self.deepest), least)
        knee = width / 4 if whole and width <= _FEW else max(width / 16, nearest)

        def distance(quarters: float) -> float:
            if quarters >= 1 or (whole and width <= _FEW):
                found = knee + (width / 2 - knee) * (quarters - 1)
            else:
                found = nearest * (knee / nearest) ** quarters if quarters > 0 else nearest
            return math.floor(found) if whole else found

        return distance

    def clip(self, value: float) -> float:
        """The nearest value in the range: an int, if the range is of integers."""
        if self.whole:
            return round(min(max(value, self.low), self.high))
        if self.low < value < self.high:
            return value
        if value <= self.low:
            return math.nextafter(self.low, self.high)
        return math.nextafter(self.high, self.low)

    def plainer(self, value: float) -> Iterator[float]:
        """Values in the range that are easier to work with by hand, the easiest first."""
        ends = [int(self.low), int(self.low) + 1] if self.whole and self.low > 0 else []
        small = [0, 1, -1, 2, -2, *ends, *([3, 4, 5] if self.whole else [0.5, -0.5, 0.1, -0.1])]
        rounded = (x for digits in range(1, 16) for x in self._roundings(value, digits))
        for plain in itertools.chain(small, rounded):
            if plain == value:
                return
            if self.clip(plain) == plain:
                yield plain if self.whole else float(plain)

    def rounded(self, value: float, digits: int) -> float:
        """To so many significant digits, if that can stay in the range."""
        return next(self._roundings(value, digits), value)

    def _roundings(self, value: float, digits: int) -> Iterator[float]:
        for way in (ROUND_HALF_EVEN, ROUND_FLOOR, ROUND_CEILING):
            plain = float(Context(digits, way).create_decimal(repr(value)))
            if self.clip(plain) == plain:
                yield self.clip(plain)


@dataclass(frozen=True)
class Grid(Domain):
    """A list of values of any kind."""

    values: tuple[Any, ...]

    def ranges(self, others: Mapping[str, Domain]) -> tuple[Range, ...]:
        return (integers(0, len(self.values) - 1),)

    def build(self, numbers: Sequence[Any], others: Mapping[str, Any]) -> Any:
        return self.values[int(numbers[0])]

    def cell(self, numbers: Sequence[float], others: Mapping[str, Any]) -> Any:
        return self.cells[int(numbers[0])]

    @cached_property
    def cells(self) -> Sequence[Any]:
        """A column has one type, so all values become text unless all are numbers of one kind."""
        kinds = (int | float, int | Fraction, str)
        if any(all(isinstance(value, kind) for value in self.values) for kind in kinds):
            return self.values
        names = [_name(value) for value in self.values]
        return [f"{n} ({i + 1})" if names.count(n) > 1 else n for i, n in enumerate(names)]


def _name(value: object) -> str:
    """Text for a value that is the same in each run, as an address in memory is not."""
    if isinstance(value, np.ndarray):
        return str(value.tolist())
    if law := getattr(value, "dist", None):  # one of SciPy's
        settings = (f"{k}={v}" for k, v in vars(value)["kwds"].items())
        return f"{law.name}({', '.join([*map(str, vars(value)['args']), *settings])})"
    name = getattr(value, "__name__", None) or str(value)
    return re.sub(r" at 0x[0-9a-f]+", "", name)


def as_domain(name: str, given: object) -> Domain:
    """A domain as it is, a list as a grid, and a single number or word as a grid of one."""
    if isinstance(given, Domain):
        return given
    if isinstance(given, Real | str):
        given = [given]
    if not isinstance(given, list | range | np.ndarray) or not len(given):
        raise InputError(
            f"{name}= must be a list of values, or a domain such as ll.reals(low, high), "
            f"not {given!r:.60}"
        )
    return Grid(tuple(x.item() if isinstance(x, np.generic) else x for x in given))


def reals(low: float, high: float) -> Range:
    """The real numbers strictly between `low` and `high`.

    >>> reals(0, 1).clip(-3) > 0
    True
    """
    if not all(isinstance(end, Real) and abs(end) < 1e300 for end in (low, high)):
        raise InputError(f"reals() needs two finite numbers, not {low!r} and {high!r}")
    if not math.nextafter(low, math.inf) < high:
        raise InputError(f"there are no numbers strictly between {low!r} and {high!r}")
    return Range(float(low), float(high), whole=False)


def integers(low: int, high: int) -> Range:
    """The integers from `low` to `high`, both included.

    >>> integers(1, 10).clip(99)
    10
    """
    if not all(isinstance(e, Real) and abs(e) <= 2**53 and e == int(e) for e in (low, high)):
        raise InputError(f"integers() needs whole numbers up to 2**53, not {low!r} and {high!r}")
    if low > high:
        raise InputError(f"there are no integers from {low!r} to {high!r}")
    return Range(float(low), float(high), whole=True)
