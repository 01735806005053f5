"""Stochastic gradient descent, many runs at once, for linear classifiers and two-layer networks.

`picks` says which point each step looks at. It is a generator, for independent uniform picks that
are drawn a piece at a time, or an array of indices with a row a step and a column a run.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from lemmalab.numerics.kernels import (
    INTERLEAVED,
    WIDTH,
    Floats,
    Picks,
    linear_steps,
    narrow_steps,
    network_steps,
    padded,
)

Source = np.random.Generator | NDArray[np.integer]
Schedule = Callable[[Floats], Floats]  # a value for each of the step numbers k = 1, 2, ...

_PICKS_AT_ONCE = 2**17  # half a megabyte, which stays in the cache


@dataclass(frozen=True)
class Progress:
    """The runs of a linear classifier after some steps. Each array has a row a run."""

    steps: int
    theta: Floats
    average: Floats  # of the iterates at which those steps were taken; NaN without weights
    closest: Floats  # for the hinge, the least |1 - margin| that a step has met
    kinks: NDArray[np.int64]  # and the number of steps at which it was 0


def linear_sgd(
    signed: Floats,
    start: Floats,
    picks: Source,
    stops: Iterable[int],
    *,
    loss: Literal["logistic", "hinge"],
    size: float | Schedule,
    ridge: float = 0.0,
    weight: float | Schedule = 0.0,
) -> Iterator[Progress]:
    """Minimise mean_i loss(z_i·theta) + ridge·|theta|², and report after each number of `stops`.

    The rows of `signed` are z_i = y_i x_i, and those of `start` are the runs' first iterates.
    `size` is the step size, and `weight` is an iterate's share in the average. The hinge's slope
    at its kink is taken as 0.

    >>> z, rng = np.array([[2.0]]), np.random.default_rng(0)
    >>> for now in linear_sgd(z, np.zeros((1, 1)), rng, [1, 5], loss="hinge", size=0.125):
    ...     print(now.steps, now.theta, now.kinks)
    1 [[0.25]] [0]
    5 [[0.5]] [3]
    """
    runs, p = start.shape
    if signed.shape[1] != p or p == 0:
        raise ValueError(f"the points have {signed.shape[1]} coordinates, and the start has {p}")
    hinge = {"logistic": False, "hinge": True}[loss]
    narrow = p <= WIDTH // 2
    steps = partial(narrow_steps, tuple(range(p))) if narrow else linear_steps
    z, theta, total = (padded(m.T if narrow else m) for m in (signed, start, np.zeros((runs, p))))
    watch = padded(np.full((2, runs), [[np.inf], [0]]))
    state = theta, total, watch, padded(np.zeros((WIDTH, INTERLEAVED)))
    done, mass = 0, 0.0
    for stop in stops:
        for piece in _pieces(picks, len(signed), runs, done, stop):
            sizes, weights = (_values(s, done, len(piece)) for s in (size, weight))
            steps(z, hinge, float(ridge), piece, sizes, weights, *state)
            done, mass = done + len(piece), mass + weights.sum()
        last, summed = ((m.T if narrow else m)[:runs, :p].copy() for m in (theta, total))
        closest, kinks = watch[:, :runs].copy()
        yield Progress(stop, last, summed / (mass or np.nan), closest, kinks.astype(np.int64))


def network_sgd(
    x: Floats,
    y: Floats,
    start: Floats,
    picks: Source,
    stops: Iterable[int],
    *,
    size: float,
    affine: bool = False,
) -> Iterator[Floats]:
    """Fit u·sigmoid(a x + b) to y by least squares, and give (a, b, u) after each of `stops`.

    `start` is (a, b, u) too, of shape (3, runs, width). An `affine` network has no sigmoid.
    """
    _, runs, width = start.shape
    x, y = np.array([x, y], dtype=np.float64)
    a, b, u = (padded(layer) for layer in start)
    real = padded(np.ones((1, width)))
    # Wide networks keep the CPU busy by themselves, and would crowd each other out of its cache.
    scratch, done = padded(np.zeros((1 + WIDTH * INTERLEAVED // width, width))), 0
    for stop in stops:
        for piece in _pieces(picks, len(x), runs, done, stop):
            network_steps(x, y, affine, piece, float(size), a, b, u, real, scratch)
        done = stop
        yield np.array([a[:, :width], b[:, :width], u[:, :width]])


def _values(schedule: float | Schedule, done: int, steps: int) -> Floats:
    values = schedule(np.arange(1.0, steps + 1) + done) if callable(schedule) else schedule
    return np.full(steps, values, dtype=np.float64)


def _pieces(picks: Source, points: int, runs: int, done: int, stop: int) -> Iterator[Picks]:
    """The picks of the steps from `done` to `stop`. They are checked, as the kernels trust them."""
    if stop < done:
        raise ValueError(f"the stops must not decrease, but {stop} follows {done}")
    length = max(1, _PICKS_AT_ONCE // runs)
    for first in range(done, stop, length):
        shape = min(length, stop - first), runs
        if isinstance(picks, np.random.Generator):
            yield picks.integers(points, size=shape, dtype=np.uint32)
            continue
        piece = np.ascontiguousarray(picks[first : first + shape[0]], dtype=np.uint32)
        if piece.shape != shape or piece.max() >= points:
            raise ValueError(f"picks must be {stop} rows of {runs} indices below {points}")
        yield piece
