"""From a point of the search to an instance: a value for each symbol, meeting the givens."""

from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from functools import cached_property

from flint import arb, fmpq

from lemmalab.formulas.draw import arrays, functions, scalars, variables
from lemmalab.formulas.draw.facts import facts, first_member
from lemmalab.formulas.draw.layout import Layout, Maker, Unmet
from lemmalab.formulas.draw.meeting import Tests
from lemmalab.formulas.draw.planning import plan
from lemmalab.formulas.draw.recipes import Recipe, Recipes
from lemmalab.formulas.draw.repairs import Repair
from lemmalab.formulas.draw.structures import Structure, counts, trees
from lemmalab.formulas.evaluate import matrices
from lemmalab.formulas.evaluate.compiler import COUPLED, Compiler, World
from lemmalab.formulas.evaluate.numbers import (
    Exceptional,
    Number,
    Undecided,
    Undefined,
    Value,
    effort,
    exact,
)
from lemmalab.formulas.evaluate.replay import replayed
from lemmalab.formulas.problem import Problem, Symbol
from lemmalab.formulas.tree import Node, walk


class Instances:
    """Those of one structure. The layout's spans become the ranges of a point's numbers."""

    def __init__(
        self,
        layout: Layout,
        symbols: Mapping[str, Symbol],
        givens: Sequence[Node],
        structure: Structure,
        uncentred: Collection[str] = (),
    ) -> None:
        """`uncentred` are the sub-Gaussian variables that may have any mean."""
        alike = {name for name, one in symbols.items() if structure.has_one_law(one)}
        self.layout, self.structure, self.tests = layout, structure, Tests(layout.compiler, alike)
        self.facts = [
            fact if fact.truth.is_random else first_member(fact, alike)  # a bound needs its index
            for given in givens
            for fact in facts(given)
        ]
        unset = {name: one for name, one in symbols.items() if name not in layout.sizes.values}
        recipes = Recipes(layout.compiler, unset)
        self.left = plan(recipes, self.facts)
        self.recipes = [recipe for recipe in recipes.in_order() if recipe.is_drawn]
        self.owners: list[str] = []  # the symbol that each number belongs to
        self.steps = []
        for recipe in self.recipes:
            recipe.forms |= {"centred"} if recipe.symbol.name not in uncentred else set()
            repairs = [
                Repair(self.tests, recipe, fact, [*recipe.checks, *recipe.repairs[:place]])
                for place, fact in enumerate(recipe.repairs)
            ]
            self.steps.append((recipe, self._maker(recipe), repairs))
            self.owners += [recipe.symbol.name] * (len(layout.spans) - len(self.owners))

    @cached_property
    def _joint(self) -> variables.Masses:
        return variables.masses(self.layout, self.structure.atoms)

    @cached_property
    def row(self) -> int:
        """Where a point has the row of the table."""
        count = max(len(recipe.symbol.column) for recipe in self.recipes)
        return int(self.layout.take(1, 0, count - 1, whole=True).start)

    def _maker(self, recipe: Recipe) -> Maker:
        symbol = recipe.symbol
        match symbol.role:
            case "measured":
                return scalars.measured(symbol, self.row)
            case "function":
                return functions.maker(self.layout, symbol)
            case "random":
                is_joint = "independent" not in symbol.traits and not self.structure.is_gaussian
                joint = self._joint if is_joint else None
                return variables.law(self.layout, recipe, self.structure, joint)
        return arrays.values(self.layout, recipe)

    def at(self, point: Sequence[float], as_printed: bool, fixed: Mapping[str, Value]) -> World:
        """As `build`, but an instance that an earlier step had is not built again."""
        point = tuple(point[: len(self.layout.spans)])
        if fixed:
            with effort.changed(call=object()):
                return self.build(point, as_printed, fixed=fixed)
        world = _built(self, point, as_printed)
        return World(dict(world.values), world.outcome)

    def build(
        self,
        point: Sequence[float],
        as_printed: bool = False,
        start: World | None = None,
        fixed: Mapping[str, Value] = {},
    ) -> World:
        """`as_printed` takes each number as its shortest decimal, and tests every given again.

        The `fixed` values take the place of those that would be made.
        """
        effort.spend(10 + 2 * len(point))
        numbers = [_number(x, as_printed) for x in point]
        world = World(dict((start or self.layout.sizes).values), start.outcome if start else {})
        if self.structure.is_coupled:
            world.values[COUPLED] = True
        try:
            for recipe, maker, repairs in self.steps:
                name = recipe.symbol.name
                world.values[name] = fixed[name] if name in fixed else maker(world, numbers)
                for repair in repairs:
                    repair(world)
                if not self._is_fit(recipe, world):
                    raise Unmet
            if all(self.tests.meets(world, f) for f in (self.facts if as_printed else self.left)):
                return world
        except (Undefined, Exceptional, Undecided):
            pass
        raise Unmet

    def _is_fit(self, recipe: Recipe, world: World) -> bool:
        symbol = recipe.symbol
        for fact in (*recipe.checks, *recipe.repairs):
            if not self.tests.meets(world, fact):
                return False
        if symbol.role == "random":
            return variables.has_traits(self.layout, symbol, world)
        if "invertible" not in symbol.traits:
            return True
        members = world.values[symbol.name] if symbol.indices else [world.values[symbol.name]]
        return all(len(matrices.independent_columns(a)[1]) == min(a.shape) for a in members)


def instances_of(problem: Problem, structure: Structure, reach: float) -> Instances:
    """Steps with the same givens get the same object."""
    parts, symbols = walk(*trees(problem)), problem.symbols
    means = {part.args[0].value for part in parts if part.op == "expectation"} & symbols.keys()
    uncentred = frozenset(name for name in means if "sub-Gaussian" in symbols[name].traits)
    counted = frozenset(counts(problem) & symbols.keys() - structure.sizes.keys())
    return _shared(tuple(symbols.values()), problem.givens, structure, reach, counted, uncentred)


@replayed(500)
def _shared(
    symbols: tuple[Symbol, ...],
    givens: tuple[Node, ...],
    structure: Structure,
    reach: float,
    counted: frozenset[str],
    uncentred: frozenset[str],
) -> Instances:
    compiler = Compiler({one.name: one for one in symbols})
    sizes = World({name: exact(size) for name, size in structure.sizes.items()})
    layout = Layout(compiler, sizes, reach, counted)
    return Instances(layout, compiler.symbols, givens, structure, uncentred)


@replayed(16_000)
def _built(instances: Instances, point: tuple[float, ...], as_printed: bool) -> World:
    return instances.build(point, as_printed)


def _number(x: float, as_printed: bool) -> Number:
    """A short binary fraction stays exact, so that ties at plain points are decided."""
    if as_printed or type(x) is int:
        return fmpq(*Decimal(repr(x)).as_integer_ratio()) if as_printed else fmpq(int(x))
    return fmpq(int(x * 1024), 1024) if abs(x) < 1e9 and (x * 1024).is_integer() else arb(x)
