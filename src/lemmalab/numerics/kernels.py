"""The compiled inner loops of SGD. `sgd` prepares their arguments.

They compute on lanes, eight floats at a time. Left to itself the compiler would vectorise neither
a sum nor `exp` without `fastmath`, whose results depend on the CPU. Here the order of the
operations is written out, so every CPU gives the same bits.

The lanes share this file with the loops because Numba's cache notices edits to one file only.
"""

# Numba's decorators carry no types.
# mypy: disable-error-code="untyped-decorator, misc"

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Picks = NDArray[np.uint32]

WIDTH = 8
# A step waits for the one before it, so this many runs take turns and keep the CPU busy.
INTERLEAVED = 32


def padded(rows: Floats) -> Floats:
    """A copy of a matrix, filled out with zeros so that each row is whole, aligned lanes."""
    height, width = len(rows), rows.shape[1] + -rows.shape[1] % WIDTH
    memory = np.zeros(height * width + WIDTH)
    first = -(memory.ctypes.data // memory.itemsize) % WIDTH
    copy = memory[first : first + height * width].reshape(height, width)
    copy[:, : rows.shape[1]] = rows
    return copy


class _Lanes(types.Type):
    """Eight floats in compiled code. They support + - * /, with each other and with a float."""


_LANES = _Lanes("lanes")
_FLOATS = ir.VectorType(ir.DoubleType(), WIDTH)
_INDICES = ir.VectorType(ir.IntType(32), WIDTH)
_BITS = ir.VectorType(ir.IntType(64), WIDTH)
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _spread(builder: Any, value: Any) -> Any:
    if value.type == _FLOATS:
        return value
    first = builder.insert_element(_FLOATS(None), value, _INDICES.element(0))
    return builder.shuffle_vector(first, first, _INDICES(0))


def _define(operation: Callable[..., Any], instruction: str) -> None:
    def emit(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return getattr(builder, instruction)(*(_spread(builder, x) for x in operands))

    pairs = [(_LANES, _LANES), (_LANES, types.float64), (types.float64, _LANES)]
    type_callable(operation)(lambda context: lambda a, b: _LANES if (a, b) in pairs else None)
    for pair in pairs:
        lower_builtin(operation, *pair)(emit)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


def _row(context: Any, builder: Any, kind: Any, matrix: Any, row: Any) -> tuple[Any, Any]:
    """A pointer to a row of a C-ordered matrix, and the row's length."""
    array = context.make_array(kind)(context, builder, matrix)
    length = builder.extract_value(array.shape, 1)
    return builder.gep(array.data, [builder.mul(row, length)]), length


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    row, _ = _row(context, builder, signature.args[0], *arguments[:2])
    return builder.bitcast(builder.gep(row, [arguments[2]]), _FLOATS.as_pointer())


@intrinsic
def _load(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """matrix[row, column : column + WIDTH], of a matrix from `padded`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=8)

    return _LANES(matrix, types.intp, types.intp), emit


@intrinsic
def _store(typing: Any, matrix: Any, row: Any, column: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[3], _address(context, builder, signature, arguments), align=8)

    return types.void(matrix, types.intp, types.intp, _LANES), emit


@intrinsic
def _gather(typing: Any, matrix: Any, row: Any, picks: Any, k: Any, first: Any) -> Any:
    """matrix[row, picks[k, first : first + WIDTH]]; the last pick fills any lanes left over."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, _ = _row(context, builder, matrix, *arguments[:2])
        indices, runs = _row(context, builder, picks, *arguments[2:4])
        lanes, last = _FLOATS(None), builder.sub(runs, runs.type(1))
        for lane in range(WIDTH):
            run = builder.add(arguments[4], runs.type(lane))
            run = builder.select(builder.icmp_unsigned("<", run, last), run, last)
            i = builder.zext(builder.load(builder.gep(indices, [run])), runs.type)
            value = builder.load(builder.gep(values, [i]))
            lanes = builder.insert_element(lanes, value, _INDICES.element(lane))
        return lanes

    return _LANES(matrix, types.intp, picks, types.intp, types.intp), emit


@intrinsic
def _fill(typing: Any, value: Any) -> Any:
    return _LANES(types.float64), lambda context, builder, _, given: _spread(builder, given[0])


@intrinsic
def _total(typing: Any, lanes: Any) -> Any:
    """The sum of the lanes, added in pairs."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums = arguments[0]
        for distance in (4, 2, 1):
            partners = _INDICES([lane ^ distance for lane in range(WIDTH)])
            sums = builder.fadd(sums, builder.shuffle_vector(sums, sums, partners))
        return builder.extract_element(sums, _INDICES.element(0))

    return types.float64(_LANES), emit


@intrinsic
def _if_less(typing: Any, x: Any, y: Any, then: Any, otherwise: Any) -> Any:
    """In each lane, `then` if x < y else `otherwise`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        x, y, then, otherwise = (_spread(builder, value) for value in arguments)
        return builder.select(builder.fcmp_ordered("<", x, y), then, otherwise)

    return _LANES(x, y, then, otherwise), emit


# Adding this rounds to an integer n, and leaves n plus the exponent's bias in the lowest bits.
_ROUNDER = 1.5 * 2**52 + 1023


@intrinsic
def _power_of_two(typing: Any, lanes: Any) -> Any:
    """2^n, from n + _ROUNDER."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        exponent = builder.shl(builder.bitcast(arguments[0], _BITS), _BITS(52))
        return builder.bitcast(exponent, _FLOATS)

    return _LANES(_LANES), emit


@njit(inline="always")
def _sigmoid(x: Any) -> Any:
    """1/(1 + exp(-x)), to a few units in the last place, or to 1e-304 if that is more."""
    x = _if_less(x, -700.0, -700.0, x)
    x = _if_less(700.0, x, 700.0, x)
    rounded = _ROUNDER - x * 1.4426950408889634
    n = rounded - _ROUNDER
    # exp(-x) = 2^n exp(-r) with |r| < 0.35. In two parts, n log 2 loses nothing to rounding.
    r = (x + n * 0.6931471803691238) + n * 1.9082149292705877e-10
    # Padé's approximant, exp(-r) = (even - odd)/(even + odd), is off by less than 1e-18 here.
    s = r * r
    even = 1.0 + s * (5 / 44 + s * (1 / 792 + s * (1 / 665280)))
    odd = r * (0.5 + s * (1 / 66 + s * (1 / 15840)))
    return (even + odd) / ((even + odd) + _power_of_two(rounded) * (even - odd))


@njit(inline="always")
def _pull(margin: Any, hinge: bool, watch: Floats, first: int) -> Any:
    """Minus the loss's slope. `watch` keeps the hinge's least |1 - margin|, and counts its 0s."""
    if not hinge:
        return _sigmoid(0.0 - margin)
    distance = _if_less(margin, 1.0, 1.0 - margin, margin - 1.0)
    closest = _load(watch, 0, first)
    _store(watch, 0, first, _if_less(distance, closest, distance, closest))
    # Two floats near 1 are equal, or at least 1e-16 apart.
    _store(watch, 1, first, _load(watch, 1, first) + _if_less(distance, 1e-300, 1.0, 0.0))
    return _if_less(margin, 1.0, 1.0, 0.0)


@njit(cache=True, no_cfunc_wrapper=True)
def linear_steps(
    signed: Floats,
    hinge: bool,
    ridge: float,
    picks: Picks,
    sizes: Floats,
    weights: Floats,
    theta: Floats,
    total: Floats,
    watch: Floats,
    scratch: Floats,
) -> None:
    """Step k of run r descends loss(z·theta[r]) + ridge·|theta[r]|², at z = signed[picks[k, r]].

    Before the step, `total` gains weights[k]·theta. The lanes hold one run's coordinates.
    """
    runs, p = theta.shape
    for first in range(0, runs, INTERLEAVED):
        count = min(INTERLEAVED, runs - first)
        for k in range(len(picks)):
            size, weight, chosen = sizes[k], weights[k], picks[k, first:]
            for r in range(count):
                products = _load(signed, chosen[r], 0) * _load(theta, first + r, 0)
                for j in range(WIDTH, p, WIDTH):
                    products = products + _load(signed, chosen[r], j) * _load(theta, first + r, j)
                scratch[0, r] = _total(products)
            for r in range(0, count, WIDTH):
                _store(scratch, 1, r, size * _pull(_load(scratch, 0, r), hinge, watch, first + r))
            shrink = 1.0 - 2.0 * ridge * size
            for r in range(count):
                i, run, pull = chosen[r], first + r, scratch[1, r]
                for j in range(0, p, WIDTH):
                    old = _load(theta, run, j)
                    if weight != 0:
                        _store(total, run, j, _load(total, run, j) + weight * old)
                    _store(theta, run, j, shrink * old + pull * _load(signed, i, j))


@njit(cache=True, no_cfunc_wrapper=True)
def narrow_steps(
    coordinates: tuple[int, ...],
    signed: Floats,
    hinge: bool,
    ridge: float,
    picks: Picks,
    sizes: Floats,
    weights: Floats,
    theta: Floats,
    total: Floats,
    watch: Floats,
    scratch: Floats,
) -> None:
    """The same for too few coordinates to fill the lanes, which hold eight runs instead.

    So `signed`, `theta` and `total` are transposed: each has a row a coordinate. A tuple's
    length is part of its type, so `coordinates` lets the compiler unroll the loops over them.
    """
    for k in range(len(picks)):
        size, weight = sizes[k], weights[k]
        shrink = 1.0 - 2.0 * ridge * size
        for r in range(0, picks.shape[1], WIDTH):
            margin = _fill(0.0)
            for j in range(len(coordinates)):
                z = _gather(signed, j, picks, k, r)
                _store(scratch, j, 0, z)
                margin = margin + z * _load(theta, j, r)
            pull = size * _pull(margin, hinge, watch, r)
            for j in range(len(coordinates)):
                old = _load(theta, j, r)
                if weight != 0:
                    _store(total, j, r, _load(total, j, r) + weight * old)
                _store(theta, j, r, shrink * old + pull * _load(scratch, j, 0))


@njit(cache=True, no_cfunc_wrapper=True)
def network_steps(
    xs: Floats,
    ys: Floats,
    affine: bool,
    picks: Picks,
    size: float,
    a: Floats,
    b: Floats,
    u: Floats,
    real: Floats,
    scratch: Floats,
) -> None:
    """Step k of run r descends (u·sigma(a x + b) - y)²/2, at the point numbered picks[k, r].

    `real` is 1 on the network's units and 0 on the padding, which must not start to learn.
    As many runs take turns as `scratch` has rows.
    """
    runs, p = u.shape
    for first in range(0, runs, len(scratch)):
        for k in range(len(picks)):
            for run in range(first, min(first + len(scratch), runs)):
                x = xs[picks[k, run]]
                for j in range(0, p, WIDTH):
                    z = _load(a, run, j) * x + _load(b, run, j)
                    hidden = z if affine else _sigmoid(z)
                    _store(scratch, run - first, j, hidden * _load(real, 0, j))
            for run in range(first, min(first + len(scratch), runs)):
                x, y, terms = xs[picks[k, run]], ys[picks[k, run]], _fill(0.0)
                for j in range(0, p, WIDTH):
                    terms = terms + _load(u, run, j) * _load(scratch, run - first, j)
                error = size * (_total(terms) - y)
                for j in range(0, p, WIDTH):
                    hidden, outer = _load(scratch, run - first, j), _load(u, run, j)
                    inner = error * (outer if affine else outer * hidden * (1.0 - hidden))
                    _store(a, run, j, _load(a, run, j) - inner * x)
                    _store(b, run, j, _load(b, run, j) - inner)
                    _store(u, run, j, outer - error * hidden)
