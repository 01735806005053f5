"""How often a Gaussian projection to k dimensions distorts a unit vector's squared length."""

import numpy as np

import lemmalab as ll


class Params(ll.Params):
    trials: int = ll.Field(default=20_000, ge=1)


def distorted(k, epsilon, trials, rng):
    images = rng.normal(scale=1 / np.sqrt(k), size=(trials, k))  # each row is an Ax
    return abs(np.sum(images**2, axis=1) - 1) >= epsilon


@ll.claim(k=[25, 50, 75, 100], epsilon=0.5)
def lemma(k, epsilon, params, rng):
    r"""$p_k \le 2e^{-k\varepsilon^2/8}$"""
    return distorted(k, epsilon, params.trials, rng), "<=", 2 * np.exp(-k * epsilon**2 / 8)


@ll.claim(k=[25, 50, 75, 100], epsilon=0.5, expected="refuted")
def gaussian_tail(k, epsilon, params, rng):
    r"""$p_k \le 2e^{-k\varepsilon^2/2}$"""
    return distorted(k, epsilon, params.trials, rng), "<=", 2 * np.exp(-k * epsilon**2 / 2)
