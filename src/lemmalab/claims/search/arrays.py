"""Domains of vectors and matrices. A size is a number, or the name of an integer variable."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Context
from fractions import Fraction
from typing import Any

import numpy as np

from lemmalab.claims.claim import Array
from lemmalab.claims.search.domains import Domain, Grid, Range, reals
from lemmalab.errors import InputError

Size = int | str
MAX_ENTRIES = 400
_ENTRIES = reals(-10, 10)
_CONDITION = 1e10  # the inverse of a matrix nearer to singular has too few digits to judge by


@dataclass(frozen=True)
class Arrays(Domain):
    """Arrays made by `form` from one of free entries, of which `lower` ones use a triangle."""

    shape: tuple[Size, ...]
    entries: Range
    form: Callable[[Array], Array] = np.asarray
    lower: bool = False
    diagonal: Range | None = None  # of a triangular factor

    def __post_init__(self) -> None:
        if not isinstance(self.entries, Range):
            raise InputError("entries must be ll.reals(low, high) or ll.integers(low, high)")

    def ranges(self, others: Mapping[str, Domain]) -> tuple[Range, ...]:
        shape = [_largest(size, others) for size in self.shape]
        if math.prod(shape) > MAX_ENTRIES:
            raise InputError(f"a search's vector or matrix may have {MAX_ENTRIES} entries at most")
        if not self.lower:
            return (self.entries,) * math.prod(shape)
        cells = zip(*np.tril_indices(shape[0]), strict=True)
        return tuple(self.diagonal if i == j and self.diagonal else self.entries for i, j in cells)

    def build(self, numbers: Sequence[Any], others: Mapping[str, Any]) -> Array:
        """A smaller size than the largest leaves the last numbers unused."""
        shape = [others[size] if isinstance(size, str) else size for size in self.shape]
        kind = object if isinstance(numbers[0], Fraction) else float
        if not self.lower:
            return self.form(np.array(numbers[: math.prod(shape)], dtype=kind).reshape(shape))
        free = np.zeros(shape, dtype=kind)
        free[np.tri(shape[0], dtype=bool)] = numbers[: shape[0] * (shape[0] + 1) // 2]
        return self.form(free)

    def admits(self, value: Array) -> bool:
        if not self.diagonal:
            return True
        eigenvalues = np.linalg.eigvalsh(value)
        return bool(eigenvalues[-1] < _CONDITION * eigenvalues[0])

    def cell(self, numbers: Sequence[float], others: Mapping[str, Any]) -> str:
        """In exact arithmetic, so that what is printed lies in the domain."""
        return _text(self.build([Fraction(repr(x)) for x in numbers], others).tolist())


def _largest(size: Size, others: Mapping[str, Domain]) -> int:
    other = others.get(size) if isinstance(size, str) else Grid((size,))
    sizes: Sequence[Any] = other.values if isinstance(other, Grid) else [None]
    if isinstance(other, Range) and other.whole:
        sizes = [int(other.low), int(other.high)]
    if not all(isinstance(one, int | np.integer) and one >= 1 for one in sizes):
        raise InputError(
            f"the size {size!r} must be a positive integer, or the name of a variable that takes "
            "only such values"
        )
    return int(max(sizes))


def _text(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    exact = Fraction(value)
    decimal = Context(prec=15).divide(exact.numerator, exact.denominator)
    if decimal != exact and exact.denominator < 10**6:
        return str(exact)
    return repr(float(exact)).removesuffix(".0")


def vectors(size: Size, entries: Range = _ENTRIES) -> Arrays:
    """Vectors with this many entries, each in `entries`: by default, between -10 and 10.

    >>> import lemmalab as ll
    >>> ll.search(lambda x: (abs(x).sum(), np.linalg.norm(x)), x=vectors(2))["x"][0]
    '[1, 1]'
    """
    return Arrays((size,), entries)


def matrices(rows: Size, columns: Size, entries: Range = _ENTRIES) -> Arrays:
    """Matrices of this shape.

    >>> import lemmalab as ll
    >>> square = matrices(2, 2)
    >>> table = ll.search(lambda a: (0, np.trace(a @ a)), a=square)
    >>> bool(table["rhs"][0] < 0)
    True
    """
    return Arrays((rows, columns), entries)


def symmetric(size: Size, entries: Range = _ENTRIES) -> Arrays:
    """Symmetric matrices with this many rows.

    >>> import lemmalab as ll
    >>> table = ll.search(lambda a: (0, np.trace(a @ a)), a=symmetric(2))
    >>> bool(table["rhs"].min() >= 0)
    True
    """
    return Arrays((size, size), entries, lambda free: free + np.tril(free, -1).T, lower=True)


def positive_semidefinite(size: Size, largest: float = 3) -> Arrays:
    """Matrices LLᵀ, where L is triangular with entries under `largest` in size.

    They are all definite, so they have inverses, with condition numbers up to 1e10.

    >>> import lemmalab as ll
    >>> sides = lambda a: (np.linalg.det(a), a[0, 0] * a[1, 1])
    >>> table = ll.search(sides, a=positive_semidefinite(2))
    >>> ll.judge(ll.inequality("hadamard", "s", table, "lhs", "<=", "rhs"))[0].verdict
    'holds'
    """
    diagonal = replace(reals(0, largest), deepest=2)
    return Arrays((size, size), reals(-largest, largest), lambda x: x @ x.T, True, diagonal)


def simplex(size: Size) -> Arrays:
    """Vectors of positive entries that sum to 1.

    >>> import lemmalab as ll
    >>> ll.search(lambda p: (0.4, p @ p), p=simplex(3))["p"][0]
    '[1/3, 1/3, 1/3]'
    """
    return Arrays((size,), reals(0, 10), lambda weights: weights / weights.sum())
