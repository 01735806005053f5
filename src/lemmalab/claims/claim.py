"""A claim, and the state of its cases once they are weighed."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lemmalab.claims.arguments import choice
from lemmalab.errors import InputError
from lemmalab.outcome import Evidence, Expected, Relation, Verdict

Array = NDArray[Any]
Row = Mapping[str, Any]
# Any control character, but a line break only where it splits a formula.
_ESCAPED = re.compile(r"[\x00-\x09\x0b-\x1f]|\A[^$]*(?:\$[^$]*\$[^$]*)*\$[^$]*\n[a-z]")


@dataclass(frozen=True)
class Weighing:
    """What a kind of claim makes of its cases, one row or entry a case."""

    keys: pd.DataFrame
    values: pd.DataFrame  # measured and bound; low and high too, if sampled
    status: Array
    faults: Array  # why a case is unusable, or ""
    badness: tuple[Array, ...]  # sort keys within a status, the first deciding; largest is worst
    method: str
    describe: Callable[[Row, str], str]  # the finding, from the worst case's values and place


@dataclass(frozen=True)
class Claim:
    """A statement with its cases, made by `inequality`, `probability` and their like."""

    name: str
    statement: str
    evidence: Evidence
    expected: Expected
    relation: Relation
    weigh: Callable[[float, int], Weighing] = field(repr=False)  # given error_rate and scale

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not re.fullmatch(r"[a-z][a-z0-9_]*", self.name):
            raise InputError(
                f"the claim name {self.name!r} must be lower-case letters, digits and _"
            )
        if not isinstance(self.statement, str) or not self.statement.strip():
            raise InputError(f"claim '{self.name}' needs a statement: one sentence, as text")
        if _ESCAPED.search(self.statement):
            raise InputError(
                f"the statement of claim '{self.name}' has a control character, which Python makes "
                r'of \b, \f, \n or \t in a TeX command: write it as r"..."'
            )
        choice("expected", self.expected, get_args(Expected))


def first_fault(checks: Mapping[str, Array]) -> Array:
    """For each case, the first complaint whose mask is set, or ""."""
    return np.select(list(checks.values()), list(checks), "")


def verdict(status: Array, faults: Array) -> Verdict:
    """One unusable case discredits the computation behind the others, refutations included."""
    if (faults != "").any():
        return "inconclusive"
    if (status == "refuted").any():
        return "refuted"
    if (status == "holds").any() and not (status == "inconclusive").any():
        return "holds"
    return "inconclusive"
