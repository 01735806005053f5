"""Inequalities "lhs <= rhs" with known answers, for the search's tests and its benchmark.

They are written as plainly as a teacher would, cancellation included. Each false one has a
`witness`, a point where it fails, which a test confirms. Each true one is a theorem that is
attained or approached on its domain.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil, cos, cosh, e, erf, erfc, exp, floor, lgamma, log, pi, sin, sqrt

from scipy.special import bdtr, bdtrc, i0e

import lemmalab as ll
from lemmalab.claims.search.domains import Range

UNIT = ll.reals(0, 1)


@dataclass(frozen=True)
class Inequality:
    name: str
    sides: Callable[..., tuple[float, float]]
    domain: dict[str, Range]
    witness: dict[str, float] | None = None


def true(name, sides, **domain):
    return Inequality(name, sides, domain)


def false(name, sides, witness, **domain):
    return Inequality(name, sides, domain, dict(zip(domain, witness, strict=True)))


def kl(p, q):
    return p * log(p / q) + (1 - p) * log((1 - p) / (1 - q))


def density(x):
    return exp(-x * x / 2) / sqrt(2 * pi)


def tail(x):
    return erfc(x / sqrt(2)) / 2


def plain_tail(x):
    return 1 - (1 + erf(x / sqrt(2))) / 2


def at_least(k, n, p):
    return bdtrc(ceil(k) - 1, n, p) if k <= n else 0.0


def log_mgf(s, p):
    """Of a centred Bernoulli variable."""
    return log(1 - p + p * exp(s)) - s * p


def curvature(f, x, step=1e-4):
    return (f(x + step) + f(x - step) - 2 * f(x)) / step**2


def stirling_error(n):
    return lgamma(n + 1) - (n * log(n) - n + log(2 * pi * n) / 2)


def heavy_ball_radius(step, momentum):
    trace = 1 + momentum - step
    square = trace**2 - 4 * momentum
    return sqrt(momentum) if square < 0 else (abs(trace) + sqrt(square)) / 2


def cauchy_schwarz(a, b, c, d):
    return (a * c + b * d) ** 2, (a * a + b * b) * (c * c + d * d)


def means(a, b, c, d, f):
    return (a * b * c * d * f) ** 0.2, (a + b + c + d + f) / 5


def kl3(a, b, c, d):
    p, q = [(x, (1 - x) * y, (1 - x) * (1 - y)) for x, y in ((a, b), (c, d))]
    return sum(s * log(s / t) for s, t in zip(p, q, strict=True))


# fmt: off
FALSE = [
    false("three-point law reaches delta", lambda delta: (delta, 1 - i0e(2 * e * delta)),
          [0.9], delta=UNIT),
    false("Pinsker with 2.001", lambda p, q: (2.001 * (p - q) ** 2, kl(p, q)),
          [0.505, 0.495], p=UNIT, q=UNIT),
    false("Hoeffding's lemma with 8.01", lambda s, p: (log_mgf(s, p), s * s / 8.01),
          [0.1, 0.4875], s=ll.reals(-10, 10), p=UNIT),
    false("Bernoulli is sub-Gaussian with 1000 variances",
          lambda s, p: (log_mgf(s, p), 1000 * p * (1 - p) * s * s / 2),
          [15, 1e-7], s=ll.reals(0, 20), p=UNIT),
    false("log(1/delta) under a small power", lambda delta: (log(1 / delta), 25 * delta**-1e-3),
          [1e-13], delta=UNIT),
    false("log x under x to the 0.3678", lambda x: (log(x), x**0.3678),
          [15.2], x=ll.reals(1, 1e6)),
    false("Gaussian tail under half the density", lambda x: (tail(x), 1.2532 * density(x)),
          [1e-6], x=ll.reals(0, 10)),
    false("Gaussian tail with exponent 0.505", lambda x: (tail(x), exp(-0.505 * x * x)),
          [30], x=ll.reals(0, 30.5)),
    false("a binomial reaches its mean with chance 1/4", lambda n, p: (0.25, at_least(n * p, n, p)),
          [5, 0.01], n=ll.integers(1, 1000), p=UNIT),
    false("a binomial exceeds its mean with chance 0.2501, for p > 1/n",
          lambda n, u: (0.2501, at_least(1 + u * (n - 1), n, (1 + u * (n - 1)) / n)),
          [2, 1e-6], n=ll.integers(2, 1000), u=UNIT),
    false("Hoeffding with exponent 2.2", lambda n, t: (at_least(n * (0.5 + t), n, 0.5),
                                                       exp(-2.2 * n * t * t)),
          [1000, 0.2], n=ll.integers(1, 1000), t=ll.reals(0, 0.25)),
    false("a binomial is within 0.26/sd of its normal limit at the mean", lambda n, p: (
              sqrt(n * p * (1 - p)) * (bdtr(floor(n * p), n, p) - 0.5), 0.26),
          [1000, 0.0150001], n=ll.integers(1, 1000), p=ll.reals(0.001, 0.999)),
    false("Stirling's error above 1/(12n + 0.3)",
          lambda n: (1 / (12 * n + 0.3), stirling_error(n)), [1], n=ll.integers(1, 10**6)),
    false("Sauer's bound for any d", lambda n, d: (min(n, d) * log(2), d * log(e * n / d)),
          [1, 5], n=ll.integers(1, 10**6), d=ll.integers(1, 5)),
    false("sample size without its ceiling",
          lambda eps, delta: (ceil(log(2 / delta) / (2 * eps**2)), 12 / eps**2 + 1),
          [0.01, 1e-12], eps=UNIT, delta=UNIT),
    false("gradient descent contracts up to 2.001/L",
          lambda step, mu: (max(abs(1 - step * mu), abs(1 - step)), 1),
          [2.0005, 0.5], step=ll.reals(0, 2.001), mu=UNIT),
    false("heavy ball is never faster than 0.52 at condition 10",
          lambda step, momentum: (0.52, max(heavy_ball_radius(step * h, momentum)
                                            for h in (0.1, 1))),
          [2.30886, 0.27], step=ll.reals(0, 4), momentum=UNIT),
    false("logistic loss is 0.2499-smooth, written against 0",
          lambda x: (exp(x - 7) / (1 + exp(x - 7)) ** 2 - 0.2499, 0), [7], x=ll.reals(-100, 100)),
    false("means of five with 0.999", lambda **x: (means(**x)[0], 0.999 * means(**x)[1]),
          [1] * 5, **dict.fromkeys("abcdf", ll.reals(0, 10))),
    false("Young with the wrong conjugate",
          lambda a, b, p: (a * b, a**p / p + b ** (p / (p - 1)) * (p - 1.001) / p),
          [1, 1, 2], a=ll.reals(0, 5), b=ll.reals(0, 5), p=ll.reals(1.1, 5)),
    false("KL is at most 20 times its reverse", lambda p, q: (kl(p, q), 20 * kl(q, p) + 1e-6),
          [0.1, 1e-14], p=UNIT, q=UNIT),
    false("a narrow bump away from a tight end",
          lambda x, y: (1 - x * x + 0.5 * exp(-((x - 0.7) ** 2 + (y - 0.3) ** 2) / 2e-3), 1),
          [0.7, 0.3], x=UNIT, y=UNIT),
    false("rounding down to a millionth loses half of one",
          lambda x: (x * 1e6, floor(x * 1e6) + 0.5), [0.1000007], x=UNIT),
    false("a sample size in 1/delta without its logarithm",
          lambda delta: (ceil(1 / delta) * log(1 / delta), 20 / delta), [1e-10], delta=UNIT),
    false("log(1 + x) from below with 2.001", lambda x: (x - x * x / 2.001, log(1 + x)),
          [3e-4], x=ll.reals(0, 10)),
    false("the Gaussian density is convex, by differences", lambda x: (0, curvature(density, x)),
          [0.5], x=ll.reals(-6, 6)),
]

TRUE = [
    true("KL is not negative", lambda p, q: (0, kl(p, q)), p=UNIT, q=UNIT),
    true("KL on three points is not negative", lambda **x: (0, kl3(**x)),
         **dict.fromkeys("abcd", UNIT)),
    true("Pinsker", lambda p, q: (2 * (p - q) ** 2, kl(p, q)), p=UNIT, q=UNIT),
    true("KL under chi-squared", lambda p, q: (kl(p, q), (p - q) ** 2 / (q * (1 - q))),
         p=UNIT, q=UNIT),
    true("Hoeffding's lemma", lambda s, p: (log_mgf(s, p), s * s / 8), s=ll.reals(-10, 10), p=UNIT),
    true("log cosh", lambda x: (log(cosh(x)), x * x / 2), x=ll.reals(-20, 20)),
    true("log(1 + x) from below", lambda x: (x / (1 + x), log(1 + x)), x=ll.reals(-1, 100)),
    true("1 - cos x from below", lambda x: (x**2 / 2 - x**4 / 24, 1 - cos(x)), x=ll.reals(0, 3)),
    true("(1 - cos x)/x² from below", lambda x: (0.5 - x**2 / 24, (1 - cos(x)) / x**2), x=UNIT),
    true("x - sin x", lambda x: (x - sin(x), x**3 / 6), x=ll.reals(0, 10)),
    true("a chord of exp", lambda x, y: (exp((x + y) / 2), (exp(x) - exp(y)) / (x - y) if x != y
                                         else exp(x)), x=ll.reals(-3, 3), y=ll.reals(-3, 3)),
    true("union bound", lambda n, p: (1 - (1 - p) ** n, n * p), n=ll.integers(1, 10**6), p=UNIT),
    true("Mills ratio from above", lambda x: (tail(x), density(x) / x), x=ll.reals(0, 100)),
    true("Mills ratio from below, by 1 - cdf",
         lambda x: (x / (1 + x * x), plain_tail(x) / density(x)), x=ll.reals(0, 30)),
    true("Gaussian tail from below, by 1 - cdf",
         lambda x: (density(x) * x / (1 + x * x), plain_tail(x)), x=ll.reals(0, 1000)),
    true("Chernoff for a binomial", lambda n, p, u: (
             at_least(n * (p + u * (1 - p)), n, p), exp(-n * kl(p + u * (1 - p), p))),
         n=ll.integers(1, 1000), p=ll.reals(0, 0.9), u=ll.reals(0, 0.99)),
    true("Robbins's bound on Stirling's error", lambda n: (stirling_error(n), 1 / (12 * n)),
         n=ll.integers(1, 10**6)),
    true("(1 + 1/n)^n", lambda n: ((1 + 1 / n) ** n, e), n=ll.integers(1, 10**12)),
    true("Bernstein from Bennett", lambda u: (u * u / (2 + 2 * u / 3), (1 + u) * log(1 + u) - u),
         u=ll.reals(0, 100)),
    true("Hoeffding, by 1 - cdf",
         lambda n, t: (1 - bdtr(ceil(n * (0.5 + t)) - 1, n, 0.5), exp(-2 * n * t * t)),
         n=ll.integers(1, 2000), t=ll.reals(0, 0.5)),
    true("a difference of square roots", lambda n: (sqrt(n + 1) - sqrt(n), 1 / (2 * sqrt(n))),
         n=ll.integers(1, 10**9)),
    true("Cauchy-Schwarz", cauchy_schwarz, **dict.fromkeys("abcd", ll.reals(-5, 5))),
    true("means of five", means, **dict.fromkeys("abcdf", ll.reals(0, 10))),
    true("descent lemma for softplus", lambda x, y: (
             log(1 + exp(y)) - log(1 + exp(x)) - (y - x) / (1 + exp(-x)), (y - x) ** 2 / 8),
         x=ll.reals(-30, 30), y=ll.reals(-30, 30)),
    true("log cosh is convex, by differences", lambda x: (0, curvature(lambda t: log(cosh(t)), x)),
         x=ll.reals(-40, 40)),
    true("Kearns and Saul", lambda s, p: (log_mgf(s, p), (0.5 - p) * s * s / log(1 / p - 1) / 2),
         s=ll.reals(-15, 15), p=ll.reals(0, 0.5)),
]
# fmt: on
