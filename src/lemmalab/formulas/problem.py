"""One step of a formula with all that it rests on: what is searched, and what is proved."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from lemmalab.formulas.tree import Kind, Node, Shape
from lemmalab.outcome import Cell

Role = Literal["value", "random", "function", "sequence", "flow", "measured"]


@dataclass(frozen=True)
class Symbol:
    """A declared name. What bounds it, even `n >= 1` for a natural number, is among the givens.

    `traits` has what no formula says, each with its constant or None:

        a matrix            diagonal, orthogonal, invertible, projection
        a function          convex, concave, strongly convex (mu), smooth (L), Lipschitz (L),
                            increasing, decreasing, strictly, nonnegative, positive, linear,
                            differentiable, twice, least and greatest (its values),
                            minimum (the point), stationary (the point)
        a random variable   sub-Gaussian (the variance proxy), symmetric, independent (of all else,
                            and among its members), identical (its members have one law), copy (the
                            variable whose law it has)
    """

    name: str  # in TeX
    role: Role = "value"
    shape: Shape = ()  # of a member, or of a function's values
    kind: Kind = "real"
    indices: tuple[tuple[Node, Node], ...] = ()  # a family's first and last index
    arguments: tuple[Shape, ...] = ()  # a function's
    traits: Mapping[str, Node | None] = field(default_factory=dict, hash=False)
    # A random variable's law, a sequence's term, or a flow's velocity, in terms of `variable`:
    # the index of the member or term, or the time.
    rule: Node | None = None
    variable: Node | None = None
    # Of a sequence or flow, by index.
    starts: Mapping[int, Node] = field(default_factory=dict, hash=False)
    # A measured term's least and greatest, by row.
    column: tuple[tuple[Cell, Cell], ...] = field(default=(), hash=False)

    @property
    def parts(self) -> list[Node]:
        """All the trees that the declaration holds."""
        sizes = [size for shape in (self.shape, *self.indices, *self.arguments) for size in shape]
        trees = [*sizes, *self.traits.values(), self.rule, *self.starts.values()]
        return [tree for tree in trees if tree]

    @property
    def free(self) -> frozenset[str]:
        own = {self.variable.value} if self.variable and self.role != "flow" else set()
        return frozenset[str]().union(*(part.free for part in self.parts)) - own - {self.name}


@dataclass(frozen=True)
class Problem:
    """The claim should be true wherever the symbols meet the givens.

    A given or a claim that depends on the outcome is meant almost surely.
    """

    claim: Node  # a truth: usually le, lt, eq, below or strictly_below
    symbols: Mapping[str, Symbol]  # those tied to the claim, in the order declared
    givens: tuple[Node, ...]  # truths, none of them an `and`

    @property
    def relation(self) -> Node:
        """The claim, without its premise if it has one."""
        return self.claim.args[1] if self.claim.op == "implies" else self.claim
