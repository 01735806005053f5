"""From a claim to its verdict."""

import math
import sys
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from lemmalab.claims.claim import Claim, Row, Weighing, verdict
from lemmalab.claims.wording import count, place
from lemmalab.errors import InputError
from lemmalab.outcome import Case, Cell, Outcome, Status

SHOWN = 5
_WORST_FIRST: tuple[Status, ...] = ("refuted", "inconclusive", "holds", "out of reach", "vacuous")


@np.errstate(all="ignore")  # what is not finite becomes a fault of its case
def judge(claim: Claim, error_rate: float, scale: int) -> tuple[Outcome, pd.DataFrame]:
    """The outcome of a claim, and a table of all its cases, worst first."""
    if not 0 < error_rate < 1:
        raise InputError(f"error_rate must lie between 0 and 1, not {error_rate!r}")
    weighing = claim.weigh(error_rate, scale)
    faulty = weighing.faults != ""
    status = np.where(faulty, "inconclusive", weighing.status)
    rank = np.select([faulty, *(status == s for s in _WORST_FIRST)], range(len(_WORST_FIRST) + 1))
    order = np.lexsort([*(-key for key in reversed(weighing.badness)), rank])
    keys = weighing.keys.iloc[order].reset_index(drop=True)
    values = weighing.values.assign(status=status).iloc[order].reset_index(drop=True)
    shown = [(_row(keys, i), _row(values, i)) for i in range(min(SHOWN, len(order)))]
    counts = {s: n for s in _WORST_FIRST if (n := int((status == s).sum()))}

    if not shown:
        finding = "There are no cases to check."
    elif faulty.any():
        finding = (
            f"No verdict, since {weighing.faults[order[0]]}{place(shown[0][0])}. "
            f"Unusable: {faulty.sum():,} of {count(len(status), 'case')}."
        )
    else:
        finding = _finding(weighing, counts, *shown[0])
    outcome = Outcome(
        name=claim.name,
        statement=claim.statement,
        evidence=claim.evidence,
        expected=claim.expected,
        verdict=verdict(status, weighing.faults),
        relation=claim.relation,
        finding=finding,
        method=weighing.method,
        counts=counts,
        tightest=[_case(*rows) for rows in shown],
    )
    keys = keys.rename(columns=lambda name: f"{name} (key)" if name in values else name)
    return outcome, pd.concat([keys, values], axis=1)


def _finding(weighing: Weighing, counts: dict[Status, int], keys: Row, values: Row) -> str:
    if values["status"] == "vacuous":
        return "The bound says nothing in any of the cases, so nothing was tested."
    finding = weighing.describe(values, place(keys))
    if values["status"] != "refuted" and (unreached := counts.get("out of reach")):
        finding += f" Out of reach at this scale: {count(unreached, 'case')}."
    return finding


def _row(table: pd.DataFrame, index: int) -> dict[str, Any]:
    cells = {name: table[name].iloc[index] for name in table.columns}
    return {k: v.item() if isinstance(v, np.generic) else v for k, v in cells.items()}


def _case(keys: Row, values: Row) -> Case:
    low, high = (values.get(end, math.nan) for end in ("low", "high"))
    return Case(
        keys={name: _cell(value) for name, value in keys.items()},
        measured=_cell(values["measured"]),
        bound=_cell(values["bound"]),
        status=values["status"],
        low=low if math.isfinite(low) else None,
        high=high if math.isfinite(high) else None,
    )


def _cell(value: Cell | Fraction) -> Cell:
    """A value that strict JSON can hold."""
    if isinstance(value, bool | str):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    top, bottom = value.as_integer_ratio()
    if top and not sys.float_info.min < abs(Fraction(value)) < sys.float_info.max:
        return f"{Decimal(top) / bottom:.5e}"
    if bottom == 1:
        return top
    return str(value) if max(abs(top), bottom) < 10_000 else float(value)
