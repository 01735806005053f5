import itertools
import math
import statistics
from collections import Counter
from fractions import Fraction

import mpmath
import pytest
from scipy import integrate, stats

from lemmalab.numerics.laws import Gaussian, Rademacher, ThreePoint, TwoPoint, Uniform
from lemmalab.numerics.tails import quantile, tail

LATTICES = [
    Rademacher(),
    TwoPoint(Fraction(1, 5)),
    TwoPoint(Fraction(1, 10**7)),
    TwoPoint(1 - Fraction(1, 10**7)),
    ThreePoint(Fraction(1, 8)),
    ThreePoint(Fraction(1, 2)),
    ThreePoint(Fraction(1, 10**6)),
]
SHAPES = [(1, 1), (2, 2), (5, 1), (5, 2), (5, 5), (6, 2), (6, 3), (6, 6), (7, 3), (7, 4)]


def close(value, rel=1e-11):
    return pytest.approx(float(value), rel=rel, abs=0)


def enumerated(law, n, blocks):
    """The law of T, from every possible sample."""
    atoms = [(law.lowest + i, mass) for i, mass in enumerate(law.masses) if mass]
    mean = sum(x * mass for x, mass in atoms)
    variance = sum((x - mean) ** 2 * mass for x, mass in atoms)
    k = n // blocks
    found = Counter()
    for sample in itertools.product(atoms, repeat=k * blocks):
        values, masses = zip(*sample, strict=True)
        means = [Fraction(sum(values[i : i + k]), k) for i in range(0, k * blocks, k)]
        found[n * (statistics.median(means) - mean) ** 2 / variance] += math.prod(masses)
    return found


@pytest.mark.parametrize("law", LATTICES, ids=repr)
@pytest.mark.parametrize(("n", "blocks"), SHAPES)
def test_lattice_tails_on_and_just_past_every_atom(law, n, blocks):
    atoms = enumerated(law, n, blocks)
    for level in [0, *atoms, *(atom + Fraction(1, 10**40) for atom in atoms)]:
        expected = sum(mass for atom, mass in atoms.items() if atom >= level)
        assert tail(law, n, level, blocks) == close(expected)


@pytest.mark.parametrize("law", LATTICES[:2] + LATTICES[4:5], ids=repr)
@pytest.mark.parametrize(("n", "blocks"), [(1, 1), (6, 1), (6, 2), (7, 3)])
def test_lattice_quantiles_by_enumeration(law, n, blocks):
    atoms = enumerated(law, n, blocks)
    for delta in (0.999, 0.5, 0.25, 0.03, 1e-12):
        reached = [t for t in atoms if sum(p for a, p in atoms.items() if a >= t) >= delta]
        assert quantile(law, n, delta, blocks) == close(max(reached))


def test_a_million_coins_against_mpmath():
    n, heads = 10**6, 503_565
    with mpmath.workdps(30):
        mass, total = mpmath.binomial(n, heads) / mpmath.mpf(2) ** n, 0
        for j in range(heads, heads + 3000):
            total, mass = total + 2 * mass, mass * (n - j) / (j + 1)
    level = Fraction((2 * heads - n) ** 2, n)
    assert 1e-13 < total < 1e-11
    assert tail(Rademacher(), n, level) == close(total, 1e-10)
    # A three-point law with p = 1/4 is the sum of two coins.
    assert tail(ThreePoint(Fraction(1, 4)), n // 2, level) == close(total, 1e-10)
    assert tail(Rademacher(), n, level, blocks=2) == close(total, 1e-9)


@pytest.mark.parametrize(("n", "level"), [(1, 2.9), (2, 1), (12, 30), (100, 49), (1000, 51)])
def test_uniform_means_against_the_alternating_sum(n, level):
    with mpmath.workdps(50 + n):
        x = n / 2 - mpmath.sqrt(mpmath.mpf(level) * n / 12)
        terms = ((-1) ** j * math.comb(n, j) * (x - j) ** n for j in range(int(x) + 1))
        expected = 2 * mpmath.fsum(terms) / math.factorial(n)
    assert tail(Uniform(), n, level) == close(expected, 1e-10)


@pytest.mark.parametrize("level", [0, 1e-6, 1, 51, 400])
@pytest.mark.parametrize("law", [Gaussian(), Uniform()], ids=repr)
def test_the_median_of_two_blocks_is_the_mean(law, level):
    assert tail(law, 40, level, blocks=2) == close(tail(law, 40, level), 1e-8)


@pytest.mark.parametrize("k", [2, 3, 4, 14, 15])
@pytest.mark.parametrize("level", [0.5, 4])
def test_the_kinks_of_short_uniform_sums_cost_no_accuracy(k, level):
    assert tail(Uniform(), 2 * k, level, blocks=2) == close(tail(Uniform(), 2 * k, level), 1e-12)


@pytest.mark.parametrize(("blocks", "level"), [(4, 1), (4, 55), (10, 20), (60, 75), (222, 80)])
def test_even_gaussian_medians_against_the_joint_density(blocks, level):
    half, t = blocks // 2, math.sqrt(level / blocks)

    def joint(x, y):
        outside = math.erfc(-x / math.sqrt(2)) * math.erfc(y / math.sqrt(2)) / 4
        both = math.exp(-(x * x + y * y) / 2) / (2 * math.pi)
        return math.comb(blocks, half) * half**2 * outside ** (half - 1) * both

    end = t + 8 / math.sqrt(half)
    upper, _ = integrate.dblquad(joint, t, end, lambda y: 2 * t - y, lambda y: y, epsabs=0)
    assert tail(Gaussian(), blocks, level, blocks) == close(2 * upper, 1e-7)


@pytest.mark.parametrize(("blocks", "t"), [(4, 0.6), (4, 0.9999), (20, 0.9)])
def test_even_uniform_medians_against_the_closed_form(blocks, t):
    # The midpoint of the central pair of 2h uniforms has density ∝ ∫ (x·(1 - y))^(h-1).
    half = blocks // 2

    def joint(x, y):
        return math.comb(blocks, half) * half**2 * (x * (1 - y)) ** (half - 1)

    upper, _ = integrate.dblquad(joint, t, 1, lambda y: 2 * t - y, lambda y: y, epsabs=0)
    assert tail(Uniform(), blocks, 12 * blocks * (t - 0.5) ** 2, blocks) == close(2 * upper, 1e-7)


def test_an_odd_median_is_a_beta_quantile():
    expected = 2 * stats.beta(51, 51).cdf(stats.norm.sf(math.sqrt(70 / 101)))
    assert tail(Gaussian(), 303, 70, blocks=101) == close(expected)


@pytest.mark.parametrize("delta", [0.999, 0.05, 1e-12])
def test_smooth_quantiles(delta):
    assert quantile(Gaussian(), 9, delta) == close(stats.chi2(1).isf(delta), 1e-8)
    assert quantile(Uniform(), 1, delta) == close(3 * (1 - delta) ** 2, 1e-8)


@pytest.mark.parametrize(
    "call",
    [
        lambda: tail(Gaussian(), 3, 1, blocks=4),
        lambda: tail(Gaussian(), 0, 1),
        lambda: tail(Rademacher(), 3, -1),
        lambda: tail(Gaussian(), 3, math.nan),
        lambda: quantile(Gaussian(), 3, 1),
    ],
)
def test_impossible_requests_are_refused(call):
    with pytest.raises(ValueError, match=r"cannot fill|must"):
        call()
