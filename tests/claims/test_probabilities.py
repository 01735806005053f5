import math
import re

import numpy as np
import pandas as pd
import pytest
from claims.judging import margin, outcome
from scipy.stats import binom

import lemmalab as ll
from lemmalab.claims.judge import judge
from lemmalab.errors import InputError


def claim(hits, trials, relation, bound, **options):
    cases = pd.DataFrame({"hits": np.atleast_1d(hits), "trials": trials, "limit": bound})
    return ll.probability("c", "s", cases, relation, "limit", **options)


def verdict(*arguments, **options):
    return outcome(claim(*arguments, **options)).verdict


@pytest.mark.parametrize(
    ("hits", "at_most", "at_least"),
    [(500, "holds", "refuted"), (1000, "inconclusive", "inconclusive"), (1500, "refuted", "holds")],
)
def test_the_whole_interval_must_be_on_one_side(hits, at_most, at_least):
    assert verdict(hits, 10_000, "<=", 0.1) == at_most
    assert verdict(hits, 10_000, ">=", 0.1) == at_least


def test_an_interval_that_merely_contains_the_value_does_not_hold():
    assert verdict(50, 100, "==", 0.5, margin=margin(absolute=0.01)) == "inconclusive"
    assert verdict(500_000, 10**6, "==", 0.5, margin=margin(absolute=0.01)) == "holds"
    assert verdict(510_000, 10**6, "==", 0.5, margin=margin(absolute=0.01)) == "inconclusive"
    assert verdict(520_000, 10**6, "==", 0.5, margin=margin(absolute=0.01)) == "refuted"
    assert verdict(500_000, 10**6, "<=", 0.5, margin=margin(relative=0.02)) == "holds"


@pytest.mark.parametrize(
    ("hits", "trials", "bound"),
    [
        (0, 0, 0.5),
        (1001, 1000, 0.5),
        (-1, 1000, 0.5),
        (0, -1000, 0.5),
        (0.5, 1000, 0.5),
        (0, 1000.5, 0.5),
        (math.nan, 1000, 0.5),
        (0, math.inf, 0.5),
        (0, 1000, math.nan),
        (0, 1000, math.inf),
        (0, 1000, -math.inf),
    ],
)
@pytest.mark.parametrize("relation", ["<=", ">=", "=="])
def test_garbage_neither_holds_nor_refutes(hits, trials, bound, relation):
    sound = 1000 if relation == ">=" else 0
    for other in (sound, 1000 - sound):
        arguments = [other, hits], [1000, trials], relation, [0.5, bound]
        found = outcome(claim(*arguments, margin=margin(absolute=0.1)))
        assert found.verdict == "inconclusive"
        assert found.finding.startswith("No verdict")


def test_empty_vacuous_or_unreachable_cases_alone_do_not_hold():
    assert verdict([], 1000, "<=", 0.5) == "inconclusive"
    assert outcome(claim([0, 9], 1000, "<=", [1, 2])).counts == {"vacuous": 2}
    assert verdict(9, 1000, ">=", 0) == "inconclusive"
    assert verdict(9, 1000, "<=", 0.95, margin=margin(absolute=0.1)) == "inconclusive"
    assert verdict(0, 1000, "<=", 1e-9) == "inconclusive"


def test_a_case_out_of_reach_can_refute_but_does_not_block():
    found = outcome(claim([0, 0], 1000, "<=", [0.1, 1e-9]))
    assert (found.verdict, found.counts) == ("holds", {"holds": 1, "out of reach": 1})
    assert "Decided on 1 of 2 cases: 1 is out of reach at this scale" in found.finding
    assert verdict([0, 5], 1000, "<=", [0.1, 1e-9]) == "refuted"
    assert verdict([0, 1], 1000, "<=", [0.1, 0]) == "refuted"


@pytest.mark.parametrize("relation", ["<=", ">=", "=="])
@pytest.mark.parametrize("bound", [0.02, 0.06, 0.09, 0.3, 0.5, 0.91, 0.94, 0.98])
def test_out_of_reach_means_that_no_count_would_confirm(relation, bound):
    trials, hits = 120, np.arange(121)
    width = margin(relative=0.4) if relation == "==" else None
    _, cases = judge(claim(hits, trials, relation, bound, margin=width), 0.1, 1)
    floor = {"<=": 0, ">=": bound, "==": 0.6 * bound}[relation]
    ceiling = {"<=": bound, ">=": 1, "==": 1.4 * bound}[relation]
    confirmable = ((floor <= cases["low"]) & (cases["high"] <= ceiling)).any()
    statuses = set(cases["status"])
    assert ("out of reach" in statuses, "holds" in statuses) == (not confirmable, confirmable)


@pytest.mark.parametrize(("relation", "factor"), [("<=", 0.5), (">=", 2)])
def test_with_headroom_a_case_in_reach_is_all_but_sure_to_be_confirmed(relation, factor):
    trials, hits = 2000, np.arange(2001)
    reached = []
    for bound in np.geomspace(1e-3, 0.4, 12):
        _, cases = judge(claim(hits, trials, relation, bound, headroom=2), 0.1, 1)
        statuses = set(cases["status"])
        assert "out of reach" not in statuses or "holds" not in statuses
        if "holds" in statuses:
            confirmed = (cases["measured"][cases["status"] == "holds"] * trials).round()
            reached.append(binom.pmf(confirmed, trials, bound * factor).sum())
    assert 0 < len(reached) < 12 and min(reached) > 1 - 0.1 / len(hits)


@pytest.mark.parametrize("hits", range(0, 30, 2))
def test_a_case_out_of_reach_blocks_when_its_data_speak_against_the_bound(hits):
    is_surprising = binom.sf(hits - 1, 5000, 0.002) <= 0.05
    found = outcome(claim([10, hits], 5000, "<=", [0.3, 0.002]))
    assert found.verdict == ("inconclusive" if is_surprising else "holds")
    assert ("speak against" in found.finding) == is_surprising
    mirrored = verdict([4990, 5000 - hits], 5000, ">=", [0.7, 0.998])
    assert mirrored == found.verdict


def test_the_suggested_scale_is_true_of_the_case_that_it_names():
    """The second case would refute the claim at twice the trials, before the first is clear."""
    hits, trials, bounds = np.array([2, 5200]), np.array([400, 10_000]), [0.04, 0.5]
    found = outcome(claim(hits, trials, "<=", bounds))
    growth = int(re.search(r"scale \$(\d+)\$", found.finding)[1])
    _, cases = judge(claim(hits * growth, trials * growth, "<=", bounds))
    named = cases["bound"] == found.tightest[0].bound
    assert cases["status"][named].item() in ("holds", "refuted")


def test_two_sampled_probabilities():
    first = pd.DataFrame({"n": [1, 2], "hits": [3000, 100], "trials": 10_000})
    second = pd.DataFrame({"n": [2, 1], "hits": [1000, 10_000], "trials": 20_000})
    verdicts = [outcome(ll.probability("c", "s", first, r, second)).verdict for r in ("<=", ">=")]
    assert verdicts == ["holds", "refuted"]
    assert outcome(ll.probability("c", "s", first, "<=", first)).verdict == "inconclusive"
    with pytest.raises(InputError, match="exactly one case"):
        ll.probability("c", "s", first, "<=", second[:1])


def test_the_suggested_scale_decides_and_a_much_smaller_one_does_not():
    finding = outcome(claim(950, 10_000, "<=", 0.1), scale=3).finding
    growth = int(re.search(r"scale \$(\d+)\$", finding)[1]) // 3
    assert verdict(950 * growth, 10_000 * growth, "<=", 0.1) == "holds"
    assert verdict(950 * (growth // 3), 10_000 * (growth // 3), "<=", 0.1) == "inconclusive"
    assert "No practical scale" in outcome(claim(1000, 10_000, "<=", 0.1)).finding


@pytest.mark.parametrize(
    ("relation", "options", "message"),
    [
        ("==", {}, "without a margin"),
        ("==", {"margin": margin()}, "without a margin"),
        ("<", {}, "relation must be"),
        ("<=", {"margin": 0.1}, "ll.Tolerance"),
        ("<=", {"trials": 10}, "name of a column"),
        ("<=", {"hits": "hit"}, "did you mean 'hits'"),
        ("<=", {"headroom": 0.5}, "above 1"),
        ("<=", {"headroom": 1}, "above 1"),
        ("==", {"headroom": 2, "margin": margin(absolute=0.1)}, "headroom=1"),
    ],
)
def test_a_wrong_argument_is_refused(relation, options, message):
    with pytest.raises(InputError, match=message):
        ll.probability("c", "s", pd.DataFrame({"hits": [1], "trials": 9}), relation, 0.5, **options)
