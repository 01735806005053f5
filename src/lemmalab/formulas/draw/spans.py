"""The range of one number of a search. Unlike a claim's, it may be closed, or have no end."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

from lemmalab.claims.search.domains import Range

_PLAIN = (1, 0, 2, -1, 0.5, 3, -2, 0.25, 0.75, -0.5, 4, 5, 10, 0.125)
MILD = 1.4  # powers of ten, up or down, within which an estimate's points see every feature


@dataclass(frozen=True)
class Span(Range):
    closed: tuple[bool, bool] = (True, True)
    reach: float = 12  # powers of ten, up or down, that the search goes to
    turn: int = 0  # which of its plain values comes first, so that those of a law's atoms differ

    @lru_cache(1000)  # noqa: B019 (most numbers of most points have one of a few spans)
    def scale(self, depth: int) -> Callable[[float], float]:
        """Half of the positions give numbers of the size of 1, and the others go far and near."""
        low, high, powers = self.low, self.high, min(depth, self.reach)
        size = partial(self._size, min(2 * depth, self.reach) if self.whole else powers)
        if math.isinf(low) and math.isinf(high):
            return lambda p: self.clip(math.copysign(size(2.06 * abs(p - 0.5) - 0.03), p - 0.5))
        if math.isinf(high - low) or (self.whole and high - low > 32 and low >= 0):
            end, way = (high, -1) if math.isinf(low) else (low, 1)
            least = 0 if self.closed[way < 0] else 10**-powers
            return lambda p: self.clip(end + way * max(size(p), least) * max(1, abs(end) / 100))
        inner = Range(low, high, self.whole, math.ceil(powers)).scale(depth)

        def value(position: float) -> float:
            is_end = not 0 < position < 1 and self.closed[position > 0]
            return self.clip((low, high)[position > 0] if is_end else inner(position))

        return value

    def _size(self, powers: float, position: float) -> float:
        """A distance from 0 upwards, for a position from 0 to 1."""
        share = min(max(position, 0), 1)
        if self.whole:
            return float(10 ** (powers * share**3 + share / 2)) - 1
        way = 2 * share - 1
        return float(10 ** (way + (powers - 1) * way**5)) if share else 0.0

    def clip(self, value: float) -> float:
        if self.whole:
            return round(min(max(value, self.low), self.high))
        if value <= self.low and self.closed[0]:
            return self.low
        return self.high if value >= self.high and self.closed[1] else super().clip(value)

    @lru_cache(1000)  # noqa: B019
    def plain(self) -> tuple[float, ...]:
        """Its closed ends, and a few numbers that are easy to work with."""
        low, high = self.low, self.high
        ends = [end for end in (low, high) if abs(end) < 100 or not self.whole]
        inner = [(low + high) / 2, low + 1, low + 2, low + 3, high - 1, low + (high - low) / 4]
        is_sparse = sum(low < x < high for x in _PLAIN) < 3
        wanted = (*_PLAIN[:2], *ends, *_PLAIN[2:], *inner * is_sparse)
        usable = (self.clip(x) for x in wanted if math.isfinite(x) and self.clip(x) == x)
        found = list(dict.fromkeys(usable))
        return *found[self.turn : self.turn + 1], *found[: self.turn], *found[self.turn + 1 :]
