"""The ranges that a search covers."""

import math
from dataclasses import dataclass
from numbers import Real

from lemmalab.errors import InputError


@dataclass(frozen=True)
class Domain:
    """The range of one variable. Make one with `reals` or `integers`."""

    low: float
    high: float
    whole: bool

    def at(self, position: float, depth: int) -> float:
        """The value at a position in [0, 1]. Real values come within 10**-depth of the ends.

        The middle half of the positions covers the range evenly, and each outer quarter closes
        in on its end on a logarithmic scale.
        """
        width = self.high - self.low + self.whole
        nearest = 0.5 if self.whole else min(width, 1) * 10.0**-depth
        if not self.whole:  # thousands of floats from the end, so that a point has neighbours
            end = self.low if position < 0.5 else self.high
            nearest = max(nearest, min(1e-12 * abs(end), width / 16))
        knee = max(width / 16, nearest)
        inward = 4 * max(min(position, 1 - position), 0)
        if inward < 1:
            distance = nearest * (knee / nearest) ** inward
        else:
            distance = knee + (width / 2 - knee) * (inward - 1)
        if self.whole:
            distance = math.floor(distance)
        return self.clip(self.low + distance if position < 0.5 else self.high - distance)

    def clip(self, value: float) -> float:
        """The nearest value in the range: an int, if the range is of integers."""
        if self.whole:
            return round(min(max(value, self.low), self.high))
        if self.low < value < self.high:
            return value
        if value <= self.low:
            return math.nextafter(self.low, self.high)
        return math.nextafter(self.high, self.low)

    def unit(self, value: float) -> float:
        """The length against which a step from `value` counts as small."""
        return max(abs(value), min(self.high - self.low, 1)) or 1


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
