"""Calls of the author's function, and what they returned."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from lemmalab.claims.search.domains import Domain
from lemmalab.errors import InputError

Point = tuple[float, ...]


@dataclass
class Record:
    """Evaluates `sides`, once for each point, and reports what goes wrong with its point."""

    sides: Callable[..., Any]
    domain: Mapping[str, Domain]
    seen: dict[Point, tuple[float, float]] = field(default_factory=dict)

    def __call__(self, point: Point) -> tuple[float, float]:
        if point not in self.seen:
            self.seen[point] = self._evaluate(dict(zip(self.domain, point, strict=True)))
        return self.seen[point]

    def _evaluate(self, arguments: dict[str, float]) -> tuple[float, float]:
        try:
            returned = self.sides(**arguments)
        except Exception as error:
            raise _failure(f"raised {type(error).__name__} ({error})", arguments) from error
        try:
            lhs, rhs = returned
            lhs, rhs = float(lhs + 0), float(rhs + 0)  # + 0 turns away text, which float() reads
        except (TypeError, ValueError, OverflowError):
            problem = f"must return two real numbers (lhs, rhs), but returned {returned!r:.80}"
            raise _failure(problem, arguments) from None
        if math.isnan(lhs) or math.isnan(rhs):
            raise _failure(f"returned NaN (lhs={lhs!r}, rhs={rhs!r})", arguments)
        return lhs, rhs


def _failure(problem: str, arguments: Mapping[str, float]) -> InputError:
    point = ", ".join(f"{name}={value!r}" for name, value in arguments.items())
    return InputError(f"at {point}, the function given to search() {problem}")


def violation(lhs: float, rhs: float) -> float:
    """How far lhs exceeds rhs, relative to the larger of them: from -2 to 2.

    An infinity on the safe side gives -2, and one on the wrong side, which may be an overflow, NaN.
    """
    if lhs == math.inf or rhs == -math.inf:
        return math.nan
    if lhs == -math.inf or rhs == math.inf:
        return -2.0
    size = max(abs(lhs), abs(rhs))
    return lhs / size - rhs / size if size else 0.0
