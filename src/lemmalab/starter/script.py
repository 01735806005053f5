"""Hoeffding's bound for a fair coin, against simulated flips."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import lemmalab as ll


class Params(ll.Params):
    flips: int = ll.Field(default=100, ge=1)
    trials: int = ll.Field(default=20_000, ge=1)


def sample(params: Params, rng: np.random.Generator) -> ll.Tallies:
    n = params.flips
    excess = rng.binomial(n, 0.5, size=params.trials) - n / 2
    rows = [
        {"n": n, "t": t, "hits": np.sum(excess >= n * t), "trials": params.trials}
        for t in (0.025, 0.05, 0.075, 0.1, 0.125, 0.15)
    ]
    return {"tails": ll.tally(rows, sums=["hits", "trials"])}


def with_bound(tails: pd.DataFrame) -> pd.DataFrame:
    return tails.assign(bound=np.exp(-2 * tails["n"] * tails["t"] ** 2))


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    tails = with_bound(tables["tails"])
    statement = r"$\Pr(\bar X_n - 1/2 \ge t) \le e^{-2nt^2}$"
    yield ll.probability("hoeffding", statement, tails, "<=", "bound")

    too_bold = tails.assign(bound=tails["bound"] ** 4)
    statement = r"$\Pr(\bar X_n - 1/2 \ge t) \le e^{-8nt^2}$"
    yield ll.probability("half_range", statement, too_bold, "<=", "bound", expected="refuted")


def plot(tables: ll.Tables, figure: Figure) -> None:
    tails = with_bound(tables["tails"])
    axes = figure.subplots()
    axes.semilogy(tails["t"], tails["hits"] / tails["trials"], "o-", label="measured")
    axes.semilogy(tails["t"], tails["bound"], "--", label="Hoeffding")
    axes.set(xlabel="$t$", ylabel="probability of an excess of $t$")
    axes.legend()
