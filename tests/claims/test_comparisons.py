import math
import operator
import re
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from claims.judging import ENGLISH_WORDS, margin, outcome
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import lemmalab as ll
from lemmalab.claims.judge import judge
from lemmalab.documents.evidence.cases import case_table
from lemmalab.errors import InputError

OPERATORS = {"<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt}


def claim(a, relation, b, **options):
    cases = pd.DataFrame({"a": pd.Series(a, dtype=object), "b": pd.Series(b, dtype=object)})
    if relation == "==":
        return ll.equality("c", "s", cases, "a", "b", **options)
    return ll.inequality("c", "s", cases, "a", relation, "b", **options)


def verdict(*arguments, **options):
    return outcome(claim(*arguments, **options)).verdict


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(st.fractions(), st.integers(-1, 1)), min_size=1, max_size=3),
    st.sampled_from([*OPERATORS, "=="]),
)
def test_fractions_compare_as_python_does(pairs, relation):
    a, b = [x for x, _ in pairs], [x + Fraction(k, 10**40) for x, k in pairs]
    true = all(map(OPERATORS.get(relation, operator.eq), a, b))
    assert verdict(a, relation, b, evidence="exact") == ("holds" if true else "refuted")


@pytest.mark.parametrize("big", [2**53, 2**62, 2**70, 10**400, Fraction(1, 10**400)])
def test_exact_numbers_never_pass_through_floats(big):
    step = min(big, 1)
    assert verdict([big + step], "<=", [big]) == "refuted"
    assert verdict([-big], "<", [big]) == "holds"


@pytest.mark.parametrize(
    ("a", "relation", "b", "expected"),
    [
        (0.1 + 0.2, "<=", 0.3, "holds"),
        (0.1 + 0.2, "==", 0.3, "holds"),
        (1 + 2e-9, "<=", 1.0, "refuted"),
        (1 - 2e-9, ">=", 1.0, "refuted"),
        (2e-200, "<=", 1e-200, "refuted"),
        (5e-324, "<=", 0.0, "inconclusive"),
        (math.exp(-800), "==", math.exp(-900), "inconclusive"),
        (0.0, "<=", 1e-300, "holds"),
        (1 - 1e-11, "<=", 1 - 2e-11, "refuted"),
        (1 - 2e-11, "<=", 1 - 1e-11, "holds"),
        (1 - 1e-11, "==", 1 - 2e-11, "refuted"),
        (1 - 1e-14, "<=", 1 - 9e-14, "inconclusive"),
        (1 - 1e-20, "<=", 1 - 9e-20, "inconclusive"),
        (1 - 1e-10, ">=", 1, "inconclusive"),
        (1 - 3e-14, "==", 1, "holds"),
        (0.99 + 1e-11, "==", 0.99, "holds"),
        (1e-17, "==", 0.0, "refuted"),
        (0.3, "<", 0.1 + 0.2, "inconclusive"),
        (0.1 + 0.2, "<", 0.3, "inconclusive"),
        (0.0, ">", 0.0, "inconclusive"),
        (1e-200, ">", 0.0, "holds"),
        (1.0, "<", 1.001, "holds"),
        (1.001, "<", 1.0, "refuted"),
        (1.7e308, "<=", -1.7e308, "refuted"),
        (-1.7e308, "<=", 1.7e308, "holds"),
    ],
)
def test_floats_allow_rounding_and_no_more(a, relation, b, expected):
    assert verdict([a], relation, [b]) == expected


def test_a_case_that_underflowed_counts_for_nothing_unless_zero_is_meant():
    found = outcome(claim([0.1, 0.0], "<=", [0.2, 0.0]))
    assert (found.verdict, found.counts) == ("holds", {"holds": 1, "rounded away": 1})
    assert found.finding.endswith("Decided on 1 of 2 cases: 1 is lost to rounding.")
    assert verdict([0.0], "==", [0.0], tolerance=margin(absolute=1e-12)) == "holds"
    assert verdict([0], "==", [0]) == "holds"


@pytest.mark.parametrize(("kind", "wrong"), [("float32", 1e-4), ("float16", 0.1)])
def test_a_short_float_gets_its_own_rounding_and_no_more(kind, wrong):
    x = np.linspace(0.1, 2, 50, dtype=kind)
    cases = pd.DataFrame({"a": (x + 3) * (x + 5), "b": x * x + 8 * x + 15})
    assert (cases["a"] != cases["b"]).any()
    found = outcome(ll.equality("c", "s", cases, "a", "b"))
    assert found.verdict == "holds" and kind in found.method
    cases["a"] *= 1 + wrong
    assert outcome(ll.equality("c", "s", cases, "a", "b")).verdict == "refuted"


@pytest.mark.parametrize(
    ("a", "b", "label"),
    [
        (Fraction(1, 3), 1, "exact"),
        (0.1 + 0.2, 0.3, "exact"),
        (0.1, 0.3, "exact"),
        (0.3 + 1e-13, 0.3, "numeric"),
    ],
)
def test_exact_is_granted_only_within_a_few_last_places(a, b, label):
    found = outcome(claim([a], "<=", [b], evidence="exact"))
    assert (found.verdict, found.evidence) == ("holds", label)


def test_an_equality_quotes_its_largest_difference():
    cases = pd.DataFrame({"i": [1, 2, 3], "a": [1e-12, 7e-11, 3e-11]})
    found = outcome(ll.equality("c", "s", cases, "a", 0, tolerance=margin(absolute=1e-6)))
    assert r"$7 \times 10^{-11}$ at $i = 2$" in found.finding


@pytest.mark.parametrize("key", [0.49999871234567, 0.1 + 0.2, 1 - 1.25e-9, 10**12 + 1, 1 / 3])
def test_a_counterexample_is_printed_with_all_its_digits(key):
    found = outcome(ll.inequality("c", "s", pd.DataFrame({"x": [key], "a": 2}), "a", "<=", 1))
    in_finding = re.search(r"\$x = (.*?)\$", found.finding)[1]
    (in_table,) = case_table(found, ENGLISH_WORDS).shared
    for shown in (in_finding, in_table.text.replace("{x = ", "{")):
        python = shown.replace("{,}", "").replace(r"\times", "*").replace("^", "**")
        assert eval(python.replace("{", "(").replace("}", ")")) == key


def test_exact_sides_too_long_to_print_show_their_gap():
    found = outcome(claim([2**90 + 3], "<=", [2**90]))
    assert "they differ by $3$" in found.finding
    assert case_table(found, ENGLISH_WORDS).rows[0].measured[0].text.endswith("+ 3}")


def test_a_tolerance_is_applied_and_stated():
    found = outcome(claim([1.05], "==", [1.0], tolerance=margin(absolute=0.06)))
    assert (found.verdict, found.method) == ("holds", "Tolerance: $0.06$ absolute (a test).")
    assert verdict([1.05], "==", [1.0], tolerance=margin(relative=0.04)) == "refuted"
    assert verdict([0.0], "<", [0.0], tolerance=margin()) == "refuted"


@pytest.mark.parametrize("garbage", [math.nan, math.inf, -math.inf])
@pytest.mark.parametrize("relation", [*OPERATORS, "=="])
@pytest.mark.parametrize("other", [0.0, 1.0, 2.0])
def test_one_number_that_is_not_finite_voids_any_verdict(garbage, relation, other):
    assert verdict([other, garbage], relation, [1.0, 1.0]) == "inconclusive"
    assert verdict([other, 1.0], relation, [1.0, garbage]) == "inconclusive"


@pytest.mark.parametrize("dtype", ["Int64", "Float64", "boolean", "category", "object"])
def test_pandas_own_types_and_their_missing_values(dtype):
    cases = pd.DataFrame({"a": pd.Series([1, 0, None], dtype=dtype), "shape": [(1, 2), None, "x"]})
    cases = cases.assign(key=cases["a"]).set_index("shape")
    assert outcome(ll.inequality("c", "s", cases[:2], "a", "<=", 1)).verdict == "holds"
    assert outcome(ll.inequality("c", "s", cases, "a", "<=", 1)).verdict == "inconclusive"


def test_a_later_edit_to_the_table_changes_no_claim():
    cases = pd.DataFrame({"hits": [0.0], "trials": 1000.0})
    made = ll.probability("c", "s", cases, "<=", 0.5)
    cases.loc[0, "hits"] = 1000.0
    assert outcome(made).verdict == "holds"


def test_no_cases():
    cases = pd.DataFrame(columns=["a", "b", "n"])
    found = outcome(ll.inequality("c", "s", cases, "a", "<=", "b", by=["n"]))
    assert (found.verdict, found.finding) == ("inconclusive", "There are no cases to check.")


def test_vacuous_bounds_are_no_evidence_but_can_be_broken():
    assert verdict([0.5, 0.5], "<=", [1.0, 7.0], vacuous=1) == "inconclusive"
    assert verdict([0.5], ">=", [-1.0], vacuous=0) == "inconclusive"
    assert verdict([1.5, 0.1], "<=", [1.2, 0.2], vacuous=1) == "refuted"
    assert verdict([0.1, 0.1], "<=", [0.2, math.nan], vacuous=1) == "inconclusive"
    found = outcome(claim([0.5, 0.5], "<=", [0.6, math.inf], vacuous=math.inf))
    assert (found.verdict, found.counts) == ("holds", {"holds": 1, "vacuous": 1})


def test_cases_come_worst_first_and_the_finding_names_the_worst():
    cases = pd.DataFrame({"delta": [0.1, 1e-7, 0.3], "p": [0.05, 9e-8, 0.03], "bound": "mine"})
    found, table = judge(ll.inequality("c", "s", cases, "p", "<=", "delta", by="delta"), 1e-6, 1)
    assert table["delta"].tolist() == [1e-7, 0.1, 0.3]
    assert found.finding == (
        r"Tightest at $\delta = 10^{-7}$: the value is $9 \times 10^{-8}$, "
        r"against a bound of $10^{-7}$ (a ratio of $0.9$)."
    )
    found, table = judge(ll.inequality("c", "s", cases, "p", "<=", 0.04), 1e-6, 1)
    assert found.finding.startswith(r"Counterexample at $\delta = 0.1$, bound = mine:")
    assert table.columns.is_unique


def test_a_counterexample_has_the_digits_to_show_it():
    assert "$1.00000002$, against a bound of $1$" in outcome(claim([1 + 2e-8], "<=", [1.0])).finding


def test_the_authors_words_stay_text():
    words = r"*a* _b_ `c` <i>d</i> [e](f) $g$ &amp; \h ~~i~~"
    cases = pd.DataFrame({words: [words], "a": [1.0]})
    tolerance = ll.Tolerance(relative=1e-6, reason=words)
    found = outcome(ll.inequality("c", "s", cases, "a", "<=", 2, tolerance=tolerance))
    for sentence, times in ((found.finding, 2), (found.method, 1)):
        (shown,) = MarkdownIt().enable("strikethrough").parseInline(sentence)[0].children
        assert shown.content.count(words) == times
        assert r"\$g\$" in sentence


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"measured": "eror"}, "did you mean 'error'"),
        ({"measured": "law"}, "holds text"),
        ({"measured": pd.Series([1.0])}, "not a Series"),
        ({"bound": "error"}, "compared with itself"),
        ({"relation": "=<"}, "relation must be one of"),
        ({"cases": {"error": [1]}}, "must be a DataFrame"),
        ({"by": ["laws"]}, "did you mean 'law'"),
        ({"name": "My claim"}, "lower-case"),
        ({"statement": " "}, "needs a statement"),
        ({"expected": "inconclusive"}, "expected must be"),
        ({"evidence": "symbolic"}, "evidence must be"),
        ({"vacuous": math.nan}, "must be a number"),
        ({"tolerance": 1e-3}, "ll.Tolerance"),
        ({"tolerance": margin(relative=1)}, "passes any"),
        ({"evidence": "exact", "tolerance": margin(relative=1e-6)}, "only rounding"),
        ({"evidence": "exact", "tolerance": margin(absolute=1e-15)}, "only rounding"),
    ],
)
def test_a_wrong_argument_is_refused_where_it_is_written(change, message):
    cases = pd.DataFrame({"law": ["t"], "error": [1.0]})
    good = {"name": "c", "statement": "s", "measured": "error", "relation": "<=", "bound": 2}
    with pytest.raises(InputError, match=message):
        ll.inequality(**good | {"cases": cases} | change)


@pytest.mark.parametrize(
    "fields", [{"reason": ""}, {"relative": -1}, {"absolute": math.inf}, {"absolute": math.nan}]
)
def test_a_tolerance_is_finite_and_has_a_reason(fields):
    with pytest.raises(InputError):
        ll.Tolerance(**{"reason": "why"} | fields)


def test_deterministic_claims_load_neither_scipy_nor_sympy():
    code = """
import sys, pandas as pd, lemmalab as ll
from lemmalab.claims.judge import judge
ll.identity, ll.probability, ll.expectation, ll.quantile_rate, ll.search
judge(ll.inequality("c", "s", pd.DataFrame({"a": [1.0]}), "a", "<=", 2), 1e-6, 1)
sys.exit(bool({"scipy", "sympy"} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
