"""Measure how ragged lhs - rhs is, relative to the sides.

Third differences keep their sign on a smooth function, and change it under noise.
"""

import math
from collections.abc import Iterator, Sequence

from lemmalab.claims.search.record import Point, Record

_NEAR = 1e-6  # in units of each variable
_STEP = 2e-7  # likewise, so that an honest step function rarely has two steps in a row of points
_ROW = (0, 3, 8, 12, 19, 21, 26)  # uneven, so as not to keep pace with rounding's own stairs
_NEGLIGIBLE = 1e-13


def along(record: Record, start: Point, end: Point) -> Iterator[tuple[bool, float]]:
    """The jitter at stops on a straight path, and whether each stop is still near its start."""
    axes = list(record.domain.values())
    moves = [b - a for a, b in zip(start, end, strict=True)]

    def fraction_for_unit(point: Sequence[float]) -> float:
        parts = zip(axes, point, moves, strict=True)
        return min((axis.unit(x) / abs(move) for axis, x, move in parts if move), default=1)

    unit = min(fraction_for_unit(start), 1)
    leaving = [t for k in range(64) if (t := unit * 1e-15 * 3.7**k) < 1 / 24]
    arriving = [1 - 3.7**-k / 24 for k in range(1, 20) if 3.7**-k / 24 > fraction_for_unit(end) / 4]
    for t in [*leaving, *(k / 24 for k in range(1, 24)), *arriving]:
        stop = [x + t * move for x, move in zip(start, moves, strict=True)]
        length = min(min(t, 1 - t) / 100, _STEP * fraction_for_unit(stop))
        # Whole multiples of a float's spacing, or the rounding of the points would be the jitter.
        grains = [1 if axis.whole else 2 * math.ulp(x) for axis, x in zip(axes, stop, strict=True)]
        base = [grain * round(x / grain) for grain, x in zip(grains, stop, strict=True)]
        step = [
            grain * round(length * move / grain) if x else 0
            for grain, move, x in zip(grains, moves, stop, strict=True)
        ]
        if any(step):
            jitter = _jitter(record, base, step, _ROW)
            if jitter:  # one jump or kink disturbs a single row, and noise the next as well
                jitter = min(jitter, _jitter(record, base, step, [_ROW[-1] + k for k in _ROW]))
            yield t <= _NEAR * unit, jitter


def between_integers(record: Record, point: Point) -> Iterator[tuple[float, float]]:
    """Each integer variable's value, with the jitter over the next integers and further ones."""
    row = range(24)
    for i, (axis, n) in enumerate(zip(record.domain.values(), point, strict=True)):
        inward = 1 if n < (axis.low + axis.high) / 2 else -1
        for stride in {1, 1 + abs(n) // 10_000}:
            if axis.high - axis.low >= 2 * len(row) * stride:
                step = [inward * stride * (j == i) for j in range(len(point))]
                yield n, _jitter(record, point, step, row)


def _jitter(
    record: Record, base: Sequence[float], step: Sequence[float], row: Sequence[int]
) -> float:
    axes = list(zip(record.domain.values(), base, step, strict=True))
    values = [record(tuple([axis.clip(x + k * h) for axis, x, h in axes])) for k in row]
    size = max(abs(side) for pair in values for side in pair)
    if not 0 < size < math.inf:
        return 0.0
    differences = [lhs / size - rhs / size for lhs, rhs in values]
    spacing = (row[-1] - row[0]) / (len(row) - 1)
    for order in (1, 2, 3):
        differences = [
            (differences[i + 1] - differences[i]) * order * spacing / (row[i + order] - row[i])
            for i in range(len(differences) - 1)
        ]
    jitter = min(max(differences), -min(differences))
    return jitter if jitter > _NEGLIGIBLE else 0.0
