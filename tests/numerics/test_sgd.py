import os
import subprocess
import sys
import tracemalloc

import mpmath
import numpy as np
import pytest
from scipy.special import expit

from lemmalab.numerics.sgd import linear_sgd, network_sgd


def plain_linear(z, theta, picks, loss, size, ridge, dtype=float):
    """One run, as a student would write it. The average weighs iterate k by k."""
    z, theta = z.astype(dtype), theta.astype(dtype)
    total, closest = 0, np.inf
    for k, i in enumerate(picks, start=1):
        margin = z[i] @ theta
        total, closest = total + k * theta, min(closest, abs(1 - margin))
        slope = -expit(-margin) if loss == "logistic" else -1.0 * (margin < 1)
        theta = theta - size(k) * (slope * z[i] + 2 * ridge * theta)
    return theta, total / (k * (k + 1) / 2), closest


def plain_network(x, y, theta, picks, size, affine):
    for i in picks:
        a, b, u = theta
        z = a * x[i] + b
        hidden, slope = (z, 1) if affine else (expit(z), expit(z) * expit(-z))
        theta = theta - size * (u @ hidden - y[i]) * np.array([slope * u * x[i], slope * u, hidden])
    return theta


@pytest.mark.parametrize("loss", ["logistic", "hinge"])
@pytest.mark.parametrize(
    ("n", "p", "runs"), [(1, 1, 1), (5, 2, 11), (9, 4, 8), (9, 5, 3), (30, 20, 35), (300, 200, 2)]
)
def test_linear_runs_match_a_plain_loop(loss, n, p, runs):
    rng = np.random.default_rng(p)
    z, start = rng.normal(size=(n, p)), rng.normal(size=(runs, p))
    picks = rng.integers(n, size=(150, runs))

    def size(k):
        return 1 / (p + k)

    options = {"loss": loss, "size": size, "ridge": 0.1, "weight": lambda k: k}
    for now in list(linear_sgd(z, start, picks, [1, 40, 150], **options)):
        for r in range(runs):
            theta, average, closest = plain_linear(
                z, start[r], picks[: now.steps, r], loss, size, 0.1
            )
            np.testing.assert_allclose(now.theta[r], theta, rtol=0, atol=1e-12)
            np.testing.assert_allclose(now.average[r], average, rtol=0, atol=1e-12)
            if loss == "hinge":
                assert now.closest[r] == pytest.approx(closest, abs=1e-12)


@pytest.mark.parametrize("p", [1, 20])
def test_hits_of_the_kink_are_counted_for_each_run(p):
    z, start = np.eye(1, p), np.outer([0, 0.5, 0.125, 2], np.eye(1, p))
    (end,) = linear_sgd(z, start, np.zeros((10, 4), int), [10], loss="hinge", size=0.25)
    assert end.kinks.tolist() == [6, 8, 0, 0]
    assert end.closest.tolist() == [0, 0, 0.125, 1]


@pytest.mark.parametrize("p", [2, 20])
@pytest.mark.parametrize("size", [lambda k: 0.5 + 0 * k, lambda k: 5 / k], ids=["fixed", "1/k"])
def test_long_regularised_runs_stay_accurate(p, size):
    """The fixed step shrinks theta by 0.9^140000 in all, far below the least float."""
    rng = np.random.default_rng(3)
    z, start, steps = rng.normal(size=(30, p)), rng.normal(size=(1, p)), 140_000
    picks = rng.integers(30, size=(steps, 1))
    (end,) = linear_sgd(z, start, picks, [steps], loss="hinge", size=size, ridge=0.1)
    theta, _, _ = plain_linear(z, start[0], picks[:, 0], "hinge", size, 0.1, np.longdouble)
    np.testing.assert_allclose(end.theta[0], theta.astype(float), rtol=0, atol=1e-12)


def test_the_sigmoid_is_right_to_a_few_units_in_the_last_place():
    x = np.r_[np.linspace(-699, 699, 701), np.linspace(-2, 2, 701), -1e300, 1e300, np.nan]
    # With z = (1, 1) and theta = (-x, 0), a unit step puts sigmoid(x) in the second coordinate.
    picks = np.zeros((1, len(x)), int)
    (end,) = linear_sgd(np.ones((1, 2)), np.c_[-x, 0 * x], picks, [1], loss="logistic", size=1)
    with mpmath.workdps(40):
        exact = [float(mpmath.sigmoid(value)) for value in x[:-3]]
    np.testing.assert_allclose(end.theta[:, 1], [*exact, 0, 1, np.nan], rtol=7e-16, atol=1e-304)


@pytest.mark.parametrize("affine", [False, True])
@pytest.mark.parametrize(("width", "runs"), [(1, 1), (8, 40), (50, 7), (1000, 2)])
def test_network_runs_match_a_plain_loop(width, runs, affine):
    rng = np.random.default_rng(width)
    (x, y), start = rng.normal(size=(2, 30)), rng.normal(size=(3, runs, width))
    picks, size = rng.integers(30, size=(100, runs)), 0.02 / width
    _, end = network_sgd(x, y, start, picks, [30, 100], size=size, affine=affine)
    for r in range(runs):
        expected = plain_network(x, y, start[:, r], picks[:, r], size, affine)
        np.testing.assert_allclose(end[:, r], expected, rtol=0, atol=1e-12)


def test_drawn_picks_are_uniform_and_independent_between_runs():
    # On the axes, with no margin reaching 1, theta counts how often each point was picked.
    rng = np.random.default_rng(0)
    (end,) = linear_sgd(np.eye(5), np.zeros((400, 5)), rng, [1000], loss="hinge", size=2**-20)
    counts = end.theta * 2**20
    assert (counts.sum(axis=1) == 1000).all()
    # Binomial(1000, 1/5), to five standard errors.
    np.testing.assert_allclose(counts.mean(axis=0), 200, atol=3.2)
    np.testing.assert_allclose(counts.var(axis=0), 160, atol=57)


def test_memory_does_not_grow_with_the_steps():
    def peak(steps):
        tracemalloc.start()
        rng = np.random.default_rng(0)
        list(linear_sgd(np.eye(2), np.zeros((64, 2)), rng, [steps], loss="hinge", size=0.1))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    list(linear_sgd(np.eye(2), np.eye(2), np.eye(2, dtype=int), [1], loss="hinge", size=0.1))
    assert peak(200_000) < 1.1 * peak(10_000)


@pytest.mark.parametrize(
    ("picks", "stops", "p"),
    [([[2]], [1], 2), ([[-1]], [1], 2), ([[0]], [2], 2), ([[0]], [1, 0], 2), ([[0]], [1], 3)],
)
def test_bad_arguments_never_reach_the_kernel(picks, stops, p):
    with pytest.raises(ValueError, match=r"picks|stops|coordinates"):
        list(linear_sgd(np.eye(2), np.zeros((1, p)), np.array(picks), stops, loss="hinge", size=1))


BITS = """
import hashlib, numpy as np
from lemmalab.numerics.sgd import linear_sgd, network_sgd
rng = np.random.default_rng(0)
for p in (2, 20):
    z = rng.random((30, p)) - 0.5
    (end,) = linear_sgd(z, z[:9], rng, [500], loss="logistic", size=0.3, ridge=0.01)
    print(hashlib.sha256(end.theta.tobytes()).hexdigest())
(end,) = network_sgd(z[:, 0], z[:, 1], z.reshape(3, 4, 50), rng, [500], size=0.01)
print(hashlib.sha256(end.tobytes()).hexdigest())
"""


def test_a_cpu_without_wide_vectors_gives_the_same_bits(tmp_path, capsys):
    exec(BITS, {})
    plain = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    other = subprocess.check_output([sys.executable, "-c", BITS], env=os.environ | plain, text=True)
    assert other == capsys.readouterr().out
