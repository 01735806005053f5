"""Call an author's function at a point, and hold it to returning two numbers."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from numbers import Integral, Rational
from typing import Any

import numpy as np

from lemmalab.claims.comparison import Comparison, as_float
from lemmalab.errors import InputError

Pair = tuple[float, float]


class SidesError(Exception):
    """What the function did wrong, as the end of a sentence about it."""


class StatementError(InputError):
    """A fault in what a claim states, and so at no point in particular."""


@dataclass
class Sides:
    """Gives `(lhs, rhs)` as floats, or exactly if both are rational; or None outside `where`."""

    function: Callable[..., Any]
    comparison: Comparison  # its precision becomes that of the coarsest float returned
    where: Callable[..., Any] | None = None

    def __call__(self, /, **arguments: Any) -> Pair | None:
        try:
            if self.where and not self.where(**arguments):
                return None
            returned = self.function(**arguments)
        except StatementError:
            raise
        except InputError as error:
            raise SidesError(f"failed: {error}") from error
        except Exception as error:
            raise SidesError(f"raised {type(error).__name__} ({error})") from error
        try:
            lhs, rhs = self.unpack(returned)
            if type(lhs) is not float or type(rhs) is not float:
                lhs, rhs = self._number(lhs), self._number(rhs)
        except (TypeError, ValueError, OverflowError):
            raise SidesError(f"must give two real numbers, but gave {returned!r:.80}") from None
        if isinstance(lhs, float) != isinstance(rhs, float):
            lhs, rhs = (
                x if x == 1 else as_float(x) for x in (lhs, rhs)
            )  # an exact 1 is no rounding
        if lhs != lhs or rhs != rhs:
            raise SidesError(f"returned NaN (lhs={lhs!r}, rhs={rhs!r})")
        return lhs, rhs

    def unpack(self, returned: Any) -> Any:
        return returned

    def _number(self, value: Any) -> Any:
        if isinstance(value, float):
            return float(value)
        if isinstance(value, np.ndarray | np.generic):
            if value.dtype.name in ("float16", "float32"):
                coarsest = min(self.comparison.precision, value.dtype.name)
                self.comparison = replace(self.comparison, precision=coarsest)
            value = value.item()
        if isinstance(value, Integral):
            return int(value)
        if isinstance(value, Rational):
            return Fraction(int(value.numerator), int(value.denominator))
        return float(value + 0)  # + 0 turns away text, which float() reads
