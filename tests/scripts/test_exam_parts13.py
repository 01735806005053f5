"""Values in the tables of the exam's parts 1 and 3 that are known from elsewhere."""

import math
from fractions import Fraction
from functools import cache
from pathlib import Path

import mpmath
import numpy as np
import pytest
from scipy import optimize, stats

import lemmalab as ll

SCRIPTS = Path(__file__).parents[2] / "scripts" / "exam"


@cache
def tables(experiment):
    return ll.run(SCRIPTS / f"{experiment}.py").tables


def test_the_named_data_sets_are_of_their_kinds():
    kinds = tables("logistic_minimiser")["sets"].set_index("data")["kind"]
    for kind in ("separable", "quasi-separable", "overlapping"):
        assert kinds[kind] == kind
    assert kinds["1 and 0"] == "quasi-separable"
    assert kinds["on a line"] == "overlapping"


def test_descent_ends_at_the_minimiser_of_the_points_on_a_line():
    # With a = θ₁ + θ₂, the margins are a, 2a and -a, and the least θ has norm |a|/√2.
    def slope(a):
        return 1 / (1 + math.exp(-a)) - 1 / (1 + math.exp(a)) - 2 / (1 + math.exp(2 * a))

    norms = tables("logistic_minimiser")["norms"].query("data == 'on a line'")["norm"]
    assert norms.iloc[-1] == pytest.approx(optimize.brentq(slope, 0, 5) / 2**0.5, rel=1e-10)


def test_descent_on_the_counterexample_follows_the_logarithm():
    # The step θ += 4/(1 + e^θ) makes e^θ grow by 4 a step, up to a logarithmic term.
    last = tables("logistic_minimiser")["norms"].query("data == '1 and 0'").iloc[-1]
    assert last["norm"] == pytest.approx(math.log(4 * last["k"]), abs=1e-3)


def test_the_norms_of_one_neuron_and_of_a_constant_density():
    # The ReLU has no odd harmonic above the first, which leaves N/2 + 2 of the N Fourier modes.
    norms = tables("network_norms")["norms"]
    neuron = norms.query("function == 'one neuron'")
    np.testing.assert_allclose(neuron["f1"], 1, rtol=1e-10)
    np.testing.assert_allclose(neuron["f2"], np.sqrt(neuron["N"] / 2 + 2), rtol=1e-10)
    constant = norms.query("function == 'constant density'")
    np.testing.assert_allclose(constant[["f1", "f2"]], 1, rtol=1e-10)


def test_the_two_lines_through_two_points():
    rows = tables("intercept")["coefficients"].query("data == 'two points'")
    assert rows["formula"].tolist() == [0, 1]
    assert rows["uncentred"].tolist() == [Fraction(1, 2), Fraction(1, 2)]


@pytest.mark.parametrize("lam", [-10.0, -0.1, 1.0])
def test_the_uniform_moment_generating_function_by_quadrature(lam):
    laws = tables("subgaussian_mean")["laws"].set_index(["laws", "n", "lambda"])["log_mgf"]
    edge = 0.5 * 3**0.5  # a standard deviation of 1/2
    mgf = mpmath.quad(lambda x: mpmath.exp(lam * x), [-edge, edge]) / (2 * edge)
    assert laws["uniform", 1, lam] == pytest.approx(math.log(mgf), rel=1e-10)


def test_the_curvatures_against_the_quadratic_formula():
    found = tables("strong_convexity")
    assert found["best"]["alpha"].tolist() == pytest.approx([1, 0.1])
    # The sum of the zzᵀ is [[6, 1], [1, 6]], whose least eigenvalue is 5.
    assert found["line"].set_index("t")["eigenvalue"][0.0] == pytest.approx(0.1 + 5 / 16)


def test_the_witness_of_non_convexity():
    assert tables("nonconvexity")["witness"].iloc[0].tolist() == [Fraction(9, 2), 2]


def test_the_path_in_the_plane_ends_at_the_projection_of_the_target():
    end = tables("unseen_directions")["plane"].query("start == 'exam'").iloc[-1]
    assert [end["w1"], end["w2"]] == pytest.approx([2, 1], rel=1e-10)


def test_the_distance_to_an_unseen_target_is_its_part_in_the_kernel():
    ends = tables("convergence")["ends"].set_index("data")
    assert ends["to_target"]["one input"] == pytest.approx(math.hypot(1 - 2, 3 - 1), rel=1e-10)


def test_the_tail_of_a_squared_norm_against_scipy_stats():
    for row in tables("random_start")["diagonal"].itertuples():
        law, epsilon = stats.chi2(row.m, scale=1 / row.m), (60 / row.m**2 / row.delta) ** 0.25
        assert row.lhs == pytest.approx(law.cdf(1 - epsilon) + law.sf(1 + epsilon), rel=1e-9)
