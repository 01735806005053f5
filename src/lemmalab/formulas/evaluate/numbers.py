"""The numbers that formulas are evaluated in, and the ways in which an evaluation can fail.

A number is a rational for as long as that is exact and short, and otherwise a ball: a float with a
bound on its error. A `Dual` carries a derivative along, and `Infinite` is ±∞.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

Number = Any  # fmpq, arb, Dual or Infinite
Value = Any  # a number, a matrix of them as a NumPy array, or a truth

NOUGHT, UNIT = fmpq(0), fmpq(1)
MAX_BITS = 8000  # of a rational; a longer one becomes a ball


class NoResult(Exception):
    """An ending that a search expects, and goes on from."""


class NoValue(NoResult):
    """An evaluation has given nothing to compare. Its argument is the key of a phrase."""


class Undefined(NoValue):
    """There is no value here, or anywhere near."""


class Exceptional(NoValue):
    """A pole, a kink or a singular matrix."""


class Undecided(NoValue):
    """The balls are too wide, or an estimate has not settled."""


class TooCostly(NoValue):
    pass


@dataclass
class Effort:
    """Work is counted from the operations alone. A unit takes about a third of a microsecond."""

    spent: int = 0
    limit: float = math.inf
    thorough: bool = False  # whether estimates take the care that a counterexample needs
    smooth: bool = False  # whether a ball that may hold a kink is refused
    call: object = None  # the one that is being recorded: see `replayed`

    def spend(self, work: int) -> None:
        if self.spent + work > self.limit:
            raise TooCostly
        self.spent += work

    def allowing(self, work: float) -> AbstractContextManager[None]:
        """At most so much more, within any limit that there is."""
        return self.changed(limit=min(self.limit, self.spent + work))

    @contextmanager
    def changed(self, **settings: Any) -> Iterator[None]:
        before = {name: getattr(self, name) for name in settings}
        vars(self).update(settings)
        try:
            yield
        finally:
            vars(self).update(before)


effort = Effort()  # one for the process, as the precision of balls is


class Dual:
    """A value with its slope. Of two derivatives, the inner one has the greater tag."""

    __slots__ = ("slope", "tag", "value")

    def __init__(self, tag: int, value: Number, slope: Number) -> None:
        self.tag, self.value, self.slope = tag, value, slope

    def _with(self, other: Number) -> tuple[int, Number, Number, Number, Number]:
        tag = max(self.tag, other.tag) if type(other) is Dual else self.tag
        return tag, *parts(self, tag), *parts(other, tag)

    def __add__(self, other: Number) -> Number:
        tag, a, da, b, db = self._with(other)
        return Dual(tag, a + b, da + db)

    def __mul__(self, other: Number) -> Number:
        tag, a, da, b, db = self._with(other)
        return Dual(tag, a * b, a * db + da * b)

    def __neg__(self) -> Number:
        return Dual(self.tag, -self.value, -self.slope)

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other

    def __rtruediv__(self, other: Number) -> Number:
        inverse = UNIT / self.value
        return Dual(self.tag, inverse, -self.slope * inverse * inverse) * other

    def __truediv__(self, other: Number) -> Number:
        return self * (UNIT / other)

    __radd__, __rmul__ = __add__, __mul__


def parts(x: Number, tag: int) -> tuple[Number, Number]:
    return (x.value, x.slope) if type(x) is Dual and x.tag == tag else (x, NOUGHT)


@dataclass(frozen=True)
class Infinite:
    sign: int

    def __add__(self, other: Number) -> Number:
        if other == -self if type(other) is Infinite else not ball(other).is_finite():
            raise Exceptional("infinite")
        return self

    def __mul__(self, other: Number) -> Number:
        if not (factor := sign(other)):
            raise Exceptional("infinite")
        return Infinite(self.sign * factor)

    def __neg__(self) -> Number:
        return Infinite(-self.sign)

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other

    def __truediv__(self, other: Number) -> Number:
        return self * (UNIT / other)

    def __rtruediv__(self, other: Number) -> Number:
        return NOUGHT

    __radd__, __rmul__ = __add__, __mul__


def plain(x: Number) -> Number:
    """Without its derivatives."""
    while type(x) is Dual:
        x = x.value
    return x


def ball(x: Number) -> arb:
    if type(x) is arb:
        return x
    if type(x) is Infinite:
        raise Undecided
    return ball(x.value) if type(x) is Dual else arb(x)


def exact(value: Fraction | int) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def sign(x: Number) -> int:
    if type(x) is fmpq:
        x = x.p  # which is quicker to compare
    elif type(x) is Dual:
        return sign(x.value)
    elif type(x) is Infinite:
        return int(x.sign)
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x == 0:
        return 0
    raise Undecided


def is_zero(x: Number) -> bool:
    """Whether it is known to be, with all its derivatives."""
    return is_zero(x.value) and is_zero(x.slope) if type(x) is Dual else bool(x == 0)


def as_integer(x: Number) -> int | None:
    """None if it is not one."""
    if type(x := plain(x)) is fmpq:
        return int(x.p) if x.q == 1 else None
    if type(x) is Infinite or not x.contains_integer():
        return None
    if x.is_exact() and abs(x) < arb(2) ** MAX_BITS:
        return int(x.unique_fmpz())
    raise Undecided


def integer(x: Number) -> int:
    if type(x) is fmpq and x.q == 1:  # as nearly every index is
        return int(x.p)
    if (found := as_integer(x)) is None:
        raise Undefined("not whole")
    return found


def divide(a: Value, b: Number) -> Value:
    if plain(b) == 0:
        raise Exceptional("pole")
    return a / b


def tamed(x: Value) -> Value:
    """Repeated steps may make a rational too long to be worth its exactness."""
    if type(x) is np.ndarray:
        return each(tamed, x)
    return arb(x) if type(x) is fmpq and x.height_bits() > MAX_BITS else x


def each(function: Callable[..., Value], *values: Value) -> Value:
    """Entry by entry."""
    if np.ndarray not in map(type, values):
        return function(*values)
    effort.spend(3 + 2 * max(value.size for value in values if type(value) is np.ndarray))
    return np.frompyfunc(function, len(values), 1)(*values)


def entries(value: Value) -> list[Number]:
    return list(value.flat) if type(value) is np.ndarray else [value]


def magnitude(value: Value) -> arb:
    """At least the size of the largest entry."""
    if type(value) is not np.ndarray:
        return ball(value).abs_upper()
    return max(ball(x).abs_upper() for x in value.flat)


def widened(value: Value, error: arb) -> Value:
    return each(lambda x: x + arb(0, error.abs_upper()), value)


def as_float(x: Number) -> float:
    if type(x) is not arb and type(x := plain(x)) is Infinite:
        return math.inf * float(x.sign)
    return float(ball(x))


@contextmanager
def precision(bits: int) -> Iterator[None]:
    before, ctx.prec = ctx.prec, bits
    try:
        yield
    finally:
        ctx.prec = before
