"""Laws on the line with a finite variance, described through the sum of k independent draws.

Each law is kept in its natural units (a count, for the laws with atoms). The functions in `tails`
and `estimators` standardise by its `mean` and `variance`, so their results hold for every σ.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import numpy as np
from scipy.interpolate import BSpline
from scipy.special import ndtr

from lemmalab.numerics import draws
from lemmalab.numerics.binomial import at_least, at_most, binomial_draws, binomial_masses
from lemmalab.numerics.draws import Floats, Integers


@dataclass(frozen=True)
class Gaussian:
    """The standard normal law."""

    name = "Gaussian"
    mean = 0.0
    variance = 1.0

    def sums(self, rng: np.random.Generator, k: int, size: int) -> Floats:
        return rng.normal(0, math.sqrt(k), size)

    def at_least(self, k: int, x: Floats | float) -> Floats:
        return np.asarray(ndtr(-x / math.sqrt(k)))

    def density(self, k: int, x: Floats) -> Floats:
        return np.exp(-x * x / (2 * k)) / math.sqrt(2 * math.pi * k)

    def reach(self, k: int) -> float:
        """Where the tail of the sum ends; here, where it underflows."""
        return 39 * math.sqrt(k)

    def kinks(self, k: int) -> Floats:
        """Where the density of the sum is too rough for a quadrature rule to step over."""
        return np.empty(0)


@dataclass(frozen=True)
class Uniform:
    """The uniform law on [-1/2, 1/2]. An exact tail of a sum of k draws costs k² operations."""

    name = "uniform"
    mean = 0.0
    variance = 1 / 12

    def sums(self, rng: np.random.Generator, k: int, size: int) -> Floats:
        # All draws but one are midpoints of cells of width h = 2⁻³², and the last smooths the grid
        # away. The sum's distribution function is then off by the midpoint rule's error, of the
        # order of h² = 5e-20: far less than the 1e-16 to which a double resolves one draw.
        sums = rng.random(size) - 0.5
        if k > 1:
            # With no transform to make temporaries, larger chunks still fit the cache.
            cells = draws.summed(partial(draws.half_words, rng), k - 1, size, 4 * draws.CHUNK)
            sums += (cells + (k - 1) / 2) / 2**32
        return sums

    def at_least(self, k: int, x: Floats | float) -> Floats:
        return _irwin_hall(k)(np.clip(k / 2 - x, 0, k))

    def density(self, k: int, x: Floats) -> Floats:
        return np.where(abs(x) < k / 2, _irwin_hall(k)(k / 2 - abs(x), nu=1), 0.0)

    def reach(self, k: int) -> float:
        return k / 2

    def kinks(self, k: int) -> Floats:
        # The density has k - 2 continuous derivatives: beyond a dozen, no quadrature can tell.
        return np.arange(k + 1.0) - k / 2 if k <= 14 else np.empty(0)


def _irwin_hall(k: int) -> BSpline[np.float64]:
    """The distribution function of a sum of k uniforms on [0, 1], as a sum of B-splines.

    The splines are evaluated by adding positive terms, where the textbook's alternating sum
    cancels to nothing.
    """
    return BSpline(np.arange(-k, 2 * k + 1.0), np.repeat([0.0, 1.0], k), k, extrapolate=False)


@dataclass(frozen=True)
class TwoPoint:
    """1 with probability p, and otherwise 0."""

    p: Fraction
    lowest = 0

    def __post_init__(self) -> None:
        _require(0 < self.p < 1, f"a two-point law needs 0 < p < 1, not {self.p}")

    @property
    def name(self) -> str:
        return f"two-point {float(self.p):.3g}"

    @property
    def mean(self) -> Fraction:
        return self.p

    @property
    def variance(self) -> Fraction:
        return self.p * (1 - self.p)

    @property
    def masses(self) -> tuple[Fraction, ...]:
        """The probabilities of `lowest` and the integers that follow it."""
        return (1 - self.p, self.p)

    def sums(self, rng: np.random.Generator, k: int, size: int) -> Integers:
        return binomial_draws(rng, k, float(self.p), size)

    def at_least(self, k: int, count: int) -> float:
        return float(at_least(k, count, self.p))

    def at_most(self, k: int, count: int) -> float:
        return float(at_most(k, count, self.p))


@dataclass(frozen=True)
class Rademacher(TwoPoint):
    """A fair coin, which is ±1 once standardised."""

    p: Fraction = Fraction(1, 2)
    name = "Rademacher"

    def sums(self, rng: np.random.Generator, k: int, size: int) -> Integers:
        return draws.heads(rng, np.full(size, k))


@dataclass(frozen=True)
class ThreePoint:
    """1 and -1 with probability p each, and otherwise 0."""

    p: Fraction
    lowest = -1
    mean = Fraction(0)

    def __post_init__(self) -> None:
        _require(0 < 2 * self.p <= 1, f"a three-point law needs 0 < p ≤ 1/2, not {self.p}")

    @property
    def name(self) -> str:
        return f"three-point {float(self.p):.3g}"

    @property
    def variance(self) -> Fraction:
        return 2 * self.p

    @property
    def masses(self) -> tuple[Fraction, ...]:
        return (self.p, 1 - 2 * self.p, self.p)

    def sums(self, rng: np.random.Generator, k: int, size: int) -> Integers:
        jumps = binomial_draws(rng, k, float(2 * self.p), size)
        return 2 * draws.heads(rng, jumps) - jumps

    def at_least(self, k: int, count: int) -> float:
        """Given the number of non-zero draws, the number of positive ones is binomial."""
        jumps, weights = binomial_masses(k, float(2 * self.p))
        return float(weights @ at_least(jumps, (jumps + count + 1) // 2, 0.5))

    def at_most(self, k: int, count: int) -> float:
        return self.at_least(k, -count)


@dataclass(frozen=True)
class StudentT:
    """Student's t law, whose tail falls as x^(-freedom)."""

    freedom: float = 3
    name = "Student t"
    mean = 0.0

    def __post_init__(self) -> None:
        _require(self.freedom > 2, "Student's t needs over 2 degrees of freedom for a variance")

    @property
    def variance(self) -> float:
        return self.freedom / (self.freedom - 2)

    def sums(self, rng: np.random.Generator, k: int, size: int) -> Floats:
        return draws.summed(partial(draws.student_t, rng, self.freedom), k, size)


@dataclass(frozen=True)
class Pareto:
    """The law with P(X ≥ x) = x^(-index) for x ≥ 1."""

    index: float = 3
    name = "Pareto"

    def __post_init__(self) -> None:
        _require(self.index > 2, "a Pareto law needs an index above 2 for a variance")

    @property
    def mean(self) -> float:
        return self.index / (self.index - 1)

    @property
    def variance(self) -> float:
        return self.index / (self.index - 2) - self.mean**2

    def sums(self, rng: np.random.Generator, k: int, size: int) -> Floats:
        return draws.summed(partial(draws.pareto, rng, self.index), k, size)


@dataclass(frozen=True)
class Lognormal:
    """The law of exp(shape·N) for standard normal N."""

    shape: float = 1
    name = "lognormal"

    def __post_init__(self) -> None:
        _require(self.shape > 0, "a lognormal law needs a positive shape")

    @property
    def mean(self) -> float:
        return math.exp(self.shape**2 / 2)

    @property
    def variance(self) -> float:
        return math.expm1(self.shape**2) * self.mean**2

    def sums(self, rng: np.random.Generator, k: int, size: int) -> Floats:
        return draws.summed(partial(draws.lognormal, rng, self.shape), k, size)


Smooth = Gaussian | Uniform  # symmetric about 0, with a known density for every sum
Lattice = TwoPoint | ThreePoint
Exact = Smooth | Lattice  # the laws whose tails can be computed
Law = Exact | StudentT | Pareto | Lognormal


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise ValueError(message)
