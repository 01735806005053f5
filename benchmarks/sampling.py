"""Trials of the sample mean and of median-of-means, and exact tails far out of sampling's reach.

Every side returns the standardised errors √n·(θ - μ)/σ of independent trials, in float64.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import count

import jax
import jax.numpy as jnp
import numpy as np
from scipy.stats import ks_2samp
from workload import Workload

from lemmalab.numerics import laws
from lemmalab.numerics.estimators import errors
from lemmalab.numerics.tails import quantile, sum_masses, tail

jax.config.update("jax_enable_x64", True)

BLOCKS = 40  # about what a confidence of 99% asks for
P = Fraction(1, 10)

# Each law, with the way that NumPy and JAX each offer to draw it.
SAMPLERS = {
    laws.Gaussian(): (
        lambda rng, shape: rng.standard_normal(shape),
        lambda key, shape: jax.random.normal(key, shape),
    ),
    laws.Rademacher(): (
        lambda rng, shape: rng.integers(2, size=shape, dtype=bool),
        lambda key, shape: jax.random.bernoulli(key, jnp.float32(0.5), shape),
    ),
    laws.Uniform(): (
        lambda rng, shape: rng.uniform(-0.5, 0.5, shape),
        lambda key, shape: jax.random.uniform(key, shape, minval=-0.5, maxval=0.5),
    ),
    laws.StudentT(3): (
        lambda rng, shape: rng.standard_t(3, shape),
        lambda key, shape: jax.random.t(key, 3, shape),
    ),
    laws.Pareto(3): (
        lambda rng, shape: 1 + rng.pareto(3, shape),
        lambda key, shape: jax.random.pareto(key, 3, shape),
    ),
    laws.Lognormal(1): (
        lambda rng, shape: rng.lognormal(size=shape),
        lambda key, shape: jax.random.lognormal(key, shape=shape),
    ),
    laws.TwoPoint(P): (
        lambda rng, shape: rng.random(shape) < float(P),
        lambda key, shape: jax.random.bernoulli(key, float(P), shape),
    ),
    laws.ThreePoint(P): (
        lambda rng, shape: three_point(rng.random(shape)),
        lambda key, shape: three_point(jax.random.uniform(key, shape)),
    ),
}


def three_point(uniform):
    return (uniform < float(P)).astype("int8") - (uniform > float(1 - P)).astype("int8")


def plain_errors(xp, law, sample, blocks):
    """The estimator as its definition reads, on an array with a row for each trial."""
    trials, n = sample.shape
    means = sample.reshape(trials, blocks, -1).mean(axis=2, dtype=xp.float64)
    estimates = xp.median(means, axis=1) if blocks > 1 else means[:, 0]
    return (estimates - float(law.mean)) * math.sqrt(n / law.variance)


def same_law(ours: np.ndarray, theirs: np.ndarray) -> bool:
    # Rounding makes the atoms of a lattice law equal, however each side divided.
    return ks_2samp(ours.round(9), theirs.round(9), method="asymp").pvalue > 1e-6


def trials_of(law: laws.Law, n: int, blocks: int, trials: int, target: float) -> Workload:
    numpy_draw, jax_draw = SAMPLERS[law]
    our_rng, their_rng = np.random.Generator(np.random.SFC64(0)), np.random.default_rng(1)
    seeds = count()
    compiled = jax.jit(lambda key: plain_errors(jnp, law, jax_draw(key, (trials, n)), blocks))
    return Workload(
        f"{'Median-of-means' if blocks > 1 else 'Mean'}, {law.name}, n = {n:,}",
        lambda: errors(law, n, trials, our_rng, [blocks])[0],
        {
            "NumPy": lambda: plain_errors(np, law, numpy_draw(their_rng, (trials, n)), blocks),
            "JAX": lambda: np.asarray(compiled(jax.random.key(next(seeds)))),
        },
        same_law,
        target,
    )


def deep_tail(law: laws.Exact, blocks: int) -> Callable[[], float]:
    level = quantile(law, 1000, 1e-12, blocks)

    def from_scratch() -> float:
        sum_masses.cache_clear()
        return tail(law, 1000, level, blocks)

    return from_scratch


def workloads() -> Iterator[Workload]:
    for law in SAMPLERS:
        trials = 1000 if isinstance(law, laws.StudentT) else 4000  # JAX takes 1 ms a trial here
        for blocks in (1, BLOCKS):
            yield trials_of(law, 1000, blocks, trials, target=2)
    for law in (laws.Gaussian(), laws.Uniform(), laws.Pareto(3)):
        for n, blocks, trials in ((1, 1, 2 * 10**6), (10, 5, 200_000), (10**6, BLOCKS, 20)):
            yield trials_of(law, n, blocks, trials, target=1)
    tails = [deep_tail(law, m) for law in SAMPLERS if isinstance(law, laws.Exact) for m in (1, 10)]
    yield Workload(
        f"{len(tails)} exact tails of 1e-12, n = 1,000 (goal: under 50 ms each)",
        lambda: [compute() for compute in tails],
        peers={},
        agree=partial(np.allclose, rtol=0.01, atol=0),
    )
