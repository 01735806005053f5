"""Distances between probability mass functions."""

import math
from collections.abc import Iterable


def kl(p: Iterable[float], q: Iterable[float]) -> float:
    """The Kullback-Leibler divergence sum_i p_i log(p_i/q_i), in nats.

    It is summed as p_i log(p_i/q_i) - p_i + q_i. The added terms cancel when p and q each sum to
    1, and make every summand nonnegative, so the result is accurate however close p is to q.

    >>> kl([1, 0], [0.5, 0.5]) == math.log(2), kl([0.5, 0.5], [1, 0])
    (True, inf)
    >>> f"{kl([0.5 + 2**-40, 0.5 - 2**-40], [0.5, 0.5]) * 2**80:.12f}"
    '2.000000000000'
    """
    return math.fsum(_summand(a, b) for a, b in zip(p, q, strict=True))


def total_variation(p: Iterable[float], q: Iterable[float]) -> float:
    """Half the sum of |p_i - q_i|: the most by which p and q differ on an event."""
    return math.fsum(abs(a - b) for a, b in zip(p, q, strict=True)) / 2


def _summand(p: float, q: float) -> float:
    if not (p >= 0 and q >= 0):
        raise ValueError(f"probabilities must be nonnegative numbers, but got {p} and {q}")
    if p == 0:
        return q
    if q == 0:
        return math.inf
    v = (p - q) / (p + q)
    if abs(v) > 0.1:  # cancellation costs at most two digits here
        ratio = p / q
        logarithm = math.log(ratio) if 0 < ratio < 1e308 else math.log(p) - math.log(q)
        return p * logarithm - (p - q)
    # log(p/q) = 2(v + v³/3 + v⁵/5 + ...), and its first term joins q - p to give (p - q)v >= 0.
    series = 0.0
    for odd in range(17, 1, -2):  # the first term left out is under 1e-17 of the result
        series = (series + 1 / odd) * v * v
    return (p - q) * v + 2 * p * v * series
