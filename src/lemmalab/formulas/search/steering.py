"""What the optimisers are shown of the sides: two floats, of which they see only the ratio."""

import math
from collections.abc import Callable

from lemmalab.claims.comparison import Comparison
from lemmalab.claims.search.record import Trial
from lemmalab.claims.search.space import Point, Space
from lemmalab.formulas.evaluate.numbers import Infinite, as_float, ball, magnitude
from lemmalab.formulas.search.comparing import Sides, chances
from lemmalab.formulas.tree import Node
from lemmalab.outcome import Status


def by_ratio(sides: Sides) -> Trial | None:
    if Infinite in (type(sides.small), type(sides.large)) or sides.status == "open":
        return None
    pair = [ball(sides.small), ball(sides.large)]
    if abs(pair[0] - 1) + abs(pair[1] - 1) < abs(pair[0]) + abs(pair[1]):
        pair = [side - 1 for side in pair]  # or they would go wherever both sides tend to 1
    size = magnitude(pair[0]) + magnitude(pair[1])
    small, large = (
        as_float(x / size if size > 0 and not 1e-100 < size < 1e100 else x) for x in pair
    )
    status: Status = "vacuous" if sides.status == "vacuous" else "holds"
    return Trial((small, large), status) if math.isfinite(small + large) else None


class Rates:
    """The points of a bound on a probability, by the logarithms of the two tails.

    By their ratio, the tails are closest where both are near 1, and an exponent that is too large
    shows far from there. By their logarithms, the optimisers climb towards the worst exponent.
    """

    comparison = Comparison("<=")
    is_refuted = False

    def __init__(self, claim: Node, space: Space, visit: Callable[[Point], object]) -> None:
        self.space, self._visit = space, visit
        self._is_from_above, is_from_below = chances(claim)
        self.is_of_use = self._is_from_above != is_from_below
        self.seen: dict[Point, Trial | None] = {}
        self.vetted: dict[Point, Status] = {}

    def __call__(self, point: Point) -> Trial | None:
        self._visit(point)
        return self.seen.get(point)

    def note(self, point: Point, sides: Sides) -> None:
        if not self.is_of_use or sides.status != "holds":
            return
        chance, bound = sides.small, sides.large
        if not self._is_from_above:
            chance, bound = 1 - bound, 1 - chance
        if Infinite not in (type(chance), type(bound)) and 0 < chance < bound < 1:
            pair = as_float(-ball(bound).log()), as_float(-ball(chance).log())
            self.seen[point] = Trial(pair, "holds")
