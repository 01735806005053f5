"""Points to try, as numbers in the spans of a structure."""

import itertools
import math
import random
from collections.abc import Iterator, Sequence

from lemmalab.claims.search.space import Point
from lemmalab.formulas.draw.spans import Span

_LATTICE = 300  # the plain points, up to which they are only taken in order


def _plains(spans: Sequence[Span]) -> list[Sequence[float]]:
    return [span.plain() or [span.scale(1)(0.5)] for span in spans]


def plain(spans: Sequence[Span], rng: random.Random) -> Iterator[Point]:
    """The plainest first. Where there are many, every other one is a random choice."""
    plains = _plains(spans)
    is_few = math.prod(map(len, plains)) <= _LATTICE
    for steps in range(12):
        for moved in itertools.combinations_with_replacement(range(len(plains)), steps):
            if all(moved.count(place) < len(plains[place]) for place in moved):
                yield tuple(one[moved.count(place)] for place, one in enumerate(plains))
            if not is_few:
                yield tuple(one[min(int(rng.expovariate(0.5)), len(one) - 1)] for one in plains)


def _ordinary(span: Span, rng: random.Random) -> float:
    """Of about the size of 1, but with nothing special about it."""
    size = round(rng.uniform(0.3, 1.4), 2)
    if span.whole:
        return rng.choice(span.plain()[:4] or [span.low])
    if span.high - span.low <= 2:
        return span.clip(span.low + (span.high - span.low) * size / 1.7)
    centre = span.clip(0)
    ways = [way for way in (1, -1) if span.low < centre + way * size < span.high]
    return span.clip(round(centre, 2) + size * rng.choice(ways or [0]))


def surveying(spans: Sequence[Span], owners: Sequence[str]) -> Iterator[Point]:
    """By turns: plain numbers, scattered ones, and those with a pattern that worst cases have."""
    rng = random.Random(0)
    plainest, scales = plain(spans, rng), {d: [span.scale(d) for span in spans] for d in (1, 3, 8)}
    ranks = [owners[:place].count(owner) for place, owner in enumerate(owners)]

    def anywhere() -> float:
        return rng.uniform(-0.03, 1.03)

    for turn in itertools.count():
        if turn in (0, 1, 3, 5) and len(spans) > 3:  # a costly step may get no more than these
            yield tuple(_ordinary(span, rng) for span in spans)
        if turn % 2 == 0 and (point := next(plainest, None)):
            yield point
            continue
        if turn % 8 == 3:  # each symbol's numbers alike, but perhaps the first
            levels = {owner: (anywhere(), anywhere()) for owner in owners}
            positions = [
                levels[o][turn % 16 > 8 and not r] for o, r in zip(owners, ranks, strict=True)
            ]
        elif turn % 8 == 7:  # all the symbols nearly alike
            shared, noise = {rank: anywhere() for rank in ranks}, 10 ** rng.uniform(-3, -1)
            positions = [shared[rank] + rng.gauss(0, noise) for rank in ranks]
        else:
            positions = [anywhere() for _ in spans]
        pairs = zip(scales[(1, 1, 3, 3, 8)[turn % 5]], positions, strict=True)
        yield tuple(scale(position) for scale, position in pairs)


def mixed(spans: Sequence[Span]) -> Iterator[Point]:
    """Worst cases have some numbers at their ends, and the others anywhere."""
    rng = random.Random(1)
    scales = [(span.scale(1), span.scale(3)) for span in spans]
    plains = [one[:4] for one in _plains(spans)]
    while True:
        share = rng.random()
        yield tuple(
            rng.choice(few) if rng.random() < share else rng.choice(own)(rng.random())
            for few, own in zip(plains, scales, strict=True)
        )
