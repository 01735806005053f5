import math

import numpy as np
import pandas as pd
import pytest
from scipy.stats import quantile_test

import lemmalab as ll
from lemmalab.errors import InputError


def test_every_value_is_counted_once():
    values = [-math.inf, -1, 0, 0.5, 1, 2, math.inf, math.nan]
    assert ll.histogram(values, [0, 1])["count"].tolist() == [2, 2, 3, 1]
    assert ll.histogram([], [0, 1])["count"].tolist() == [0, 0, 0]


def test_batches_fold_to_the_histogram_of_all_their_values():
    values, edges = np.random.default_rng(0).normal(size=(3, 100)), np.linspace(-1, 1, 9)
    parts = pd.concat([ll.histogram(row, edges, n=5) for row in values])
    folded = ll.tally(parts, sums=["count"]).rows
    assert folded["count"].tolist() == np.histogram(values, [-9, *edges, 9])[0].tolist()


@pytest.mark.parametrize("level", [0.1, 0.5, 0.9])
def test_limits_are_the_edges_around_scipys_order_statistics(level):
    values = np.random.default_rng(1).permutation(300) + 0.5
    (row,) = ll.quantiles(ll.histogram(values, np.arange(301)), [level]).itertuples()
    low, high = quantile_test(values, p=level).confidence_interval(0.95)
    assert (row.low, row.estimate, row.high) == pytest.approx((low - 0.5, 300 * level, high + 0.5))


def test_what_the_trials_cannot_bound_is_infinite_or_nan():
    assert ll.quantiles(ll.histogram([0.5] * 10, [0, 1]), [0.999])["high"].item() == math.inf
    assert ll.quantiles(ll.histogram([5] * 99, [0, 1]), [0.5])["estimate"].isna().all()
    assert ll.quantiles(ll.histogram([0.5] * 99 + [math.nan], [0, 1]), [0.5])["low"].isna().all()


@pytest.mark.parametrize("edges", [[], [1, 1], [2, 1], [0, math.inf], [0, math.nan], 10])
def test_bad_edges_are_refused(edges):
    with pytest.raises(InputError, match="edges"):
        ll.histogram([1], edges)


def test_bad_keys_levels_and_tables_are_refused():
    with pytest.raises(InputError, match="another name"):
        ll.histogram([1], [0], count=3)
    with pytest.raises(InputError, match="between 0 and 1"):
        ll.quantiles(ll.histogram([1], [0]), [50])
    with pytest.raises(InputError, match="no column 'low'"):
        ll.quantiles(pd.DataFrame({"x": [1]}), [0.5])
