"""The sizes and kinds of law that a problem is tried with, the simplest first."""

import itertools
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from flint import fmpq

from lemmalab.formulas.degrees import is_open
from lemmalab.formulas.evaluate.compiler import Compiler, World
from lemmalab.formulas.evaluate.numbers import NoValue
from lemmalab.formulas.evaluate.replay import replayed
from lemmalab.formulas.problem import Problem, Symbol
from lemmalab.formulas.tree import RANGES, Node, walk

_LARGER = (7, 12, 40, 200, 1000)


@dataclass(frozen=True)
class Structure:
    """What a search does not move: the sizes, and the kind of law."""

    sizes: Mapping[str, int] = field(default_factory=dict)
    atoms: int = 2
    is_gaussian: bool = False
    is_even: bool = False  # whether a law is symmetric about its middle
    is_alike: bool = False  # whether independent members of a family get one law
    is_coupled: bool = False  # see `COUPLED`

    def __hash__(self) -> int:
        return hash((*self.sizes.values(), self.atoms))

    def has_one_law(self, symbol: Symbol) -> bool:
        return "identical" in symbol.traits or (self.is_alike and "independent" in symbol.traits)

    def is_within(self, other: "Structure") -> bool:
        """Whether the other is of the same kind, and nowhere smaller."""
        is_smaller = all(size <= other.sizes[name] for name, size in self.sizes.items())
        return is_smaller and replace(self, sizes=other.sizes) == other


def trees(problem: Problem) -> list[Node]:
    parts = (part for one in problem.symbols.values() for part in one.parts)
    return [problem.claim, *problem.givens, *parts]


def _size_names(problem: Problem) -> list[str]:
    declared = [one for one in problem.symbols.values() if one.role != "sequence"]
    shapes = [shape for one in declared for shape in (one.shape, *one.indices, *one.arguments)]
    shapes += [part.shape for part in walk(*trees(problem)) if part.op in ("identity", "ones")]
    whole = {one.name for one in declared if one.kind == "whole"}
    used = {name for shape in shapes for size in shape if size.free <= whole for name in size.free}
    return [one.name for one in declared if one.name in used and one.role == "value"]


def counts(problem: Problem) -> set[str]:
    """The integers that say how often something is done."""
    first = {**dict.fromkeys((*RANGES, "at"), 2), "term": 0, "law": 0, "matrix_power": 1}
    parts = (part for part in walk(*trees(problem)) if part.op in first)
    return {name for part in parts for arg in part.args[first[part.op] :] for name in arg.free}


def structures(problem: Problem) -> list[Structure]:
    kinds, names = list(_kinds(problem)), _size_names(problem)
    own = tuple(given for given in problem.givens if given.free and given.free <= {*names})
    chosen = _sizes(tuple(problem.symbols[name] for name in names), own)
    return [replace(kind, sizes=sizes) for sizes in chosen for kind in kinds]


def _kinds(problem: Problem) -> Iterator[Structure]:
    variables = [one for one in problem.symbols.values() if one.role == "random"]
    drawn = [one for one in variables if not one.rule]
    yield Structure()
    if drawn:
        yield Structure(atoms=3)
    if len(drawn) == 1 and drawn[0].kind == "real":
        yield Structure(atoms=3, is_even=True)
    if _are_several([one for one in drawn if is_open(one)]):
        yield Structure(atoms=5)
    if any(one.indices and not is_open(one) and "identical" not in one.traits for one in drawn):
        yield Structure(is_alike=True)
    if drawn and all(_may_be_gaussian(problem, one) for one in drawn):
        yield Structure(is_gaussian=True, is_alike=True)
    if _are_several([one for one in variables if one.rule and is_open(one)]):
        yield Structure(is_coupled=True)


def _are_several(symbols: list[Symbol]) -> bool:
    return len(symbols) > 1 or any(one.indices for one in symbols)


def _may_be_gaussian(problem: Problem, one: Symbol) -> bool:
    is_bounded = any(given.is_random and one.name in given.free for given in problem.givens)
    return one.kind == "real" and not one.shape and not is_bounded


@replayed(100)
def _sizes(symbols: tuple[Symbol, ...], givens: tuple[Node, ...]) -> list[dict[str, int]]:
    compiler = Compiler({one.name: one for one in symbols})
    names, tests = [*compiler.symbols], [(given.free, compiler.charged(given)) for given in givens]

    def allows(sizes: dict[str, int]) -> bool:
        world = World({name: fmpq(size) for name, size in sizes.items()})
        with suppress(NoValue):
            return all(holds(world) for free, holds in tests if free <= sizes.keys())
        return False

    ladders = [_ladder(size for size in range(1, 2001) if allows({name: size})) for name in names]
    if not all(ladders):
        return []
    picked = (
        tuple(
            ladder[min(level, len(ladder) - 1)]
            for ladder, level in zip(ladders, levels, strict=True)
        )
        for levels in _levels(len(names))
    )
    chosen = {sizes for sizes in picked if allows(dict(zip(names, sizes, strict=True)))}
    if len(chosen) < 8 and len(names) > 1:  # the sizes are tied to each other, as in n = km
        small = itertools.islice(itertools.product(range(1, 10), repeat=len(names)), 7000)
        allowed = (sizes for sizes in small if allows(dict(zip(names, sizes, strict=True))))
        chosen |= set(sorted(allowed, key=sum)[:24:2])
    in_order = sorted(chosen, key=lambda sizes: (sum(sizes), sizes))
    return [dict(zip(names, sizes, strict=True)) for sizes in in_order]


def _ladder(allowed: Iterator[int]) -> list[int]:
    """The first four, and then a few larger ones."""
    ladder = list(itertools.islice(allowed, 4))
    for least in _LARGER:
        ladder += itertools.islice((size for size in allowed if size >= least), 1)
    return ladder


def _levels(count: int) -> Iterator[tuple[int, ...]]:
    """Rungs of the sizes' ladders: all alike, all the low ones, and one apart from the others."""
    yield from ((level,) * count for level in range(4 + len(_LARGER)))
    yield from itertools.product(range(3), repeat=count) if count <= 3 else ()
    for odd, usual in ((1, 0), (0, 1), (2, 1), (1, 2), (4, 1), (6, 0)):
        for place in range(count):
            yield tuple(odd if other == place else usual for other in range(count))
