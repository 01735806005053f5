"""A sampled claim about an expectation."""

from functools import partial
from typing import Unpack

import numpy as np
import pandas as pd

from lemmalab.claims import arguments
from lemmalab.claims.arguments import Columns, Side
from lemmalab.claims.claim import Array, Claim
from lemmalab.claims.statistics.intervals import Sampled, Target, against_sample, assess
from lemmalab.claims.statistics.means import Means, Stated
from lemmalab.claims.tolerance import Tolerance
from lemmalab.outcome import Expected


def expectation(
    name: str,
    statement: str,
    cases: pd.DataFrame,
    relation: Sampled,
    bound: Side | pd.DataFrame,
    *,
    total: str = "total",
    trials: str = "trials",
    margin: Tolerance | None = None,
    expected: Expected = "holds",
    by: Columns = None,
    **premises: Unpack[Stated],
) -> Claim:
    """Claim that a value X, which sums to `total` over independent `trials`, has such a mean.

    cases: a tally of `totals`, or any table with those two columns.
    bound: a column's name, a number, or a second such table with the same keys and premises.

    State what is known of X, each as a column's name or a number:

    within: a pair (low, high) between which it lies.
    variance: a bound on it. The limits are narrow with `totals`, and wide with one total.
    sub_gaussian: a σ² such that log E exp(s(X - EX)) <= σ²s²/2.
    bernstein: with `variance`, a c such that the same is at most variance s² / (2 (1 - c|s|)).
    approximate: with no premise, True asks for a normal approximation, which has no guarantee.
    extremes: the columns of the least and greatest value seen, to test the premises against.

    The other arguments are as in `probability`.

    >>> import lemmalab as ll
    >>> draws = ll.totals(np.random.default_rng(0).standard_t(3, 20_000))
    >>> claim = expectation("small", "The mean is under 0.1.", draws, "<=", 0.1, variance=3)
    >>> ll.judge(claim)[0].verdict
    'holds'
    """
    means = Means(arguments.table(cases), total, trials, premises)
    if isinstance(bound, pd.DataFrame):
        others = Means(arguments.table(bound), total, trials, premises).estimates(by)
        estimates, target = against_sample(means.estimates(by), others, relation, margin)
        decide = partial(assess, estimates, target)
    else:
        estimates = means.estimates(by, bound)
        target = Target(relation, arguments.floats(means.cases, bound), margin)
        in_reach = None if estimates.is_approximate else partial(_in_reach, target, means)
        vacuous = target.contains(means.premises.least, means.premises.most)
        decide = partial(assess, estimates, target, in_reach=in_reach, vacuous=vacuous)
    return Claim(name, statement, estimates.evidence, expected, relation, decide)


def _in_reach(target: Target, means: Means, risk: float, growth: int) -> Array:
    """Which cases the most favourable mean would confirm. It never sees the totals."""
    least, most = means.premises.least, means.premises.most
    best = {"<=": least, ">=": most, "==": np.clip(target.bound, least, most)}[target.relation]
    return np.asarray(np.isinf(best) | target.contains(*means.limits(risk, growth, best)))
