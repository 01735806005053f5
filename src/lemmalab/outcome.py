"""A judged claim as plain data: all that a report needs, with no scientific library."""

from dataclasses import dataclass
from typing import Any, Literal, Self

Cell = bool | int | float | str
Evidence = Literal["symbolic", "exact", "numeric", "sampled"]
Expected = Literal["holds", "refuted"]
Verdict = Literal["holds", "refuted", "inconclusive"]
Relation = Literal["<=", "<", ">=", ">", "=="]
Status = Literal["holds", "refuted", "inconclusive", "out of reach", "vacuous"]

# What a table remembers of its making, in `DataFrame.attrs`.
SEARCHED = "searched"  # from `search`: the number of points tried
UNSUMMED = "unsummed"  # from batches: the columns that do not grow with the scale


@dataclass(frozen=True)
class Case:
    """One row of a claim: `measured` should stand in the claim's relation to `bound`."""

    keys: dict[str, Cell]
    measured: Cell
    bound: Cell
    status: Status
    low: float | None = None  # confidence limits of `measured`, in a sampled claim
    high: float | None = None


@dataclass(frozen=True)
class Outcome:
    """A claim with its verdict. `statement`, `finding` and `method` are text with `$maths$`."""

    name: str
    statement: str
    evidence: Evidence
    expected: Expected
    verdict: Verdict
    relation: Relation
    finding: str  # how tight the bound is, the counterexample, or the scale that would decide
    method: str  # the tolerance and its reason, or the confidence limits used
    counts: dict[Status, int]  # how many cases have each status
    tightest: list[Case]  # the first few cases, worst first

    @property
    def as_expected(self) -> bool:
        return self.verdict == self.expected

    @property
    def cases(self) -> int:
        return sum(self.counts.values())

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Self:
        """The inverse of `dataclasses.asdict`."""
        cases: Any = [Case(**case) for case in fields["tightest"]]
        return cls(**dict(fields, tightest=cases))
