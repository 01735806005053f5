import math

import numpy as np

from lemmalab.numerics.networks import gradient, network


def test_each_run_is_the_sum_over_its_units():
    theta, xs = np.random.default_rng(0).normal(size=(3, 2, 4)), np.linspace(-1, 1, 5)
    expected = [
        [sum(u * math.tanh(a * x + b) for a, b, u in theta[:, run].T) for x in xs] for run in (0, 1)
    ]
    np.testing.assert_allclose(network(theta, xs, np.tanh), expected, atol=1e-14)


def test_the_gradient_matches_central_differences():
    theta, x, h = np.random.default_rng(1).normal(size=(3, 4)), np.array([0.7]), 1e-5
    slopes = [
        (network(theta + h * e, x, np.sin) - network(theta - h * e, x, np.sin))[0] / (2 * h)
        for e in np.eye(12).reshape(12, 3, 4)
    ]
    np.testing.assert_allclose(gradient(theta, 0.7, np.sin, np.cos).ravel(), slopes, atol=1e-9)
