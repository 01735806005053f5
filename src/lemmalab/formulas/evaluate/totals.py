"""A sum, maximum or median over an i.i.d. family, as one variable: n + 1 outcomes for 2ⁿ."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate

from flint import fmpq

from lemmalab.formulas.degrees import degree, random_parts
from lemmalab.formulas.evaluate import laws, named
from lemmalab.formulas.evaluate.binomial import Binomial
from lemmalab.formulas.evaluate.compiler import (
    COUPLED,
    Compiled,
    Compiler,
    World,
)
from lemmalab.formulas.evaluate.laws import Finite
from lemmalab.formulas.evaluate.numbers import (
    Number,
    Value,
    ball,
    integer,
)
from lemmalab.formulas.evaluate.outcomes import Needed, drawn_from
from lemmalab.formulas.evaluate.variables import Drawn, source_of
from lemmalab.formulas.problem import Symbol
from lemmalab.formulas.tree import BINDS, TRUE, Node, walk


def totals(compiler: Compiler, *trees: Node) -> Iterator[tuple[Node, Compiled]]:
    """The statistics in these trees whose family is used in no other way."""
    bound = {part.args[1].value for part in walk(*trees) if part.op in BINDS}
    for part in walk(*trees):
        if part.free & bound or not (member := _summed(part)):
            continue
        declared = compiler.symbols[member.value]
        others = {other for tree in trees for other in random_parts(tree, part)}
        if _is_alike(declared) and member.value not in compiler.needs(*others):
            yield part, _total(compiler, part, member, declared)


def _summed(tree: Node) -> Node | None:
    """X_i, if the tree runs over i, on one function of that alone."""
    if (
        tree.op not in ("sum", "greatest", "least", "middle")
        or tree.args[4] is not TRUE
        or tree.shape
    ):
        return None
    body, variable = tree.args[:2]
    members = set(random_parts(body))
    has_loop = any(part.op in BINDS.keys() - {"at"} and part.is_random for part in walk(body))
    if len(members) != 1 or has_loop or (member := members.pop()).args != (variable,):
        return None
    return None if _uses_index(body, member, variable) else member


def _is_alike(family: Symbol) -> bool:
    """Whether its law, if it has a named one, is the same number's for all its members."""
    rule, index = family.rule, family.variable.value if family.variable else ""
    return not (rule and (rule.is_random or rule.shape or index in rule.free))


def _uses_index(tree: Node, member: Node, variable: Node) -> bool:
    if tree is member or variable.value not in tree.free:
        return False
    return tree is variable or any(_uses_index(arg, member, variable) for arg in tree.args)


def _total(compiler: Compiler, tree: Node, member: Node, declared: Symbol) -> Compiled:
    one_by_one, low, high = map(compiler, (tree, *tree.args[2:4]))
    body, rule, is_affine = compiler(tree.args[0]), declared.rule, degree(tree.args[0]) == 1
    parameters = [*map(compiler, rule.args)] if rule else []

    def law_of(world: World) -> tuple[str, Sequence[Value]] | None:
        """The key and the parameters of the members' law; for a drawn one, its masses."""
        if rule:
            return None if COUPLED in world.values else (rule.value, [p(world) for p in parameters])
        drawn: Drawn = world.values[member.value]
        if drawn.is_joint or len(drawn.values) > 1:
            return None
        return ("normal", drawn.parameters(0)) if drawn.is_gaussian else ("", drawn.masses[0])

    def total(world: World) -> Value:
        if tree in world.outcome:
            return world.outcome[tree]
        first = low(world)
        if (count := integer(high(world) - first) + 1) < 2 or not (found := law_of(world)):
            return one_by_one(world)

        def term(value: Value) -> Number:
            inner = World(world.values, {source_of(member.value, first): value})
            return inner.function_of(tree.args[1].value, body)(first)

        key, values = found
        law = named.LAWS[key](*values) if key else Finite([*enumerate(values)])
        if isinstance(law, Finite):
            atoms = sorted(
                ((term(x), m) for x, m in law.atoms), key=lambda atom: ball(atom[0]).mid()
            )
            if tree.op == "sum" and len(atoms) == 2:
                raise Needed(tree, Binomial(count, Finite(atoms)))
            statistic = partial(_statistic, tree.op, [value for value, _ in atoms])
            raise Needed(tree, laws.repeated(Finite(atoms), count, statistic))
        if tree.op == "greatest" and tree.args[0] is member and isinstance(law, laws.Continuous):
            raise Needed(tree, laws.greatest(law, count))
        if not (is_affine and key in named.SUMS and tree.op == "sum"):
            return one_by_one(world)
        whole = drawn_from(world, (tree,), lambda: named.SUMS[key](fmpq(count), *values))
        return term(whole / count) * count

    return total


def _statistic(op: str, values: Sequence[Number], counts: Sequence[int]) -> Number:
    """Of a sample that has so many of each of these values, which rise."""
    if op == "sum":
        return sum(value * count for value, count in zip(values, counts, strict=True))
    ends = list(accumulate(counts))
    size = ends[-1]
    ranks = {"least": (1, 1), "greatest": (size, size)}.get(op, ((size + 1) // 2, size // 2 + 1))
    low, high = (values[bisect_left(ends, rank)] for rank in ranks)
    return low if low is high else (low + high) / 2
