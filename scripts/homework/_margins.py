"""The check of a max margin, which problems 1 and 3 share."""

import pandas as pd

import lemmalab as ll


def margin_bounds_agree(statement: str, summary: pd.DataFrame) -> ll.Claim:
    """The primal and the dual certificate enclose the squared margin, to eleven digits."""
    return ll.equality(
        "max_margin",
        statement,
        summary,
        "squared_margin_low",
        "squared_margin_high",
        by=[],
        tolerance=ll.Tolerance(relative=1e-11, reason="both certificates were found in floats"),
    )
