"""Hunt for a counterexample to "lhs <= rhs on the whole domain"."""

import itertools
import math
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, SupportsFloat

import numpy as np
import pandas as pd

from lemmalab.claims.search.domains import Domain
from lemmalab.claims.search.explore import Exploration, promise
from lemmalab.claims.search.noise import is_noise
from lemmalab.claims.search.record import Point, Record, violation
from lemmalab.claims.tolerance import ROUNDING
from lemmalab.errors import InputError
from lemmalab.outcome import SEARCHED

ROWS = 20
_COUNTEREXAMPLES = 3
# Formulas lose digits near the ends, where noise would distract the optimisers. So each pass goes
# closer (to 10**-depth) only if those before found nothing. Sides below `floor` times their usual
# size are taken for noise by the optimisers, until the last pass.
_PASSES = ((3, 0.5, 1e-11), (7, 0.25, 1e-13), (15, 0.25, 0.0))  # depth, share of budget, floor

Positions = Mapping[Point, list[float]]


def search(
    sides: Callable[..., tuple[SupportsFloat, SupportsFloat]],
    /,
    *,
    budget: int = 8000,
    seed: int = 0,
    **domain: Domain,
) -> pd.DataFrame:
    """Look for a point where `lhs > rhs`, and return the worst few points found, worst first.

    `sides` takes a point as keyword arguments and returns `(lhs, rhs)`. It is called at most
    `budget` times to search, and some more to vet what is found: a violation that rounding can
    account for is left out. A NaN or an exception stops the search, with its point.

    >>> import lemmalab as ll
    >>> worst = ll.search(lambda n: (n**2, 2**n), n=ll.integers(1, 50)).iloc[0]
    >>> worst.tolist()
    [3.0, 9.0, 8.0]
    """
    _check(sides, budget, seed, domain)
    record = Record(sides, domain)
    rng = np.random.default_rng(seed)
    visited: dict[Point, list[float]] = {}
    found: list[Point] = []
    with np.errstate(all="ignore"):  # a NaN is reported with its point, which a warning is not
        for latest, usual in _passes(record, budget, rng):
            fresh = {point: where for point, where in latest.items() if point not in visited}
            visited |= fresh
            if found := _counterexamples(record, fresh, visited, usual, budget // 4):
                break
    overflows = [point for point in visited if math.isnan(violation(*record(point)))]
    rest = [point for point in visited if violation(*record(point)) <= ROUNDING.relative]
    rest.sort(key=lambda point: -promise(*record(point), _floor(usual, 1e-11)))
    # A side that is infinite in the safe direction says nothing, and would void a verdict.
    finite = [point for point in rest if all(map(math.isfinite, record(point)))]
    tight = list(itertools.islice(_apart(finite or rest, visited, 0.01), ROWS - len(found)))
    rows = sorted(found + tight, key=lambda point: -round(violation(*record(point)), 9))
    if not found:
        rows = (overflows[:1] + rows)[:ROWS]
    table = pd.DataFrame([point + record(point) for point in rows], columns=[*domain, "lhs", "rhs"])
    table.attrs[SEARCHED] = len(visited)
    return table.astype({name: int if axis.whole else float for name, axis in domain.items()})


def _check(sides: object, budget: object, seed: object, domain: Mapping[str, Any]) -> None:
    if not callable(sides):
        raise InputError("search() needs a function that returns (lhs, rhs)")
    for name, value, least in (("budget", budget, 100), ("seed", seed, 0)):
        if not isinstance(value, int | np.integer) or value < least:
            raise InputError(f"{name}= is an option of search(): an integer, {least} or more")
    if not domain:
        raise InputError("search() needs a variable, such as x=ll.reals(0, 1)")
    for name, axis in domain.items():
        if not isinstance(axis, Domain):
            raise InputError(f"{name}= must be ll.reals(low, high) or ll.integers(low, high)")
        if name in ("lhs", "rhs"):
            raise InputError(f"'{name}' is a column of the result: give the variable another name")


def _passes(
    record: Record, budget: int, rng: np.random.Generator
) -> Iterator[tuple[Positions, float]]:
    """The points of each pass with their positions in the unit cube, and the sides' usual size."""
    axes = list(record.domain.values())
    if all(axis.whole for axis in axes) and math.prod(a.high - a.low + 1 for a in axes) <= budget:
        ranges = (range(int(axis.low), int(axis.high) + 1) for axis in axes)
        every: Positions = {p: list(map(float, p)) for p in itertools.product(*ranges)}
        yield every, _usual(record, every)
        return
    usual = 0.0
    for depth, share, floor in _PASSES:
        exploration = Exploration(record, depth)
        half = int(budget * share / 2)
        exploration.survey(half, rng)
        usual = usual or _usual(record, exploration.visited)
        exploration.refine(half, _floor(usual, floor), rng)
        yield exploration.visited, usual


def _usual(record: Record, points: Iterable[Point]) -> float:
    """The median size of the larger side, as a power of two so that its last bits do not count."""
    sizes = [size for point in points if 0 < (size := max(map(abs, record(point)))) < math.inf]
    return 2.0 ** math.floor(math.log2(np.median(sizes))) if sizes else 0.0


def _floor(usual: float, share: float) -> float:
    return max(usual * share, sys.float_info.min)


def _counterexamples(
    record: Record, fresh: Positions, visited: Positions, usual: float, budget: int
) -> list[Point]:
    """The few violations that survive vetting. The likeliest by three measures take turns."""
    suspects = [point for point in fresh if violation(*record(point)) > ROUNDING.relative]
    measures: list[Callable[[Point], float]] = [
        lambda point: promise(*record(point), _floor(usual, 1e-11)),
        lambda point: record(point)[0] - record(point)[1],
        lambda point: min(min(where, 1 - where) for where in visited[point]),
    ]
    queues = [_apart(sorted(suspects, key=m, reverse=True), visited, 0.02) for m in measures]
    turns = (point for turn in itertools.zip_longest(*queues) for point in turn if point)
    found: list[Point] = []
    limit = len(record.seen) + budget
    for vetted, point in enumerate(_apart(turns, visited, 1e-3)):
        if len(found) == _COUNTEREXAMPLES or (len(record.seen) > limit and vetted >= len(queues)):
            break
        plain = _plainest(record, point)
        if plain not in found and not is_noise(record, plain, usual):
            found.append(plain)
    return found


def _plainest(record: Record, point: Point) -> Point:
    """The point in as few digits as keep its violation, so that a reader can try it by hand."""
    axes = record.domain.values()
    enough = max(0.999 * violation(*record(point)), ROUNDING.relative)
    for digits in range(1, 16):
        plain = list(point)
        for i, (axis, x) in enumerate(zip(axes, point, strict=True)):
            # Near an end of the range, the digits that count are those of the distance from it.
            scale = min(abs(x), x - axis.low, axis.high - x)
            if scale and not axis.whole:
                plain[i] = axis.clip(round(x, digits - 1 - math.floor(math.log10(scale))))
        if violation(*record(tuple(plain))) > enough:
            return tuple(plain)
    return point


def _apart(points: Iterable[Point], positions: Positions, distance: float) -> Iterator[Point]:
    """The points in their order, without those that are close to an earlier one."""
    kept: list[list[float]] = []
    for point in points:
        if all(math.dist(positions[point], other) >= distance for other in kept):
            kept.append(positions[point])
            yield point
