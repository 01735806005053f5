"""Do once what the steps of a write-up have in common, such as the instances of their givens.

A result that is used again is charged its work again. So a verdict is the same whichever steps were
checked before it, and only the time is saved.
"""

import math
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

from flint import ctx

from lemmalab.formulas.evaluate.numbers import NoResult, effort

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def replayed(most: int) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Keep so many results of a function of hashable, positional arguments.

    It must evaluate with a compiler that serves only such calls.
    """

    def decorate(function: Callable[..., Result]) -> Callable[..., Result]:
        @lru_cache(most)
        def recorded(arguments: tuple[Hashable, ...], limit: float, *_: object) -> tuple[Any, ...]:
            before = effort.spent, effort.limit, effort.call
            effort.spent, effort.limit, effort.call = 0, limit, object()
            try:
                return function(*arguments), None, effort.spent
            except NoResult as fault:  # kept without its traceback, which holds all the frames
                return fault.args, type(fault), effort.spent
            finally:
                effort.spent, effort.limit, effort.call = before

        @wraps(function)
        def replay(*arguments: Hashable) -> Any:
            limit = _rounded_down(effort.limit - effort.spent)
            result, fault, work = recorded(
                arguments, limit, ctx.prec, effort.thorough, effort.smooth
            )
            effort.spent += work
            if fault:
                raise fault(*result)
            return result

        return replay

    return decorate


def _rounded_down(work: float) -> float:
    """To six bits, so that calls with about as much left are the same call."""
    if work == math.inf:
        return work
    dropped = max(int(work).bit_length() - 6, 0)
    return int(work) >> dropped << dropped


class Same:
    """Values as an argument, equal only to the very same objects. Balls have no other equality."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.values, self._key = values, tuple((name, id(one)) for name, one in values.items())

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and self._key == other._key
