import math

import pandas as pd
import pytest
from claims.judging import margin, outcome

import lemmalab as ll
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


@pytest.mark.parametrize("options", [{}, {"within": (0, 1), "bernstein": 0}, {"within": 1}])
def test_the_premise_must_be_stated(options):
    with pytest.raises(InputError, match="within="):
        judged(1, "<=", 2, **options)
