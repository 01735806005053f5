"""What a claim comes to in one instance."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np
from flint import arb, ctx

from lemmalab.formulas.evaluate import matrices, outcomes
from lemmalab.formulas.evaluate.algebra import difference
from lemmalab.formulas.evaluate.compiler import Compiler, World
from lemmalab.formulas.evaluate.numbers import (
    NOUGHT,
    UNIT,
    Infinite,
    Number,
    Undecided,
    ball,
    effort,
    magnitude,
    plain,
    sign,
)
from lemmalab.formulas.tree import Node, bare

# "equal": the sides cannot be told apart, and are known closely. "open": they are not so known.
Status = Literal["holds", "equal", "open", "vacuous", "refuted"]
_WORST_FIRST: list[Status] = ["refuted", "open", "equal", "holds"]


class Sides(NamedTuple):
    """The claim is that `small` is at most `large`, or equal to it."""

    status: Status
    small: Number
    large: Number
    entry: tuple[int, ...] = ()

    @property
    def slack(self) -> float:
        """The gap, relative to the sides."""
        if Infinite in (type(self.small), type(self.large)):
            return 1.0 if self.status != "refuted" else -1.0
        size = magnitude(self.small) + magnitude(self.large)
        return 0.0 if size == 0 else float(ball(self.large - self.small) / size)


def comparer(
    compiler: Compiler, claim: Node, is_estimated: bool
) -> Callable[[World, Sequence[float]], Sides]:
    """The numbers pick the outcome, if the claim is about one."""
    claim = bare(claim)
    if claim.op == "implies":
        premise, inner = (
            compiler.charged(claim.args[0]),
            comparer(compiler, claim.args[1], is_estimated),
        )
        return lambda world, shares: (
            inner(world, shares)
            if outcomes.at_outcome(world, premise, shares)
            else Sides("vacuous", NOUGHT, UNIT)
        )
    if claim.op not in ("le", "lt", "eq", "below", "strictly_below"):
        truth = compiler.charged(claim)
        return lambda world, shares: (
            Sides("holds", NOUGHT, UNIT)
            if outcomes.at_outcome(world, truth, shares)
            else Sides("refuted", UNIT, NOUGHT)
        )
    a, b = map(compiler.charged, claim.args)
    is_chance = chances(claim)

    def compare(
        small: Number, large: Number, scale: arb | None = None, entry: tuple[int, ...] = ()
    ) -> Sides:
        small, large = plain(small), plain(large)
        try:
            side = sign(difference(small, large))
        except Undecided:
            width, size = ball(large - small).rad(), scale or magnitude(small) + magnitude(large)
            is_close = width <= (
                1e-4 * size + 1e-7 if is_estimated else 1e-8 * size + 2.0 ** (-ctx.prec / 2)
            )
            return Sides("equal" if is_close and width.is_finite() else "open", small, large, entry)
        allowed = (0,) if claim.op == "eq" else (0, 1) if claim.op in ("le", "below") else (1,)
        return Sides("holds" if side in allowed else "refuted", small, large, entry)

    def sides(world: World, shares: Sequence[float]) -> Sides:
        small, large = outcomes.at_outcome(world, lambda here: (a(here), b(here)), shares)
        if claim.op.endswith("below"):
            return in_order(small, large)
        if np.ndarray not in (type(small), type(large)):
            found = compare(small, large)
            if found.status != "refuted" and _cannot_fail(found, *is_chance):
                return found._replace(status="vacuous")
            return found
        small, large = np.broadcast_arrays(np.asarray(small, object), np.asarray(large, object))
        effort.spend(4 * small.size)
        scale = magnitude(small) + magnitude(large)
        each = [
            compare(small[at], large[at], scale, at if small.size > 1 else ())
            for at in np.ndindex(small.shape)
        ]
        worst = min((one.status for one in each), key=_WORST_FIRST.index)
        return min(
            (one for one in each if one.status == worst),
            key=lambda one: one.slack if claim.op != "eq" else 0,
        )

    def in_order(small: matrices.Matrix, large: matrices.Matrix) -> Sides:
        gap = (large - small + (large - small).T) / 2
        found = compare(NOUGHT, matrices.eigenvalues(gap)[-1], magnitude(small) + magnitude(large))
        if found.status == "equal":  # rationals can still tell
            try:
                factors = matrices.triangular(gap)
                is_below = factors and (claim.op == "below" or all(map(sign, factors[1])))
                return found._replace(status="holds" if is_below else "refuted")
            except Undecided:
                pass
        return found

    return sides


def chances(claim: Node) -> tuple[bool, bool]:
    """Whether the claim bounds a probability from above, and whether from below."""
    if (claim := bare(claim)).op not in ("le", "lt"):
        return False, False
    small, large = (bare(arg).op == "probability" for arg in claim.args)
    return small, large


def _cannot_fail(sides: Sides, is_small_chance: bool, is_large_chance: bool) -> bool:
    """A probability that is 0, or under a bound of 1 or more; or the same from below."""
    if is_small_chance and is_large_chance:
        return False
    if is_small_chance:
        return (
            (sides.small == 0 and sides.large != 0)
            or type(sides.large) is Infinite
            or bool(sides.large >= 1)
        )
    return is_large_chance and (
        (sides.large == 1 and sides.small != 1)
        or type(sides.small) is Infinite
        or bool(sides.small <= 0)
    )
