"""Whether an instance meets a given."""

from collections.abc import Collection, Iterator

from flint import fmpq

from lemmalab.formulas.draw.facts import Fact, Loop, first_member
from lemmalab.formulas.draw.layout import ENDLESS
from lemmalab.formulas.evaluate import matrices, outcomes
from lemmalab.formulas.evaluate.compiler import Compiled, Compiler, World
from lemmalab.formulas.evaluate.numbers import Undecided, ball, effort, entries, integer, magnitude
from lemmalab.formulas.tree import INFINITY, Node

_CLOSE = 1e-7  # how narrow, beside the sides, a ball around their difference must be


class Tests:
    def __init__(self, compiler: Compiler, alike: Collection[str]) -> None:
        """`alike` are the families whose members have one law."""
        self.compiler, self._alike = compiler, alike
        self._made: dict[Fact, tuple[Compiled, tuple[Loop, ...]]] = {}

    def meets(self, world: World, fact: Fact) -> bool:
        if fact not in self._made:
            truth, loops = first_member(fact, self._alike)
            self._made[fact] = self._test(truth), loops
        holds, loops = self._made[fact]
        if not loops:
            return outcomes.surely(world, holds)
        return all(outcomes.surely(here, holds) for here in self.each(world, loops))

    def each(self, world: World, loops: tuple[Loop, ...]) -> Iterator[World]:
        """The world at each value of these indices."""
        if not loops:
            yield world
            return
        variable, low, high = loops[0]
        first = integer(self.compiler(low)(world))
        last = first + ENDLESS - 1 if high is INFINITY else integer(self.compiler(high)(world))
        effort.spend(3 * max(last - first, 0))
        for index in range(first, last + 1):
            here = World(world.values | {variable.value: fmpq(index)}, world.outcome)
            yield from self.each(here, loops[1:])

    def _test(self, truth: Node) -> Compiled:
        """What was built in balls to hold with equality can only be seen to, to their width."""
        exactly = self.compiler.charged(truth)
        if truth.op not in ("eq", "le", "below"):
            return exactly
        a, b = map(self.compiler, truth.args)

        def holds(world: World) -> bool:
            try:
                return bool(exactly(world))
            except Undecided:
                small, large = a(world), b(world)
            gap, width = -small + large, _CLOSE * (magnitude(small) + magnitude(large) + 1e-12)
            gaps = [matrices.eigenvalues(gap)[-1]] if truth.op == "below" else entries(gap)
            return all(
                (truth.op != "eq" and x > 0) or (x.contains(0) and x.rad() <= width)
                for x in map(ball, gaps)
            )

        return holds
