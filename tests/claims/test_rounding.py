"""A search tells rounding from mathematics, however the function reaches its libraries."""

import functools
import math
from math import cos, exp, log, sin

import numpy as np
import pytest
from claims.judging import outcome
from scipy import special, stats

import lemmalab as ll
from lemmalab.errors import InputError

UNIT, AROUND = ll.reals(0, 1), ll.reals(-4, 4)
NORMAL = stats.norm()


def judged(sides, **domain):
    table = ll.search(sides, budget=800, **domain)
    return outcome(ll.inequality("c", "s", table, "lhs", "<=", "rhs"))


def curvature(f, x, step=1e-4):
    return (f(x + step) + f(x - step) - 2 * f(x)) / step**2


class Versine:
    def over_square(self, x):
        return (1 - cos(x)) / x**2


@functools.cache
def cached(x):
    return (1 - math.cos(x)) / x**2


def imports_inside(x):
    import math

    return (1 - math.cos(x)) / x**2


@pytest.mark.parametrize(
    "ratio",
    [
        Versine().over_square,
        cached,
        imports_inside,
        lambda x: (1 - np.cos(np.array([x]))[0]) / x**2,
    ],
)
def test_a_formula_that_has_lost_every_digit_refutes_nothing(ratio):
    assert ratio(1e-9) == 0
    found = judged(lambda x: (0.45, ratio(x)), x=UNIT)
    assert found.verdict == "holds" and "set aside" in found.method
    assert judged(lambda x: (0.46, ratio(x)), x=UNIT).verdict == "refuted"  # at x = 1 it is 0.4597


TRUE = {
    "softplus is convex": (lambda x: (0, curvature(lambda t: log(1 + exp(9 * t)), x)), AROUND),
    "float32": (lambda x: (0, np.exp(np.float32(x)) - 1 - np.float32(x)), AROUND),
    "through float()": (lambda x: (x / (1 + x), log(1 + float(x))), UNIT),
    "a division by a cancelled 0": (lambda x: (2, x * x / (1 - cos(x))), AROUND),
    "a clamped cancellation": (lambda x: (math.sqrt(max(0, 1 - cos(x) ** 2)), abs(x)), AROUND),
    "a law of SciPy's": (
        lambda x: (NORMAL.pdf(x) / (x + 1 / x), 1 - NORMAL.cdf(x)),
        ll.reals(1, 12),
    ),
    "0/0 by underflow": (
        lambda x: (1 / (x + 1 / x), float(special.ndtr(-x)) / exp(-x * x / 2) * 2.51),
        ll.reals(1, 60),
    ),
    "whole numbers": (lambda x: (exp(-2 * x), 1 - math.tanh(x)), ll.integers(1, 100)),
    "cancelling to 1": (lambda x: (1, math.cosh(x) ** 2 - math.sinh(x) ** 2), ll.reals(-30, 30)),
    "next to 1": (lambda x: (1 - 500 * x, (1 - x) ** 500), UNIT),
}
FALSE = {
    "cos is convex": (lambda x: (0, curvature(cos, x)), AROUND),
    "with a finer step": (lambda x: (0, curvature(cos, x, 1e-6)), AROUND),
    "float32": (lambda x: (0, np.sin(np.float32(x))), AROUND),
    "tiny, and no noise": (lambda x: (1e-30 * x, 0), UNIT),
    "next to 1": (lambda x: (1 - x, 1 - 3 * x), ll.reals(0, 1e-10)),
    "floors of exact halves": (
        lambda x: (math.floor(x / 2) + (x == 78), x / 2),
        ll.integers(1, 99),
    ),
}


def chaos(rate):
    x = 0.3
    for _ in range(200):
        x = rate * x * (1 - x)
    return abs(x - (1 - 1 / rate))


OPEN = {
    "a step too fine": (lambda x: (0, curvature(sin, x, 1e-7)), AROUND),
    "nothing but noise": (lambda x: (0, curvature(sin, x, 1e-8)), AROUND),
    "underflow everywhere": (lambda x: (exp(-x), exp(-2 * x)), ll.reals(800, 900)),
    "a floor that tips": (
        lambda x: (math.log10(x), math.floor(log(x) / log(10)) + 0.9999),
        ll.integers(1, 1001),
    ),
    "chaos": (lambda x: (chaos(x) if x > 3.99 else 0, 1e-3), ll.reals(3.9, 4)),
}


@pytest.mark.parametrize(
    ("name", "cases", "expected"),
    [
        pytest.param(name, cases, expected, id=f"{expected}: {name}")
        for cases, expected in ((TRUE, "holds"), (FALSE, "refuted"), (OPEN, "inconclusive"))
        for name in cases
    ],
)
def test_verdicts(name, cases, expected):
    sides, domain = cases[name]
    assert judged(sides, x=domain).verdict == expected


@pytest.mark.parametrize(
    "pole", [lambda x: 1 / (x - 1), lambda x: log(x - 1), lambda x: sin(x - 1) / (x - 1)]
)
def test_a_pole_is_no_rounding(pole):
    with pytest.raises(InputError, match=r"at x=1\.0, the function raised"):
        ll.search(lambda x: (pole(x), 9), x=[2.0, 1.0])


def test_a_doubtful_row_refutes_nothing_even_when_the_table_forgets_its_search():
    table = ll.search(OPEN["a step too fine"][0], budget=800, x=AROUND)
    table.attrs.clear()
    assert outcome(ll.inequality("c", "s", table, "lhs", "<=", "rhs")).verdict == "inconclusive"


def test_the_authors_names_are_as_they_were_afterwards():
    before = dict(globals())
    judged(lambda x: (0.45, cached(x)), x=UNIT)
    assert globals().keys() == before.keys()
    assert all(globals()[name] is value for name, value in before.items())
    assert __import__("math") is math
