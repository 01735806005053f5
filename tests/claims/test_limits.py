import mpmath
import numpy as np
import pytest
from scipy.stats import binomtest, poisson

from lemmalab.claims import limits


@pytest.mark.parametrize(("hits", "trials"), [(0, 1), (1, 1), (3, 10), (0, 500), (499, 500)])
def test_binomial_limits_are_scipys_exact_ones(hits, trials):
    low, high = limits.binomial(np.array(hits), np.array(trials), 0.025)
    assert (low, high) == pytest.approx(tuple(binomtest(hits, trials).proportion_ci(0.95)))


@pytest.mark.parametrize("trials", [100, 10**6, 10**12])
def test_binomial_limits_leave_their_risk_in_each_tail(trials):
    hits, risk = 7, 1e-12
    low, high = limits.binomial(np.array(hits), np.array(trials), risk)

    def at_most(k, p):
        p = mpmath.mpf(float(p))
        return sum(
            mpmath.binomial(trials, j) * p**j * (1 - p) ** (trials - j) for j in range(k + 1)
        )

    with mpmath.workdps(50):
        tails = float(1 - at_most(hits - 1, low)), float(at_most(hits, high))
    assert tails == pytest.approx((risk, risk), rel=1e-4, abs=0)


@pytest.mark.parametrize("hits", [998, 999, 1000, 1001])
@pytest.mark.parametrize("trials", [2 * 10**8, 10**9, 10**12])
def test_binomial_limits_where_scipys_inverse_is_wrong(hits, trials):
    low, high = limits.binomial(np.array(hits), np.array(trials), 5e-7)
    tails = poisson.sf(hits - 1, trials * low), poisson.cdf(hits, trials * high)
    assert tails == pytest.approx((5e-7, 5e-7), rel=1e-3)
    mirrored = limits.binomial(np.array(trials - hits), np.array(trials), 5e-7)
    assert (1 - mirrored[1], 1 - mirrored[0]) == pytest.approx(
        (float(low), float(high)), rel=1e-3, abs=0
    )


@pytest.mark.parametrize("mean", [0.0, 1e-6, 0.3, 1.0])
@pytest.mark.parametrize("trials", [50.0, 1e10])
def test_limits_of_a_bounded_mean_solve_hoeffdings_equation(mean, trials):
    ends = limits.bounded_mean(np.array(mean), np.array(trials), 1e-3)
    assert 0 <= ends[0] <= mean <= ends[1] <= 1
    with mpmath.workdps(50):
        for end in (mpmath.mpf(float(end)) for end in ends if 1e-12 < end < 1):
            pairs = (mean, end), (1 - mpmath.mpf(mean), 1 - end)
            divergence = sum(p * mpmath.log(p / q) for p, q in pairs if p)
            assert float(mpmath.exp(-trials * divergence)) == pytest.approx(1e-3, rel=1e-4)
