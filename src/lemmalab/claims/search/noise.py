"""Tell a counterexample from rounding noise, by how ragged lhs - rhs is around it.

Rounding makes a formula jitter from one point to the next, while mathematics makes it smooth, or
smooth between steps. Where cancellation is total the jitter stops (1 - cos x is exactly 0 below
1e-8), so it is also measured along paths that lead out of such a zone.
"""

import math
from collections.abc import Iterator, Sequence

from lemmalab.claims.search.jitter import along, between_integers
from lemmalab.claims.search.record import Point, Record, violation
from lemmalab.claims.tolerance import ROUNDING

_CLEARANCE = 100  # a few points understate the worst noise, and the optimisers have found the worst
_UNDERFLOW = 1e-250  # a factor of so small a side may well have underflowed
_FAINT = 1e-13  # of the sides' usual size: what rounding a few terms of that size would leave


def is_noise(record: Record, point: Point, usual: float) -> bool:
    """Whether rounding can account for the violation at `point`, given the sides' usual size."""
    lhs, rhs = record(point)
    enough = violation(lhs, rhs) / _CLEARANCE
    faint = lhs - rhs < _FAINT * usual
    if lhs - rhs < _UNDERFLOW or (faint and not _persists(record, point)):
        return True
    if any(_cancelled(side, lhs - rhs, faint) for side in (lhs, rhs)):
        return True
    for n, jitter in between_integers(record, point):
        # Terms as large as n log n leave this much rounding. More is arithmetic: a parity, a floor.
        if enough <= jitter <= 1e-12 * n**2 and lhs - rhs <= 1e-13 * abs(n) * max(1, abs(rhs)):
            return True
    # Any cancellation on the way out may, further in, have left nothing or next to nothing.
    fragile = faint or 0 in (lhs, rhs)
    for end in _ways_out(record):
        profile = []
        for near, jitter in along(record, point, end):
            profile.append(jitter)
            if (near and jitter >= enough) or (fragile and jitter > ROUNDING.relative):
                return True
            if _leaves_dead_zone(profile):
                return True
    return False


def _cancelled(side: float, gap: float, faint: bool) -> bool:
    """Whether a side looks like 1 - cdf far out: a few whole ulps of 1, with a gap of few more.

    Such a side may be a step function of every variable, and so never jitter.
    """
    if not side:
        return faint and gap < 1e-15
    last_bit = 1 / side.as_integer_ratio()[1]
    return 2**-56 <= last_bit <= 2**-48 and gap <= _CLEARANCE * last_bit


def _persists(record: Record, point: Point) -> bool:
    """Whether the violation survives a small change of each real variable, one way or the other."""
    for i, axis in enumerate(record.domain.values()):
        moved = (point[i] * factor for factor in (1 - 1e-4, 1 + 1e-4))
        neighbours = [(*point[:i], x, *point[i + 1 :]) for x in moved if axis.clip(x) == x]
        violations = (violation(*record(neighbour)) for neighbour in neighbours)
        if neighbours and not axis.whole and not any(v > ROUNDING.relative for v in violations):
            return False
    return True


def _leaves_dead_zone(profile: Sequence[float]) -> bool:
    """Whether jitter sets in abruptly and then fades, as the digits come back one by one.

    The fine steps of a function such as ceil(1/x) grow on the way out instead, and then vanish.
    """
    peak = max(profile)
    onset = next(i for i, jitter in enumerate(profile) if jitter >= peak / 100)
    quiet_before = max(profile[:onset], default=0) < peak / 1000
    return peak > 1e-8 and quiet_before and peak / 1e4 < profile[-1] < peak / 100


def _ways_out(record: Record) -> Iterator[Point]:
    """Where a formula is likely to keep its digits: at numbers of order 1, and mid-range."""
    for reach in (3, math.inf):
        point = []
        for i, axis in enumerate(record.domain.values()):
            least = axis.clip(0)
            low, high = max(axis.low, least - reach), min(axis.high, least + reach)
            # Off centre by a different amount on each axis: diagonals and midpoints are special.
            point.append(axis.clip(low + (high - low) * (0.3 + (0.337 + 0.1618 * i) % 0.4)))
        yield tuple(point)
