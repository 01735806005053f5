"""Binomial probabilities that keep their relative accuracy far into both tails."""

import math
from fractions import Fraction

import numpy as np
from scipy.special import betainc, betaincc

from lemmalab.numerics.draws import Floats, Integers

NEGLIGIBLE = 1e-60  # the mass that a table of probabilities may leave out


def at_least(n: Integers | int, count: Integers | int, p: Fraction | float) -> Floats:
    """P(Binomial(n, p) ≥ count), for any integer count.

    >>> float(at_least(4, 3, 0.5))
    0.3125
    """
    failures = n - count + 1
    if isinstance(p, Fraction) and 2 * p > 1:  # 1 - p may be too small to survive rounding p
        inside = betaincc(failures, count, float(1 - p))
    else:
        inside = betainc(count, failures, float(p))
    return np.where(count <= 0, 1.0, np.where(failures <= 0, 0.0, inside))


def at_most(n: int, count: int, p: Fraction) -> Floats:
    """P(Binomial(n, p) ≤ count), for any integer count."""
    return at_least(n, n - count, 1 - p)


def binomial_masses(n: int, p: float) -> tuple[Integers, Floats]:
    """The values of Binomial(n, p) that are not negligible, and their probabilities."""
    if p == 1:
        return np.array([n]), np.ones(1)
    depth = -math.log(NEGLIGIBLE)
    width = math.sqrt(2 * depth * n * p * (1 - p)) + 2 * depth / 3  # Bernstein's inequality
    values = np.arange(max(0, math.floor(n * p - width)), min(n, math.ceil(n * p + width)) + 1)
    # Ratios of neighbours keep twelve digits at n = 10⁶, where log-factorials keep nine.
    steps = np.log((n - values[:-1]) / values[1:] * (p / (1 - p)))
    logs = np.concatenate([[0.0], steps.cumsum()])
    masses = np.exp(logs - logs.max())
    kept = masses > NEGLIGIBLE
    return values[kept], masses[kept] / masses.sum()


def binomial_draws(rng: np.random.Generator, n: int, p: float, size: int) -> Integers:
    """Draws of Binomial(n, p). For small n, n vectorised comparisons beat NumPy's own loop."""
    if n > 64:
        return rng.binomial(n, p, size)
    uniform, counts = rng.random(size), np.zeros(size, dtype=np.uint8)
    for chance in at_least(n, np.arange(1, n + 1), p):
        counts += (uniform < chance).view(np.uint8)
    return counts.astype(np.int64)
