"""The value of a random variable at an outcome."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from flint import fmpq

from lemmalab.formulas.degrees import is_open
from lemmalab.formulas.evaluate import functions, matrices, named
from lemmalab.formulas.evaluate.algebra import place
from lemmalab.formulas.evaluate.compiler import (
    COUPLED,
    Compiled,
    Compiler,
    World,
    operation,
    strict,
)
from lemmalab.formulas.evaluate.laws import Finite
from lemmalab.formulas.evaluate.numbers import (
    NOUGHT,
    UNIT,
    Number,
    Undefined,
    Value,
    integer,
)
from lemmalab.formulas.evaluate.outcomes import drawn_from
from lemmalab.formulas.problem import Symbol
from lemmalab.formulas.tree import Node, node

JOINT = "joint"  # the source of all the variables that are not said to be independent


@dataclass(frozen=True)
class Drawn:
    """The law that was drawn for a variable that has no named one.

    It has a row of values and of masses for each member of a family, or one for them all. If it
    `is_gaussian`, its two values are a standard deviation below and above the mean.
    """

    values: Sequence[Sequence[Value]]
    masses: Sequence[Sequence[Number]]
    is_joint: bool
    is_gaussian: bool = False

    def parameters(self, row: int) -> tuple[Number, Number]:
        low, high = self.values[row]
        return (low + high) / 2, functions.square((high - low) / 2)


def source_of(name: str, index: Number) -> tuple[str, Hashable]:
    """A member's key in an outcome. An integer equals its rational, and is far quicker to hash."""
    return name, index.p if type(index) is fmpq and index.q == 1 else index


@operation("random")
def _random(compiler: Compiler, tree: Node) -> Compiled:
    declared, name = compiler.symbols[tree.value], tree.value
    index = compiler(tree.args[0]) if tree.args else lambda _: NOUGHT
    first = compiler(declared.indices[0][0]) if tree.args else index
    if declared.rule:
        by_index = _named(compiler, declared, declared.rule)
        return lambda world: by_index(world, index(world))

    def value(world: World) -> Value:
        drawn: Drawn = world.values[name]
        member = index(world)
        is_alike = len(drawn.values) == 1 and (not drawn.is_joint or "identical" in declared.traits)
        row = 0 if is_alike else place(member, integer(first(world)), len(drawn.values))
        source: Hashable
        if drawn.is_gaussian:
            source = source_of(name, member)
            return drawn_from(world, source, lambda: named.normal(*drawn.parameters(row)))
        source = JOINT if drawn.is_joint else source_of(name, member)
        atom = drawn_from(world, source, lambda: Finite([*enumerate(drawn.masses[row])]))
        return drawn.values[row][atom]

    return value


def _factor(covariance: matrices.Matrix) -> matrices.Matrix:
    if not matrices.is_symmetric(covariance) or not (found := matrices.triangular(covariance)):
        raise Undefined("law")
    return matrices.product(found[0], matrices.diagonal([*map(functions.sqrt, found[1])]))


strict("factor", _factor)


def _named(compiler: Compiler, declared: Symbol, law: Node) -> Callable[[World, Number], Value]:
    """A variable's value, by its index. Its parameters may depend on that, and on the outcome."""
    is_vector = bool(law.shape)
    trees = (law.args[0], node("factor", law.args[1])) if is_vector else law.args
    parts, letter = [*map(compiler, trees)], declared.variable.value if declared.variable else ""
    standard, may_couple = named.normal(NOUGHT, UNIT), is_open(declared)

    def value(world: World, index: Number) -> Value:
        def parameters() -> list[Value]:
            return [world.function_of(letter, part)(index) for part in parts]

        is_coupled = may_couple and COUPLED in world.values
        source = (law,) if is_coupled else source_of(declared.name, index)
        if not is_vector:
            return drawn_from(world, source, lambda: named.LAWS[law.value](*parameters()))
        mean, factor = parameters()
        sources = [(*source, entry) for entry in range(len(mean))]
        noise = matrices.column([drawn_from(world, source, lambda: standard) for source in sources])
        return matrices.product(factor, noise) + mean

    return value
