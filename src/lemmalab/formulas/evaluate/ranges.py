"""Sums, products and extrema over a range of integers."""

from collections.abc import Callable, Iterator
from functools import partial, reduce

import numpy as np
from flint import fmpq

from lemmalab.formulas.evaluate import functions, matrices, series
from lemmalab.formulas.evaluate.compiler import Compiled, Compiler, World, operation
from lemmalab.formulas.evaluate.numbers import (
    NOUGHT,
    UNIT,
    Exceptional,
    Infinite,
    Number,
    Value,
    effort,
    integer,
    tamed,
)
from lemmalab.formulas.tree import RANGES, TRUE, Node, walk

_STEPS = ("indicator", "cases", "floor", "ceil", "mod", "sign")


def _terms(compiler: Compiler, tree: Node) -> Callable[[World, int, int], Iterator[Value]]:
    """The values of a range's body from one index to another, where its condition holds."""
    body, name, cost = compiler(tree.args[0]), tree.args[1].value, 1 + compiler.cost(tree.args[0])
    condition = compiler(tree.args[4]) if tree.args[4:] and tree.args[4] is not TRUE else None

    def values(world: World, first: int, last: int) -> Iterator[Value]:
        effort.spend(2 + max(last - first + 1, 0) * cost)
        found, bound, before = [], world.values, world.values.get(name)
        try:
            for bound[name] in map(fmpq, range(first, last + 1)):
                if not condition or condition(world):
                    found.append(body(world))
        finally:
            bound[name] = before
        return iter(found)

    return values


@operation(*RANGES, "tabulate")
def _range(compiler: Compiler, tree: Node) -> Compiled:
    values, low, high = _terms(compiler, tree), compiler(tree.args[2]), compiler(tree.args[3])
    sizes = [*map(compiler, tree.shape)]
    has_steps = tree.args[-1] is not TRUE or any(
        part.op in _STEPS or part.value in _STEPS for part in walk(tree.args[0])
    )

    def total(world: World) -> Value:
        first, last = low(world), high(world)
        if Infinite in (type(first), type(last)):
            return series.endless(tree.op, partial(values, world), first, last, has_steps)
        found = list(values(world, -_floor(-first), _floor(last)))
        if found:
            return _FOLDS[tree.op](found)
        if tree.op not in ("sum", "product"):
            raise Exceptional("empty range")
        empty = NOUGHT if tree.op == "sum" else UNIT
        if not sizes:
            return empty
        rows, columns = (integer(size(world)) for size in sizes)
        return (
            matrices.filled(rows, columns, NOUGHT) if tree.op == "sum" else matrices.identity(rows)
        )

    return total


def _floor(x: Number) -> int:
    return int(x.floor()) if type(x) is fmpq else integer(functions.floor(x))


def _sum(terms: list[Value]) -> Value:
    total = terms[0]
    for term in terms[1:]:
        total = tamed(total + term) if type(total) is fmpq else total + term
    return total


def _times(a: Value, b: Value) -> Value:
    return tamed(matrices.product(a, b) if type(a) is np.ndarray else a * b)


_FOLDS: dict[str, Callable[[list[Value]], Value]] = {
    "sum": _sum,
    "product": partial(reduce, _times),
    "greatest": partial(reduce, functions.larger),
    "least": partial(reduce, functions.smaller),
    "middle": functions.median,
    "tabulate": lambda rows: (
        np.vstack(rows) if type(rows[0]) is np.ndarray else matrices.column(rows)
    ),
}
