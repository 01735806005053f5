"""Call a script's `claims`, and judge each."""

from collections.abc import Iterable
from types import ModuleType

import pandas as pd

from lemmalab.claims.claim import Claim
from lemmalab.claims.judge import judge
from lemmalab.errors import InputError
from lemmalab.experiment.calls import call_with
from lemmalab.experiment.state import repeatable
from lemmalab.experiment.tables import NamedTables
from lemmalab.outcome import Outcome


def judge_all(
    script: ModuleType, tables: NamedTables, error_rate: float, scale: int
) -> dict[str, tuple[Outcome, pd.DataFrame]]:
    """The outcome of each claim, with all its cases."""
    judged = {}
    with repeatable(0):
        claims = call_with(script.claims, tables)
        if not isinstance(claims, Iterable):
            raise InputError(f"claims() must yield claims, but returned {type(claims).__name__}")
        for claim in claims:
            if not isinstance(claim, Claim):
                raise InputError(
                    "claims() must yield claims such as ll.inequality(...), "
                    f"but gave a {type(claim).__name__}"
                )
            if claim.name in judged:
                raise InputError(f"two claims are named '{claim.name}'")
            judged[claim.name] = judge(claim, error_rate, scale)
    if not judged:
        raise InputError("claims() gave no claim: is a `yield` missing?")
    return judged
