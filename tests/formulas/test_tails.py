"""Tail bounds whose exponents are too large, which shows only in a long sum."""

import math
import random
from fractions import Fraction

import pytest
from flint import fmpq

import lemmalab as ll
from lemmalab.formulas.evaluate.binomial import Binomial
from lemmalab.formulas.evaluate.laws import Finite, Form
from lemmalab.formulas.evaluate.numbers import NOUGHT, UNIT, ball, precision, sign

EVENTS = [
    lambda x, a, b: x - a,
    lambda x, a, b: a - x,
    lambda x, a, b: (x - a) * (x - b),
    lambda x, a, b: (x - a) * (b - x),
]


@pytest.mark.parametrize("seed", range(40))
def test_an_event_of_many_throws_has_the_mass_of_its_counts(seed):
    rng = random.Random(seed)
    n, p = rng.choice([25, 60, 300]), Fraction(rng.choice([1, 30, 500, 770, 999]), 1000)
    a, b = (rng.randint(-n - 3, 2 * n + 3) for _ in "ab")
    event = EVENTS[seed % 4]
    exact = sum(
        math.comb(n, k) * p**k * (1 - p) ** (n - k)
        for k in range(n + 1)
        if event(3 * k - n, a, b) >= 0
    )
    heads = fmpq(p.numerator, p.denominator)
    law = Binomial(n, Finite([(fmpq(-1), 1 - heads), (fmpq(2), heads)]))
    with precision(128):
        found = law.average(
            lambda x: UNIT if sign(event(x, a, b)) >= 0 else NOUGHT, Form(None, True, True, False)
        )
        with precision(1000):
            wanted = ball(fmpq(exact.numerator, exact.denominator))
        assert ball(found).overlaps(wanted)
        assert ball(found).rad() <= wanted * 1e-15


MEAN = r"\frac1n \sum_{i=1}^n X_i"
BOUNDED = [r"X_1, \dots, X_n \text{ i.i.d.}", r"0 \le X_i \le 1", r"\mu = \E X_1", "t > 0"]
COINS = [r"n \in \N", "0 < p < 1", r"S \sim \mathrm{Bin}(n, p)"]
SIGNS = [r"X_1, \dots, X_n \overset{iid}{\sim} \mathrm{Rademacher}", "t > 0"]


@pytest.mark.parametrize(
    ("formula", "given", "sharp"),
    [
        (rf"\P({MEAN} - \mu \ge t) \le \exp(-C n t^2)", BOUNDED, 2),
        (rf"\P(|{MEAN} - \mu| < t) \ge 1 - 2 \exp(-C n t^2)", BOUNDED, 2),
        (r"\P(\sum_i X_i \ge t) \le \exp(-C t^2 / n)", SIGNS, 0.5),
        (
            r"\P(S/n \ge q) \le \exp(-C n (q \log\frac qp + (1 - q) \log\frac{1 - q}{1 - p}))",
            [*COINS, "p < q < 1"],
            1,
        ),
    ],
)
def test_an_exponent_that_is_15_percent_too_large_is_refuted(formula, given, sharp):
    assert ll.check(formula.replace("C", str(sharp)), given).verdict == "holds"
    assert ll.check(formula.replace("C", f"{1.15 * sharp:.3f}"), given).verdict == "refuted"


def test_a_bound_that_is_sharp_only_beyond_a_thousand_throws_is_refuted_where_it_fails_within():
    """By SciPy's tails, the constant may be 0.757 up to there, and 0.579 up to 1e5."""
    formula = r"\P(S \le (1 - \delta) n p) \le \exp(-C \delta^2 n p)"
    given = [*COINS, r"0 < \delta < 1"]
    assert ll.check(formula.replace("C", "0.5"), given).verdict == "holds"
    assert ll.check(formula.replace("C", "0.87"), given).verdict == "refuted"


def test_the_counterexample_to_a_tail_bound_is_one():
    found = ll.check(r"\P(S/n - p \ge t) \le \exp(-2.2 n t^2)", [*COINS, "t > 0"]).counterexample
    n, p, t = (found[name] for name in "npt")
    counts = (k for k in range(n + 1) if Fraction(k, n) - p >= t)
    tail = sum(math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in counts)
    assert math.log(tail.numerator) - math.log(tail.denominator) > -2.2 * n * t**2


@pytest.mark.parametrize(
    ("throws", "bound", "verdict"),
    [
        ("10^6", "0.0229", "holds"),  # SciPy's binom.sf(500_999, 10**6, 0.5) is 0.022804
        ("10^6", "0.0228", "refuted"),
        ("10^{12}", "0.0228", "inconclusive"),
        ("10^{40}", "0.0228", "inconclusive"),
    ],
)
def test_a_very_long_sum_is_decided_or_given_up(throws, bound, verdict):
    given = [f"n = {throws}", r"S \sim \mathrm{Bin}(n, 1/2)"]
    assert ll.check(rf"\P(S \ge n/2 + \sqrt n) \le {bound}", given).verdict == verdict


def test_an_event_of_a_count_and_a_continuous_variable_is_decided():
    given = [r"S \sim \mathrm{Bin}(60, 1/2)", r"Z \sim N(0, 1)", r"S, Z \text{ independent}"]
    assert ll.check(r"\P(S + Z \ge 30) = 1/2", given).verdict == "holds"  # by symmetry
