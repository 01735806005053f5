import csv
import tempfile
from fractions import Fraction
from pathlib import Path

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from lemmalab.experiment.tables import tidy
from lemmalab.results.excerpts import Rows
from lemmalab.results.frames import read_tables, write_tables

TEXT = st.text(max_size=5) | st.sampled_from(["", "NA", "nan", "2.10", "=1+1", "'a", "a\r\nb"])
CELLS = [st.integers(-(2**62), 2**62), st.floats(), st.booleans(), TEXT, st.fractions()]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(*CELLS), min_size=1, max_size=4), st.sets(st.integers(0, 4), min_size=1))
def test_a_table_reads_back_as_it_was(rows, columns):
    table = tidy(pd.DataFrame(rows, columns=list("abcde")).iloc[:, sorted(columns)], "t")
    with tempfile.TemporaryDirectory() as folder:
        write_tables({"t": table}, Path(folder))
        pd.testing.assert_frame_equal(read_tables(folder)["t"], table, check_exact=True)


def test_text_is_no_formula_and_numbers_stay_numbers(tmp_path):
    table = pd.DataFrame({"=name": ["=1+1", "@x"], "x": [-1.5, 0.1], "q": [Fraction(1, 4), 2]})
    write_tables({"t": tidy(table, "t")}, tmp_path)
    cells = list(csv.reader((tmp_path / "t.csv").read_text().splitlines()))
    assert cells == [["'=name", "x", "q"], ["'=1+1", "-1.5", "1/4"], ["'@x", "0.1", "2"]]
    assert Rows([tmp_path])["t"][0] == {"=name": "=1+1", "x": -1.5, "q": 0.25}
