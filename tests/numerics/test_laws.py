import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from lemmalab.numerics import laws
from lemmalab.numerics.draws import CHUNK, summed

CONTINUOUS = [
    (laws.Gaussian(), stats.norm()),
    (laws.Uniform(), stats.uniform(-0.5)),
    (laws.StudentT(3), stats.t(3)),
    (laws.StudentT(7.5), stats.t(7.5)),
    (laws.Pareto(2.5), stats.pareto(2.5)),
    (laws.Lognormal(0.7), stats.lognorm(0.7)),
]
# With a fixed seed, a right sampler fails one of these tests for one seed in a million.
UNLIKELY = 1e-6


@pytest.fixture
def rng():
    return np.random.Generator(np.random.SFC64(0))


@pytest.mark.parametrize(("law", "reference"), CONTINUOUS)
def test_moments_and_draws_match_scipy(law, reference, rng):
    assert (law.mean, law.variance) == pytest.approx(reference.stats())
    drawn = law.sums(rng, 1, 400_001)
    assert stats.kstest(drawn, reference.cdf).pvalue > UNLIKELY
    far = int((drawn > reference.isf(1e-3)).sum())
    assert stats.binomtest(far, len(drawn), 1e-3).pvalue > UNLIKELY


@pytest.mark.parametrize(("law", "reference"), CONTINUOUS)
@pytest.mark.parametrize("k", [2, 7])
def test_sums_are_of_independent_draws(law, reference, k, rng):
    plain = reference.rvs((50_000, k), random_state=rng).sum(axis=1)
    assert stats.ks_2samp(law.sums(rng, k, 50_000), plain).pvalue > UNLIKELY


def test_the_two_lognormals_of_a_pair_are_independent(rng):
    pairs = np.log([laws.Lognormal().sums(rng, 1, 2) for _ in range(4000)])
    assert stats.kstest(pairs.sum(axis=1) / math.sqrt(2), "norm").pvalue > UNLIKELY
    assert stats.kstest((pairs**2).sum(axis=1), stats.chi2(2).cdf).pvalue > UNLIKELY


@pytest.mark.parametrize(
    "law", [laws.Rademacher(), laws.TwoPoint(Fraction(1, 5)), laws.ThreePoint(Fraction(2, 5))]
)
@pytest.mark.parametrize("k", [1, 3, 64, 65, 200])
def test_lattice_sums_follow_the_convolution(law, k, rng):
    masses = np.polynomial.polynomial.polypow(np.array(law.masses, dtype=float), k, maxpower=k)
    counts = np.bincount(law.sums(rng, k, 100_000) - k * law.lowest, minlength=len(masses))
    gap = abs(counts.cumsum() / 100_000 - masses.cumsum()).max()
    assert 2 * math.exp(-2 * 100_000 * gap**2) > UNLIKELY  # Dvoretzky, Kiefer and Wolfowitz


@pytest.mark.parametrize(("k", "size"), [(1, CHUNK + 1), (3, CHUNK), (2 * CHUNK + 5, 3), (4, 0)])
def test_chunks_add_every_term_once(k, size):
    assert summed(np.ones, k, size).tolist() == [k] * size


@pytest.mark.parametrize(
    ("law", "parameter"),
    [
        (laws.TwoPoint, Fraction(0)),
        (laws.TwoPoint, Fraction(1)),
        (laws.ThreePoint, Fraction(2, 3)),
        (laws.StudentT, 2),
        (laws.Pareto, 2),
        (laws.Lognormal, 0),
    ],
)
def test_laws_without_a_positive_finite_variance_are_refused(law, parameter):
    with pytest.raises(ValueError, match="needs"):
        law(parameter)
