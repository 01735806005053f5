"""Evaluate sums, products and integrals term by term and by quadrature.

SymPy's closed forms for them are sometimes wrong, so this uses none.
"""

import math
import warnings
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import mpmath
import sympy
from scipy.integrate import quad

_BINDERS = (sympy.Sum, sympy.Product, sympy.Integral)
_DIGITS = 30
_TERMS = 300  # of one finite sum that is written out exactly
_CONVERGED = 1e-7  # the largest relative error with which a value is of use

Function = Callable[..., Any]


class NoValueError(ArithmeticError):
    """The expression has no value here that can be trusted, or the budget is spent."""


def has_binders(expression: Any) -> bool:
    return bool(expression.has(*_BINDERS))


def written_out(expression: Any) -> Any:
    """With each short sum and product between two integers replaced by its terms."""
    if not has_binders(expression):
        return expression
    if isinstance(expression, sympy.Sum | sympy.Product):
        *inner, (index, low, high) = expression.limits
        if low.is_Integer and high.is_Integer and high - low < _TERMS:
            if high < low - 1:  # SymPy negates such a sum, where people take it to be empty
                raise NoValueError
            term = expression.func(expression.function, *inner) if inner else expression.function
            terms = [written_out(term.subs(index, k)) for k in range(low, high + 1)]
            return (sympy.Add if isinstance(expression, sympy.Sum) else sympy.Mul)(*terms)
    if isinstance(expression, _BINDERS):
        return expression
    return expression.func(*map(written_out, expression.args))


class Evaluator:
    """Gives numbers with their errors, until it has evaluated `budget` terms and integrands."""

    def __init__(self, budget: int) -> None:
        self.budget = budget

    def value(self, expression: Any) -> tuple[Any, float]:
        """Of an expression with no free symbols."""
        with mpmath.workdps(_DIGITS), warnings.catch_warnings(action="ignore"):
            try:
                outer, parts = self._split(expression, ())
                values, errors = (
                    zip(*(part() for part in parts), strict=True) if parts else ((), ())
                )
                found = outer(*values)
                moved = (
                    [*values[:i], values[i] + e, *values[i + 1 :]] for i, e in enumerate(errors)
                )
                error = sum(abs(outer(*near) - found) for near in moved) + 1e-20 * abs(found)
            except (
                ArithmeticError,
                NameError,
                NotImplementedError,
                TypeError,
                ValueError,
                mpmath.libmp.NoConvergence,
            ) as failure:
                raise NoValueError from failure
        if not mpmath.isfinite(found):
            raise NoValueError
        return found, float(error)

    def _split(self, expression: Any, variables: Sequence[Any]) -> tuple[Function, list[Function]]:
        """A function of the variables and of the outermost binders' values, and one for each."""
        binders: dict[Any, Any] = {}
        walk = sympy.preorder_traversal(expression)
        for part in walk:
            if isinstance(part, _BINDERS):
                binders.setdefault(part, sympy.Dummy())
                walk.skip()
        plain = expression.xreplace(binders).doit()
        outer = sympy.lambdify([*variables, *binders.values()], plain, "mpmath")
        return outer, [self._binder(binder, variables) for binder in binders]

    def _function(self, expression: Any, variables: Sequence[Any]) -> Function:
        outer, parts = self._split(expression, variables)

        def evaluate(*values: Any) -> Any:
            self.budget -= 1
            if self.budget < 0:
                raise NoValueError
            return outer(*values, *(part(*values)[0] for part in parts))

        return evaluate

    def _binder(self, binder: Any, variables: Sequence[Any]) -> Function:
        *inner, (index, *ends) = binder.limits
        if len(ends) != 2:
            raise NoValueError
        body = binder.func(binder.function, *inner) if inner else binder.function
        others = [sympy.Dummy() if one == index else one for one in variables]
        term = self._function(body, [*others, index])
        low, high = (self._function(end, variables) for end in ends)

        is_multiple = bool(variables) or has_binders(body)  # once is then all that can be afforded

        def evaluate(*values: Any) -> tuple[Any, float]:
            def at(x: Any) -> Any:
                return term(*values, mpmath.mpf(x))

            a, b = low(*values), high(*values)
            if isinstance(binder, sympy.Integral):
                found, error = _integral(
                    at, float(a), float(b), _frequency(body, index), is_multiple
                )
            else:
                found, error = _series(at, a, b, isinstance(binder, sympy.Product))
            if not error <= _CONVERGED * max(abs(found), 1):
                raise NoValueError
            # A nested sum or integral passes on no error of its own: allow the most that it has.
            return found, float(error + has_binders(body) * _CONVERGED * max(abs(found), 1))

        return evaluate


def _integral(
    f: Function, low: float, high: float, frequency: float, is_multiple: bool
) -> tuple[Any, float]:
    """Twice, on different pieces, since a rule may miss a peak or a kink and not know it."""
    f = cache(f)  # the real and the imaginary part are integrated in turn

    def over(cuts: list[float], accuracy: float) -> tuple[Any, float]:
        inside = sorted(
            {x for x in cuts if min(low, high) < x < max(low, high)}, reverse=low > high
        )
        options: Any = {"complex_func": True, "limit": 100, "epsabs": accuracy, "epsrel": accuracy}
        pieces = [
            quad(lambda x: complex(f(x)), *ends, **options)
            for ends in pairwise([low, *inside, high])
        ]
        total = sum(value for value, _ in pieces)
        return mpmath.mpmathify(total if total.imag else total.real), sum(abs(e) for _, e in pieces)

    first, error = over([0], 1e-8 if is_multiple else 1e-11)
    if is_multiple:
        return first, error
    if frequency and math.isinf(high - low) and error > _CONVERGED:
        return _oscillating(f, low, high, frequency)
    steps = (sign * 3.7**power for power in range(-3, 7) for sign in (1, -1))
    second, error = over([0, *steps], 1e-11)
    return second, error + abs(first - second)


def _oscillating(f: Function, low: float, high: float, frequency: float) -> tuple[Any, float]:
    with mpmath.workdps(15):
        found = mpmath.quadosc(f, [low, high], omega=frequency)
    # Extrapolation gives a value even to waves that never die down.
    far = max(abs(f(math.copysign(1e20, end) + 0.0)) for end in (low, high) if math.isinf(end))
    return found, 1e-9 + far


def _frequency(integrand: Any, x: Any) -> float:
    rates = [wave.args[0].diff(x) for wave in integrand.atoms(sympy.sin, sympy.cos)]
    return min(
        (abs(float(rate)) for rate in rates if rate.is_real and rate.is_number and rate),
        default=0.0,
    )


def _series(term: Function, low: Any, high: Any, is_product: bool) -> tuple[Any, float]:
    if mpmath.isfinite(low) and mpmath.isfinite(high):
        if low % 1 or high % 1 or high < low - 1:
            raise NoValueError
        terms = [term(k) for k in range(int(low), int(high) + 1)]
        found = mpmath.fprod(terms) if is_product else mpmath.fsum(terms)
        return found, 1e-25 * float(abs(found) if is_product else mpmath.fsum(terms, absolute=True))
    if is_product:
        logarithm, error = _series(lambda k: mpmath.log(term(k)), low, high, False)
        return mpmath.exp(logarithm), error * float(abs(mpmath.exp(logarithm)))
    if mpmath.isinf(low):
        left = _series(lambda k: term(-k), 1 if mpmath.isinf(high) else -high, mpmath.inf, False)
        right = _series(term, 0, high, False) if mpmath.isinf(high) else (0, 0.0)
        return left[0] + right[0], left[1] + right[1]
    # Extrapolation sums divergent series too, and may settle on a wrong value. So the terms must
    # die away, and the sum must not depend on where the extrapolation starts.
    head = [term(low + k) for k in range(200)]
    if max(map(abs, head[-10:])) > 0.9 * max(map(abs, head[90:100])):
        raise NoValueError
    rest = 1e4 * float(max(map(abs, head[-10:])))  # generous, for terms that fall so fast
    if rest <= 1e-10 * max(map(abs, head)):
        return mpmath.fsum(head), rest + 1e-22 * float(mpmath.fsum(head, absolute=True))
    for method in ("richardson+shanks", "levin", "euler-maclaurin"):
        with mpmath.workdps(15):
            first, second = (
                mpmath.fsum(head[:n]) + mpmath.nsum(term, [low + n, high], method=method)
                for n in (0, 11)
            )
        if abs(first - second) <= 1e-10 * max(abs(second), 1) and abs(second - sum(head)) < rest:
            return second, float(abs(first - second) + 1e-10 * abs(second))
    raise NoValueError
