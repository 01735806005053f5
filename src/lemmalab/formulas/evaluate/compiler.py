"""A tree becomes a function of an instance. Each operation is defined once, under `operation`."""

import operator
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from flint import ctx

from lemmalab.formulas.evaluate.numbers import Value, effort
from lemmalab.formulas.problem import Symbol
from lemmalab.formulas.tree import AVERAGES, EXTREMA, INFINITY, RANGES, Node, walk

COUPLED = "coupled"  # among the values, if variables that have one named law are all equal
_COSTLY = {*RANGES, *EXTREMA, *AVERAGES, "integral", "limit", "derivative", "tabulate"}
_COSTLY |= {"inverse", "det", "eigenvalues", "singular_values", "factor", "matmul", "trajectory"}
_ESTIMATED = (*EXTREMA, "integral", "limit", "state")
_FINITE_LAWS = ("bernoulli", "rademacher", "binomial", "categorical", "choice", "integers")


@dataclass
class World:
    """The values of the symbols, and the part of the outcome that has been needed so far.

    Values are replaced and never changed, so that one that is the same object is the same value.
    """

    values: dict[str, Any] = field(default_factory=dict)
    outcome: Mapping[Hashable, Any] = field(default_factory=dict)

    def function_of(self, name: str, body: "Compiled") -> Callable[[Value], Value]:
        def value(x: Value) -> Value:
            before, self.values[name] = self.values.get(name), x
            try:
                return body(self)
            finally:
                self.values[name] = before

        return value


Compiled = Callable[[World], Value]
Definition = Callable[["Compiler", Node], Compiled]
_OPERATIONS: dict[str, Definition] = {}


def operation(*names: str) -> Callable[[Definition], Definition]:
    def register(definition: Definition) -> Definition:
        _OPERATIONS.update(dict.fromkeys(names, definition))
        return definition

    return register


def strict(name: str, function: Callable[..., Value]) -> None:
    """Define an operation that needs only the values of its arguments."""

    @operation(name)
    def definition(compiler: Compiler, tree: Node) -> Compiled:
        match [compiler(arg) for arg in tree.args]:
            case [a]:
                return lambda world: function(a(world))
            case [a, b]:
                return lambda world: function(a(world), b(world))
            case args:
                return lambda world: function(*(arg(world) for arg in args))


@dataclass
class Compiler:
    symbols: Mapping[str, Symbol]
    special: Mapping[Node, Compiled] = field(default_factory=dict)  # parts that go another way
    _done: dict[Node, Compiled] = field(default_factory=dict)
    _costs: dict[Node, int] = field(default_factory=dict)

    def __call__(self, tree: Node) -> Compiled:
        if tree not in self._done:
            compiled = self.special.get(tree) or _OPERATIONS[tree.op](self, tree)
            self._done[tree] = self._remembering(tree, compiled) if _is_costly(tree) else compiled
        return self._done[tree]

    def apart(self, special: Mapping[Node, Compiled]) -> "Compiler":
        return replace(self, special=special, _done={}) if special or self.special else self

    def charged(self, tree: Node) -> Compiled:
        """For a tree that is evaluated over and over."""
        compiled, cost = self(tree), 2 + self.cost(tree)

        def value(world: World) -> Value:
            effort.spend(cost)
            return compiled(world)

        return value

    def cost(self, tree: Node) -> int:
        """Of the parts that do not count their own work."""
        if tree not in self._costs:
            own = 3 if tree.op in ("function", "pow") or tree.shape else 1
            parts = () if tree.op in (*RANGES, *AVERAGES) else tree.args
            self._costs[tree] = own + sum(map(self.cost, parts))
        return self._costs[tree]

    def needs(self, *trees: Node) -> set[str]:
        """The symbols on which these depend, also through laws, recurrences and flows."""
        found, waiting = set[str](), [name for tree in trees for name in tree.free]
        if any(part.op in ("rate", "state", "trajectory") for part in walk(*trees)):
            waiting += [name for name, one in self.symbols.items() if one.role == "flow"]
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += self.symbols[name].free if name in self.symbols else ()
        return found

    def is_estimated(self, *trees: Node) -> bool:
        """Whether the error of a value is estimated, and not bounded."""
        rules = [self.symbols[name].rule for name in self.needs(*trees) & self.symbols.keys()]
        return any(
            part.op in _ESTIMATED
            or (part.op in RANGES and INFINITY in part.args)
            or (part.op == "law" and part.value not in _FINITE_LAWS)
            for part in walk(*trees, *filter(None, rules))
        )

    def _remembering(self, tree: Node, compiled: Compiled) -> Compiled:
        """What does not change within a sum or an expectation is worked out once."""
        names, is_random = [*sorted(self.needs(tree)), COUPLED], tree.is_random
        last_mode, last_given, last = tuple[Any, ...](), list[Any](), None

        def value(world: World) -> Value:
            nonlocal last_mode, last_given, last
            given = [*map(world.values.get, names), is_random and world.outcome]
            mode = ctx.prec, effort.thorough, effort.smooth, effort.call
            if mode != last_mode or any(map(operator.is_not, given, last_given)):
                last, last_mode, last_given = compiled(world), mode, given
            return last

        return value


def _is_costly(tree: Node) -> bool:
    """A definition is, unless it is next to nothing or its body is remembered anyway."""
    if tree.op == "named":
        return tree.size > 3 and not _is_costly(tree.args[0])
    return tree.op in _COSTLY
