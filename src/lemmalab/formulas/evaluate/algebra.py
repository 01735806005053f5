"""The operations that take no limit: arithmetic, matrices and statements."""

import operator
from functools import partial, reduce

import numpy as np
from flint import arb, fmpq

from lemmalab.formulas.evaluate import functions, matrices, special
from lemmalab.formulas.evaluate.compiler import Compiled, Compiler, World, operation, strict
from lemmalab.formulas.evaluate.numbers import (
    NOUGHT,
    UNIT,
    Exceptional,
    Infinite,
    Number,
    Undecided,
    Undefined,
    Value,
    as_integer,
    divide,
    each,
    effort,
    entries,
    exact,
    integer,
    is_zero,
    sign,
)
from lemmalab.formulas.tree import INFINITY, ONE, Node, bare


def _constant(value: Value) -> Compiled:
    return lambda _: value


operation("number")(lambda _, tree: _constant(exact(tree.value)))
operation("named")(lambda compiler, tree: compiler(tree.args[0]))
strict("pi", arb.pi)
strict("e", arb.const_e)
strict("infinity", lambda: Infinite(1))
strict("add", operator.add)
strict("sub", operator.sub)
strict("neg", operator.neg)
strict("div", divide)
strict("max", lambda *values: reduce(functions.larger, values))
strict("min", lambda *values: reduce(functions.smaller, values))
strict("median", lambda *values: functions.median(list(values)))
strict("indicator", lambda truth: UNIT if truth else NOUGHT)
strict("not", operator.not_)
strict("whole", lambda x: all(as_integer(one) is not None for one in entries(x)))

strict("hadamard", operator.mul)
strict("kronecker", np.kron)
strict("inner", matrices.inner)
strict("transpose", lambda a: a.T if type(a) is np.ndarray else a)
strict("trace", np.trace)
strict("inverse", matrices.inverse)
strict("pseudoinverse", matrices.pseudoinverse)
strict("det", matrices.determinant)
strict("rank", lambda a: fmpq(len(matrices.independent_columns(np.atleast_2d(a))[1])))
strict("matrix_power", matrices.power)
strict("matrix_exp", matrices.exponential)
strict("matrix_log", partial(matrices.spectral, functions.log))
strict("matrix_sqrt", partial(matrices.spectral, functions.sqrt))
strict("eigenvalues", lambda a: matrices.column(matrices.eigenvalues(a)))
strict("singular_values", lambda a: matrices.column(matrices.singular_values(a)))
strict("spectral_radius", matrices.spectral_radius)
strict("sorted", lambda a: matrices.column(functions.ordered(entries(a))))


def place(index: Number, first: int, count: int) -> int:
    if not 0 <= (found := integer(index) - first) < count:
        raise Undefined("no such index")
    return found


@operation("entry")
def _entry(compiler: Compiler, tree: Node) -> Compiled:
    matrix, row, column = map(compiler, tree.args)
    is_first = tree.args[2] is ONE  # as in a vector

    def entry(world: World) -> Value:
        a = matrix(world)
        i = place(row(world), 1, len(a))
        return a[i, 0 if is_first else place(column(world), 1, a.shape[1])]

    return entry


@operation("symbol")
def _symbol(compiler: Compiler, tree: Node) -> Compiled:
    name = tree.value
    if not tree.args:
        return lambda world: world.values[name]
    (low, high), index = compiler.symbols[name].indices[0], compiler(tree.args[0])
    first = compiler(low)

    def member(world: World) -> Value:
        members, wanted = world.values[name], index(world)
        start = 1 if low is ONE else integer(first(world))
        if high is INFINITY and wanted >= start + len(members):
            raise Undecided  # only the first few are drawn
        return members[place(wanted, start, len(members))]

    return member


@operation("call")
def _call(compiler: Compiler, tree: Node) -> Compiled:
    args = [compiler(arg) for arg in tree.args]
    return lambda world: world.values[tree.value](*(arg(world) for arg in args))


@operation("at")
def _at(compiler: Compiler, tree: Node) -> Compiled:
    body, name, value = compiler(tree.args[0]), tree.args[1].value, compiler(tree.args[2])
    return lambda world: world.function_of(name, body)(value(world))


@operation("entrywise")
def _entrywise(compiler: Compiler, tree: Node) -> Compiled:
    body, name, array = compiler.charged(tree.args[0]), tree.args[1].value, compiler(tree.args[2])
    return lambda world: each(world.function_of(name, body), array(world))


@operation("function")
def _function(compiler: Compiler, tree: Node) -> Compiled:
    function, (first, *more) = special.FUNCTIONS[tree.value], map(compiler, tree.args)
    if tree.shape or more:
        return lambda world: each(function, first(world), *(arg(world) for arg in more))
    return lambda world: function(first(world))


@operation("pow")
def _power(compiler: Compiler, tree: Node) -> Compiled:
    base, exponent = map(compiler, tree.args)
    inner = bare(tree.args[0])
    is_length = inner.op == "norm" and (inner.value, inner.args[1].value) == ("entries", 2)
    if tree.args[1].value == 2 and (is_length or inner.value == "abs"):  # smooth, and rational
        vector = compiler(inner.args[0])
        return lambda world: sum(map(functions.square, entries(vector(world))))
    if tree.args[1].value == 2 and inner.value == "sqrt" and not inner.shape:
        radicand = compiler(inner.args[0])
        return lambda world: (base(world), radicand(world))[1]
    return lambda world: functions.power(base(world), exponent(world))


@operation("mul")
def _multiply(compiler: Compiler, tree: Node) -> Compiled:
    a, b = map(compiler, tree.args)
    logarithm = bare(tree.args[1])
    logarithm = logarithm.args[0] if logarithm.op == "div" else logarithm  # to another base
    if logarithm.op != "function" or logarithm.value != "log" or tree.shape:
        return lambda world: b(world) * a(world)
    ratio = bare(logarithm.args[0])
    top, *bottom = map(compiler, ratio.args if ratio.op == "div" else (ratio,))

    def weighted(world: World) -> Number:
        weight = a(world)
        try:
            return weight * b(world)
        except Exceptional:
            if is_zero(weight):
                return NOUGHT
            if bottom and is_zero(bottom[0](world)) and sign(top(world)) > 0:
                return Infinite(1) * weight
            raise

    return weighted


@operation("matmul")
def _matmul(compiler: Compiler, tree: Node) -> Compiled:
    a, b = map(compiler, tree.args)
    multiply = matrices.product if tree.shape else matrices.inner
    return lambda world: multiply(a(world), b(world))


@operation("norm")
def _norm(compiler: Compiler, tree: Node) -> Compiled:
    a, order = map(compiler, tree.args)
    return lambda world: matrices.norm(a(world), order(world), tree.value)


@operation("diag")
def _diag(compiler: Compiler, tree: Node) -> Compiled:
    a = compiler(tree.args[0])
    if tree.shape[0] is tree.shape[1]:
        return lambda world: matrices.diagonal(entries(a(world)))
    return lambda world: matrices.column(list(a(world).diagonal()))


@operation("identity", "zeros", "ones", "unit")
def _of_shape(compiler: Compiler, tree: Node) -> Compiled:
    sizes, where = [*map(compiler, tree.shape)], [*map(compiler, tree.args)]

    def made(world: World) -> Value:
        rows, columns = (integer(size(world)) for size in sizes)
        if tree.op == "identity":
            return matrices.identity(rows)
        array = matrices.filled(rows, columns, UNIT if tree.op == "ones" else NOUGHT)
        if where:
            array[place(where[0](world), 1, rows), place(where[1](world), 1, columns)] = UNIT
        return array

    return made


@operation("slice", "reshape")
def _part(compiler: Compiler, tree: Node) -> Compiled:
    (a, *corner), sizes = map(compiler, tree.args), [*map(compiler, tree.shape)]

    def made(world: World) -> Value:
        array, shape = a(world), [integer(size(world)) for size in sizes]
        if not corner:
            return array.reshape(shape)
        if min(shape) < 1:
            raise Exceptional("empty range")
        firsts = [
            place(at(world), 1, most - count + 1)
            for at, most, count in zip(corner, array.shape, shape, strict=True)
        ]
        return array[firsts[0] : firsts[0] + shape[0], firsts[1] : firsts[1] + shape[1]]

    return made


@operation("blocks")
def _blocks(compiler: Compiler, tree: Node) -> Compiled:
    parts, width = [*map(compiler, tree.args)], tree.value

    def made(world: World) -> Value:
        effort.spend(8 * len(parts))
        values = [np.atleast_2d(part(world)) for part in parts]
        return np.vstack([np.hstack(values[i : i + width]) for i in range(0, len(values), width)])

    return made


@operation("cases")
def _cases(compiler: Compiler, tree: Node) -> Compiled:
    args = [*map(compiler, tree.args)]

    def chosen(world: World) -> Value:
        for truth, value in zip(args[::2], args[1::2], strict=True):
            if truth(world):
                return value(world)
        raise Undefined("no case")

    return chosen


def difference(a: Value, b: Value) -> Value:
    """b - a, where an infinity equals itself."""
    return NOUGHT if type(a) is Infinite and a == b else b - a


@operation("le", "lt", "eq")
def _compare(compiler: Compiler, tree: Node) -> Compiled:
    a, b = map(compiler, tree.args)
    allowed = {"le": (0, 1), "lt": (1,), "eq": (0,)}[tree.op]
    if not (tree.args[0].shape or tree.args[1].shape):
        return lambda world: functions.side(difference(a(world), b(world))) in allowed
    return lambda world: all(functions.side(x) in allowed for x in (-a(world) + b(world)).flat)


@operation("below", "strictly_below")
def _loewner(compiler: Compiler, tree: Node) -> Compiled:
    a, b = map(compiler, tree.args)

    def is_below(world: World) -> bool:
        gap = b(world) - a(world)
        factors = matrices.is_symmetric(gap) and matrices.triangular(gap)
        return bool(factors and (tree.op == "below" or all(map(sign, factors[1]))))

    return is_below


@operation("and", "or")
def _connective(compiler: Compiler, tree: Node) -> Compiled:
    parts, combine = [*map(compiler, tree.args)], all if tree.op == "and" else any
    return lambda world: combine(part(world) for part in parts)
