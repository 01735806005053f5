"""The points that a search has tried, and what each came to."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, Protocol

from lemmalab.claims.comparison import Comparison
from lemmalab.claims.search.sides import Pair, SidesError
from lemmalab.claims.search.space import Point, Space
from lemmalab.errors import InputError
from lemmalab.outcome import Status

Arguments = Callable[[], dict[str, Any]]  # made afresh, since a function may change an array


class Evaluator(Protocol):
    """Gives the sides at a point, in floats, or None if the point is not in the domain."""

    comparison: Comparison

    def __call__(self, /, **arguments: Any) -> Pair | None: ...


class Vetter(Protocol):
    """Judges what floats cannot. `RoundingTest` does so for any Python function."""

    def vet(self, arguments: Arguments, pair: Pair, comparison: Comparison) -> Status: ...

    def explains_failure(self, arguments: Arguments) -> bool: ...

    def is_solid(self, arguments: Arguments, pair: Pair, comparison: Comparison) -> bool: ...


class Trial(NamedTuple):
    pair: Pair
    status: Status  # with "refuted" for any violation, until it is vetted


@dataclass
class Record:
    """Evaluates each point once. Violations are vetted as they come, until one is confirmed."""

    space: Space
    sides: Evaluator
    vetter: Vetter
    seen: dict[Point, Trial | None] = field(default_factory=dict)
    vetted: dict[Point, Status] = field(default_factory=dict)
    is_refuted: bool = False
    _has_overflow: bool = False

    @property
    def comparison(self) -> Comparison:
        return self.sides.comparison

    def __call__(self, point: Point) -> Trial | None:
        """None if the point is outside the domain, or rounding has spoilt it."""
        if point in self.seen:
            return self.seen[point]
        try:
            self.seen[point] = trial = self._evaluate(point)
        except SidesError as error:
            if not self._set_aside_failure(point):
                where = "".join(f"{k}={v}, " for k, v in self.space.cells(point).items())
                raise InputError(
                    f"{where and 'at '}{where}the function {error}"
                ) from error.__cause__
            return None
        if trial and trial.status in ("refuted", "inconclusive") and not self.is_refuted:
            if math.inf in map(abs, trial.pair):
                self._has_overflow = self._has_overflow or not self._set_aside_failure(point)
            elif trial.status == "refuted" or "=" in self.comparison.relation:
                self.vet(point)
        return self.seen[point]

    def attempt(self, point: Point) -> Trial | None:
        """For a point chosen for its plainness, such as 0, at which a formula may well fail."""
        if point not in self.seen:
            try:
                self.seen[point] = self._evaluate(point)
            except SidesError:
                return None
        return self.seen[point]

    def vet(self, point: Point) -> Status:
        trial = self.seen[point]
        if trial and point not in self.vetted:
            arguments = partial(self.space.arguments, point)
            status = self.vetter.vet(arguments, trial.pair, self.comparison)
            self.vetted[point] = status = trial.status if status == "refuted" else status
            self.seen[point] = None if status == "rounded away" else Trial(trial.pair, status)
            self.is_refuted |= status == "refuted"
        return self.vetted[point]

    def having(self, *statuses: Status) -> dict[Point, Pair]:
        return {
            p: trial.pair for p, trial in self.seen.items() if trial and trial.status in statuses
        }

    def _set_aside_failure(self, point: Point) -> bool:
        if is_rounding := self.vetter.explains_failure(partial(self.space.arguments, point)):
            self.seen[point], self.vetted[point] = None, "rounded away"
        return is_rounding

    def _evaluate(self, point: Point) -> Trial | None:
        arguments = self.space.arguments(point)
        if not (pair := self.space.admits(arguments) and self.sides(**arguments)):
            return None
        if math.inf not in (abs(pair[0]), abs(pair[1])):
            return Trial(pair, self.comparison.status(*pair))
        # On the safe side an infinity says nothing. On the wrong side it may be an overflow.
        is_safe = self.comparison.excess(*pair) == -math.inf
        return Trial(pair, "vacuous" if is_safe else "inconclusive")
