"""Least-squares slopes of log y, with the limits that limits on each y allow."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lemmalab.claims.claim import Array

# An error computed in floats stops falling at about this share of its first value. That of a finite
# difference turns round sooner, somewhere below the second number.
_ROUNDING_FLOOR, _TURNING_POINT = 1e-13, 1e-6


class Slope(NamedTuple):
    fitted: float
    low: float
    high: float


@dataclass(frozen=True)
class Fit:
    """The slope over all of a series, and what its end shows."""

    whole: Slope
    last: Slope  # over the last third of the range
    drift: float  # of the slope, from the third before that
    bends: bool  # whether the slopes between neighbours change one way, as they do on a curve
    has_floor: bool  # whether rounding may have stopped the values from falling


def fit(x: Array, y: Array, low: Array, high: Array) -> Fit:
    """`x` runs up or down, towards the limit that the rate is about."""

    def slope(start: int, stop: int) -> Slope:
        centred = x[start:stop] - x[start:stop].mean()
        weights = centred / (centred @ centred)
        terms = weights * np.log(np.maximum([y, low, high], 0))[:, start:stop]
        ends = terms[1:]
        if not np.isfinite(ends).all():  # a value that may be 0 or infinite, whatever its weight
            return Slope(terms[0].sum(), -np.inf, np.inf)
        return Slope(terms[0].sum(), ends.min(axis=0).sum(), ends.max(axis=0).sum())

    count, gone = len(x), abs(x - x[0]) / abs(x[-1] - x[0])
    second = min(int(np.searchsorted(gone, 2 / 3 - 1e-9)), count - 2)
    first = min(int(np.searchsorted(gone, 1 / 3 - 1e-9)), second - 1)
    last = slope(second, count)
    turns = np.diff(np.diff(np.log(y[first:])) / np.diff(x[first:]))
    drift = last.fitted - slope(first, second + 1).fitted
    is_low = y.min() < _ROUNDING_FLOOR * y[0] or y.min() < min(_TURNING_POINT, y[-1])
    return Fit(
        whole=slope(0, count),
        last=last,
        drift=drift,
        bends=bool((turns >= 0).all() or (turns <= 0).all()),
        has_floor=bool(is_low and drift * (x[-1] - x[0]) > 0),
    )
