import math

import numpy as np
import pandas as pd
import pytest
from claims.judging import ENGLISH_WORDS, margin, outcome
from scipy import stats

import lemmalab as ll
from lemmalab.documents.evidence.verdicts import error_statement
from lemmalab.errors import InputError


def judged(mean, relation, bound, trials=10**6, extra=None, **options):
    cases = pd.DataFrame({"total": [mean * trials], "trials": trials} | (extra or {}))
    return outcome(ll.expectation("c", "s", cases, relation, bound, **options), error_rate=0.02)


def test_a_variance_alone_gives_cantellis_limits():
    (case,) = judged(1, "<=", 2, variance=4).tightest
    deviation = case.high - 1
    assert 4e-6 / (4e-6 + deviation**2) == pytest.approx(0.01)
    assert case.low == pytest.approx(1 - deviation)


def test_a_gaussian_tail_gives_chernoffs_limits():
    (case,) = judged(1, "<=", 2, variance=4, bernstein=0).tightest
    assert math.exp(-((case.high - 1) ** 2) / 8e-6) == pytest.approx(0.01)


def test_a_range_is_rescaled_and_a_variance_narrows_it():
    (wide,) = judged(1, "<=", 2, within=(-4, 6)).tightest
    assert wide.high - 1 == pytest.approx(10 * math.sqrt(math.log(100) / 2e6), rel=1e-3)
    (narrow,) = judged(1, "<=", 2, within=(-4, 6), variance=0.01).tightest
    assert wide.low < narrow.low < 1 < narrow.high < wide.high


@pytest.mark.parametrize(
    "known", [{"within": (0, 3)}, {"variance": 2}, {"within": (0, math.inf), "variance": 2}]
)
def test_verdicts(known):
    assert judged(1, "<=", 1.1, **known).verdict == "holds"
    assert judged(1, ">=", 1.1, **known).verdict == "refuted"
    assert judged(1, ">=", 1, **known).verdict == "inconclusive"
    assert judged(1, "==", 1, margin=margin(relative=0.1), **known).verdict == "holds"
    assert judged(1, "==", 1, margin=margin(relative=1e-4), **known).counts == {"out of reach": 1}
    assert judged(1, "==", 2, margin=margin(relative=1e-4), **known).verdict == "refuted"


def test_a_rounded_total_does_not_refute_a_constant():
    assert judged(0.1 + 0.2, "<=", 0.3, trials=1, variance=0).verdict == "inconclusive"


def test_the_range_decides_what_is_vacuous_or_out_of_reach():
    assert judged(0.5, "<=", 1, within=(0, 1)).counts == {"vacuous": 1}
    assert judged(0, "<=", 1e-9, within=(0, 1)).counts == {"out of reach": 1}
    assert judged(1, ">=", 1 - 1e-9, within=(0, 1)).counts == {"out of reach": 1}


@pytest.mark.parametrize("relation", ["<=", ">="])
@pytest.mark.parametrize(
    ("mean", "options", "fault"),
    [
        (math.nan, {"within": (0, 1)}, "total is not"),
        (-math.inf, {"variance": 1}, "total is not"),
        (0.1, {"within": (0, 1), "trials": 0}, "no trials"),
        (0.1, {"within": (1, 0)}, "range is empty"),
        (0.1, {"within": (0, math.nan)}, "range is empty"),
        (0.1, {"within": (0, math.inf)}, "neither the range"),
        (0.1, {"variance": -1}, "negative"),
        (0.1, {"variance": math.nan}, "negative"),
        (-0.1, {"within": (0, 1)}, "outside the stated range"),
        (0.1, {"within": (0, 1), "extremes": ("zero", "two")}, "outside the stated range"),
    ],
)
def test_garbage_neither_holds_nor_refutes(relation, mean, options, fault):
    found = judged(mean, relation, 0.5, extra={"zero": 0.0, "two": 2.0}, **options)
    assert found.verdict == "inconclusive"
    assert fault in found.finding


def test_no_cases():
    cases = pd.DataFrame(columns=["total", "trials"])
    claim = ll.expectation("c", "s", cases, "<=", 1, within=(0, 2))
    assert outcome(claim).verdict == "inconclusive"


@pytest.mark.parametrize(
    "options",
    [{}, {"within": (0, 1), "bernstein": 0}, {"within": 1}, {"variance": 1, "approximate": True}],
)
def test_the_premise_must_be_stated(options):
    with pytest.raises(InputError, match="within="):
        judged(1, "<=", 2, **options)


def of_trials(values, relation="<=", bound=10, **options):
    return outcome(ll.expectation("c", "s", ll.totals(values), relation, bound, **options))


@pytest.mark.parametrize(
    "law", [stats.norm(3, 2), stats.pareto(2.1), stats.lognorm(2)], ids=lambda law: law.dist.name
)
@pytest.mark.parametrize("trials", [500, 20_000])
def test_blocks_give_narrow_limits_from_a_variance(law, trials):
    (case,) = of_trials(law.rvs(trials, random_state=0), variance=law.var()).tightest
    assert case.low < law.mean() < case.high
    assert case.high - case.low < 2 * 8 * math.sqrt(law.var() / trials)


def test_blocks_fold_across_batches_to_the_totals_of_all_the_trials():
    values = np.random.default_rng(0).normal(size=6400)
    batches = pd.concat(ll.totals(part, n=1) for part in np.split(values, 4))
    folds = {"sums": ["total", "squares", "trials"], "minima": "least", "maxima": "most"}
    pd.testing.assert_frame_equal(ll.tally(batches, **folds).rows, ll.totals(values, n=1))


def test_a_sub_gaussian_premise_gives_chernoffs_limits():
    assert (
        judged(1, "<=", 2, sub_gaussian=4).tightest
        == judged(1, "<=", 2, variance=4, bernstein=0).tightest
    )


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"variance": 1}, "spread more"),
        ({"variance": 0}, "spread more"),
        ({"sub_gaussian": 3}, "further"),
    ],
)
def test_a_premise_that_the_data_contradict_is_refused(options, fault):
    found = of_trials(stats.t(3).rvs(20_000, random_state=0), **options)
    assert found.verdict == "inconclusive" and fault in found.finding


def test_extremes_alone_can_contradict_a_variance():
    extra = {"low": -2.0, "high": 50.0}
    found = judged(0.3, "<=", 0.2, 1000, extra, variance=1e-4, extremes=("low", "high"))
    assert found.verdict == "inconclusive" and "spread more" in found.finding


def test_a_normal_approximation_is_students_interval_and_is_labelled():
    values = np.random.default_rng(0).exponential(size=400)
    found = of_trials(values, approximate=True)
    limits = stats.ttest_1samp(values, 0).confidence_interval(1 - 1e-6)
    assert (found.tightest[0].low, found.tightest[0].high) == pytest.approx(tuple(limits))
    assert (found.evidence, found.verdict) == ("approximate", "holds")
    assert "no guarantee" in found.method and "except with probability" not in found.method
    assert error_statement([found], 1e-6, ENGLISH_WORDS).startswith("There is no guarantee")
    for degenerate in (np.zeros(1000), np.full(1000, 0.1), values[:20]):
        assert of_trials(degenerate, approximate=True).verdict == "inconclusive"


@pytest.mark.parametrize("options", [{"variance": 1}, {"approximate": True}])
def test_two_sampled_means(options):
    rng = np.random.default_rng(0)
    low, same, high = (
        ll.totals(rng.normal(mean, 1, n)) for mean, n in [(0, 9000), (0, 20_000), (0.3, 5000)]
    )
    close = margin(absolute=0.2)

    def verdict(relation, other, **more):
        return outcome(ll.expectation("c", "s", low, relation, other, **options, **more)).verdict

    assert [verdict("<=", high), verdict(">=", high), verdict("<=", same)] == [
        "holds",
        "refuted",
        "inconclusive",
    ]
    assert verdict("==", same, margin=close) == "holds"
