import math
import re
import runpy
from fractions import Fraction
from pathlib import Path

import pytest
from claims.judging import margin, outcome

import lemmalab as ll
from lemmalab.errors import InputError
from lemmalab.experiment.tables import tidy

SUITE = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "inequalities.py"))
UNIT = ll.reals(0, 1)


def fails(lhs, rhs):
    return lhs - rhs > 1e-9 * max(abs(lhs), abs(rhs))


def verdict(table):
    return outcome(ll.inequality("c", "s", table, "lhs", "<=", "rhs")).verdict


def recorded(sides):
    calls = []

    def wrapper(**point):
        calls.append(point)
        return sides(**point)

    return wrapper, calls


@pytest.mark.parametrize("case", SUITE["FALSE"] + SUITE["TRUE"], ids=lambda case: case.name)
def test_the_suite(case):
    sides, calls = recorded(case.sides)
    table = ll.search(sides, **case.domain)
    assert len(calls) <= 40_000
    for name, axis in case.domain.items():
        values = [point[name] for point in calls]
        assert all(isinstance(value, int if axis.whole else float) for value in values)
        inside = axis.low <= min(values) and max(values) <= axis.high
        assert inside and (axis.whole or not {axis.low, axis.high} & set(values))
    worst = table.to_dict("records")[0]
    found = worst.pop("lhs"), worst.pop("rhs")
    assert found == case.sides(**worst)
    if case.witness:
        assert fails(*case.sides(**case.witness))
    assert fails(*found) == bool(case.witness)
    assert verdict(table) == ("refuted" if case.witness else "holds")


def test_the_table_is_small_worst_first_and_repeatable():
    def sides(x, n):
        return x**n, 0.9

    table = ll.search(sides, x=UNIT, n=ll.integers(1, 9))
    assert list(table.columns) == ["x", "n", "lhs", "rhs"] and 1 < len(table) <= 20
    relative = (table["lhs"] - table["rhs"]) / table[["lhs", "rhs"]].max(axis=1)
    assert relative.diff().max() <= 1e-9
    assert table.equals(ll.search(sides, x=UNIT, n=ll.integers(1, 9)))
    assert not table.equals(ll.search(sides, seed=1, x=UNIT, n=ll.integers(1, 9)))


def test_the_last_bit_does_not_move_the_points_on_a_tie():
    def tie(salt):
        return ll.search(
            lambda x, y: (x + y, (x + y) * (1 + hash((x, salt)) % 3 * 2**-52)), **square
        )

    square = {"x": ll.reals(1, 2), "y": UNIT}
    assert tie(1)[["x", "y"]].equals(tie(2)[["x", "y"]])


@pytest.mark.parametrize("budget", [100, 1000])
@pytest.mark.parametrize("size", [1, 5, 9])
def test_the_budget_limits_the_calls(budget, size):
    sides, calls = recorded(lambda **point: (sum(point.values()), 10))
    assert (
        verdict(ll.search(sides, budget=budget, **dict.fromkeys("abcdefghi"[:size], UNIT)))
        == "holds"
    )
    assert len(calls) <= budget + 300  # and some to round the rows of the table


def test_many_variables_cost_no_more():
    variables = {f"x{i}": UNIT for i in range(40)}
    assert (
        verdict(ll.search(lambda **x: (sum(x.values()), 39), budget=1000, **variables)) == "refuted"
    )


def test_a_range_around_zero_is_searched_near_it():
    table = ll.search(lambda x: (3 < x < 4, 0.5), x=ll.reals(-1e7, 1e7))
    assert 3 < table["x"][0] < 4


def test_the_small_ones_of_many_integers_are_all_tried():
    assert ll.search(lambda n: (n == 731, 0), n=ll.integers(1, 10**12))["n"][0] == 731


@pytest.mark.parametrize(
    "sides",
    [lambda n: (3**n + 1, 3**n), lambda n: (Fraction(1, n) + Fraction(1, 10**n), Fraction(1, n))],
)
def test_integers_and_fractions_stay_exact(sides):
    table = tidy(ll.search(sides, n=ll.integers(50, 900)), "t")
    assert (table["lhs"][0], table["rhs"][0]) == sides(int(table["n"][0]))
    found = outcome(ll.inequality("c", "s", table, "lhs", "<=", "rhs", evidence="exact"))
    assert (found.verdict, found.evidence) == ("refuted", "exact")


def test_a_search_is_evidence_only_for_what_it_looked_for():
    table = ll.search(lambda x: (min(x, 3), x), budget=500, x=ll.reals(0, 4))
    renamed = table.rename(columns={"lhs": "a", "rhs": "b"})
    assert outcome(ll.inequality("c", "s", renamed, "b", ">=", "a")).verdict == "holds"
    for misread in (
        lambda: ll.inequality("c", "s", table, "lhs", ">=", "rhs"),
        lambda: ll.inequality("c", "s", renamed, "b", "<=", "a"),
        lambda: ll.equality("c", "s", table, "lhs", "rhs"),
    ):
        with pytest.raises(InputError, match="looked for a counterexample to lhs <= rhs"):
            misread()
    assert verdict(table[:3]) == verdict(table.eval("rhs = rhs + 1")) == "inconclusive"
    assert verdict(table.eval("rhs = rhs - 1")) == "refuted"


@pytest.mark.parametrize(
    ("relation", "expected"), [(">=", "refuted"), ("==", "refuted"), ("<=", "holds")]
)
def test_a_search_in_each_direction(relation, expected):
    table = ll.search(lambda x: (min(x, 3.999), x), relation=relation, budget=500, x=ll.reals(0, 4))
    make = ll.equality if relation == "==" else lambda *a: ll.inequality(*a[:4], relation, a[4])
    assert outcome(make("c", "s", table, "lhs", "rhs")).verdict == expected


def test_a_strict_inequality_that_is_attained_at_a_round_number_does_not_hold():
    table = ll.search(lambda x: (0, (x - 0.35) ** 2), budget=1000, x=UNIT)
    assert outcome(ll.inequality("c", "s", table, "lhs", "<", "rhs")).verdict == "inconclusive"


def test_a_tolerance_belongs_to_the_search():
    def sides(x):
        return 2e-6 * x + (0.3 < x < 0.31) * 1e-3, 1e-6 * x + (x > 0.3) * 9e-4

    loose = margin(absolute=1e-5)
    assert verdict(ll.search(sides, tolerance=loose, x=UNIT)) == "refuted"
    late = ll.inequality(
        "c",
        "s",
        ll.search(lambda x: (2e-6 * x, 1e-6 * x), x=UNIT),
        "lhs",
        "<=",
        "rhs",
        tolerance=loose,
    )
    assert "Give the tolerance to the search" in outcome(late).finding


@pytest.mark.parametrize(("factor", "expected"), [(2, "holds"), (1, "refuted")])
def test_hoeffdings_inequality_where_its_bound_says_something(factor, expected):
    def tail(n, p, t):
        far = (k for k in range(n + 1) if abs(k - n * p) >= n * t)
        return sum(math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in far)

    def sides(n, p, t):
        return tail(n, p, t), factor * math.exp(-2 * n * t * t)

    table = ll.search(sides, vacuous=1, n=ll.integers(1, 20), p=UNIT, t=UNIT)
    assert verdict(table) == expected and (table["rhs"] < 1).all()
    if expected == "refuted":  # in exact arithmetic, at the digits that are printed
        n, p, t = int(table["n"][0]), *(Fraction(str(table[name][0])) for name in "pt")
        assert tail(n, p, t) > math.exp(-2 * n * t * t)


def test_few_integers_are_all_tried():
    table = ll.search(
        lambda n, k: (n == 37 and k == -11, 0.5), n=ll.integers(1, 80), k=ll.integers(-40, 40)
    )
    assert table.iloc[0].tolist() == [37, -11, 1, 0.5]
    assert len(ll.search(lambda n: (n, 5), n=ll.integers(3, 3))) == 1


@pytest.mark.parametrize("ends", [(0, 1e-200), (1, 1 + 1e-12), (-1e200, 1e200), (1e15, 1e15 + 9)])
def test_odd_ranges(ends):
    middle = sum(ends) / 2
    table = ll.search(lambda x: (1 + (x > middle), 1.5), budget=500, x=ll.reals(*ends))
    assert verdict(table) == "refuted" and middle < table["x"][0] < ends[1]


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (lambda: (math.nan, 1), "NaN"),
        (lambda: (1 / 0, 1), "ZeroDivisionError"),
        (lambda: 1.0, "two real numbers"),
        (lambda: (1j, 1), "two real numbers"),
        (lambda: ("1", "2"), "two real numbers"),
    ],
)
def test_a_failure_is_reported_with_its_point(failure, message):
    with pytest.raises(InputError, match=message) as caught:
        ll.search(lambda x: failure() if x < 1e-9 else (x, 1), x=UNIT)
    assert 0 < float(re.search(r"x=([^,]+),", str(caught.value))[1]) < 1e-9


def test_an_infinity_matters_only_on_the_wrong_side():
    assert verdict(ll.search(lambda x: (x, math.inf if x < 0.5 else 1), x=UNIT)) == "holds"
    assert verdict(ll.search(lambda x: (x, math.inf), x=UNIT)) == "inconclusive"
    table = ll.search(lambda x: (math.inf if x < 0.1 else x, 1), x=UNIT)
    assert verdict(table) == "inconclusive" and table["x"][0] < 0.1


@pytest.mark.parametrize(
    "call",
    [
        lambda: ll.reals(1, 1),
        lambda: ll.reals(0, math.inf),
        lambda: ll.reals(math.nan, 1),
        lambda: ll.reals("0", 1),
        lambda: ll.integers(2, 1),
        lambda: ll.integers(0.5, 3),
        lambda: ll.integers(0, 10**20),
        lambda: ll.search(lambda x: (0, 1), where=lambda y: y, x=UNIT),
        lambda: ll.search(lambda x: (0, 1), where=lambda x: x > 2, budget=100, x=UNIT),
        lambda: ll.search(lambda x: (0, 1), x=ll.vectors("d")),
        lambda: ll.search(lambda x: (0, 1), x=ll.matrices(100, 100)),
        lambda: ll.search(lambda x, y: (0, 1), x=range(2000), y=range(2000)),
        lambda: ll.search(3, x=UNIT),
        lambda: ll.search(lambda: (0, 1)),
        lambda: ll.search(lambda x: (0, 1), x=(0, 1)),
        lambda: ll.search(lambda x: (0, 1), y=UNIT),
        lambda: ll.search(lambda lhs: (0, 1), lhs=UNIT),
        lambda: ll.search(lambda seed: (0, 1), seed=UNIT),
        lambda: ll.search(lambda x: (0, 1), budget=0, x=UNIT),
    ],
)
def test_wrong_arguments_are_refused(call):
    with pytest.raises(InputError):
        call()
