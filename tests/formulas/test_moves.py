"""The roots that repairs move to."""

import pytest
from flint import arb, fmpq

from lemmalab.formulas.draw.moves import root
from lemmalab.formulas.evaluate.numbers import UNIT, Undecided, precision


@pytest.mark.parametrize("square", [fmpq(2), fmpq(3, 10**9), fmpq(10**9 + 1)])
def test_a_parabola_takes_six_values_and_its_root_is_enclosed(square):
    asked = []
    with precision(128):
        found = root(lambda c: asked.append(c) or arb(7) / 3 * (c * c - square), UNIT)
    with precision(500):
        assert found.contains(arb(square).sqrt()) and found.rel_accuracy_bits() > 50
    assert len(asked) == 6


def test_a_rational_root_is_exact_and_a_parabola_may_have_none():
    assert root(lambda c: 9 * c * c - 49, UNIT) == fmpq(7, 3)
    with precision(128), pytest.raises(Undecided):
        root(lambda c: c * c + 1, UNIT)


def test_another_curve_is_not_taken_for_a_parabola():
    with precision(128):
        assert root(lambda c: c * c * c - 5, UNIT).overlaps(arb(5).root(3))
