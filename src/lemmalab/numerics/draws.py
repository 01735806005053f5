"""Whole-array transforms of NumPy's uniform draws, several times faster than its own samplers."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

CHUNK = 2**14  # draws made at a time: the temporaries of a transform then stay in the cache


def summed(draw: Callable[[int], Floats], k: int, size: int, chunk: int = CHUNK) -> Floats:
    """`size` sums of `k` values of `draw` each, made a chunk at a time."""
    sums = np.zeros(size)
    for first in range(0, k, chunk):
        terms = min(chunk, k - first)
        rows = chunk // terms
        for start in range(0, size, rows):
            part = sums[start : start + rows]
            part += np.einsum("ij->i", draw(len(part) * terms).reshape(-1, terms))
    return sums


def half_words(rng: np.random.Generator, size: int) -> Floats:
    """Uniform integers in [-2³¹, 2³¹), two from each word of the generator."""
    return _words(rng, (size + 1) // 2).view(np.int32)[:size].astype(np.float64)


def heads(rng: np.random.Generator, flips: Integers) -> Integers:
    """The number of heads in so many flips of a fair coin: the set bits of a word, if they fit."""
    if flips.max(initial=0) > 64:
        return rng.binomial(flips, 0.5)
    bits = _words(rng, len(flips)) >> (64 - flips).astype(np.uint64)
    return np.asarray(np.bitwise_count(bits), dtype=np.int64)


def pareto(rng: np.random.Generator, index: float, size: int) -> Floats:
    """Draws with P(X ≥ x) = x^(-index) for x ≥ 1, by inversion."""
    return np.exp(_log_uniform(rng, size) * (-1 / index))


def student_t(rng: np.random.Generator, freedom: float, size: int) -> Floats:
    """Student's t by Bailey's formula, cos(angle)·√(ν(U^(-2/ν) - 1))."""
    radius = np.sqrt(freedom * np.expm1(_log_uniform(rng, size) * (-2 / freedom)))
    tangent = _half_tangent(rng, size)
    return radius * (2 / (1 + tangent * tangent) - 1)


def lognormal(rng: np.random.Generator, shape: float, size: int) -> Floats:
    """exp(shape·N) for standard normal N, which Box and Muller's formula gives in pairs."""
    pairs = (size + 1) // 2
    radius = np.sqrt(_log_uniform(rng, pairs) * (-2 * shape**2))
    tangent = _half_tangent(rng, pairs)
    chord = 2 * radius / (1 + tangent * tangent)
    normals: Floats = np.concatenate([chord - radius, chord * tangent])
    return np.exp(normals[:size])


def _words(rng: np.random.Generator, size: int) -> NDArray[np.uint64]:
    return rng.integers(2**64, size=size, dtype=np.uint64)


def _log_uniform(rng: np.random.Generator, size: int) -> Floats:
    return np.log(1 - rng.random(size))


def _half_tangent(rng: np.random.Generator, size: int) -> Floats:
    """t = tan(a/2) for a uniform angle a, so cos a = 2/(1 + t²) - 1 and sin a = 2t/(1 + t²).

    NumPy vectorises the tangent of doubles, and not their sine or cosine.
    """
    return np.tan(rng.random(size) * np.pi)
