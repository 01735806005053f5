"""The ranges that a search covers."""

import math
from dataclasses import dataclass
from numbers import Real

import numpy as np

from lemmalab.claims.claim import Array
from lemmalab.errors import InputError


@dataclass(frozen=True)
class Domain:
    """The range of one variable. Make one with `reals` or `integers`."""

    low: float
    high: float
    whole: bool

    def at(self, position: Array, depth: float) -> Array:
        """The values at positions in [0, 1], which come within 10**-depth of the ends.

        The middle half of the positions covers the range evenly, and each outer quarter closes
        in on its end on a logarithmic scale.
        """
        width = self.high - self.low + self.whole
        nearest = 0.5 if self.whole else min(width, 1) * 10.0**-depth
        knee = max(width / 16, nearest)
        inward = np.minimum(position, 1 - position)
        distance = np.where(
            inward < 0.25,
            nearest * (knee / nearest) ** np.minimum(4 * inward, 1),
            knee + (width / 2 - knee) * (4 * inward - 1),
        )
        if self.whole:
            distance = np.floor(distance)
        return self.clip(np.where(position < 0.5, self.low + distance, self.high - distance))

    def clip(self, values: Array) -> Array:
        if self.whole:
            return np.asarray(np.clip(values, self.low, self.high))
        inside = math.nextafter(self.low, math.inf), math.nextafter(self.high, -math.inf)
        return np.asarray(np.clip(values, *inside))


def reals(low: float, high: float) -> Domain:
    """The real numbers strictly between `low` and `high`."""
    if not all(isinstance(end, Real) and abs(end) < 1e300 for end in (low, high)):
        raise InputError(f"reals() needs two finite numbers, not {low!r} and {high!r}")
    if not math.nextafter(low, math.inf) < high:
        raise InputError(f"there are no numbers strictly between {low!r} and {high!r}")
    return Domain(float(low), float(high), whole=False)


def integers(low: int, high: int) -> Domain:
    """The integers from `low` to `high`, both included."""
    if not all(isinstance(e, Real) and abs(e) <= 2**53 and e == int(e) for e in (low, high)):
        raise InputError(f"integers() needs whole numbers up to 2**53, not {low!r} and {high!r}")
    if low > high:
        raise InputError(f"there are no integers from {low!r} to {high!r}")
    return Domain(float(low), float(high), whole=True)
