"""The thresholds of part 2, as levels of T = n·(excess risk)/σ², and the laws that test them."""

import math
from fractions import Fraction

from lemmalab.numerics import laws

DELTAS = (0.999, 0.9, 0.5, 0.1, 0.05, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-9, 1e-12)


def light_laws() -> list[laws.Law]:
    """Laws that are sub-Gaussian with their variance as the parameter."""
    return [laws.Gaussian(), laws.Rademacher(), laws.Uniform()]


def heavy_laws() -> list[laws.Law]:
    return [laws.StudentT(3), laws.Pareto(3), laws.Lognormal(1)]


def all_laws() -> list[laws.Law]:
    rare_jumps = laws.TwoPoint(Fraction(1, 20)), laws.ThreePoint(Fraction(1, 100))
    return [*light_laws(), *heavy_laws(), *rare_jumps]


def sub_gaussian_level(delta: float) -> float:
    """Questions 2.4 to 2.6."""
    return 2 * (math.log(2) - math.log(delta))


def chebyshev_level(delta: float) -> Fraction:
    """Question 2.7."""
    return 1 / Fraction(delta)


def lower_level(delta: float) -> Fraction:
    """Question 2.8: c/δ."""
    return Fraction((1 - math.exp(-1 / 2)) / 2) / Fraction(delta)


def jump_law(n: int, delta: float) -> laws.TwoPoint:
    """Question 2.8: a sample of n holds a jump with probability δ, or half a jump on average."""
    jumps = min(1 / 2, -math.log1p(-delta))
    return laws.TwoPoint(Fraction(jumps) / n)


def block_count(delta: float) -> int:
    """Question 2.10."""
    return math.ceil(-8 * math.log(delta))


def tuned_level(delta: float, c: float = 64) -> float:
    """Question 2.10: c·log(2/δ)."""
    return c * (math.log(2) - math.log(delta))
