"""The risk, its minimisers and their excess risk, symbolically, for any law on a few atoms."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import sympy

import lemmalab as ll


def risk(theta: Any, law: list[tuple[Any, Any]]) -> Any:
    """E(θ - Z)², for a law given as pairs of an atom and its mass."""
    return sum(mass * (theta - z) ** 2 for z, mass in law)


def empirical(sample: Any) -> list[tuple[Any, Any]]:
    return [(z, sympy.Rational(1, len(sample))) for z in sample]


def minimiser(law: list[tuple[Any, Any]]) -> Any:
    """Where the derivative of the risk vanishes; the formula to be checked plays no part."""
    theta = sympy.Dummy("theta")
    slope, offset = sympy.Poly(sympy.diff(risk(theta, law), theta), theta).all_coeffs()
    return -offset / slope


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    theta, eta, p, q = sympy.symbols("theta eta p q", real=True)
    law = list(zip(sympy.symbols("a b c", real=True), (p, q, 1 - p - q), strict=True))
    mu = sum(mass * z for z, mass in law)
    v: Any = sum(mass * z**2 for z, mass in law) - mu**2
    best = minimiser(law)
    any_law = "for every law on three atoms"
    # A counterexample should be a law, so the pitfalls fix the masses.
    example = {p: sympy.Rational(1, 2), q: sympy.Rational(1, 4)}
    some_law = "on atoms $a, b, c$ of masses $1/2, 1/4, 1/4$"

    yield ll.identity(
        "decomposition",
        rf"$\mathcal{{R}}(\theta) = (\theta - \mu)^2 + v$, {any_law}.",
        risk(theta, law),
        (theta - mu) ** 2 + v,
    )
    yield ll.identity(
        "minimiser",
        rf"$\mathcal{{R}}'$ vanishes at $\mu$, where the risk is $v$, {any_law}.",
        [best, risk(best, law)],
        [mu, v],
    )
    samples = [sympy.symbols(f"z1:{n + 1}", real=True) for n in range(1, 7)]
    yield ll.identity(
        "empirical_minimiser",
        r"$\hat{\mathcal{R}}_n'$ vanishes at the sample mean, for every sample of $n \le 6$.",
        [minimiser(empirical(sample)) for sample in samples],
        [sum(sample) / len(sample) for sample in samples],
    )
    yield ll.identity(
        "excess",
        rf"$\mathcal{{R}}(\theta) - \mathcal{{R}}(\theta^*) = (\theta - \theta^*)^2$, {any_law}.",
        risk(theta, law) - risk(best, law),
        (theta - best) ** 2,
    )
    yield ll.identity(
        "any_reference",
        rf"$\mathcal{{R}}(\theta) - \mathcal{{R}}(\eta) = (\theta - \eta)^2$, {some_law}.",
        (risk(theta, law) - risk(eta, law)).xreplace(example),
        (theta - eta) ** 2,
        expected="refuted",
    )

    n, training, excess = 3, 0, 0
    for draws in product(law, repeat=n):
        sample, masses = zip(*draws, strict=True)
        fitted = sum(sample) / n
        training += math.prod(masses) * risk(fitted, empirical(sample))
        excess += math.prod(masses) * (fitted - best) ** 2
    yield ll.identity(
        "training_risk",
        rf"$\E \hat{{\mathcal{{R}}}}_n(\hat\theta_n) = v - v/n$, for $n = {n}$ and {any_law}.",
        training,
        v - v / n,
    )
    yield ll.identity(
        "unbiased_training_risk",
        rf"$\E \hat{{\mathcal{{R}}}}_n(\hat\theta_n) = v$, for $n = {n}$, {some_law}.",
        sympy.sympify(training).xreplace(example),
        v.xreplace(example),
        expected="refuted",
    )
    yield ll.identity(
        "mean_excess",
        rf"$\E (\hat\theta_n - \theta^*)^2 = v/n$, for $n = {n}$ and {any_law}.",
        excess,
        v / n,
    )
