"""The two-layer network f(x) = sum_j u_j sigma(a_j x + b_j), and its gradient.

`theta` stacks (a, b, u). Its entries may be floats, complex numbers or SymPy expressions.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Elementwise = Callable[[Array], Array]


def network(theta: Array, x: Array, sigma: Elementwise) -> Array:
    """f at each of the points x. If theta has a row a run, so has the result.

    >>> network(np.array([[2], [1], [10]]), np.array([0, 1]), np.square)
    array([10, 90])
    """
    a, b, u = theta[..., None]
    values: Array = (u * sigma(a * x + b)).sum(axis=-2)
    return values


def gradient(theta: Array, x: Any, sigma: Elementwise, slope: Elementwise) -> Array:
    """The derivatives of f(x) by a, b and u, stacked like theta. `slope` is sigma'."""
    a, b, u = theta
    by_b = slope(a * x + b) * u
    return np.array([by_b * x, by_b, sigma(a * x + b)])
