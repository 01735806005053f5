"""Claims about a rate: the least-squares slope of log y against log x."""

from typing import Literal

import numpy as np
import pandas as pd

from lemmalab.claims import arguments
from lemmalab.claims.arguments import Columns
from lemmalab.claims.claim import Array, Claim, Row, Weighing
from lemmalab.claims.statistics import limits
from lemmalab.claims.statistics.histograms import COLUMNS, Bins, checked_level, groups
from lemmalab.claims.statistics.intervals import Target, trials_phrase, weigh_intervals
from lemmalab.claims.tolerance import Tolerance
from lemmalab.claims.wording import digits_apart, lead, maths, text
from lemmalab.errors import InputError
from lemmalab.outcome import Expected


def rate(
    name: str,
    statement: str,
    cases: pd.DataFrame,
    x: str,
    y: str,
    *,
    exponent: float,
    margin: Tolerance,
    relation: Literal["<=", ">=", "=="] = "==",
    expected: Expected = "holds",
    by: Columns = None,
) -> Claim:
    """Claim that a deterministic `y` goes as `x ** exponent`, with one fit for each group of `by`.

    With no `by`, the whole table is one fit. A fit needs three values of x. `relation="<="`
    claims an exponent of at most that.
    """
    cases = arguments.table(cases)
    arguments.floats(cases, x), arguments.floats(cases, y)
    names = arguments.keys(cases, () if by is None else by, ())
    series = list(groups(cases, names))
    target = _target(relation, exponent, margin, len(series))
    slopes, faults = np.full(len(series), np.nan), np.full(len(series), "", dtype=object)
    for i, (_, rows) in enumerate(series):
        xs, ys = arguments.floats(rows, x), arguments.floats(rows, y)
        faults[i] = _x_fault(xs, x) or _log_fault(ys, y)
        if not faults[i] and len(set(xs)) < len(xs):
            faults[i] = f"rows repeat a value of {text(x)} (separate the series with by=)"
        if not faults[i]:
            slopes[i] = _weights(xs) @ np.log(ys)

    def describe(case: Row, place: str) -> str:
        digits = min(digits_apart(case["measured"], case["bound"]), 5)
        fitted, claimed = maths(case["measured"], digits), maths(case["bound"], digits)
        sides = f"the fitted exponent is {fitted}, against a claimed {claimed}."
        if case["status"] == "refuted":
            return f"Counterexample{place}: {sides}"
        return lead("Furthest", place, sides)

    weighing = Weighing(
        keys=pd.DataFrame([keys for keys, _ in series], columns=names.columns),
        values=pd.DataFrame({"measured": slopes, "bound": target.bound}),
        status=target.status(slopes, slopes),
        faults=faults,
        badness=(target.excess(slopes).round(9),),
        method=f"Least-squares slope on logarithmic axes.{target.describe()}",
        describe=describe,
    )
    return Claim(name, statement, "numeric", expected, relation, lambda *_: weighing)


def quantile_rate(
    name: str,
    statement: str,
    histogram_table: pd.DataFrame,
    x: str,
    *,
    level: float = 0.5,
    exponent: float,
    margin: Tolerance,
    relation: Literal["<=", ">=", "=="] = "==",
    expected: Expected = "holds",
    by: Columns = None,
) -> Claim:
    """Claim that a quantile of a positive sampled value goes as `x ** exponent`.

    The table has a histogram for each x in each group of `by` (by default, its other keys). The
    exponent's limits are the extreme slopes that exact limits on the quantiles allow.
    """
    table = arguments.table(histogram_table)
    level = checked_level(level)
    for column in (x, *COLUMNS):
        arguments.floats(table, column)
    names = arguments.keys(table, by, (x, *COLUMNS))
    series = list(groups(table, names))
    target = _target(relation, exponent, margin, len(series))
    points = [
        {key[x]: Bins.of(part) for key, part in groups(rows, rows[[x]])} for _, rows in series
    ]
    faults = np.array([_histograms_fault(bins, x) for bins in points], dtype=object)
    trials = np.array([one.below[-1] for bins in points for one in bins.values()])
    method = (
        f"Slopes allowed by exact binomial limits on the {maths(level)} quantile, "
        f"from {trials_phrase(trials)} a point."
    )

    def weigh(error_rate: float, scale: int) -> Weighing:
        risk = limits.shared_risk(error_rate, len(trials))

        def fits(growth: int) -> Array:
            return np.reshape([_slopes(bins, level, risk, growth) for bins in points], (-1, 3)).T

        def at(growth: int) -> tuple[Array, Array, Array]:
            _, low, high = fits(growth)
            return low, high, target.status(low, high)

        return weigh_intervals(
            pd.DataFrame([keys for keys, _ in series], columns=names.columns),
            fits(1)[0],
            target,
            at,
            faults,
            method=method,
            error_rate=error_rate,
            scale=scale,
            stuck="It needs finer bins that cover the quantile, or a wider margin.",
        )

    return Claim(name, statement, "sampled", expected, relation, weigh)


def _target(
    relation: Literal["<=", ">=", "=="], exponent: float, margin: Tolerance, fits: int
) -> Target:
    if not np.isfinite(arguments.number("exponent", exponent)):
        raise InputError("exponent must be finite")
    if not arguments.allowance("margin", margin):
        raise InputError("a fitted exponent needs a margin above 0")
    return Target(relation, np.full(fits, float(exponent)), margin)


def _log_fault(values: Array, column: str) -> str:
    usable = (np.isfinite(values) & (values > 0)).all()
    return "" if usable else f"a value of {text(column)} is not positive and finite"


def _x_fault(xs: Array, column: str) -> str:
    few = f"a fit needs three values of {text(column)}" if len(set(xs)) < 3 else ""
    return _log_fault(xs, column) or few


def _histograms_fault(bins: dict[float, Bins], column: str) -> str:
    faults = [_x_fault(np.array(list(bins), dtype=float), column)]
    return next(filter(None, faults + [one.fault for one in bins.values()]), "")


def _weights(xs: Array) -> Array:
    """The least-squares slope of log y against log x is these weights times log y."""
    centred = np.log(xs) - np.log(xs).mean()
    return np.asarray(centred / (centred @ centred))


def _slopes(bins: dict[float, Bins], level: float, risk: float, growth: int) -> Array:
    """The estimated slope, and the least and greatest within the quantiles' limits."""
    weights = _weights(np.array(list(bins), dtype=float))
    found = np.array([one.quantile(level, risk, growth) for one in bins.values()])
    terms = weights[:, None] * np.log(np.maximum(found, 0))
    ends = terms[:, 1:]
    slopes = np.array([terms[:, 0].sum(), ends.min(axis=1).sum(), ends.max(axis=1).sum()])
    # A quantile that may be 0 or infinite leaves the slope unbounded, whatever its weight.
    return slopes if np.isfinite(ends).all() else np.array([slopes[0], -np.inf, np.inf])
