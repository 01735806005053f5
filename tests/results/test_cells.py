import pytest

from lemmalab.results.versions.cells import compare_tables


@pytest.mark.parametrize(
    ("old", "new", "differs"),
    [
        ("1.0", "1.0000001", False),
        ("1.0", "1.00001", True),
        ("1e-16", "-3e-15", False),
        ("100000000", "100000001", True),
        ("nan", "1.0", True),
        ("inf", "1e308", True),
        ("1/3", "1/2", True),
        ("cat", "dog", True),
        ("1.0", "1.0\n2.0", True),
        ("1.0", "1.0,2.0", True),
    ],
)
def test_cells_agree_only_within_the_tolerance(tmp_path, old, new, differs):
    (tmp_path / "a").write_text(f"x\n{old}\n")
    (tmp_path / "b").write_text(f"x\n{new}\n")
    assert compare_tables(tmp_path / "a", tmp_path / "b")[1] == differs


def test_the_largest_change_and_the_numbers_of_rows_are_named(tmp_path):
    a, b, c = (tmp_path / name for name in "abc")
    a.write_text("x,y\n1,1.0\n2,2.0\n3,3.0\n")
    b.write_text("x,y\n1,1.1\n2,4.0\n3,3.0000000001\n")
    c.write_text("x,y\n1,1.0\n")
    most = "most in y in row 2, 2.0 -> 4.0 (relative 0.5)"
    assert compare_tables(a, b) == (f"2 cell(s) differ in y; {most}", True)
    assert compare_tables(a, c) == ("3 rows -> 1 rows", True)
    assert compare_tables(c, a) == ("1 rows -> 3 rows", True)
