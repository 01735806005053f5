"""Which numbers of a point go to which symbol."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from flint import fmpq

from lemmalab.formulas.draw.recipes import Bound
from lemmalab.formulas.draw.spans import Span
from lemmalab.formulas.evaluate import functions, outcomes
from lemmalab.formulas.evaluate.compiler import Compiler, World
from lemmalab.formulas.evaluate.numbers import NoResult, Number, integer
from lemmalab.formulas.problem import Symbol
from lemmalab.formulas.tree import INFINITY, Node

Numbers = Sequence[Number]
Maker = Callable[[World, Numbers], Any]  # of a symbol's value, from the earlier ones and a point
Place = tuple[int, ...]  # a member's index, and then an entry's row and column, from 0
MAX_NUMBERS = 250
_span = lru_cache(1000, typed=True)(Span)  # the entries of a matrix ask for one each
ENDLESS = 12  # the members that are drawn of a family with no last one


class Unmet(NoResult):
    """This gives no instance that meets the givens."""


class TooLarge(NoResult):
    """An instance of these sizes has too many numbers."""


@dataclass
class Layout:
    """Hands out the numbers of a point, while the makers are made."""

    compiler: Compiler
    sizes: World
    reach: float  # see `Span`
    counts: frozenset[str] = frozenset()  # the integers that say how often to do something
    spans: list[Span] = field(default_factory=list)

    def take(
        self,
        count: int,
        low: float = -math.inf,
        high: float = math.inf,
        whole: bool = False,
        closed: tuple[bool, bool] = (True, True),
        reach: float = math.inf,
    ) -> slice:
        if len(self.spans) + count > MAX_NUMBERS:
            raise TooLarge
        self.spans += [_span(low, high, whole, closed=closed, reach=min(reach, self.reach))] * count
        return slice(len(self.spans) - count, len(self.spans))

    def size(self, tree: Node) -> int:
        if not tree.free <= self.sizes.values.keys():
            raise Unmet
        return integer(self.compiler(tree)(self.sizes))

    def shape(self, shape: Iterable[Node]) -> tuple[int, ...]:
        if min(sizes := tuple(map(self.size, shape)), default=1) < 1:
            raise Unmet
        if math.prod(sizes) > 4 * MAX_NUMBERS:
            raise TooLarge
        return sizes

    def members(self, symbol: Symbol) -> range:
        if not symbol.indices:
            return range(1)
        low, high = symbol.indices[0]
        first = self.size(low)
        if "identical" in symbol.traits and not high.free <= self.sizes.values.keys():
            return range(first, first + 1)  # they have one law, however many they are
        if not (
            found := range(first, first + ENDLESS if high is INFINITY else self.size(high) + 1)
        ):
            raise Unmet
        return found

    def limit(self, bound: Bound) -> Callable[[World, Place], Number]:
        """Of a random one, it is the outcome that leaves the least room."""
        compiled = self.compiler.charged(bound.limit)
        tighter = functions.larger if bound.side > 0 else functions.smaller
        named = [(axis, name) for axis, name in enumerate(bound.places) if name]

        def value(world: World, place: Place) -> Number:
            if indices := {name: fmpq(place[axis] + (axis > 0)) for axis, name in named if place}:
                world = World(world.values | indices, world.outcome)
            is_random = bound.limit.is_random
            found = outcomes.extreme(world, compiled, tighter) if is_random else compiled(world)
            return found[place[1:]] if bound.limit.shape and place[1:] else found

        return value
