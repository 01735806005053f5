"""The elementary functions. Each has its value, exact where it can be, and its derivative."""

from collections.abc import Callable
from functools import reduce, wraps

from flint import arb, fmpq

from lemmalab.formulas.evaluate.numbers import (
    MAX_BITS,
    NOUGHT,
    UNIT,
    Dual,
    Exceptional,
    Infinite,
    Number,
    Undecided,
    Undefined,
    as_integer,
    ball,
    divide,
    effort,
    integer,
    is_zero,
    plain,
    sign,
)

Function = Callable[..., Number]


def smooth(slope: Function) -> Callable[[Function], Function]:
    """A function of a rational or a ball, extended to duals by its derivative."""

    def extend(value: Function) -> Function:
        @wraps(value)
        def function(x: Number, *more: Number) -> Number:
            if type(x) is Dual:
                return Dual(x.tag, function(x.value, *more), slope(x.value, *more) * x.slope)
            return value(x, *more)

        return function

    return extend


def from_arb(
    name: str, slope: Function, domain: Callable[[Number], bool] | None = None
) -> Function:
    """One of Arb's. A value such as exp(0) comes back exact."""
    method = getattr(arb, name)

    def value(x: Number) -> Number:
        if domain and not domain(x):
            raise Undefined("outside domain")
        found = method(ball(x))
        return fmpq(integer(found)) if type(x) is fmpq and found.is_integer() else found

    return smooth(slope)(value)


def is_positive(x: Number, fault: str) -> bool:
    if (side := sign(x)) <= 0:
        raise Undefined(fault) if side else Exceptional("pole")
    return True


_exp = from_arb("exp", lambda x: exp(x))
_log = from_arb("log", lambda x: UNIT / x, lambda x: is_positive(x, "log of negative"))
sin: Function = from_arb("sin", lambda x: cos(x))
cos: Function = from_arb("cos", lambda x: -sin(x))
sinh: Function = from_arb("sinh", lambda x: cosh(x))
cosh: Function = from_arb("cosh", lambda x: sinh(x))


def exp(x: Number) -> Number:
    return (x if x.sign > 0 else NOUGHT) if type(x) is Infinite else _exp(x)


def log(x: Number) -> Number:
    return x if type(x) is Infinite and x.sign > 0 else _log(x)


def square(x: Number) -> Number:
    return x * x if type(x) is not arb else (x * x).nonnegative_part()


@smooth(lambda x: divide(UNIT, 2 * sqrt(x)))
def sqrt(x: Number) -> Number:
    if type(x) is Infinite and x.sign > 0:
        return x
    if not (type(x) is arb and x >= 0) and sign(x) < 0:
        raise Undefined("root of negative")
    if type(x) is fmpq and x.p.is_square() and x.q.is_square():
        return x.sqrt()
    return ball(x).sqrt()


def power(x: Number, y: Number) -> Number:
    if type(y) is Dual or type(y) is Infinite:
        return exp(y * log(x))
    if type(x) is Dual:
        slope = NOUGHT if y == 0 else y * power(x.value, y - 1) * x.slope
        return Dual(x.tag, power(x.value, y), slope)
    if y == 2:
        return square(x)
    if type(x) is arb and type(y) is arb and x > 0:
        return x**y
    whole = as_integer(y) if type(y) is fmpq or sign(x) < 0 or y == 0 else None
    if whole is not None:
        return whole_power(x, whole)
    if (side := sign(x)) <= 0:
        if side:
            raise Undefined("root of negative")
        return NOUGHT if sign(y) > 0 else divide(UNIT, NOUGHT)
    if type(x) is type(y) is fmpq and y.q < 100:
        top, bottom = x.p.root(int(y.q)), x.q.root(int(y.q))
        if fmpq(top, bottom) ** int(y.q) == x:
            return whole_power(fmpq(top, bottom), int(y.p))
    return ball(x) ** ball(y)


def whole_power(x: Number, count: int) -> Number:
    if count < 0:
        return divide(UNIT, whole_power(x, -count))
    if count == 0 or x == -1:
        return -UNIT if count % 2 else UNIT
    if x == 0 or x == 1:
        return x
    if type(x) is fmpq and x.height_bits() * count <= 4 * MAX_BITS:
        return x**count
    if (x := ball(x)) > 0 or x < 0:
        size = abs(x) ** arb(count)
        return -size if x < 0 and count % 2 else size
    return arb(0, (x.abs_upper() ** arb(count)).abs_upper())


def root(x: Number, degree: Number) -> Number:
    is_odd = sign(x) < 0 and integer(degree) % 2
    return -power(-x, UNIT / degree) if is_odd else power(x, divide(UNIT, degree))


def side(x: Number) -> int:
    """The sign of a number at which a function jumps or bends."""
    found = sign(x)
    if not found and type(x) is Dual and not is_zero(x):
        raise Exceptional("kink")
    return found


def larger(a: Number, b: Number) -> Number:
    if Infinite in (type(a), type(b)):
        return a if a == Infinite(1) or b == Infinite(-1) else b
    try:
        return a if side(a - b) >= 0 else b
    except Undecided:
        if effort.smooth or Dual in (type(a), type(b)):
            raise
        return ball(a).max(ball(b))


def largest(values: list[Number]) -> Number:
    return reduce(larger, values)


def smaller(a: Number, b: Number) -> Number:
    return -larger(-a, -b)


def absolute(x: Number) -> Number:
    return abs(x) if type(x) is arb and not effort.smooth else larger(x, -x)


def floor(x: Number) -> Number:
    value = plain(x)
    if type(value) is not fmpq and not abs(value := ball(value)) < arb(2) ** MAX_BITS:
        raise Undecided
    found = fmpq(value.floor() if type(value) is fmpq else integer(value.floor()))
    if type(x) is Dual:
        side(x - found)
    return found


def ordered(values: list[Number]) -> list[Number]:
    """The least first. Balls that overlap are widened to hold either."""
    effort.spend(len(values))
    done = sorted(values, key=lambda x: ball(x).mid())
    for place in (*range(len(done) - 1), *range(len(done) - 2, -1, -1)):
        a, b = done[place : place + 2]
        done[place : place + 2] = smaller(a, b), larger(a, b)
    return done


def median(values: list[Number]) -> Number:
    """Halfway between the two in the middle, if there are two."""
    done, middle = ordered(values), len(values) // 2
    return (done[middle] + done[-middle - 1]) / 2
