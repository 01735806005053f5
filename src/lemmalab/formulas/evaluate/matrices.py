"""Linear algebra on arrays of numbers, exact where the entries are rational."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from flint import arb, arb_mat, fmpq
from numpy.typing import NDArray

from lemmalab.formulas.evaluate import functions
from lemmalab.formulas.evaluate.numbers import (
    NOUGHT,
    UNIT,
    Exceptional,
    Infinite,
    Number,
    Undecided,
    Undefined,
    as_float,
    as_integer,
    ball,
    each,
    effort,
    entries,
    magnitude,
    plain,
    sign,
    tamed,
    widened,
)

Matrix = NDArray[Any]
MAX_ENTRIES = 10_000


def filled(rows: int, columns: int, value: Number) -> Matrix:
    effort.spend(1 + rows * columns * (1 if rows * columns <= MAX_ENTRIES else 10**9))
    made = np.empty((rows, columns), dtype=object)
    made.fill(value)
    return made


def column(values: list[Number]) -> Matrix:
    made = filled(len(values), 1, NOUGHT)
    made[:, 0] = values
    return made


def diagonal(values: list[Number]) -> Matrix:
    made = filled(len(values), len(values), NOUGHT)
    np.fill_diagonal(made, values)
    return made


def identity(size: int) -> Matrix:
    made = filled(size, size, NOUGHT)
    np.fill_diagonal(made, UNIT)
    return made


def product(a: Matrix, b: Matrix) -> Matrix:
    effort.spend(2 + a.size * b.shape[1] // 4)
    return a.dot(b)  # type: ignore[no-any-return]


def inner(a: Matrix, b: Matrix) -> Number:
    effort.spend(2 + a.size // 4)
    return a.ravel().dot(b.ravel())


def eliminate(matrix: Matrix, columns: int) -> tuple[Matrix, list[int], Number]:
    """The reduced rows, the columns of their pivots, and the product of those with their sign.

    Only the first `columns` may hold a pivot. An entry that may be 0 is never one.
    """
    effort.spend(matrix.size * len(matrix) // 2 + 8 * len(matrix))
    rows, pivots, volume = [list(row) for row in matrix], list[int](), UNIT
    for place in range(columns):
        top = len(pivots)
        sizes = [ball(row[place]).abs_lower() for row in rows[top:]]
        if not sizes or not (largest := max(sizes)) > 0:
            continue
        best = top + sizes.index(largest)
        rows[top], rows[best] = rows[best], rows[top]
        volume = volume * rows[top][place] * (1 if best == top else -1)
        scale = UNIT / rows[top][place]
        pivot = [x * scale for x in rows[top]]
        rows = [[x - row[place] * y for x, y in zip(row, pivot, strict=True)] for row in rows]
        rows[top] = pivot
        pivots.append(place)
    return np.array(rows, dtype=object), pivots, volume


def _is_exact(matrix: Matrix) -> bool:
    return all(type(x) is fmpq for x in matrix.flat)


def inverse(matrix: Matrix) -> Matrix:
    size = len(matrix)
    rows, pivots, _ = eliminate(np.hstack([matrix, identity(size)]), size)
    if len(pivots) < size:
        raise Exceptional("singular")
    return rows[:, size:]


def determinant(matrix: Matrix) -> Number:
    _, pivots, volume = eliminate(matrix, len(matrix))
    if len(pivots) < len(matrix) and not _is_exact(matrix):
        raise Undecided
    return volume if len(pivots) == len(matrix) else NOUGHT


def independent_columns(matrix: Matrix) -> tuple[Matrix, list[int]]:
    rows, pivots, _ = eliminate(matrix, matrix.shape[1])
    if len(pivots) < min(matrix.shape) and not _is_exact(matrix):
        raise Undecided
    return rows[: len(pivots)], pivots


def pseudoinverse(matrix: Matrix) -> Matrix:
    """From a factorisation of full rank."""
    right, pivots = independent_columns(matrix)
    if not pivots:
        return matrix.T
    left = matrix[:, pivots]
    return reduce(product, (right.T, inverse(reduce(product, (left.T, matrix, right.T))), left.T))


def power(matrix: Matrix, exponent: Number) -> Matrix:
    if (count := as_integer(exponent)) is None:
        return spectral(lambda x: functions.power(x, exponent), matrix)
    effort.spend(count.bit_length() * matrix.size)
    total, base = identity(len(matrix)), inverse(matrix) if count < 0 else matrix
    for bit in f"{abs(count):b}":
        total = product(total, total)
        total = tamed(product(total, base) if bit == "1" else total)
    return total


def _balls(matrix: Matrix) -> arb_mat:
    effort.spend(10 + matrix.size * len(matrix))
    return arb_mat([[ball(x) for x in row] for row in matrix])


def exponential(matrix: Matrix) -> Matrix:
    effort.spend(30 * matrix.size)
    if not magnitude(matrix) < 1e9:
        raise Undecided
    return np.array(_balls(matrix).exp().tolist(), dtype=object)


def is_symmetric(matrix: Matrix) -> bool:
    """Whether it may be."""
    return all(ball(x).contains(0) for x in (matrix - matrix.T).flat)


def _eigen(matrix: Matrix) -> tuple[list[Number], Matrix]:
    """Of a symmetric matrix, the largest first. The residual bounds the error of each value."""
    effort.spend(40 + 3 * matrix.size)
    if all(plain(x) == 0 for x in (matrix - diagonal(list(matrix.diagonal()))).flat):
        order = sorted(range(len(matrix)), key=lambda i: -ball(matrix[i, i]).mid())
        return functions.ordered(list(matrix.diagonal()))[::-1], identity(len(matrix))[:, order]
    floats = each(as_float, matrix).astype(float)
    if not np.isfinite(floats).all():
        raise Undecided
    values, vectors = np.linalg.eigh(floats)
    basis = arb_mat(vectors.tolist())
    residual = _balls(matrix) * basis - basis * arb_mat(np.diag(values).tolist())
    error = 2 * len(matrix) * max(x.abs_upper() for x in residual.entries())
    enclosed = [arb(float(value), error.abs_upper()) for value in values[::-1]]
    return enclosed, np.array(basis.tolist(), dtype=object)[:, ::-1]


def _complex_eigenvalues(matrix: Matrix) -> list[Any]:
    effort.spend(60 * matrix.size)
    try:
        return list(_balls(matrix).eig(multiple=True))
    except ValueError:
        raise Undecided from None


def eigenvalues(matrix: Matrix) -> list[Number]:
    if is_symmetric(matrix):
        return _eigen(matrix)[0]
    values = _complex_eigenvalues(matrix)
    if not all(value.imag.contains(0) for value in values):
        raise Undefined("complex")
    return functions.ordered([value.real for value in values])[::-1]


def spectral_radius(matrix: Matrix) -> Number:
    return reduce(functions.larger, (abs(value) for value in _complex_eigenvalues(matrix)))


def singular_values(matrix: Matrix) -> list[Number]:
    tall = matrix if matrix.shape[0] >= matrix.shape[1] else matrix.T
    squares = _eigen(product(tall.T, tall))[0]
    return [functions.sqrt(x.nonnegative_part() if type(x) is arb else x) for x in squares]


def spectral(function: Callable[[Number], Number], matrix: Matrix) -> Matrix:
    """A monotone function of a symmetric matrix. Its error is that of the eigenvalues' images."""
    if not is_symmetric(matrix):
        raise Undefined("not symmetric")
    values, vectors = _eigen(matrix)
    images = [function(value) for value in values]
    found = reduce(product, (vectors, diagonal(images), vectors.T))
    if _is_exact(vectors):
        return found
    error = sum((ball(x).rad() + magnitude(x) * 2.0**-45 for x in images), arb(0))
    return np.asarray(widened(found, 4 * len(matrix) * error))


def triangular(matrix: Matrix) -> tuple[Matrix, list[Number]] | None:
    """L with a unit diagonal, and D, such that the matrix is L D Lᵀ; None unless it is ⪰ 0."""
    effort.spend(matrix.size * len(matrix))
    lower, pivots = identity(len(matrix)), []
    for place in range(len(matrix)):
        pivots.append(pivot := matrix[place, place])
        if sign(pivot) < 0 or (not sign(pivot) and any(map(sign, matrix[place:, place]))):
            return None
        if sign(pivot):
            lower[place + 1 :, place] = matrix[place + 1 :, place] / pivot
            matrix = matrix - product(lower[:, place : place + 1], matrix[place : place + 1])
    return lower, pivots


def norm(value: Any, order: Number, kind: str) -> Number:
    if kind == "nuclear":
        return sum(singular_values(value))
    if kind == "operator" and order == 2:
        return singular_values(value)[0]
    if kind == "operator":
        if not (order == 1 or type(order) is Infinite):
            raise Undecided
        lines = value.T if order == 1 else value
        return reduce(functions.larger, (norm(line, UNIT, "entries") for line in lines))
    values = entries(value)
    effort.spend(2 * len(values))
    if order == 2:
        return functions.sqrt(sum(map(functions.square, values)))
    if order == 0:
        return fmpq(sum(bool(functions.side(x)) for x in values))
    sizes = [functions.absolute(x) for x in values]
    if type(order) is Infinite:
        return reduce(functions.larger, sizes)
    return functions.power(sum(functions.power(x, order) for x in sizes), UNIT / order)
