import math

import numpy as np
import pandas as pd
import pytest
from claims.judging import margin, outcome

import lemmalab as ll
from lemmalab.errors import InputError

WIDTH = margin(absolute=0.1)
EDGES = np.geomspace(1e-4, 10, 200)


def fitted(x, y, exponent=-1, extra=None, **options):
    cases = pd.DataFrame({"n": x, "error": y} | (extra or {}))
    return outcome(
        ll.rate("c", "s", cases, "n", "error", exponent=exponent, margin=WIDTH, **options)
    )


def histograms(trials=4000, edges=EDGES, sizes=(10, 100, 1000)):
    rng = np.random.default_rng(0)
    draws = {n: abs(rng.standard_cauchy(trials)) / math.sqrt(n) for n in sizes}
    return pd.concat([ll.histogram(values, edges, n=n) for n, values in draws.items()])


def sampled(table, exponent=-0.5):
    return outcome(ll.quantile_rate("c", "s", table, "n", exponent=exponent, margin=WIDTH))


def test_the_slope_is_numpys_and_rivals_are_refuted():
    n = np.array([10, 30, 200, 1000])
    error = 1 / n + 1 / n**2
    found = fitted(n, error)
    assert found.tightest[0].measured == pytest.approx(np.polyfit(np.log(n), np.log(error), 1)[0])
    assert found.verdict == "holds"
    assert fitted(n, error, -0.5).verdict == "refuted"
    assert fitted(n, error, -0.5, relation="<=").verdict == "holds"


DECADES, STEPS = np.geomspace(1, 1e5, 11), np.geomspace(0.1, 1e-8, 8)


@pytest.mark.parametrize(
    ("x", "y", "exponent", "relation", "expected"),
    [
        (np.arange(1, 31), np.exp(-np.arange(1, 31) / 10), -1, "==", "refuted"),
        (DECADES, 1 / DECADES + 0.003, -0.5, "==", "refuted"),
        (DECADES, DECADES**-2 + 1e-6, -1, "<=", "refuted"),
        (DECADES, 1 / DECADES + 300 / DECADES**2, -1, "==", "inconclusive"),
        (DECADES, 1 / (DECADES + 1), -1, "==", "holds"),
        (np.arange(1, 31), np.exp(-np.arange(1, 31)), -1, "<=", "holds"),
        (1 / DECADES, DECADES**-2 + DECADES**-3, 2, "==", "holds"),
        (2 / DECADES, np.expm1(2 / DECADES) - 2 / DECADES, 2, "==", "holds"),
        (
            STEPS,
            abs((np.sin(1 + STEPS) - np.sin(1 - STEPS)) / (2 * STEPS) - np.cos(1)),
            2,
            "==",
            "inconclusive",
        ),
        (DECADES, DECADES**-4 + 1e-16, -4, "==", "inconclusive"),
    ],
)
def test_the_far_end_must_fit_too(x, y, exponent, relation, expected):
    assert fitted(x, y, exponent, relation=relation).verdict == expected


@pytest.mark.parametrize(
    ("error", "ratio", "relation", "expected"),
    [
        (lambda k: 3 * 0.8**k + 0.5**k, 0.8, "==", "holds"),
        (lambda k: 0.8**k, 0.7, "==", "refuted"),
        (lambda k: 0.8**k, 0.9, "<=", "holds"),
        (lambda k: 1 / (k + 1), 0.95, "==", "refuted"),
        (lambda k: (k + 1) ** -3, 0.93, "<=", "inconclusive"),
    ],
)
def test_a_geometric_rate(error, ratio, relation, expected):
    cases = pd.DataFrame({"k": np.arange(60.0)}).assign(y=lambda table: error(table["k"]))
    options = {"ratio": ratio, "relation": relation, "margin": margin(absolute=0.02)}
    assert outcome(ll.rate("c", "s", cases, "k", "y", **options)).verdict == expected


def test_a_rate_of_sampled_values_is_judged_as_sampled():
    n = np.array([10, 100, 1000])

    def judged(trials, y):
        cases = pd.DataFrame({"n": n, "hits": trials // n, "trials": trials}).eval(
            "p = hits / trials"
        )
        return outcome(
            ll.rate("c", "s", cases.eval("q = 2 * p"), "n", y, exponent=-1, margin=WIDTH)
        )

    for y in ("hits", "p"):
        assert (judged(2000, y).evidence, judged(2000, y).verdict) == ("sampled", "inconclusive")
        assert judged(10**7, y).verdict == "holds"
    with pytest.raises(InputError, match="comes from sampling"):
        judged(2000, "q")


def test_the_rate_of_a_sampled_mean():
    rng = np.random.default_rng(0)
    rows = (ll.totals(rng.exponential(1 / n, 20_000), n=n, v=n**-2) for n in (1, 30, 1000))
    cases = pd.concat(rows)
    claims = (
        ll.rate("c", "s", cases, "n", "total", exponent=exponent, margin=WIDTH, variance="v")
        for exponent in (-1, -0.5)
    )
    assert [outcome(claim).verdict for claim in claims] == ["holds", "refuted"]


def test_each_group_has_its_own_fit():
    arguments = [1, 2, 4] * 2, [4, 2, 1, 16, 4, 1], -1, {"method": list("aaabbb")}
    found = fitted(*arguments, by="method")
    assert (found.verdict, found.tightest[0].keys) == ("refuted", {"method": "b"})
    assert "by=" in fitted(*arguments).finding


@pytest.mark.parametrize("exponent", [-1, 5])
@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([], []),
        ([1, 2], [2, 1]),
        ([0, 2, 4], [4, 2, 1]),
        ([1, 2, math.nan], [4, 2, 1]),
        ([1, 2, 4], [4, 2, 0]),
        ([1, 2, 4], [4, 2, math.nan]),
        ([1, 2, 4], [math.inf, 2, 1]),
    ],
)
def test_what_cannot_be_fitted_has_no_verdict(x, y, exponent):
    assert fitted(x, y, exponent).verdict == "inconclusive"


def test_a_sampled_rate_on_a_law_with_no_mean():
    table = histograms()
    assert [sampled(table, e).verdict for e in (-1, -0.5, -0.25)] == ["refuted", "holds", "refuted"]


def test_an_undecided_rate_says_what_it_needs():
    assert "would decide this" in sampled(histograms(trials=200)).finding
    assert "finer bins" in sampled(histograms(edges=[1e-3, 0.05, 1])).finding
    assert "finer bins" in sampled(histograms(edges=[1e-9, 1e-8])).finding


@pytest.mark.parametrize("exponent", [-0.5, 3])
@pytest.mark.parametrize(
    "spoil",
    [
        lambda table: table[:0],
        lambda table: table.assign(count=0),
        lambda table: table.assign(count=-table["count"]),
        lambda table: table.assign(count=table["count"] + 0.5),
        lambda table: table.assign(n=table["n"] - 10),
        lambda table: table[table["n"] > 10],
        lambda table: table[table["low"] > 0],
        lambda table: pd.concat([table, table]),
        lambda table: pd.concat([table, ll.histogram([math.nan], EDGES, n=10).tail(1)]),
    ],
)
def test_a_spoilt_histogram_has_no_verdict(spoil, exponent):
    assert sampled(spoil(histograms()), exponent).verdict == "inconclusive"


def test_wrong_arguments_are_refused():
    with pytest.raises(InputError, match="finite"):
        fitted([1], [1], math.inf)
    with pytest.raises(InputError, match="either exponent= or ratio="):
        fitted([1], [1], ratio=0.5)
    with pytest.raises(InputError, match="takes in a ratio of 1"):
        fitted([1], [1], None, ratio=0.95)
    with pytest.raises(InputError, match="no column 'm'"):
        ll.quantile_rate("c", "s", histograms(9), "m", exponent=1, margin=WIDTH)
    with pytest.raises(InputError, match="margin above 0"):
        ll.quantile_rate("c", "s", histograms(9), "n", exponent=1, margin=margin())
