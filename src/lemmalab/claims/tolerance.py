"""How far a measurement may stray, and why."""

import math
from dataclasses import dataclass
from numbers import Real

from lemmalab.errors import InputError
from lemmalab.outcome.phrases import Phrase, phrase


@dataclass(frozen=True)
class Tolerance:
    """An allowance of `absolute + relative * size`, with the reason for that much.

    As a `tolerance`, size is the larger of the two sides. As a `margin`, it is the bound.

    >>> Tolerance(relative=0.05, reason="the rival constant is twice as large").relative
    0.05
    """

    relative: float = 0.0
    absolute: float = 0.0
    reason: str = ""

    def __post_init__(self) -> None:
        for name in ("relative", "absolute"):
            amount = getattr(self, name)
            if not isinstance(amount, Real) or not 0 <= float(amount) < math.inf:
                raise InputError(f"{name}= must be a finite number, 0 or more, not {amount!r}")
            object.__setattr__(self, name, float(amount))
        if not isinstance(self.reason, str) or not self.reason.strip():
            raise InputError('a Tolerance needs reason="why this much": readers see it')

    def __bool__(self) -> bool:
        return bool(self.relative or self.absolute)

    def describe(self, key: str) -> Phrase:
        """As a "tolerance" or a "margin"."""
        amounts = {name: x for name in ("relative", "absolute") if (x := getattr(self, name))}
        amount = phrase(" and ".join(amounts) or "no amount", **amounts)
        return phrase(key, amount=amount, reason=self.reason.rstrip(". "))
