import math
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from lemmalab.numerics import laws
from lemmalab.numerics.estimators import errors, hits
from lemmalab.numerics.tails import tail

EXACT = [
    laws.Gaussian(),
    laws.Uniform(),
    laws.Rademacher(),
    laws.TwoPoint(Fraction(1, 5)),
    laws.ThreePoint(Fraction(1, 8)),
]
# With a fixed seed, a right sampler fails one of these tests for one seed in a million.
UNLIKELY = 1e-6


@pytest.fixture
def rng():
    return np.random.Generator(np.random.SFC64(0))


@pytest.mark.parametrize("law", EXACT, ids=repr)
@pytest.mark.parametrize(("n", "blocks"), [(1, 1), (4, 4), (9, 1), (14, 3), (26, 6)])
def test_hits_follow_the_exact_tail_with_levels_on_atoms(law, n, blocks, rng):
    levels = [0, Fraction(1, 4), 1, 4]
    for level, count in zip(levels, hits(law, n, levels, 50_000, rng, blocks), strict=True):
        assert stats.binomtest(count, 50_000, tail(law, n, level, blocks)).pvalue > UNLIKELY


def test_errors_of_shared_samples_match_plain_numpy(rng):
    n, blocks, law = 24, (1, 2, 5, 24), stats.pareto(3)
    plain = (law.rvs((40_000, n), random_state=rng) - law.mean()) / law.std()
    ours = errors(laws.Pareto(3), n, 40_000, rng, blocks)
    for row, m in zip(ours, blocks, strict=True):
        means = plain[:, : n // m * m].reshape(-1, m, n // m).mean(axis=2)
        assert stats.ks_2samp(row, math.sqrt(n) * np.median(means, axis=1)).pvalue > UNLIKELY
    assert ours[0] == pytest.approx(ours[1])  # the median of two halves is the mean


@pytest.mark.parametrize(
    "law", [*EXACT, laws.StudentT(), laws.Pareto(), laws.Lognormal()], ids=repr
)
def test_a_million_draws_a_trial_need_less_memory_than_one_sample(law, rng):
    tracemalloc.start()
    found = errors(law, 10**6, 3, rng, blocks=[1]), errors(law, 10**6, 3, rng, blocks=[37])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * 10**6
    assert np.abs(found).max() < 8
