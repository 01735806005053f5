"""Linear algebra without rounding, on NumPy arrays of fractions."""

from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sympy import QQ
from sympy.polys.matrices import DomainMatrix

Rationals = NDArray[np.object_]


def exactly(values: ArrayLike) -> Rationals:
    """The same numbers as fractions. Every finite float is one, so nothing is rounded.

    >>> exactly([0.5, 3]).tolist()
    [Fraction(1, 2), Fraction(3, 1)]
    """
    # Through `object`, since a fraction of NumPy's integers overflows silently.
    cells = np.asarray(values).astype(object)
    return np.array([Fraction(x) for x in cells.flat], dtype=object).reshape(cells.shape)


def solve(matrix: Rationals, right: Rationals) -> Rationals:
    """A solution of `matrix @ x = right`, with zeros for the unknowns that are left free.

    >>> solve(exactly([[3, 0], [0, 0]]), exactly([1, 0])).tolist()
    [Fraction(1, 3), Fraction(0, 1)]
    """
    system = np.column_stack([matrix, right])
    rows = [[QQ(x.numerator, x.denominator) for x in row] for row in system]
    # Clearing the denominators first saves a gcd in every operation.
    reduced, pivots = DomainMatrix(rows, system.shape, QQ).rref(method="CD")
    if matrix.shape[1] in pivots:
        raise ArithmeticError("the linear system has no solution")
    x = exactly(np.zeros(matrix.shape[1]))
    for pivot, row in zip(pivots, reduced.to_list(), strict=False):
        x[pivot] = Fraction(int(row[-1].numerator), int(row[-1].denominator))
    return x


def into_kernel(matrix: Rationals, vector: Rationals) -> Rationals:
    """The point nearest to `vector` that `matrix` maps to exactly zero.

    >>> into_kernel(exactly([[1, 1]]), exactly([1, 0])).tolist()
    [Fraction(1, 2), Fraction(-1, 2)]
    """
    nearest: Rationals = vector - matrix.T @ solve(matrix @ matrix.T, matrix @ vector)
    return nearest
