"""The variables of a search together. A point is the flat tuple of their numbers."""

import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Any

from lemmalab.claims.search.domains import Domain, Grid, Range

Point = tuple[float, ...]


class Space:
    def __init__(self, domains: Mapping[str, Domain]) -> None:
        self.domains = domains
        self.ranges: list[Range] = []
        self._parts: dict[str, slice] = {}
        # Numbers and grids come first, since an array's size may be one of them.
        for name in sorted(domains, key=lambda name: not isinstance(domains[name], Range | Grid)):
            start = len(self.ranges)
            self.ranges += domains[name].ranges(domains)
            self._parts[name] = slice(start, len(self.ranges))
        self._is_flat = all(isinstance(domain, Range) for domain in domains.values())
        self.is_grid = all(isinstance(domain, Grid) for domain in domains.values())

    def arguments(self, point: Point) -> dict[str, Any]:
        if self._is_flat:
            return dict(zip(self.domains, point, strict=True))
        values: dict[str, Any] = {}
        for name, part in self._parts.items():
            values[name] = self.domains[name].build(point[part], values)
        return values

    def index(self, name: str) -> int:
        """Where a variable's first number is in a point."""
        return int(self._parts[name].start)

    def admits(self, values: Mapping[str, Any]) -> bool:
        return self._is_flat or all(one.admits(values[name]) for name, one in self.domains.items())

    def cells(self, point: Point) -> dict[str, Any]:
        """The point as a row of a table."""
        values = self.arguments(point)
        return {
            name: one.cell(point[self._parts[name]], values) for name, one in self.domains.items()
        }

    @property
    def count(self) -> float:
        """How many points there are."""
        return math.prod(r.high - r.low + 1 if r.whole else math.inf for r in self.ranges)

    def nearest_zero(self, each: int) -> Iterator[Point]:
        """Where all ranges are of integers: the points made of so many of each one's smallest."""
        starts = (int(max(r.low, min(-(each // 2), r.high - each + 1))) for r in self.ranges)
        pairs = zip(starts, self.ranges, strict=True)
        return itertools.product(*(range(a, min(a + each, int(r.high) + 1)) for a, r in pairs))

    def grid(self) -> Iterator[Point]:
        return itertools.product(*(range(int(r.low), int(r.high) + 1) for r in self.ranges))
