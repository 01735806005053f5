"""The named laws, from their parameters."""

import math
from collections.abc import Callable, Sequence

from flint import arb, fmpq

from lemmalab.formulas.evaluate import functions
from lemmalab.formulas.evaluate.binomial import Binomial
from lemmalab.formulas.evaluate.functions import exp, power, sqrt
from lemmalab.formulas.evaluate.laws import (
    Continuous,
    Counting,
    Finite,
    Integrand,
    Law,
    normal_density,
)
from lemmalab.formulas.evaluate.numbers import (
    NOUGHT,
    UNIT,
    Exceptional,
    Infinite,
    Number,
    Undefined,
    Value,
    as_float,
    ball,
    effort,
    entries,
    integer,
    is_zero,
    sign,
)
from lemmalab.formulas.evaluate.special import gamma, normal_cdf

_ABOVE, _BELOW = Infinite(1), Infinite(-1)


def _positive(*parameters: Number) -> None:
    if (least := min(map(sign, parameters))) <= 0:
        raise Undefined("law") if least else Exceptional("law")


def _rising(x: Number, count: int) -> Number:
    return math.prod((x + i for i in range(count)), start=UNIT)


def normal(mean: Number, variance: Number) -> Law:
    if is_zero(variance):
        return Finite([(mean, UNIT)])
    spread = sqrt(variance)
    return Continuous(
        lambda z: mean + spread * z,
        _BELOW,
        _ABOVE,
        normal_density,
        normal_cdf,
        lambda z: normal_cdf(-z),
        lambda k: fmpq(0 if k % 2 else math.prod(range(1, k, 2))),
        reach=60,
    )


def _gamma(shape: Number, rate: Number) -> Law:
    _positive(shape, rate)
    scale = UNIT / gamma(shape)
    return Continuous(
        lambda z: z / rate,
        NOUGHT,
        _ABOVE,
        lambda z: scale * power(z, shape - 1) * exp(-z),
        lambda z: ball(z).gamma_lower(ball(shape), regularized=1),
        lambda z: ball(z).gamma_upper(ball(shape), regularized=1),
        lambda k: _rising(shape, k),
        reach=400 + 10 * as_float(shape),
    )


def _beta(a: Number, b: Number, place: Integrand = lambda z: z) -> Law:
    _positive(a, b)
    scale = gamma(a + b) / (gamma(a) * gamma(b))
    return Continuous(
        place,
        NOUGHT,
        UNIT,
        lambda z: scale * power(z, a - 1) * power(1 - z, b - 1),
        lambda z: z if a == b == 1 else ball(z).beta_lower(ball(a), ball(b), regularized=1),
        moment=lambda k: _rising(a, k) / _rising(a + b, k),
    )


def _laplace(centre: Number, scale: Number) -> Law:
    _positive(scale)

    def above(z: Number) -> Number:
        return exp(-z) / 2 if z > 0 else 1 - exp(z) / 2

    return Continuous(
        lambda z: centre + scale * z,
        _BELOW,
        _ABOVE,
        lambda z: exp(-functions.absolute(z)) / 2,
        lambda z: above(-z),
        above,
        lambda k: fmpq(0 if k % 2 else math.factorial(k)),
    )


def _student(freedom: Number, centre: Number = NOUGHT, scale: Number = UNIT) -> Law:
    _positive(freedom, scale)
    height = gamma((freedom + 1) / 2) / (gamma(freedom / 2) * sqrt(freedom * arb.pi()))

    def above(z: Number) -> Number:
        both = ball(freedom / (freedom + z * z)).beta_lower(ball(freedom) / 2, 0.5, regularized=1)
        return both / 2 if z > 0 else 1 - both / 2

    def density(z: Number) -> Number:
        return height * power(1 + functions.square(z) / freedom, -(freedom + 1) / 2)

    return Continuous(
        lambda z: centre + scale * z, _BELOW, _ABOVE, density, lambda z: above(-z), above
    )


def _lognormal(mean: Number, variance: Number) -> Law:
    spread, tail = sqrt(variance), lambda z: normal_cdf(-z)
    return Continuous(
        lambda z: exp(mean + spread * z), _BELOW, _ABOVE, normal_density, normal_cdf, tail
    )


def _choice(*values: Value) -> Finite:
    if not values:
        raise Undefined("law")
    return Finite([(value, fmpq(1, len(values))) for value in values])


def _integers(low: Number, high: Number) -> Law:
    effort.spend(max(integer(high - low), 0))
    return _choice(*map(fmpq, range(integer(low), integer(high) + 1)))


def _shares(values: Sequence[Value], masses: Sequence[Number]) -> Finite:
    if any(ball(mass) < 0 for mass in masses) or not ball(sum(masses)).contains(1):
        raise Undefined("law")
    return Finite(list(zip(values, masses, strict=True)))


def _bernoulli(p: Number) -> Finite:
    return _shares([NOUGHT, UNIT], [1 - p, p])


def _geometric(p: Number) -> Law:
    _positive(p)
    return Counting(1, _bernoulli(p).atoms[1][1], lambda _: 1 - p)


def _poisson(rate: Number) -> Law:
    _positive(rate)
    return Counting(0, exp(-rate), lambda k: rate / k)


def _binomial(trials: Number, p: Number) -> Law:
    if integer(trials) < 0:
        raise Undefined("law")
    return Binomial(integer(trials), _bernoulli(p))


def _uniform(low: Number, high: Number) -> Law:
    _positive(high - low)
    return _beta(UNIT, UNIT, lambda z: low + (high - low) * z)


LAWS: dict[str, Callable[..., Law]] = {
    "bernoulli": _bernoulli,
    "rademacher": lambda: _choice(-UNIT, UNIT),
    "binomial": _binomial,
    "poisson": _poisson,
    "geometric": _geometric,
    "categorical": lambda p: _shares([fmpq(k + 1) for k in range(len(entries(p)))], entries(p)),
    "choice": _choice,
    "integers": _integers,
    "uniform": _uniform,
    "normal": normal,
    "exponential": lambda rate: _gamma(UNIT, rate),
    "gamma": _gamma,
    "chi-squared": lambda freedom: _gamma(freedom / 2, fmpq(1, 2)),
    "beta": _beta,
    "laplace": _laplace,
    "lognormal": _lognormal,
    "cauchy": lambda centre, scale: _student(UNIT, centre, scale),
    "student": _student,
}
# The law of a sum of n independent copies, for those that stay in a named family.
SUMS: dict[str, Callable[..., Law]] = {
    "normal": lambda n, mean, variance: normal(n * mean, n * variance),
    "poisson": lambda n, rate: _poisson(n * rate),
    "exponential": _gamma,
    "gamma": lambda n, shape, rate: _gamma(n * shape, rate),
    "chi-squared": lambda n, freedom: LAWS["chi-squared"](n * freedom),
}
