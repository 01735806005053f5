"""Integrals over an interval, in pieces on which the integrand is smooth."""

import math
from collections.abc import Callable
from functools import cache
from itertools import count
from typing import NamedTuple

from flint import arb

from lemmalab.formulas.evaluate.numbers import (
    NOUGHT,
    Exceptional,
    Infinite,
    NoValue,
    Number,
    TooCostly,
    Undecided,
    Undefined,
    Value,
    as_float,
    ball,
    each,
    effort,
    entries,
    magnitude,
    precision,
    sign,
    widened,
)
from lemmalab.formulas.evaluate.series import SETTLED

Integrand = Callable[[Number], Value]
_SMALL = arb(2) ** -50  # of the whole: a term that ends a walk towards an end
FAR = 1e18  # a kink beyond this is not looked for
_MAX_CELLS = 3000


class Piece(NamedTuple):
    low: Number
    high: Number
    value: Value  # anywhere in it, or None where that cannot be told


def pieces(function: Integrand, low: Number, high: Number) -> list[Piece]:
    """The stretches in which no comparison changes, and the narrow gaps between them.

    A whole stretch is evaluated as one ball, so nothing in it can be missed.
    """
    start, end = (max(-FAR, min(as_float(x), FAR)) for x in (low, high))
    if not start < end:
        raise Undecided
    unit = min(end - start, 1.0)
    found, waiting = list[Piece](), [(start, end)]
    with effort.changed(smooth=True):
        for _ in range(_MAX_CELLS):
            if not waiting:
                first, last = found[0], found[-1]
                found[0] = first._replace(low=low)
                found[-1] = (found[0] if last is first else last)._replace(high=high)
                return found
            a, b = waiting.pop()
            try:
                value = function(arb(a).union(arb(b)))
            except (Undecided, Exceptional):
                value = None
                if b - a > 1e-13 * max(abs(a), abs(b), unit):
                    # Off the middle, so that a round number is not a cut as well as a kink.
                    cut = unit * math.sinh(
                        0.507 * math.asinh(a / unit) + 0.493 * math.asinh(b / unit)
                    )
                    cut = cut if a < cut < b and b - a > 1e-9 * abs(a) else (a + b) / 2
                    waiting += [(cut, b), (a, cut)]
                    continue
            if found and (found[-1].value is None) == (value is None):
                found[-1] = found[-1]._replace(high=arb(b))
            else:
                found.append(Piece(arb(a), arb(b), value))
    raise Undecided


def integral(function: Integrand, low: Number, high: Number, has_kinks: bool) -> Value:
    order = 0 if type(low) is Infinite and low == high else sign(high - low)
    if order <= 0:
        return -integral(function, high, low, has_kinks) if order else NOUGHT
    if not has_kinks:
        return _smooth(function, low, high)
    found = pieces(function, low, high)
    total, height = NOUGHT, arb(0)
    for piece in found:
        if piece.value is not None:
            total = _smooth(function, piece.low, piece.high) + total
    for piece in found:
        if piece.value is None:  # taken to be no higher than just beside it
            width = ball(piece.high) - ball(piece.low)
            height += width * sum(
                _height(function, x) for x in (piece.low - width, piece.high + width)
            )
    return widened(total, 100 * height)


def _height(function: Integrand, x: Number) -> arb:
    try:
        return magnitude(function(x))
    except (Undefined, Exceptional):  # beyond an end
        return arb(0)


@cache
def _node(step: float) -> tuple[arb, arb]:
    """A distance that is doubly exponential in the step, and its rate of change."""
    with precision(128):  # and not that of whichever step came first
        distance = (arb.pi() / 2 * arb(step).sinh()).exp().mid()
        return distance, distance * arb.pi() / 2 * arb(step).cosh()


def _smooth(function: Integrand, low: Number, high: Number) -> Value:
    """The substitution crowds the points towards the ends, where the integrand may be singular."""
    if as_float(low) < -4 and as_float(high) > 4:
        return _smooth(function, low, NOUGHT) + _smooth(function, NOUGHT, high)

    def term(step: float) -> Value:
        if Infinite in (type(low), type(high)):
            distance, weight = _node(step)
            return function(low + distance if type(high) is Infinite else high - distance) * weight
        distance, weight = _node(-abs(step))
        near, width = 1 + distance * distance, high - low
        inward = width * distance * distance / near
        x = low + inward if step < 0 else high - inward
        return function(x) * (2 * width * distance * weight / (near * near))

    return trapezoid(term, 0.5, 3, 12, 30)


def gaussian(function: Integrand) -> Value:
    """The mean of a smooth function of a standard normal variable."""
    scale = (2 * arb.pi()).rsqrt()
    return trapezoid(
        lambda z: function(arb(z)) * (scale * (-arb(z) * z / 2).exp()), 1, 4, 200, 1e300
    )


def trapezoid(
    term: Callable[[float], Value], step: float, least: float, most: float, far: float
) -> Value:
    """The integral over the line of a smooth term that dies away between `least` and `most`."""
    total = term(0)
    size, lost, ends = magnitude(total), arb(0), []
    for direction in (-1, 1):
        reach, heights = 0.0, [size]
        for place in (k * step for k in count(1)):
            try:
                value = term(direction * place)
                if not (height := magnitude(value)).is_finite():
                    raise Undecided
            except NoValue as fault:  # the point cannot be told from the end any more
                if place <= least or isinstance(fault, TooCostly):
                    raise
                lost += heights[-1]
                break
            total, size, is_falling = value + total, size + height, height <= heights[-1]
            heights.append(height)
            is_small = is_falling and height <= size * _SMALL
            reach = reach if is_small and heights[-2] <= size * _SMALL else place
            if place >= most:
                if height > heights[-2]:
                    return _diverged(term, direction * far, value)
                lost += height
                break
            if is_small and place >= least:
                _refuse_hump(term, direction * place, direction * most, size)
                break
        ends.append(reach)
    return _refined(term, step, ends, total, size, lost)


def _refuse_hump(term: Callable[[float], Value], start: float, end: float, size: arb) -> None:
    """A second hump further out would be missed."""
    probes = 24 if effort.thorough else 4
    for share in range(1, probes + 1):
        try:
            height = magnitude(term(start + (end - start) * (share / probes) ** 2))
        except NoValue:
            return
        if height.is_finite() and height > 1000 * size * _SMALL:
            raise Undecided


def _diverged(term: Callable[[float], Value], far: float, value: Value) -> Infinite:
    """A term that still grows must do so far beyond, too, and keep its sign."""
    values = [x for one in (value, term(0.9 * far), term(far)) for x in entries(one)]
    sizes, signs = [*map(magnitude, values)], set(map(sign, values))
    if len(values) > 3 or len(signs) > 1 or not sizes[0] < sizes[1] < sizes[2]:
        raise Undecided
    return Infinite(signs.pop())


def _refined(
    term: Callable[[float], Value],
    step: float,
    ends: list[float],
    total: Value,
    size: arb,
    lost: arb,
) -> Value:
    """Halve the step until the sum settles."""
    for _ in range(7):
        before = total * arb(step)
        step /= 2
        effort.spend(int(4 * sum(ends) / step))
        places = range(1 - round(ends[0] / step), round(ends[1] / step), 2)
        values = [term(place * step) for place in places]
        total, size = sum(values, total), sum(map(magnitude, values), size)
        change = magnitude(each(lambda x: ball(x).mid(), total * arb(step) - before)) + lost
        if change <= 10 * SETTLED * size * step:
            return widened(total * arb(step), change + 64 * _SMALL * size * step)
    if change <= 1e-5 * size * step:
        return widened(total * arb(step), 30 * change)
    raise Undecided
