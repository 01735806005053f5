"""Gradient flow of a two-layer linear network f(x) = UᵀVx on a quadratic loss.

The weights are held side by side, as the m × (d + 1) matrix M = (U V). The flow is M' = -MA, with
A = [[0, ξᵀ], [ξ, 0]] and ξ = Σ(w - w*), where w = VᵀU is the predictor. The Gram matrix G = MᵀM
obeys the closed equation G' = -(AG + GA), whose size does not depend on the width m.

Leading axes are batch axes throughout: several starts, or several times.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.integrate import solve_ivp
from scipy.linalg import null_space

Array = NDArray[np.float64]

# DOP853's interpolant between steps can be a thousand times worse than its tolerance.
RTOL = 1e-12


@dataclass(frozen=True)
class Regression:
    """The inputs xᵢ, as the rows of `x`, with the noiseless labels xᵢᵀw*, where w* is `target`.

    >>> problem = Regression(np.array([[1.0, 1.0]]), target=np.array([2.0, 0.0]))
    >>> problem.minimum_norm.round(12), float(problem.loss(np.zeros(2)))
    (array([1., 1.]), 2.0)
    """

    x: Array
    target: Array

    @property
    def d(self) -> int:
        return len(self.target)

    @property
    def covariance(self) -> Array:
        """Σ, the mean of xᵢxᵢᵀ."""
        return self.x.T @ self.x / len(self.x)

    @property
    def kernel(self) -> Array:
        """An orthonormal basis of ker Σ, as columns."""
        return np.asarray(null_space(self.x), dtype=np.float64)

    @property
    def eigenvalues(self) -> Array:
        """The positive eigenvalues of Σ, least first."""
        return np.linalg.eigvalsh(self.covariance)[self.kernel.shape[1] :].astype(np.float64)

    @property
    def minimum_norm(self) -> Array:
        """Σ⁺Σw*, the shortest predictor that fits every label."""
        return self.target - self.kernel @ (self.kernel.T @ self.target)

    def loss(self, w: Array) -> Array:
        """Half the mean squared error of the predictor w."""
        residuals = (w - self.target) @ self.x.T
        return np.asarray((residuals**2).sum(axis=-1) / (2 * len(self.x)))

    def gradient(self, w: Array) -> Array:
        """ξ = Σ(w - w*), the gradient of the loss in w."""
        return (w - self.target) @ self.covariance


def orthonormal_start(m: int, d: int) -> Array:
    """The weights whose columns are the first d + 1 coordinate vectors of ℝᵐ."""
    if m <= d:
        raise ValueError(f"{d + 1} orthonormal columns need a width of at least {d + 1}, not {m}")
    return np.eye(m, d + 1)


def gaussian_starts(rng: np.random.Generator, m: int, d: int, count: int) -> Array:
    """`count` weight matrices with independent N(0, 1/m) entries."""
    return rng.standard_normal((count, m, d + 1)) / math.sqrt(m)


def gaussian_grams(rng: np.random.Generator, m: int, d: int, count: int) -> Array:
    """Matrices with the law of `gram(gaussian_starts(...))`, at a cost that does not grow with m.

    The law is Wishart's. By Bartlett's decomposition it is that of RᵀR/m, where R is upper
    triangular with N(0, 1) entries above a diagonal of χ variables with m, m - 1, ... degrees of
    freedom. R has min(m, d + 1) rows.
    """
    rows = np.arange(min(m, d + 1))
    factor = np.triu(rng.standard_normal((count, len(rows), d + 1)))
    factor[:, rows, rows] = np.sqrt(rng.chisquare(m - rows, (count, len(rows))))
    return gram(factor) / m


def gram(weights: Array) -> Array:
    """G = MᵀM = [[‖U‖², wᵀ], [w, VᵀV]]."""
    return weights.mT @ weights


def predictor(weights: Array) -> Array:
    """w = VᵀU."""
    return (weights[..., 1:].mT @ weights[..., :1])[..., 0]


def preconditioner(weights: Array) -> Array:
    """K = VᵀV + ‖U‖²I, the matrix in w' = -Kξ."""
    g = gram(weights)
    return g[..., 1:, 1:] + g[..., :1, :1] * np.eye(g.shape[-1] - 1, dtype=np.int64)


def velocity(problem: Regression, weights: Array) -> Array:
    """Minus the gradient of the loss in the weights: U' = -Vξ and V' = -Uξᵀ, side by side."""
    return -weights @ _coupling(problem.gradient(predictor(weights)))


def full_flow(problem: Regression, start: Array, times: ArrayLike, rtol: float = RTOL) -> Array:
    """The weights at the given increasing times, on a new first axis, from `start` at time 0."""
    return _integrate(lambda weights: velocity(problem, weights), start, times, rtol)


def gram_flow(problem: Regression, start: Array, times: ArrayLike, rtol: float = RTOL) -> Array:
    """The same for the Gram matrix, from `start` = G₀. The predictor is `[..., 0, 1:]` of it.

    >>> problem = Regression(np.eye(2), target=np.array([3.0, -1.0]))
    >>> gram_flow(problem, np.eye(3), [30.0])[-1, 0, 1:].round(8)
    array([ 3., -1.])
    """

    def field(g: Array) -> Array:
        half = g @ _coupling(-problem.gradient(g[..., 0, 1:]))
        return half + half.mT

    return _integrate(field, start, times, rtol)


def scalar_error(target: float, t: float) -> float:
    """(w* - w)/w* at time t in closed form, for d = 1, Σ = 1 and the orthonormal start.

    There w' = -2√(1 + w²)(w - w*), and y = w + √(1 + w²) solves the Riccati equation
    y' = 1 + 2w*y - y². Its solution is arranged so that a small w* causes no cancellation.
    """
    size, s = abs(target), math.hypot(1, target)
    root = size + s
    decay = (1 + size / (1 + s)) / (1 + 1 / root) * math.exp(-2 * s * t)
    q = size * decay
    return 2 * s * s * decay / ((1 + q) * (root - q / root))


def _coupling(xi: Array) -> Array:
    """A = [[0, ξᵀ], [ξ, 0]]."""
    size = xi.shape[-1] + 1
    a = np.zeros((*xi.shape[:-1], size, size), dtype=xi.dtype)
    a[..., 0, 1:] = a[..., 1:, 0] = xi
    return a


def _integrate(
    field: Callable[[Array], Array], start: Array, times: ArrayLike, rtol: float
) -> Array:
    """A whole batch is one system, so that Python's cost of a step is paid once."""
    grid = np.asarray(times, dtype=np.float64)
    if grid.tolist() == [0]:  # over an empty span, solve_ivp returns no state at all
        return start[None].astype(np.float64)
    solution = solve_ivp(
        lambda _, state: field(state.reshape(start.shape)).ravel(),
        (0.0, grid[-1]),
        start.ravel(),
        method="DOP853",
        t_eval=grid,
        rtol=rtol,
        atol=rtol / 10,
    )
    if not solution.success:
        raise ArithmeticError(f"the flow could not be integrated: {solution.message}")
    return np.asarray(solution.y.T, dtype=np.float64).reshape(len(grid), *start.shape)
