import math

import numpy as np
import pandas as pd
import pytest
from claims.judging import margin, outcome
from scipy import stats

import lemmalab as ll
from lemmalab.errors import InputError

NEAR = margin(absolute=0.03)


def judged(table, law, **options):
    return outcome(ll.distribution("c", "s", table, law, margin=NEAR, **options))


@pytest.mark.parametrize(
    ("drawn", "claimed", "expected"),
    [
        (stats.t(200), stats.norm(), "holds"),
        (stats.t(2), stats.norm(), "refuted"),
        (stats.norm(), stats.Normal(), "holds"),
        (stats.binom(1000, 0.003), stats.poisson(3), "holds"),
        (stats.poisson(3.4), stats.poisson(3), "refuted"),
        (stats.binom(4, 0.5), stats.norm(2, 1), "refuted"),
    ],
)
def test_verdicts(drawn, claimed, expected):
    table = ll.histogram(drawn.rvs(30_000, random_state=0), claimed)
    assert judged(table, claimed).verdict == expected


def test_the_limits_enclose_the_kolmogorov_statistic_with_the_dkw_band():
    values = stats.t(5).rvs(5000, random_state=0)
    distance, width = stats.kstest(values, "norm").statistic, math.sqrt(math.log(2e6) / 10_000)
    (case,) = judged(ll.histogram(values, stats.norm), stats.norm).tightest
    assert distance - 0.002 < case.measured <= distance
    assert distance + width <= case.high < distance + width + 0.003


def test_coarse_bins_hide_nothing():
    signs = np.tile([-1.0, 1.0], 50_000)
    found = judged(ll.histogram(signs, [0]), stats.norm)
    assert found.verdict == "inconclusive" and "finer bins" in found.finding


def test_convergence_is_judged_at_the_largest_size():
    means = {n: stats.gamma(n, -(n**0.5), n**-0.5).rvs(30_000, random_state=n) for n in (1, 1000)}
    table = pd.concat(ll.histogram(values, stats.norm, n=n) for n, values in means.items())
    assert judged(table, stats.norm).verdict == "refuted"
    assert judged(table, stats.norm, x="n").verdict == "holds"


def test_what_cannot_be_judged():
    table = ll.histogram([0.1, math.nan], stats.norm)
    assert "not numbers" in judged(table, stats.norm).finding
    assert "add up to 1" in judged(ll.histogram([0.1], [0]), stats.norm(0, -1)).finding
    with pytest.raises(InputError, match="SciPy distribution"):
        judged(table, 3)
    with pytest.raises(InputError, match="absolute"):
        ll.distribution("c", "s", table, stats.norm, margin=margin(relative=0.1))
