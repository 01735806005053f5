"""Confidence limits that are valid at every sample size. Each errs with chance at most `risk`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lemmalab.claims.claim import Array


def shared_risk(error_rate: float, intervals: int) -> float:
    """The risk for each end of each interval, so that all of them hold at once (union bound)."""
    return error_rate / (2 * max(intervals, 1))


def binomial(hits: Array, trials: Array, risk: float) -> tuple[Array, Array]:
    """Clopper-Pearson limits: the chances under which so many hits, or so few, have chance `risk`.

    >>> low, high = binomial(np.array([0]), np.array([100]), 0.05)
    >>> round(float(high[0]), 4)  # the rule of three
    0.0295
    """
    from scipy.special import betainc, betaincc, betainccinv, betaincinv

    hits, trials = np.broadcast_arrays(hits, trials)
    low = _checked(betaincinv, betainc, hits, trials - hits + 1, risk, 0.0)
    high = _checked(betainccinv, betaincc, hits + 1, trials - hits, risk, 1.0)
    return np.where(hits > 0, low, 0.0), np.where(hits < trials, high, 1.0)


def _checked(inverse: Any, tail: Any, a: Array, b: Array, risk: float, outer: float) -> Array:
    """Where a beta law's tail is `risk`. SciPy's inverses are wrong at shapes such as 1000."""
    limit = np.array(inverse(a, b, risk))
    wrong = (a > 0) & (b > 0) & ~(abs(tail(a, b, limit) / risk - 1) < 1e-6)
    if wrong.any():
        a, b = a[wrong], b[wrong]
        # Halving the interval of logarithms finds a limit of 1e-20 as well as one of 0.5.
        ends = [np.full(a.shape, end) for end in ((0.0, -746.0) if outer == 0 else (-746.0, 0.0))]
        limit[wrong] = np.exp(bisect(lambda x: tail(a, b, np.exp(x)) <= risk, *ends))
    return limit


@np.errstate(all="ignore")  # at a mean of 0 or 1, where the divergence is NaN and rejects nothing
def bounded_mean(mean: Array, trials: Array, risk: float) -> tuple[Array, Array]:
    """Limits for a mean of values in [0, 1], from Hoeffding's P <= exp(-n KL(mean, truth))."""
    from scipy.special import xlog1py

    def rejected(truth: Array) -> Array:
        step = mean - truth
        # log1p keeps the divergence accurate when the truth is close to the mean.
        divergence = xlog1py(mean, step / truth) + xlog1py(1 - mean, -step / (1 - truth))
        return np.asarray(trials * divergence > -np.log(risk))

    return bisect(rejected, mean, np.zeros_like(mean)), bisect(rejected, mean, np.ones_like(mean))


def cantelli(variance: Array, trials: Array, risk: float) -> Array:
    """The deviation of a mean that a bound on the variance alone rules out."""
    return np.asarray(np.sqrt(variance / trials * (1 - risk) / risk))


def bernstein(variance: Array, tail: Array | float, trials: Array, risk: Array | float) -> Array:
    """The same for a law with log E exp(s(X - EX)) <= variance s² / (2 (1 - tail |s|))."""
    exponent = -np.log(risk) / trials
    return np.asarray(np.sqrt(2 * variance * exponent) + tail * exponent)


def catoni(
    offsets: Array, sizes: Array, variance: Array, risk: float, furthest: Array
) -> tuple[Array, Array]:
    """Limits on a mean, less a guess, from a bound on the variance alone. None exceeds `furthest`.

    A case is a row of independent blocks: `offsets` are their totals less `sizes` times the guess.
    With ψ(y) = ±log(1 + |y| + y²/2), E exp ψ(λY) is at most exp(λ² Var Y / 2) for a centred Y. So
    Markov's inequality bounds the sum of ψ over the blocks, taken about the true mean.
    """
    exponent = -np.log(risk)
    weight = np.sqrt(2 * exponent / (sizes.sum(axis=1) * variance))[:, None]

    def rejected(shift: Array) -> Array:
        y = weight * (offsets - sizes * shift[:, None])
        return np.asarray((np.sign(y) * np.log1p(abs(y) + y * y / 2)).sum(axis=1) / (2 * exponent))

    low = bisect(lambda shift: rejected(shift) > 1, furthest, -furthest)
    return low, bisect(lambda shift: rejected(shift) < -1, -furthest, furthest)


def dkw(trials: Array, risk: float) -> Array:
    """How far an empirical distribution function can lie above, or below, the true one."""
    return np.asarray(np.sqrt(-np.log(risk) / (2 * trials)))


def bisect(passed: Callable[[Array], Array], start: Array, end: Array) -> Array:
    """The point between `start` and `end` where `passed` turns true, erring towards `end`."""
    for _ in range(64):  # one halving for each bit of a double, and a few to spare
        middle = (start + end) / 2
        beyond = passed(middle)
        start, end = np.where(beyond, start, middle), np.where(beyond, middle, end)
    return end
