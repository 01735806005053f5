"""Claims about a rate: a power of x, or a geometric one."""

from typing import Unpack

import numpy as np
import pandas as pd

from lemmalab.claims import arguments
from lemmalab.claims.arguments import Columns
from lemmalab.claims.claim import Claim
from lemmalab.claims.kinds.probabilities import shares
from lemmalab.claims.statistics.histograms import checked_level, quantile_estimates
from lemmalab.claims.statistics.intervals import Estimates, Sampled
from lemmalab.claims.statistics.means import Means, Stated
from lemmalab.claims.statistics.series import Rate, Series
from lemmalab.claims.tolerance import Tolerance
from lemmalab.errors import InputError
from lemmalab.outcome import UNSUMMED, Expected


def rate(
    name: str,
    statement: str,
    cases: pd.DataFrame,
    x: str,
    y: str,
    *,
    exponent: float | None = None,
    ratio: float | None = None,
    margin: Tolerance,
    relation: Sampled = "==",
    expected: Expected = "holds",
    by: Columns = None,
    **premises: Unpack[Stated],
) -> Claim:
    """Claim that `y` goes as `x ** exponent`, or else as `ratio ** x`.

    x: a column with three values or more. The rate is about its largest values, or for a power
        its smallest, if those are further from 1, as step sizes are.
    y: a column. In a sampled table it is "hits", for a probability, or "total", for a mean with
        the premises that `expectation` takes.
    margin: how far the fitted exponent or ratio may be from the claimed one.
    relation: "<=" claims an exponent or a ratio of at most that.
    by: the columns that separate series, each with a fit of its own. By default there is one.

    The fit must be within the margin over the whole range, and not leave it over the last third.

    >>> import lemmalab as ll
    >>> cases = pd.DataFrame({"k": range(5, 30)}).eval("error = 0.5**k + 0.25**k")
    >>> near = ll.Tolerance(absolute=0.01, reason="the rival ratio is 1/4")
    >>> claim = rate("halves", "It halves.", cases, "k", "error", ratio=0.5, margin=near)
    >>> ll.judge(claim)[0].verdict
    'holds'
    """
    cases = arguments.table(cases)
    names = list(arguments.keys(cases, () if by is None else by, ()).columns)
    arguments.floats(cases, x)
    points, is_sampled = _points(cases, [x, *names], y, premises)
    claimed = Rate(relation, exponent, ratio, margin)
    series = Series(points, x, y, names, claimed)
    if not is_sampled:
        assessed = series.assess_plain()
        return Claim(name, statement, "numeric", expected, relation, lambda *_: assessed)
    return Claim(name, statement, points.evidence, expected, relation, series.assess)


def quantile_rate(
    name: str,
    statement: str,
    histogram_table: pd.DataFrame,
    x: str,
    *,
    level: float = 0.5,
    exponent: float | None = None,
    ratio: float | None = None,
    margin: Tolerance,
    relation: Sampled = "==",
    expected: Expected = "holds",
    by: Columns = None,
) -> Claim:
    """Claim that a quantile of a positive sampled value has a rate. It needs no premise.

    histogram_table: a tally of `histogram`, with one for each x in each series.
    level: of the quantile; by default it is the median.
    by: the columns that separate series; by default, all the other keys.

    The other arguments are as in `rate`.

    >>> import lemmalab as ll
    >>> rng, edges = np.random.default_rng(0), np.geomspace(1e-3, 10, 300)
    >>> errors = {n: abs(rng.normal(size=4000)) / n**0.5 for n in (4, 40, 400)}
    >>> table = pd.concat(ll.histogram(values, edges, n=n) for n, values in errors.items())
    >>> near = ll.Tolerance(absolute=0.1, reason="the rival exponents are -1 and -1/4")
    >>> ll.judge(quantile_rate("root", "s", table, "n", exponent=-0.5, margin=near))[0].verdict
    'holds'
    """
    table = arguments.table(histogram_table)
    arguments.floats(table, x)
    names = list(arguments.keys(table, by, (x, "low", "high", "count")).columns)
    points = quantile_estimates(table, checked_level(level), [x, *names])
    series = Series(points, x, "", names, Rate(relation, exponent, ratio, margin))
    return Claim(name, statement, "sampled", expected, relation, series.assess)


def _points(cases: pd.DataFrame, by: list[str], y: str, stated: Stated) -> tuple[Estimates, bool]:
    """The values of y, and whether they are sampled. A column of hits / trials counts as hits."""
    values = arguments.floats(cases, y)
    if "trials" not in cases and UNSUMMED not in cases.attrs and not stated:
        faults = np.where(np.isfinite(values) & (values > 0), "", "y not positive")
        return Estimates(cases[by], values, lambda *_: (values, values), faults, []), False

    def is_share_of(column: str) -> bool:
        if y == column or not {column, "trials"} <= set(cases):
            return y == column
        return np.allclose(values * cases["trials"], cases[column], rtol=1e-9, atol=0)

    if is_share_of("hits") and not stated:
        return shares(cases, "hits", "trials", by), True
    if not is_share_of("total"):
        raise InputError(
            f"'{y}' comes from sampling, so its rate needs limits: "
            'give y="hits" for a probability or y="total" for a mean, or use quantile_rate'
        )
    kept = cases if y == "total" else cases.drop(columns=y)
    return Means(kept, "total", "trials", stated).estimates(by), True
