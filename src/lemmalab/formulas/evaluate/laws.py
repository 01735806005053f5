"""Probability laws, each able to average a function and to pick an outcome."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import NamedTuple

from flint import arb, fmpq, fmpq_mat

from lemmalab.formulas.evaluate import integrals, special
from lemmalab.formulas.evaluate.functions import exp, power
from lemmalab.formulas.evaluate.numbers import (
    NOUGHT,
    UNIT,
    Infinite,
    Number,
    Value,
    ball,
    effort,
    is_zero,
    magnitude,
    tamed,
    widened,
)
from lemmalab.formulas.evaluate.series import NEGLIGIBLE

Integrand = Callable[[Number], Value]
Moment = Callable[[int], Number]


class Form(NamedTuple):
    """What is known of a function that is averaged."""

    degree: int | None  # if it is a polynomial in the random variables
    has_kinks: bool
    is_event: bool  # it is 0 or 1, or a probability over the other variables
    is_nested: bool  # whether the law of one variable depends on another


@dataclass
class Finite:
    atoms: Sequence[tuple[Value, Number]]  # each with its probability

    def average(self, function: Integrand, form: Form) -> Value:
        effort.spend(len(self.atoms))
        terms = [function(value) * mass for value, mass in self.atoms if not is_zero(mass)]
        return sum(terms[1:], terms[0])

    def pick(self, share: float) -> Value:
        possible = [value for value, mass in self.atoms if not is_zero(mass)]
        return possible[min(int(share * len(possible)), len(possible) - 1)]


@dataclass(frozen=True)
class Counting:
    """A law on the integers from `first`, with the ratio of each mass to the one before."""

    first: int
    mass: Number
    ratio: Callable[[int], Number]

    def average(self, function: Integrand, form: Form) -> Value:
        total, size, mass, left = NOUGHT, arb(0), self.mass, arb(1)
        for value in count(self.first):
            effort.spend(4)
            term = function(fmpq(value)) * mass
            total, size, left = term + total, size + magnitude(term), left - mass
            if left < NEGLIGIBLE and magnitude(term) <= NEGLIGIBLE * size:
                break
            mass = ball(mass * self.ratio(value + 1))
        return widened(total, abs(left) if form.is_event else 4096 * NEGLIGIBLE * (size + 1))

    def pick(self, share: float) -> Value:
        return fmpq(self.first + int(8 * share))


@dataclass(frozen=True)
class Continuous:
    """The law of `place(Z)`, where Z has this density between `low` and `high`."""

    place: Integrand
    low: Number
    high: Number
    density: Integrand
    below: Integrand  # the distribution function
    above: Integrand | None = None  # 1 minus that, with its digits far out
    moment: Moment | None = None  # of Z, if `place` is affine
    reach: float = integrals.FAR  # beyond it, an event's probability is only bounded

    def average(self, function: Integrand, form: Form) -> Value:
        def placed(z: Number) -> Value:
            return function(self.place(z))

        if form.degree is not None and self.moment:
            return _from_moments(placed, self.moment, form.degree)
        if form.is_event and form.has_kinks:
            return sum(map(self._share, self._pieces(placed)))
        if self.density is normal_density and not form.has_kinks:
            return integrals.gaussian(placed)
        weighted: Integrand = lambda z: placed(z) * self.density(z)  # noqa: E731
        return integrals.integral(weighted, self.low, self.high, form.has_kinks)

    def _pieces(self, function: Integrand) -> list[integrals.Piece]:
        """A function such as exp tells nothing on the wide balls of a far tail."""
        ends = [
            arb(end.sign * self.reach) if type(end) is Infinite else end
            for end in (self.low, self.high)
        ]
        tails = [(self.low, ends[0]), (ends[1], self.high)]
        unknown = [integrals.Piece(a, b, None) for a, b in tails if a is not b]
        return [*integrals.pieces(function, *ends), *unknown]

    def _share(self, piece: integrals.Piece) -> Number:
        if piece.value is not None and is_zero(piece.value):
            return NOUGHT
        effort.spend(40)
        is_first, is_last = piece.low is self.low, piece.high is self.high
        if self.above and not is_first and piece.low > 1:
            mass = self.above(piece.low) - (0 if is_last else self.above(piece.high))
        else:
            mass = (UNIT if is_last else self.below(piece.high)) - (
                0 if is_first else self.below(piece.low)
            )
        return mass * piece.value if piece.value is not None else ball(mass).union(0)

    def pick(self, share: float) -> Value:
        spread = fmpq(round(share * 18) + 1, 20)
        if type(self.high) is not Infinite:
            return self.place(spread)
        return self.place(8 * spread - 4 if type(self.low) is Infinite else 8 * spread)


Law = Finite | Counting | Continuous


@cache
def _interpolation(degree: int) -> list[list[fmpq]]:
    powers = fmpq_mat([[z**k for z in range(degree + 1)] for k in range(degree + 1)])
    return list(powers.inv().tolist())


def _from_moments(function: Integrand, moment: Moment, degree: int) -> Value:
    """A polynomial's mean is exactly a weighted sum of a few of its values."""
    moments = [moment(k) for k in range(degree + 1)]
    effort.spend(len(moments) ** 2)
    weights = (
        sum(a * b for a, b in zip(row, moments, strict=True)) for row in _interpolation(degree)
    )
    return sum(function(fmpq(z)) * weight for z, weight in enumerate(weights))


def normal_density(z: Number) -> Number:
    return exp(-z * z / 2) / (2 * arb.pi()).sqrt()


def repeated(law: Finite, times: int, statistic: Callable[[Sequence[int]], Value]) -> Finite:
    """The law of a statistic of independent copies, which is given how many fall on each atom."""
    atoms = len(law.atoms)
    effort.spend(6 * atoms * (times + 1))
    effort.spend(6 * atoms * math.comb(times + atoms - 1, min(atoms - 1, times)))
    powers = [[UNIT] for _ in law.atoms]  # each mass to the k, over k!
    for row, (_, mass) in zip(powers, law.atoms, strict=True):
        for k in range(1, times + 1):
            row.append(tamed(row[-1] * mass / k))

    def ways(atom: int, left: int) -> Iterator[tuple[tuple[int, ...], Number]]:
        if atom == atoms - 1 or not left:
            yield (left, *[0] * (atoms - atom - 1)), powers[atom][left]
            return
        for k in range(left + 1):
            yield from (((k, *rest), powers[atom][k] * m) for rest, m in ways(atom + 1, left - k))

    orders = special.factorial(fmpq(times))
    return Finite([(statistic(counts), mass * orders) for counts, mass in ways(0, times)])


def greatest(law: Continuous, times: int) -> Continuous:
    """The law of the greatest of so many independent copies."""

    def density(z: Number) -> Number:
        return times * law.density(z) * power(law.below(z), fmpq(times - 1))

    def below(z: Number) -> Number:
        return power(law.below(z), fmpq(times))

    return Continuous(law.place, law.low, law.high, density, below, reach=law.reach)
