import math
from fractions import Fraction

import mpmath
import pytest

from lemmalab.numerics.binomial import at_least, at_most, binomial_masses

TINY = Fraction(1, 10**20)


@pytest.mark.parametrize("p", [TINY, Fraction(1, 4), Fraction(1, 2), Fraction(7, 9), 1 - TINY])
@pytest.mark.parametrize("n", [1, 2, 11])
def test_both_tails_equal_rational_sums(n, p):
    masses = [math.comb(n, j) * p**j * (1 - p) ** (n - j) for j in range(n + 1)]
    for count in range(-2, n + 3):
        upper, lower = sum(masses[max(count, 0) :]), sum(masses[: max(count + 1, 0)])
        assert at_least(n, count, p) == pytest.approx(float(upper), rel=1e-12, abs=0)
        assert at_most(n, count, p) == pytest.approx(float(lower), rel=1e-12, abs=0)


@pytest.mark.parametrize(("n", "p"), [(1, 0.3), (100, 1e-9), (10**6, 0.3), (10**6, 2e-6)])
def test_masses_match_mpmath_and_leave_out_nothing(n, p):
    values, masses = binomial_masses(n, p)
    with mpmath.workdps(40):
        q = mpmath.mpf(p)

        def mass(j):
            return float(mpmath.binomial(n, j) * q**j * (1 - q) ** (n - j))

        for i in (0, len(values) // 2, -1):
            assert masses[i] == pytest.approx(mass(int(values[i])), rel=1e-11, abs=0)
        assert mass(int(values[0]) - 1) < 1e-59
        assert mass(int(values[-1]) + 1) < 1e-59


def test_a_sure_success_has_one_value():
    values, masses = binomial_masses(7, 1.0)
    assert (values.tolist(), masses.tolist()) == ([7], [1.0])
