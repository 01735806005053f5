"""Exact tails of the sample mean and of median-of-means.

The error of an estimate θ of the mean μ from n draws is measured by T = n(θ - μ)²/σ², and a tail
is P(T ≥ level). Median-of-means takes `blocks` blocks of n // blocks draws; with one block it is
the sample mean. An even number of blocks averages the two middle ones; for a law with a density,
that takes one numerical integral.
"""

import math
from bisect import bisect_left
from fractions import Fraction
from functools import lru_cache

import numpy as np
from scipy.optimize import brentq
from scipy.special import roots_legendre, xlogy

from lemmalab.numerics.binomial import NEGLIGIBLE, at_least
from lemmalab.numerics.draws import Floats
from lemmalab.numerics.laws import Exact, Lattice, Law, Smooth

Level = Fraction | float


def tail(law: Exact, n: int, level: Level, blocks: int = 1) -> float:
    """P(T ≥ level), atoms included, with a small relative error down to about 1e-50.

    >>> from lemmalab.numerics.laws import Rademacher
    >>> tail(Rademacher(), n=4, level=4)  # four equal signs
    0.125
    """
    k = block_size(n, blocks)
    low, high = cuts(law, n, level, blocks)
    if low >= high:
        return 1.0
    # Beyond a cut lie either most of the blocks, or exactly half, and far enough to pull the
    # average of the middle two over it.
    half, odd = divmod(blocks, 2)
    if isinstance(law, Smooth):
        most = at_least(blocks, half + 1, float(law.at_least(k, high)))
        return 2 * (float(most) + (0.0 if odd else _smooth_split(law, k, half, high)))
    sides = law.at_least(k, math.ceil(high)), law.at_most(k, math.floor(low))
    total = sum(float(at_least(blocks, half + 1, min(side, 1.0))) for side in sides)
    if not odd:
        first, masses = sum_masses(law, k)
        total += _lattice_split(masses, half, high - first)
        total += _lattice_split(masses[::-1], half, first + len(masses) - 1 - low)
    return min(total, 1.0)


def quantile(law: Exact, n: int, delta: float, blocks: int = 1) -> float:
    """The greatest level that T reaches with probability `delta` or more."""
    if not 0 < delta < 1:
        raise ValueError(f"delta must lie between 0 and 1, not {delta}")
    k = block_size(n, blocks)
    if isinstance(law, Smooth):
        top = n * (law.reach(k) / k) ** 2 / law.variance
        root = brentq(lambda w: tail(law, n, w * w, blocks) - delta, 0, math.sqrt(top))
        return float(root) ** 2
    first, masses = sum_masses(law, k)
    medians = (first + Fraction(j, 2) for j in range(2 * len(masses) - 1))
    distances = sorted(abs(median - k * law.mean) for median in medians)
    unit = n / (k * k * law.variance)
    enough = delta * (1 - 1e-9)  # a tail that equals delta must not be lost to rounding
    beyond = bisect_left(distances, True, key=lambda d: tail(law, n, unit * d * d, blocks) < enough)
    return float(unit * distances[beyond - 1] ** 2)


def block_size(n: int, blocks: int) -> int:
    """The draws in each block; the n % blocks that are left over go unused."""
    if not 1 <= blocks <= n:
        raise ValueError(f"{n} draws cannot fill {blocks} blocks")
    return n // blocks


def cuts(law: Law, n: int, level: Level, blocks: int = 1) -> tuple[float, float]:
    """(low, high) such that T ≥ level exactly when the median block sum is ≤ low or ≥ high.

    On a lattice the median is a half-integer, and the cuts are found in integer arithmetic: the
    interesting levels fall exactly on atoms.
    """
    k = block_size(n, blocks)
    if not 0 <= level < math.inf:
        raise ValueError(f"the level must be finite and not negative, not {level}")
    if not isinstance(law, Lattice):
        radius = k * math.sqrt(level * law.variance / n)
        return k * law.mean - radius, k * law.mean + radius
    centre, scale = (2 * k * law.mean).as_integer_ratio()
    square = math.ceil(Fraction(level) * law.variance * (2 * k * scale) ** 2 / n)
    root = math.isqrt(square - 1) + 1 if square else 0
    root = min(root, 4 * k * scale + 1)  # past every atom, and small enough for a float
    return (centre - root) // scale / 2, -((-centre - root) // scale) / 2


@lru_cache(maxsize=256)
def sum_masses(law: Lattice, k: int) -> tuple[int, Floats]:
    """The least value of a sum of k draws that is not negligible, and the masses from there on.

    The convolutions are direct: a Fourier transform would bury the tails under its rounding.
    """
    if k == 1:
        return law.lowest, np.array(law.masses, dtype=float)
    (first, left), (second, right) = sum_masses(law, k // 2), sum_masses(law, k - k // 2)
    masses = np.convolve(left, right)
    start, end = np.flatnonzero(masses > NEGLIGIBLE)[[0, -1]]
    return first + second + int(start), masses[start : end + 1] / masses.sum()


def _lattice_split(masses: Floats, half: int, cut: float) -> float:
    """P(the lower middle block is at some x < cut, and the upper half are all ≥ 2·cut - x).

    With S(x) = P(X ≥ x), F(x) = P(X ≤ x) and h = half, this is
    C(2h, h)·Σ S(2·cut - x)^h·(F(x)^h - F(x - 1)^h).
    """
    x = np.flatnonzero(masses)
    x = x[(x < cut) & (2 * cut - x < len(masses))]
    above = masses[::-1].cumsum()[::-1][(2 * cut - x).astype(int)]
    below = masses.cumsum()[x]
    with np.errstate(divide="ignore"):  # at the least atom, F(x - 1) = 0
        share = -np.expm1(half * np.log1p(-masses[x] / below))
    return float(np.exp(_log_splits(half) + xlogy(half, above * below)) @ share)


def _smooth_split(law: Smooth, k: int, half: int, cut: float) -> float:
    """The same with a density f: C(2h, h)·∫ S(cut + u)^h·h·F(cut - u)^(h-1)·f(cut - u) du."""
    if cut >= law.reach(k):
        return 0.0
    # The integrand peaks near u = 0, more sharply the more blocks there are: halve the panels.
    edges = (law.reach(k) - cut) * np.append(0, 2.0 ** np.arange(-24, 1))
    kinks = abs(law.kinks(k) - cut)  # the values of u at which cut + u or cut - u meets one
    edges = np.union1d(edges, kinks[kinks < edges[-1]])
    nodes, weights = roots_legendre(12)
    widths = np.diff(edges)[:, None]
    u = edges[:-1, None] + widths * (nodes + 1) / 2
    logs = xlogy(half, law.at_least(k, cut + u)) + xlogy(half - 1, law.at_least(k, u - cut))
    integrand = half * np.exp(_log_splits(half) + logs) * law.density(k, cut - u)
    return float((integrand * widths * weights / 2).sum())


def _log_splits(half: int) -> float:
    """log C(2h, h): the ways to choose which half of the blocks is the upper one."""
    return math.lgamma(2 * half + 1) - 2 * math.lgamma(half + 1)
