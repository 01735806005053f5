"""Events T ≥ level, where T = n·(excess risk)/σ², as exact tables, sampled tables and markers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

import lemmalab as ll
from lemmalab.claims.limits import binomial
from lemmalab.numerics.estimators import hits
from lemmalab.numerics.laws import Exact, Law
from lemmalab.numerics.tails import Level, tail


@dataclass(frozen=True)
class Event:
    """`keys` name the event in a table, after its law."""

    law: Law
    n: int
    level: Level
    keys: Mapping[str, float]
    blocks: int = 1


def exact(events: Iterable[Event]) -> pd.DataFrame:
    """The probability of each event whose law allows it."""
    return pd.DataFrame(
        {"law": e.law.name, **e.keys, "probability": tail(e.law, e.n, e.level, e.blocks)}
        for e in events
        if isinstance(e.law, Exact)
    )


def sampled(events: Iterable[Event], trials: int, rng: np.random.Generator) -> ll.Tally:
    """The hits of each event. Neighbours that differ only in their level share their trials."""
    rows: list[dict[str, object]] = []
    for (law, n, blocks), neighbours in groupby(events, lambda e: (e.law, e.n, e.blocks)):
        group = list(neighbours)
        counts = hits(law, n, [event.level for event in group], trials, rng, blocks)
        for event, count in zip(group, counts, strict=True):
            rows.append({"law": law.name, **event.keys, "hits": count, "trials": trials})
    return ll.tally(rows, sums=["hits", "trials"])


def agreement(tables: ll.Tables, by: list[str] | None = None) -> ll.Claim:
    """The claim that the tables "sampled" and "exact" agree on the events that both have."""
    return ll.probability(
        "agreement",
        "Sampling agrees with the exact probability, wherever there is one.",
        tables["sampled"].merge(tables["exact"]),
        "==",
        "probability",
        margin=ll.Tolerance(relative=0.2, reason="sampling can settle it; a lost tail is 50%"),
        headroom=1,
        by=by,
    )


def draw_sampled(axes: Axes, rows: pd.DataFrame, x: str, **style: Any) -> None:
    """Markers with exact 95% limits, for the events that were seen."""
    seen = rows[rows["hits"] > 0]
    share = (seen["hits"] / seen["trials"]).to_numpy()
    low, high = binomial(seen["hits"].to_numpy(), seen["trials"].to_numpy(), 0.025)
    axes.errorbar(seen[x], share, [share - low, high - share], ls="", elinewidth=0.8, **style)


def shade_unseen(axes: Axes, trials: int) -> None:
    """Grey out the probabilities below one hit in all the trials."""
    bottom = axes.get_ylim()[0]
    if trials * bottom < 1:
        axes.axhspan(bottom, 1 / trials, color="0.93", lw=0, zorder=0)
    words = f"grey: under one hit in {trials:,} trials"
    axes.text(0.02, 0.02, words, color="0.35", size=7, transform=axes.transAxes)
