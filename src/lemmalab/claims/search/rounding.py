"""Tell a counterexample from rounding, by calling the function again with noisy arithmetic."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from lemmalab.claims.comparison import ROUNDING, Comparison, as_float
from lemmalab.claims.search.namespaces import Namespaces
from lemmalab.claims.search.noise import Noise
from lemmalab.claims.search.record import Arguments
from lemmalab.claims.search.sides import Pair
from lemmalab.outcome import Status

_ULPS = 8  # well above real rounding, so that a few runs show its worst
_CLEARANCE = 100  # a counterexample is this many times larger than any change that noise makes
_RUNS, _MOST_RUNS = 4, 24  # each in both directions: for a clear case, and for any other
_UNDERFLOW = 1e-250  # a factor of so small a violation may well have underflowed


@dataclass
class RoundingTest:
    """Judges the points at which a Python function's floats go wrong."""

    sides: Callable[..., Pair | None]
    sources: tuple[Any, ...]  # the author's functions that `sides` calls
    noise: Noise = field(default_factory=Noise)
    _has_doubt: bool = False

    @cached_property
    def _namespaces(self) -> Namespaces:
        return Namespaces(self.sources, self.noise)

    def vet(self, arguments: Arguments, pair: Pair, comparison: Comparison) -> Status:
        """Of a violation: "refuted", "rounded away", or "inconclusive" if it is between the two."""
        excess = as_float(comparison.excess(*pair))
        if 0 < excess < _UNDERFLOW and any(isinstance(side, float) for side in pair):
            return "rounded away"
        is_clear = True
        for run in range(_MOST_RUNS):
            for ulps in (_ULPS, -_ULPS):
                change = _change(pair, self._run(arguments, run, ulps))
                if change and excess / 2 <= change < math.inf:
                    grows = (
                        self._grows(arguments, run + k, pair, comparison) for k in range(_RUNS)
                    )
                    return "rounded away" if self._has_doubt or any(grows) else self._doubt()
                is_clear &= change * _CLEARANCE <= excess
            if is_clear and run + 1 >= _RUNS:
                return "refuted"
            if not is_clear and self._has_doubt:
                break
        return self._doubt()

    def _doubt(self) -> Status:
        """From now on only a clear counterexample can change the verdict, which saves runs."""
        self._has_doubt = True
        return "inconclusive"

    def explains_failure(self, arguments: Arguments) -> bool:
        """Whether the function has a value here once it rounds otherwise: 0/0 by underflow, say."""
        runs = ((run, ulps) for run in range(2 * _RUNS) for ulps in (_ULPS, -_ULPS))
        pairs = filter(None, (self._run(arguments, run, ulps, at_point=True) for run, ulps in runs))
        return any(math.inf not in map(abs, pair) for pair in pairs)

    def is_solid(self, arguments: Arguments, pair: Pair, comparison: Comparison) -> bool:
        """Whether a point that holds does so by more than noise, or has next to none."""
        change = max(_change(pair, self._run(arguments, run, _ULPS)) for run in range(_RUNS))
        slack = -as_float(comparison.excess(*pair))
        return change * _CLEARANCE <= slack or change <= ROUNDING * max(1, abs(as_float(pair[1])))

    def _grows(self, arguments: Arguments, run: int, pair: Pair, comparison: Comparison) -> bool:
        """Whether what the noise does grows with it, as the effect of rounding errors would.

        A floor or a test that tips over has the same effect at any size. So has chaos, which shows
        as a violation that moves about and never goes.
        """
        runs = [
            [self._run(arguments, run, k * ulps) for k in (1, 1000)] for ulps in (_ULPS, -_ULPS)
        ]
        both = [(near, far) for near, far in runs if near and far]
        persists = all(comparison.excess(*one) > 0 for two in both for one in two)
        change = max(
            [as_float(comparison.excess(*pair)), *(_change(pair, near) for near, _ in both)]
        )
        for near, far in both:
            sides = list(zip(map(as_float, near), map(as_float, far), strict=True))
            slack, times = (0.9, 10) if persists else (1e-6, 1)
            is_like = all(math.isclose(abs(a), abs(b), rel_tol=slack) for a, b in sides)
            if not is_like or _change(near, far) > times * change:
                return True
        return False

    def _run(
        self, arguments: Arguments, run: int, ulps: float, at_point: bool = False
    ) -> Pair | None:
        """The sides, or None if there are none. A variable, too, is only near its decimal.

        `at_point` leaves the variables where they are, so that a pole stays one.
        """
        self.noise.start(run, ulps)
        values = arguments().items()
        noisy = {
            name: self.noise.carry(x if at_point else self.noise.moved(x)) for name, x in values
        }
        with self._namespaces.noisy():
            try:
                return self.sides(**noisy)
            except Exception:  # the author's code may fail in any way, and says only that it did
                return None


def _change(plain: Pair, noisy: Pair | None) -> float:
    if noisy is None:
        return math.inf
    if noisy == plain:
        return 0.0
    if not any(isinstance(side, float) for side in (*plain, *noisy)):
        return abs(as_float(noisy[0] - noisy[1] - plain[0] + plain[1]))
    lhs, rhs, new_lhs, new_rhs = map(as_float, (*plain, *noisy))
    change = abs(new_lhs - lhs) + abs(new_rhs - rhs)
    return change if math.isfinite(change) else math.inf
