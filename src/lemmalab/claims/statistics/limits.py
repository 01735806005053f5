"""Confidence limits that are valid at every sample size. Each errs with chance at most `risk`."""

from collections.abc import Callable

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
    from scipy.special import betainccinv, betaincinv

    low = np.where(hits > 0, betaincinv(hits, trials - hits + 1, risk), 0.0)
    high = np.where(hits < trials, betainccinv(hits + 1, trials - hits, risk), 1.0)
    return low, high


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


def bernstein(variance: Array, tail: Array | float, trials: Array, risk: float) -> Array:
    """The same for a law with log E exp(s(X - EX)) <= variance s² / (2 (1 - tail |s|))."""
    exponent = -np.log(risk) / trials
    return np.asarray(np.sqrt(2 * variance * exponent) + tail * exponent)


def bisect(passed: Callable[[Array], Array], start: Array, end: Array) -> Array:
    """The point between `start` and `end` where `passed` turns true, erring towards `end`."""
    for _ in range(60):  # one halving for each bit of a double, and a few to spare
        middle = (start + end) / 2
        beyond = passed(middle)
        start, end = np.where(beyond, start, middle), np.where(beyond, middle, end)
    return end
