from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.spatial import Delaunay

from lemmalab.numerics.certificates import certifies, convex_weights, separation
from lemmalab.numerics.rationals import exactly, solve


def kind_by_enumeration(z):
    """In the plane, with entries in -2..2, each cone of directions has a point in -4..4."""
    margins = np.array(list(product(range(-4, 5), repeat=2))) @ z.T
    if (margins > 0).all(axis=1).any():
        return "separable"
    weakly = (margins >= 0).all(axis=1) & (margins > 0).any(axis=1)
    return "quasi-separable" if weakly.any() else "overlapping"


def test_the_kind_matches_enumeration():
    rng = np.random.default_rng(0)
    seen = set()
    for _ in range(120):
        z = rng.integers(-2, 3, size=(rng.integers(1, 6), 2))
        found = separation(z)
        assert found.kind == kind_by_enumeration(z)
        assert found.has_minimiser == (found.kind == "overlapping")
        seen.add(found.kind)
    assert len(seen) == 3


def test_certificates_are_exact_on_floats():
    rng = np.random.default_rng(1)
    overlapping = rng.normal(size=(40, 3))
    quasi = np.block([[overlapping, np.zeros((40, 1))], [rng.random((5, 4))]])
    for z, kind, separated in [(overlapping, "overlapping", 0), (quasi, "quasi-separable", 5)]:
        found = separation(z)
        assert (found.kind, sum(found.margins > 0)) == (kind, separated)
        for column in z.T:
            assert sum(Fraction(x) * w for x, w in zip(column, found.weights, strict=True)) == 0


def test_a_case_below_the_solvers_tolerance_is_refused():
    with pytest.raises(ArithmeticError, match="borderline"):
        separation([[1, 1e-14], [-1, 1e-14]])


@pytest.mark.parametrize(
    ("direction", "weights"), [([1], [0, 0]), ([0], [0, 0]), ([0], [1, 1]), ([0], [-2, -1])]
)
def test_false_certificates_fail(direction, weights):
    z = exactly([[1], [-2]])
    assert certifies(z, exactly([0]), exactly([2, 1]))
    assert not certifies(z, exactly(direction), exactly(weights))


def test_convex_weights_exist_inside_the_hull_only():
    rng = np.random.default_rng(2)
    points = rng.normal(size=(12, 2))
    for target in rng.normal(size=(30, 2)):
        weights = convex_weights(points, target)
        assert (weights is not None) == (Delaunay(points).find_simplex(target) >= 0)
        if weights is not None:
            assert (sum(weights), sum(weights > 0)) == (1, 3)
            assert list(weights @ exactly(points)) == [Fraction(x) for x in target]


def test_large_integers_do_not_overflow():
    assert exactly(np.array([2**62]))[0] * 4 == 2**64


def test_an_inconsistent_system_is_an_error():
    with pytest.raises(ArithmeticError, match="no solution"):
        solve(exactly([[1], [1]]), exactly([1, 2]))
