"""Suprema and quantifiers. Their variable is drawn as a declared one is, and then optimised."""

import math
import random
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from flint import arb, fmpq

from lemmalab.formulas.draw.instances import Instances
from lemmalab.formulas.draw.layout import Layout, TooLarge, Unmet
from lemmalab.formulas.draw.spans import Span
from lemmalab.formulas.draw.structures import Structure
from lemmalab.formulas.evaluate import functions
from lemmalab.formulas.evaluate.compiler import Compiled, Compiler, World, operation
from lemmalab.formulas.evaluate.matrices import Matrix
from lemmalab.formulas.evaluate.numbers import (
    Exceptional,
    Infinite,
    TooCostly,
    Undecided,
    Undefined,
    Value,
    as_float,
    ball,
    effort,
    integer,
    magnitude,
    widened,
)
from lemmalab.formulas.problem import Symbol
from lemmalab.formulas.read import sets
from lemmalab.formulas.tree import EXTREMA, Node

Peak = tuple[Value, Value]  # a height, and where it is: None if that is not known
Height = Callable[[list[float]], Peak | None]
_GOLDEN = (math.sqrt(5) - 1) / 2
_SKIPPED = (Unmet, Exceptional, Undefined)
_FAR = 40  # powers of ten
_SETTING_UP = 150_000  # the most work for a region. It is not charged, as only a first use has it


def _region(compiler: Compiler, tree: Node) -> Callable[[World], Instances]:
    """The values that the variable may take, for each size that it comes in."""
    variable, condition = tree.args[1:]
    symbols = {variable.value: Symbol(variable.value, shape=variable.shape, kind=variable.kind)}
    inner, made = Compiler({**compiler.symbols, **symbols}), dict[tuple[int, ...], Instances]()
    names = sorted(name for size in variable.shape for name in size.free)

    def region(world: World) -> Instances:
        if (key := tuple(integer(world.values[name]) for name in names)) not in made:
            layout = Layout(inner, World({name: world.values[name] for name in names}), _FAR)
            try:
                with effort.changed(spent=0, limit=_SETTING_UP):
                    made[key] = Instances(layout, symbols, [condition], Structure())
            except TooLarge:
                raise TooCostly from None
            except Unmet:
                raise Exceptional("empty range") from None
        return made[key]

    return region


def _integers(compiler: Compiler, tree: Node) -> Callable[[World], Iterator[fmpq]] | None:
    """The values of a whole variable between two limits."""
    variable = tree.args[1]
    low, high, rest = sets.limits(variable, tree.args[2])
    if variable.kind != "whole" or variable.shape or not (low and high):
        return None
    first, last, condition = compiler(low), compiler(high), compiler(rest)

    def values(world: World) -> Iterator[fmpq]:
        indices = range(integer(first(world)), integer(last(world)) + 1)
        effort.spend(2 * max(indices.stop - indices.start, 0))
        return filter(world.function_of(variable.value, condition), map(fmpq, indices))

    return values


@operation("forall", "exists")
def _quantifier(compiler: Compiler, tree: Node) -> Compiled:
    """Over anything but a range of integers it is sampled, and so only a failure is certain."""
    body, name, is_all = compiler.charged(tree.args[0]), tree.args[1].value, tree.op == "forall"
    if values := _integers(compiler, tree):
        return lambda world: (all if is_all else any)(
            map(world.function_of(name, body), values(world))
        )
    region, is_inner = _region(compiler, tree), tree.args[0].op != tree.op

    def sampled(world: World) -> bool:
        instances, rng = region(world), random.Random(name)
        spans = instances.layout.spans
        for number in range((200 if is_inner else 25) if effort.thorough else 12):
            scales = [span.scale((2, 2, 5, 20)[number % 4]) for span in spans]
            point = [scale(rng.uniform(-0.03, 1.03)) for scale in scales]
            try:
                if bool(body(instances.build(point, start=world))) != is_all:
                    return not is_all
            except (*_SKIPPED, Undecided):
                continue
        if not is_all:
            raise Undecided
        return True

    return sampled


@operation(*EXTREMA)
def _extremum(compiler: Compiler, tree: Node) -> Compiled:
    body, name = compiler.charged(tree.args[0]), tree.args[1].value
    way, is_place = 1 if tree.op in ("sup", "argmax") else -1, tree.op.startswith("arg")
    region, integers = _region(compiler, tree), _integers(compiler, tree)

    def value(world: World) -> Value:
        if integers:
            heights = [(world.function_of(name, body)(k) * way, k) for k in integers(world)]
            best = [
                k
                for x, k in heights
                if all(y is x or functions.side(x - y) > 0 for y, _ in heights)
            ]
            if not best:
                raise Exceptional("empty range")
            return best[0]
        instances, unknown = region(world), list[list[float]]()

        def height(point: list[float]) -> Peak | None:
            try:
                here = instances.build(point, start=world)
                return body(here) * way, here.values[name]
            except _SKIPPED:
                return None
            except Undecided:
                unknown.append(point)
                return None

        spans = instances.layout.spans
        best, place = _on_line(spans[0], height) if len(spans) == 1 else _in_space(spans, height)
        if (is_place and place is None) or any(
            all(0.1 < abs(x) < 10 for x in at) for at in unknown
        ):
            raise Undecided
        return place if is_place else best * way

    return value


def _key(found: Peak | None) -> arb:
    """Heights are compared to all their digits: near a peak, floats would all be the same."""
    if found and type(found[0]) is Infinite:
        return arb.pos_inf() if found[0].sign > 0 else arb.neg_inf()
    return ball(found[0]).mid() if found and ball(found[0]).is_finite() else arb.neg_inf()


def _on_line(span: Span, height: Height) -> Peak:
    """A grid that goes far towards each end, and then a golden section around its best peaks."""
    count, scale = 160 if effort.thorough else 24, span.scale(3)
    deep = (x for depth in (6, 10, 20, _FAR) for x in _extremes(span, depth))
    grid = sorted({*(scale(k / count) for k in range(count + 1)), *deep, *span.plain()[:4]})
    found = [height([x]) for x in grid]
    keys = [_key(one) for one in found]
    if not (known := [one for one in found if one]):
        raise Undecided
    if not max(keys).is_finite():
        return max(known, key=_key)[0], None
    peaks = [
        k
        for k, key in enumerate(keys)
        if key.is_finite() and key >= max(keys[max(k - 1, 0) : k + 2])
    ]
    results = []
    for k in sorted(peaks, key=keys.__getitem__, reverse=True)[: 5 if effort.thorough else 2]:
        if k in (0, len(grid) - 1) and grid[k] not in span.plain():  # towards an open end
            results.append(_at_end([one for one in (found[-3:] if k else found[2::-1]) if one]))
        else:
            results.append(
                _golden(span, height, grid[max(k - 1, 0)], grid[k], grid[min(k + 1, len(grid) - 1)])
            )
    (best, place), *others = sorted(results, key=_key, reverse=True)
    is_tied = type(best) is not Infinite and any(not ball(best - other) > 0 for other, _ in others)
    return best, None if is_tied else place


def _extremes(span: Span, depth: int) -> list[float]:
    scale = span.scale(depth)
    return [scale(position) for position in (-0.03, 1e-9, 0.485, 0.515, 1 - 1e-9, 1.03)]


def _at_end(last: list[Peak]) -> tuple[Value, None]:
    """The supremum is not reached: it is the limit, if the heights settle."""
    if len(last) < 3:
        raise Undecided
    early, late = (ball(b[0] - a[0]) for a, b in pairwise(last))
    if (
        late > early * 0.9
        and late > 1e-6
        and not abs(ball(last[2][1] - last[1][1])) < 1e-9 * abs(ball(last[2][1]))
    ):
        return Infinite(1), None
    return widened(last[-1][0], 4 * abs(late)), None


def _golden(span: Span, height: Height, low: float, middle: float, high: float) -> Peak:
    if not (top := height([middle])):
        raise Undecided
    sides = [height([low]), height([high])]
    for _ in range(220):
        is_left = middle - low > high - middle
        probe = span.clip(middle + (1 - _GOLDEN) * ((low if is_left else high) - middle))
        if probe in (low, middle, high) or high - low <= 1e-10 * max(abs(middle), 1e-12):
            break
        if (found := height([probe])) and _key(found) > _key(top):
            low, high = (low, middle) if is_left else (middle, high)
            sides[is_left], middle, top = top, probe, found
        else:
            low, high = (probe, high) if is_left else (low, probe)
            sides[not is_left] = found
    beside = [side for side in sides if side and type(side[0]) is not Infinite]
    if span.whole or not beside:
        return top
    error, spread = (max(magnitude(top[part] - side[part]) for side in beside) for part in (0, 1))
    return widened(top[0], 4 * error), widened(top[1], 2 * spread + _flatness(top))


def _flatness(top: Peak) -> arb:
    """How far a peak's place may be off, if its height is only an estimate."""
    return 100 * (ball(top[0]).rad() / (magnitude(top[0]) + 1e-30)).sqrt() * (magnitude(top[1]) + 1)


def _in_space(spans: list[Span], height: Height) -> Peak:
    """Climb from several starts. The best two must agree, on the place too if that is given."""
    if len(spans) > 6 or any(span.whole for span in spans):
        raise TooCostly

    def inside(x: Matrix) -> list[float]:
        return [span.clip(one) for span, one in zip(spans, x.tolist(), strict=True)]

    def cost(x: Matrix) -> float:
        effort.spend(60)
        if not np.abs(x).max() < 1e7:
            raise Undecided
        found = height(point := inside(x))
        return (
            min(float(np.square(x - point).sum()) - as_float(found[0]), 1e100) if found else 1e100
        )

    rng, scales = random.Random(0), [span.scale(1) for span in spans]
    count, climbs = (200, 6) if effort.thorough else (24, 2)
    points = [np.array([scale(rng.random()) for scale in scales]) for _ in range(count)]
    ends = (height(inside(_descended(cost, x))) for x in sorted(points, key=cost)[:climbs])
    best, second, *_ = sorted(ends, key=_key, reverse=True)
    if not (best and second):
        raise Undecided
    error, apart = 1e-6 * (magnitude(best[0]) + 1e-2), magnitude(best[1] - second[1])
    if not magnitude(best[0] - second[0]) <= error / 10:
        raise Undecided
    near = 1e-6 * (magnitude(best[1]) + 1)
    return widened(best[0], error), widened(
        best[1], 10 * apart + near
    ) if apart < 10 * near else None


def _descended(cost: Callable[[Matrix], float], start: Matrix) -> Matrix:
    """The simplex method stalls at kinks, so it starts again until that gains nothing."""
    from scipy.optimize import minimize

    for size in (1, 0.1, 0.01):
        edges = size * (0.1 + np.abs(start).max()) * np.eye(len(start))
        options: Any = {"initial_simplex": np.vstack([start, start + edges]), "xatol": 1e-7}
        options |= {"fatol": 1e-11, "maxfev": 300 * len(start)}
        before, start = cost(start), minimize(cost, start, method="Nelder-Mead", options=options).x
        if before - cost(start) <= 1e-9 * abs(before):
            break
    return start
