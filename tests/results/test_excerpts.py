"""A large table gives what a list of its rows would, and never an earlier table's answer."""

import math
from pathlib import Path

import pandas as pd
import pytest

from lemmalab.documents.evidence.sketch import sketch
from lemmalab.documents.faults import Fault
from lemmalab.documents.placeholders import cell_of, read_placeholder, rows_of
from lemmalab.errors import InputError
from lemmalab.results import artifacts, excerpts, layout
from lemmalab.results.frames import write_tables

SIZE = 4000


@pytest.fixture(autouse=True)
def _in_course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rows(shift=0):
    return [
        {
            "n": n,
            "name": f'"a,\r\n{n % 3}',
            "bound": n % 97 / 10,
            "measured": math.sqrt(n + shift),
            "status": "vacuous" if n % 5 == 0 else "holds",
        }
        for n in range(SIZE)
    ]


def store(table):
    """Always in one folder, as when a script that does not repeat is run again."""
    Path("draft").mkdir()
    write_tables({"t": pd.DataFrame(table)}, Path("draft"))
    assert Path("draft/t.csv").stat().st_size > excerpts.LARGE
    artifacts.store(Path("draft"), "compute", "stored")


def tables():
    return {"e": excerpts.Rows(["stored"])}


def wanted(text):
    return read_placeholder(f"<< e.t.{text} >>", 1)


def test_a_selection_is_the_same_when_it_is_found_and_when_it_is_remembered(monkeypatch):
    store(table := rows())
    keys = wanted("n(bound=0.30000000000001, status='holds')")
    expected = [row for row in table if row["n"] % 97 == 3 and row["n"] % 5]
    assert rows_of(keys, 1, tables()) == expected
    read, count = excerpts.read_cells, []
    monkeypatch.setattr(excerpts, "read_cells", lambda p: (count.append(1) or r for r in read(p)))
    assert rows_of(keys, 1, tables()) == expected and len(count) < 20


def test_other_bytes_or_a_damaged_memory_give_no_old_answer():
    for shift in (0, 9, 0):
        store(rows(shift))
        assert cell_of(wanted("measured(n=16)"), 1, tables()) == math.sqrt(16 + shift)
    for harm in (lambda text: text.replace("4.0", "7.0"), lambda text: text[:9]):
        for path in layout.EXCERPTS.iterdir():
            path.write_text(harm(path.read_text()))
        assert cell_of(wanted("measured(n=16)"), 1, tables()) == 4


def test_nothing_is_remembered_of_a_damaged_table():
    store(rows())
    table = Path("stored/t.csv")
    table.write_bytes(table.read_bytes().replace(b",4.0,", b",7.0,"))
    with pytest.raises(InputError, match="damaged"):
        cell_of(wanted("measured(n=16)"), 1, tables())
    assert not layout.EXCERPTS.exists()


def test_a_row_is_one_object_in_every_selection():
    store(rows())
    known = tables()
    assert rows_of(wanted("n(n=4)"), 1, known)[0] is rows_of(wanted("n(measured=2)"), 1, known)[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("n(n=-1)", r"has n=-1; it has 0, 1, 2, .*, 11, \.\.\.$"),
        ("n(n=5, status='holds')", "has status='holds'; it has 'vacuous'$"),
        ("n(bound=0.3)", "42 rows of e.t match"),
        ("n(bond=1)", "did you mean 'bound'"),
    ],
)
def test_a_fault_says_what_the_table_has(text, message):
    store(rows())
    with pytest.raises(Fault, match=message):
        cell_of(wanted(text), 1, tables())


def test_the_sketch_and_the_rows_are_those_of_the_list():
    store(table := rows())
    for _ in range(2):
        assert sketch(tables()["e"]["t"], "<=") == sketch(table, "<=")
    large = tables()["e"]["t"]
    assert len(large) == SIZE and large[-1] == table[-1] and list(large) == table


@pytest.mark.slow
def test_a_page_follows_its_large_table(course):
    script = "scripts/week2/weights.py"
    course.edit(script, ".sum()]})", '.sum()] * 50_000, "n": range(50_000)})')
    course.edit("report/week2/weights.md", "sums.total", "sums.total(n=49999)")
    course.run("week2")
    assert any((course / layout.EXCERPTS).iterdir())
    course.edit("data/weights.csv", "2", "7")
    course.run("week2")
    assert "They total 8" in course.page("report/week2")
