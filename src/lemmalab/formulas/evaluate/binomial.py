"""The binomial law. An event's probability needs only the counts near where the event changes."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import groupby

from flint import arb, ctx, fmpq

from lemmalab.formulas.evaluate.laws import Finite, Form, Integrand, repeated
from lemmalab.formulas.evaluate.numbers import (
    Exceptional,
    Number,
    Undecided,
    Undefined,
    Value,
    ball,
    effort,
)

_FEW = 24  # throws, up to which it is as quick to go through every count
_EXACT = 2000  # up to which a counterexample is confirmed that way, where a rational stays exact
_MOST = 10**7  # beyond which even a tail has too many terms


class Binomial(Finite):
    """The sum of independent throws of a coin, which has a number on each side."""

    def __init__(self, throws: int, coin: Finite) -> None:
        self.throws, self.coin = throws, coin
        (self.tails, self.misses), (self.heads, self.hits) = coin.atoms

    @cached_property
    def atoms(self) -> Sequence[tuple[Value, Number]]:  # type: ignore[override]
        return repeated(self.coin, self.throws, lambda counts: self._sum(counts[1])).atoms

    def _sum(self, heads: int) -> Number:
        return self.tails * (self.throws - heads) + self.heads * heads

    def average(self, function: Integrand, form: Form) -> Value:
        is_plain = {type(x) for atom in self.coin.atoms for x in atom} <= {fmpq, arb}
        is_open = is_plain and self.hits > 0 and self.misses > 0
        is_long = (_EXACT if effort.thorough else _FEW) < self.throws <= _MOST
        if not (form.is_event and is_open and is_long):
            return super().average(function, form)
        mode = min(int(float(self.hits) * (self.throws + 1)), self.throws)
        usual = function(self._sum(mode))
        if type(usual) is not fmpq or usual not in (0, 1):  # it averages over other variables too
            return super().average(function, form)
        # The stretch about the mode has the most terms, and the mass that the others leave.
        total = usual
        for level, run in groupby(self._stretches(function, 0, self.throws), _level):
            if level != usual:
                (first, last, value), *others = run
                last = others[-1][1] if others else last
                total = total + (value - usual) * self._mass(first, last, last < mode)
        return total

    def _stretches(
        self, function: Integrand, first: int, last: int
    ) -> Iterator[tuple[int, int, Value]]:
        """A whole stretch of counts is evaluated as one ball, so nothing in it can be missed."""
        effort.spend(20)
        if first == last:
            yield first, last, function(self._sum(first))
            return
        value = None
        with suppress(Undecided, Undefined, Exceptional):
            value = function(ball(self._sum(first)).union(ball(self._sum(last))))
        if type(value) is fmpq:
            yield first, last, value
            return
        middle = (first + last) // 2
        yield from self._stretches(function, first, middle)
        yield from self._stretches(function, middle + 1, last)

    def _mass(self, first: int, last: int, is_below: bool) -> arb:
        """Of counts on one side of the mode. The masses fall, which bounds those left out."""
        n, hits, misses = self.throws, ball(self.hits), ball(self.misses)
        if is_below:  # count the tails instead
            first, last, hits, misses = n - last, n - first, misses, hits
        effort.spend(20)
        term = arb.bin_uiui(n, first) * hits**first * misses ** (n - first)
        total, odds, negligible = term, hits / misses, term * arb(2) ** (-ctx.prec // 2)
        for count in range(first, last):
            effort.spend(2)
            term *= odds * (n - count) / (count + 1)
            if term < negligible:
                return total + (term * (last - count)).union(0)
            total += term
        return total


def _level(stretch: tuple[int, int, Value]) -> object:
    """What neighbours share if they can be joined."""
    return stretch[2] if type(stretch[2]) is fmpq else object()
