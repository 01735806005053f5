from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import minimize

from lemmalab.numerics.margins import max_margin, svm, svm_objective


@pytest.mark.parametrize("seed", range(10))
def test_the_max_margin_in_the_plane_matches_enumeration(seed):
    z = np.random.default_rng(seed).uniform([0.1, -2], [2, 2], size=(8, 2))
    # The best direction points at one of the points, or is normal to the line through two.
    candidates = [
        *z,
        *(s * (a - b)[::-1] * [1, -1] for a, b in combinations(z, 2) for s in (1, -1)),
    ]
    best = max((w / np.linalg.norm(w) for w in candidates), key=lambda w: min(z @ w))
    found = max_margin(z)
    np.testing.assert_allclose(found.direction, best, atol=1e-12)
    assert found.margin == pytest.approx(min(z @ best), rel=1e-12)
    assert 0 <= found.squared_high - found.squared_low < 1e-12


def test_inseparable_points_have_no_max_margin():
    with pytest.raises(ArithmeticError, match="positive"):
        max_margin(np.array([[1.0], [-1.0]]))


@pytest.mark.parametrize(("n", "p"), [(1, 1), (12, 2), (6, 9), (25, 6)])
@pytest.mark.parametrize("ridge", [Fraction(1, 100), Fraction(1, 10), Fraction(10)])
def test_the_svm_matches_the_primal_quadratic_programme(n, p, ridge):
    z = np.random.default_rng(n).normal(0.3, size=(n, p))
    primal = minimize(
        lambda v: v[p:].mean() + float(ridge) * v[:p] @ v[:p],
        np.r_[np.zeros(p), np.ones(n)],
        method="SLSQP",
        bounds=[(None, None)] * p + [(0, None)] * n,
        constraints={"type": "ineq", "fun": lambda v: z @ v[:p] + v[p:] - 1},
        tol=1e-14,
    )
    found = svm(z, ridge)
    assert found.primal == found.dual
    assert float(found.primal) == pytest.approx(primal.fun, abs=1e-8)
    value = svm_objective(z, float(ridge), found.theta.astype(float))
    assert value == pytest.approx(float(found.primal), rel=1e-13)


def test_the_svm_copes_with_repeated_points():
    found = svm(np.array([[2.0], [2.0], [1.0], [1.0]]), Fraction(3, 4))
    assert found.primal == found.dual == Fraction(7, 16)
