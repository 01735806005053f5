"""Ways to move some numbers until a residual is 0: scale them, shift them, or change a few."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

import numpy as np
from flint import arb, ctx, fmpq

from lemmalab.formulas.evaluate import matrices
from lemmalab.formulas.evaluate.functions import sqrt
from lemmalab.formulas.evaluate.matrices import Matrix
from lemmalab.formulas.evaluate.numbers import (
    NOUGHT,
    UNIT,
    Exceptional,
    Number,
    Undecided,
    Undefined,
    Value,
    ball,
    effort,
    is_zero,
    magnitude,
    sign,
)

Residual = Callable[[Matrix], Value]  # 0 where an equation holds; at most 0, an inequality
_FAILS = (Undefined, Exceptional, Undecided, ZeroDivisionError)


def candidates(values: Matrix, residual: Residual, op: str, is_symmetric: bool) -> Iterator[Matrix]:
    """Values that should meet the given, the least disturbed first. The caller checks them."""
    if type(first := residual(values)) is np.ndarray:
        with suppress(*_FAILS):
            yield _linear(values, residual, first, is_symmetric)
        return
    for direction, origin in _lines(values, is_symmetric):
        is_scaling = origin is not values
        with suppress(*_FAILS):
            step = root(lambda c: residual(origin + direction * c), UNIT if is_scaling else NOUGHT)  # noqa: B023
            if op in ("lt", "strictly_below"):  # as far within the boundary as it was beyond
                step = step * (step if is_scaling else 2)
                yield from (origin + direction * (step + way) for way in (1, -1) if not is_scaling)
            for near in _beside(step) if op != "eq" else [step]:
                if not is_scaling or sign(near) > 0:
                    yield origin + direction * near


def _lines(values: Matrix, is_symmetric: bool) -> Iterator[tuple[Matrix, Matrix]]:
    """Each a direction, and where it starts."""
    yield values, (zeros := values * 0)
    yield zeros + 1, values
    if values.size > 1:
        centre = zeros + values.flat[0]
        yield values - centre, centre
        yield from ((unit, values) for unit in islice(_units(values, is_symmetric), 3))


def _units(values: Matrix, is_symmetric: bool) -> Iterator[Matrix]:
    """The last first."""
    for place in reversed(list(np.ndindex(values.shape))):
        unit = np.full(values.shape, NOUGHT, dtype=object)
        unit[place] = UNIT
        if is_symmetric and place[-2] <= place[-1]:
            unit[(*place[:-2], place[-1], place[-2])] = UNIT
        if not is_symmetric or place[-2] <= place[-1]:
            yield unit


def _linear(values: Matrix, residual: Residual, first: Matrix, is_symmetric: bool) -> Matrix:
    units = list(_units(values, is_symmetric))
    slopes = [(residual(values + unit) - first).reshape(-1, 1) for unit in units]
    rows, pivots, _ = matrices.eliminate(np.hstack([*slopes, first.reshape(-1, 1)]), len(units))
    return sum((units[pivot] * -rows[row, -1] for row, pivot in enumerate(pivots)), values)


def _beside(step: Number) -> Iterator[Number]:
    """Rationals at the root and on each side of it, one of which meets an inequality."""
    if type(step) is fmpq:
        yield step
    near = ball(step).mid().fmpq()
    yield from (near + abs(near) * fmpq(side, 2**44) for side in (1, -1))


def root(function: Callable[[Number], Number], start: Number) -> Number:
    """By fitting (a + bc)/(1 + dc) to three points: at once, for that form or a parabola."""
    points = [(c, function(c)) for c in (start, start + fmpq(1, 2), start + UNIT)]
    for _ in range(24):
        effort.spend(15)
        (a, fa), (b, fb), (c, fc) = points[-3:]
        near, far = (fc - fb) / (c - b), (fc - fa) / (c - a)
        if ball(bottom := fa * near - fb * far).contains(0):
            raise Undecided
        step = c - fc * (fa - fb) / bottom
        if is_zero(value := function(step)):
            return step
        if ball(value).contains(0) or abs(ball(step - c)) < arb(2) ** (-ctx.prec // 2) * abs(
            ball(step)
        ):
            return _enclosed(function, ball(step).mid(), magnitude(value) / abs(ball(near)))
        if len(points) == 3 and (found := _of_parabola(points, step, value)) is not None:
            is_exact = type(found) is fmpq and is_zero(function(found))
            return found if is_exact else _enclosed(function, ball(found).mid(), ball(found).rad())
        step = ball(step).mid()
        points.append((step, ball(function(step)).mid()))
    raise Undecided


def _of_parabola(points: list[tuple[Number, Number]], at: Number, value: Number) -> Number | None:
    """The root nearest to the first point, if these three and a fourth lie on one parabola.

    A variance or a squared length is one, and the other fit takes some twenty steps to its root.
    """
    effort.spend(20)
    (a, fa), (b, fb), (c, fc) = points
    bend = ((fc - fb) / (c - b) - (first := (fb - fa) / (b - a))) / (c - a)
    slope = first - bend * (b - a)
    miss = ball(fa + (at - a) * (slope + bend * (at - a)) - value)
    if not (miss.contains(0) and miss.rad() < magnitude(value) * arb(2) ** (-ctx.prec // 2)):
        return None
    if ball(square := slope * slope - 4 * bend * fa) < 0:
        raise Undecided
    if not ball(square) > 0:
        return None
    found = a - 2 * fa / (slope + sqrt(square) * (-1 if ball(slope) < 0 else 1))
    return found if ball(found).rel_accuracy_bits() > ctx.prec // 2 else None


def _enclosed(function: Callable[[Number], Number], near: arb, error: arb) -> arb:
    width = (16 * error + abs(near) * arb(2) ** (16 - ctx.prec)).abs_upper()
    if sign(function(near - width)) == sign(function(near + width)):
        raise Undecided
    return arb(near, width)
