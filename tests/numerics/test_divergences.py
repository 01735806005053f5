import math

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import rel_entr

from lemmalab.numerics.divergences import kl, total_variation


@pytest.mark.parametrize("gap", [2.0**-k for k in range(2, 54, 3)] + [0.0625, 0.09375, -0.0625])
def test_close_laws_keep_thirteen_digits(gap):
    p, q = [0.375 + gap, 0.625 - gap], [0.375, 0.625]
    with mpmath.workdps(60):
        exact = sum(a * mpmath.log(mpmath.mpf(a) / b) for a, b in zip(p, q, strict=True))
    assert kl(p, q) == pytest.approx(float(exact), rel=1e-13, abs=0)


def test_distant_laws_match_scipy():
    for p, q in np.random.default_rng(0).dirichlet(np.full(20, 0.2), size=(50, 2)):
        assert kl(p, q) == pytest.approx(rel_entr(p, q).sum(), rel=1e-13)


def test_zeros_and_extreme_ratios():
    assert kl([0, 1], [0, 1]) == 0
    assert kl([0.5, 0.5], [0, 1]) == math.inf
    assert kl([1, 0], [2.0**-1074, 1]) == pytest.approx(1074 * math.log(2), rel=1e-15)


@settings(derandomize=True, deadline=None)
@given(st.floats(0, 1), st.integers(-5, 5))
def test_neighbouring_floats_never_give_a_negative_divergence(p, ulps):
    q = min(1, max(0, p + ulps * math.ulp(p)))
    assert kl([p, 1 - p], [q, 1 - q]) >= 0


@pytest.mark.parametrize("p", [[-0.5, 1.5], [math.nan, 1], [1]])
def test_bad_laws_are_refused(p):
    with pytest.raises(ValueError, match=r"nonnegative|longer"):
        kl(p, [0.5, 0.5])


def test_total_variation_is_the_largest_gap_on_an_event():
    p, q = np.random.default_rng(1).dirichlet(np.ones(6), size=2)
    events = (np.arange(64)[:, None] >> np.arange(6)) & 1
    assert total_variation(p, q) == pytest.approx(max(events @ (p - q)))
