"""Whether labelled points can be separated: a linear programme finds out, fractions confirm it.

Throughout, row i of `signed` is z_i = y_i x_i, so that `signed @ theta` lists the margins.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linprog

from lemmalab.numerics.rationals import Rationals, exactly, into_kernel

Kind = Literal["separable", "quasi-separable", "overlapping"]


@dataclass(frozen=True)
class Separation:
    """Tucker's alternative: each point has either a positive margin or a positive weight.

    The margins z_i·direction and the weights are nonnegative, and sum_i weights_i z_i = 0. So
    whenever all margins of some theta are nonnegative, those of the weighted points are zero.
    """

    direction: Rationals
    margins: Rationals
    weights: Rationals

    @property
    def kind(self) -> Kind:
        if all(self.margins > 0):
            return "separable"
        return "quasi-separable" if any(self.margins > 0) else "overlapping"

    @property
    def has_minimiser(self) -> bool:
        """Whether the logistic loss attains its infimum. If not, it falls along `direction`."""
        return self.kind == "overlapping"


def separation(signed: ArrayLike) -> Separation:
    """Decide how far the points can be separated, with a certificate that is checked exactly.

    Raises ArithmeticError if the answer hangs on digits that the solver cannot see.

    >>> [separation(z).kind for z in ([[1], [2]], [[1], [0]], [[1], [-2]])]
    ['separable', 'quasi-separable', 'overlapping']
    """
    z = exactly(signed)
    n, p = z.shape
    # Maximise sum_i s_i with 0 <= s_i <= 1 and s_i <= z_i·theta. As theta can be scaled up, s_i
    # is 1 on each point that can be separated, and the multiplier is at least 1 on the others.
    found = linprog(
        np.r_[np.zeros(p), -np.ones(n)],
        A_ub=np.c_[-z.astype(float), np.eye(n)],
        b_ub=np.zeros(n),
        bounds=[(None, None)] * p + [(0, 1)] * n,
    )
    if found.x is None:
        raise ArithmeticError(f"the linear programme failed: {found.message}")
    direction, weights = exactly(found.x[:p]), exactly(np.zeros(n))
    if (stuck := found.x[p:] < 0.5).any():
        # The solver meets equalities only up to rounding; a projection makes them exact.
        direction = into_kernel(z[stuck].T @ z[stuck], direction)
        weights[stuck] = into_kernel(z[stuck].T, exactly(-found["ineqlin"].marginals[stuck]))
    if not certifies(z, direction, weights):
        raise ArithmeticError("the points are too close to a borderline case to be certified")
    return Separation(direction, z @ direction, weights)


def certifies(signed: Rationals, direction: Rationals, weights: Rationals) -> bool:
    """Whether a direction and weights meet all the conditions of a `Separation`."""
    margins = signed @ direction
    signs = (margins >= 0) & (weights >= 0) & (margins + weights > 0)
    return all(signs) and not any(weights @ signed)


def convex_weights(points: ArrayLike, target: ArrayLike) -> Rationals | None:
    """Exact weights that average d + 1 or fewer of the points to `target`, if any are found.

    >>> convex_weights([[0], [4]], [1]).tolist()
    [Fraction(3, 4), Fraction(1, 4)]
    """
    offsets = exactly(points) - exactly(target)
    n, d = offsets.shape
    # The simplex method ends on a vertex, which has at most d + 1 positive weights.
    equations = np.vstack([offsets.T.astype(float), np.ones(n)])
    found = linprog(np.zeros(n), A_eq=equations, b_eq=np.r_[np.zeros(d), 1], method="highs-ds")
    if found.x is None:
        return None
    weights, used = exactly(found.x), found.x != 0
    weights[used] = into_kernel(offsets[used].T, weights[used])
    return weights / weights.sum() if all(weights >= 0) and any(weights) else None
