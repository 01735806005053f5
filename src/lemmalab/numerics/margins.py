"""The maximum-margin direction and the SVM's optimum, each with a dual certificate in fractions.

Row i of `signed` is z_i = y_i x_i, so that `signed @ theta` lists the margins.
"""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import lsq_linear, nnls

from lemmalab.numerics.rationals import Rationals, exactly, solve

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class MaxMargin:
    """The unit vector whose least margin is greatest, and exact limits on that margin's square."""

    direction: Floats
    squared_low: Fraction  # attained by `direction`
    squared_high: Fraction  # |v|² for an average v of the z_i: no unit vector's margins all pass it

    @property
    def margin(self) -> float:
        return float(np.sqrt(float(self.squared_low)))


def max_margin(signed: Floats) -> MaxMargin:
    """Maximise min_i z_i·w over |w| = 1. The points must be separable.

    >>> round(max_margin(np.array([[3.0, 4.0], [3.0, -1.0]])).margin, 12)
    3.0
    """
    n, p = signed.shape
    # Scaled to sum to 1, these weights give the point of the convex hull nearest to 0.
    weights, _ = nnls(np.vstack([signed.T, np.ones(n)]), np.r_[np.zeros(p), 1])
    # That point is the direction, but a small one comes from cancellation; this loses less.
    support = signed[weights > 0]
    theta = np.linalg.lstsq(support, np.ones(len(support)))[0]
    z, w, shares = exactly(signed), exactly(theta), exactly(weights)
    least, nearest = min(z @ w), shares @ z / shares.sum()
    if least <= 0:
        raise ArithmeticError("no direction was found that makes every margin positive")
    return MaxMargin(theta / np.linalg.norm(theta), least**2 / (w @ w), nearest @ nearest)


@dataclass(frozen=True)
class Svm:
    """A primal and a dual point, with primal >= optimum >= dual. No gap means both are optimal."""

    theta: Rationals
    multipliers: Rationals  # s_i in [0, 1]: 1 below the kink, 0 above it
    margins: Rationals
    primal: Fraction
    dual: Fraction


def svm_objective(signed: Floats, ridge: float, theta: Floats) -> Floats:
    """mean_i max(0, 1 - z_i·theta) + ridge·|theta|², for each row of `theta`."""
    value: Floats = np.maximum(0, 1 - theta @ signed.T).mean(axis=-1) + ridge * (theta**2).sum(-1)
    return value


def svm(signed: Floats, ridge: Fraction) -> Svm:
    """Minimise `svm_objective` by its dual: max over s in [0, 1]^N of mean(s) - ridge·|theta|²,
    where theta = sum_i s_i z_i/(2 ridge N).

    Floats find which points lie below, on and above the kink. The rest is solved in fractions.

    >>> best = svm(np.array([[2.0], [1.0]]), Fraction(3, 4))
    >>> best.theta[0], best.primal, best.dual
    (Fraction(1, 2), Fraction(7, 16), Fraction(7, 16))
    """
    n = len(signed)
    z, scale = exactly(signed), 1 / (2 * ridge * n)
    rough = _svm_multipliers(signed * np.sqrt(float(scale)))
    s = exactly(rough)
    if (kink := (rough > 0) & (rough < 1)).any():
        s[kink] += solve(z[kink] @ z[kink].T * scale, 1 - z[kink] @ (s @ z * scale))
    s = exactly(np.clip(s, 0, 1))  # whatever came out, the dual value is a lower bound
    theta = s @ z * scale
    margins, penalty = z @ theta, ridge * (theta @ theta)
    hinge = exactly(np.maximum(0, 1 - margins))
    return Svm(theta, s, margins, hinge.sum() / n + penalty, s.sum() / n - penalty)


def _svm_multipliers(scaled: Floats) -> Floats:
    """Minimise |scaledᵀs|²/2 - sum(s) over [0, 1]^N, by proximal steps.

    The proximal term absorbs the linear one, so that each step is a bounded least-squares problem.
    """
    n, p = scaled.shape
    stiffness = 1e-2  # small, so that a step goes most of the way; its square weighs the term
    matrix, s = np.vstack([scaled.T, stiffness * np.eye(n)]), np.zeros(n)
    for _ in range(100):
        target = np.r_[np.zeros(p), stiffness * s + 1 / stiffness]
        found = lsq_linear(matrix, target, bounds=(0, 1), method="bvls", tol=1e-15)
        previous, s = s, np.where(found.active_mask == 0, found.x, found.active_mask > 0)
        if np.abs(s - previous).max() < 1e-9:  # enough to tell which bounds are met
            break
    return s
