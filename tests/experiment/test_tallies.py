import math

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lemmalab as ll
from lemmalab.errors import InputError
from lemmalab.experiment.tallies import fold

ROWS = st.lists(st.tuples(st.sampled_from("abc"), st.floats(-1e20, 1e20)), min_size=1, max_size=30)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(ROWS, st.integers(1, 30))
def test_folding_equals_a_plain_loop_to_the_last_bit(rows, size):
    expected = {}
    for key, x in rows:
        total, low, high = expected.get(key, (0.0, x, x))
        expected[key] = total + x, min(low, x), max(high, x)
    table = pd.DataFrame([(key, x, x, x) for key, x in rows], columns=["key", "s", "lo", "hi"])
    parts = [table[start : start + size] for start in range(0, len(table), size)]
    folded = fold(parts, {"s": "sum", "lo": "min", "hi": "max"})
    assert list(folded.itertuples(index=False)) == [(key, *v) for key, v in expected.items()]


def test_a_nan_survives_every_fold():
    rows = [dict.fromkeys("abc", x) for x in (1.0, math.nan, 2.0)]
    assert ll.tally(rows, sums=["a"], minima=["b"], maxima=["c"]).rows.isna().all(axis=None)


@pytest.mark.parametrize(
    ("folds", "message"),
    [
        ({"sums": ["hit"]}, "did you mean 'hits'"),
        ({"sums": ["law"]}, "must hold numbers"),
        ({"sums": ["hits"], "maxima": ["hits"]}, "one way only"),
        ({}, "put 'hits' in sums="),
    ],
)
def test_a_bad_tally_is_refused(folds, message):
    with pytest.raises(InputError, match=message):
        ll.tally([{"law": "normal", "hits": 1}], **folds)


def test_a_sum_that_would_wrap_round_is_refused():
    with pytest.raises(InputError, match="make it a float"):
        ll.tally([{"total": 2**61}] * 5, sums=["total"])


@pytest.mark.slow
def test_a_batch_may_have_no_rows(course):
    script = """
        import pandas as pd
        import lemmalab as ll

        def sample(params, rng):
            rows = [("rare", 1)] * int(rng.random() < 0.3)
            return {"seen": ll.tally(pd.DataFrame(rows, columns=["law", "hits"]), sums=["hits"])}
        """
    course.write("scripts/week1/rare.py", script)
    course.run("week1", "--set", "scale=20", "--set", "batches_per_job=3")
    direct = ll.run(course / "scripts/week1/rare.py", scale=20).tables["seen"]
    assert course.table("week1/rare/seen") == [{"law": "rare", "hits": str(direct["hits"][0])}]
    assert 0 < direct["hits"][0] < 20
