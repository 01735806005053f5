"""Go through the outcomes that a value depends on.

A body is evaluated with no outcome at first. When it needs a random variable, it is evaluated again
for each value of that one, with the outcome so far; so only those that matter are ever enumerated.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import reduce
from typing import Any

from lemmalab.formulas.evaluate import laws
from lemmalab.formulas.evaluate.compiler import (
    Compiled,
    World,
)
from lemmalab.formulas.evaluate.laws import Finite, Law
from lemmalab.formulas.evaluate.numbers import (
    TooCostly,
    Undecided,
    Value,
    effort,
    is_zero,
)

_MOST = 40  # variables in one outcome


class Needed(Exception):
    """The outcome has nothing yet for this source."""

    def __init__(self, source: Hashable, law: Law) -> None:
        self.source, self.law = source, law


def drawn_from(world: World, source: Hashable, law: Callable[[], Law]) -> Any:
    if source in world.outcome:
        return world.outcome[source]
    raise Needed(source, law())


def outcomes(
    world: World, body: Compiled, combine: Callable[[Law, laws.Integrand], Value]
) -> Value:
    """The body's value, with `combine` applied over each law that it turns out to need."""
    try:
        return body(world)
    except Needed as needed:
        source, law = needed.source, needed.law
    if len(known := world.outcome) > _MOST:
        raise TooCostly

    def given(value: Value) -> Value:
        effort.spend(3)
        world.outcome = {**known, source: value}
        try:
            return outcomes(world, body, combine)
        finally:
            world.outcome = known

    return combine(law, given)


def surely(world: World, truth: Compiled) -> bool:
    """Whether it holds at each outcome of finite laws, and at a few of any other."""
    return bool(outcomes(world, truth, _everywhere))


def _everywhere(law: Law, function: laws.Integrand) -> bool:
    count = len(law.atoms) if isinstance(law, Finite) else 7
    return all(function(law.pick((k + 0.5) / count)) for k in range(count))


def at_outcome(world: World, body: Compiled, shares: Sequence[float]) -> Value:
    """The value at the outcome that these numbers pick, which is left in the world."""
    while True:
        try:
            return body(world)
        except Needed as needed:
            effort.spend(5 + len(world.outcome))
            share = shares[len(world.outcome) % len(shares)]
            world.outcome = {**world.outcome, needed.source: needed.law.pick(share)}


def extreme(world: World, body: Compiled, tighter: Callable[[Value, Value], Value]) -> Value:
    """The greatest or the least value over the outcomes, if there are finitely many."""

    def over(law: Law, function: laws.Integrand) -> Value:
        if not isinstance(law, Finite):
            raise Undecided
        return reduce(tighter, (function(value) for value, mass in law.atoms if not is_zero(mass)))

    return outcomes(world, body, over)
