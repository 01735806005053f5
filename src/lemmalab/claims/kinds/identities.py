"""A symbolic claim: SymPy reduces the difference to zero, or a point shows that it is not."""

from typing import Any

import numpy as np
import pandas as pd

from lemmalab.claims.claim import Assessment, Claim
from lemmalab.errors import InputError
from lemmalab.outcome import Expected
from lemmalab.outcome.phrases import Phrase, phrase


def identity(
    name: str, statement: str, lhs: Any, rhs: Any, *, expected: Expected = "holds"
) -> Claim:
    """Claim that two SymPy expressions, or matrices of one shape, are equal.

    Each entry is a case. It holds if the difference reduces to zero, and is refuted by a point
    that meets the symbols' assumptions. A symbol with no assumptions may be negative or complex.
    Write `Sum` and `Integral`, not `summation` and `integrate`: they are then evaluated directly
    as well, since SymPy's closed forms are sometimes wrong.

    The other arguments are as in `inequality`.

    >>> import sympy, lemmalab as ll
    >>> k, n = sympy.symbols("k n", integer=True, positive=True)
    >>> gauss = identity("gauss", "s", sympy.Sum(k, (k, 1, n)), n * (n + 1) / 2)
    >>> ll.judge(gauss)[0].verdict
    'holds'
    """
    left, right = _entries(lhs), _entries(rhs)
    if left.shape != right.shape:
        raise InputError(f"the sides have different shapes: {left.shape} and {right.shape}")
    return Claim(name, statement, "symbolic", expected, "==", lambda *_: _assess(left, right))


def _entries(side: Any) -> Any:
    import sympy

    try:
        if isinstance(side, list | tuple | np.ndarray | sympy.NDimArray):
            side = sympy.Matrix(side)
        side = sympy.sympify(side, strict=True)
        if isinstance(side, sympy.MatrixExpr):
            side = side.as_explicit()
    except (TypeError, ValueError) as error:
        raise InputError(
            f"a side must be a SymPy expression, or a matrix of a fixed size: {error}"
        ) from None
    entries = list(side) if isinstance(side, sympy.MatrixBase) else [side]
    for entry in entries:
        if not isinstance(entry, sympy.Expr):
            raise InputError(f"a side must be a SymPy expression, not {type(entry).__name__}")
        if floats := entry.atoms(sympy.Float):
            raise InputError(
                f"the identity has the rounded number {float(min(floats)):g} in it: "
                "write fractions as sympy.Rational(1, 2)"
            )
    return sympy.Matrix(*getattr(side, "shape", (1, 1)), entries)


def _assess(left: Any, right: Any) -> Assessment:
    from lemmalab.claims.symbolic.decide import decide
    from lemmalab.claims.symbolic.direct import has_binders

    decisions = list(map(decide, left, right))
    status = np.array([one.status for one in decisions], dtype=str)
    entries = [(i + 1, j + 1) for i, j in np.ndindex(left.shape)]
    several = len(entries) > 1

    def describe(row: int, _: Phrase | None) -> list[Phrase]:
        if several and status[row] == "holds":
            return [phrase("all reduce")]
        entry = phrase("in entry", row=entries[row][0], column=entries[row][1])
        return [decisions[row].finding | {"entry": entry if several else None}]

    keys = pd.DataFrame({"entry": map(str, entries)} if several else {}, index=range(len(entries)))
    words = {"holds": "0", "refuted": "not 0", "inconclusive": "unknown"}
    values = pd.DataFrame({"measured": [words[state] for state in status], "bound": "0"})
    undefined = [one.finding["key"] == "side undefined" for one in decisions]
    method = [phrase("sympy")]
    method += [phrase("evaluated directly")] if has_binders(left) or has_binders(right) else []
    return Assessment(
        keys, values, status, np.where(undefined, "side undefined", ""), (), method, describe
    )
