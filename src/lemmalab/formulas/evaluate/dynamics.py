"""The terms of recurrences, and the states of flows on their trajectories."""

import operator
from itertools import accumulate

import numpy as np
from flint import arb, ctx, fmpq

from lemmalab.formulas.evaluate import matrices
from lemmalab.formulas.evaluate.compiler import Compiled, Compiler, World, operation
from lemmalab.formulas.evaluate.numbers import (
    Undecided,
    Undefined,
    Value,
    as_float,
    each,
    effort,
    entries,
    integer,
    sign,
    tamed,
    widened,
)
from lemmalab.formulas.evaluate.replay import Same, replayed
from lemmalab.formulas.problem import Symbol
from lemmalab.formulas.tree import Node, node


@operation("state")
def _state(compiler: Compiler, tree: Node) -> Compiled:
    whole = compiler(node("trajectory", *tree.args))
    return lambda world: whole(world)[tree.value]


@operation("trajectory")
def _trajectory(compiler: Compiler, tree: Node) -> Compiled:
    """All the states at one time."""
    symbols, time = tuple(compiler.symbols.values()), compiler(tree.args[0])
    names = sorted(compiler.needs(tree) - {one.name for one in symbols if one.role == "flow"})

    def state(world: World) -> Value:
        given = Same({name: world.values[name] for name in names if name in world.values})
        end = time(world)
        return _integrated(symbols, given, as_float(end) if sign(end) else None)

    return state


@replayed(1000)
def _integrated(symbols: tuple[Symbol, ...], given: Same, end: float | None) -> dict[str, Value]:
    """Two integrations, one of them coarser, give the error. `end` is None for the start."""
    from scipy.integrate import solve_ivp

    compiler, world = Compiler({one.name: one for one in symbols}), World(dict(given.values))
    states = [one for one in symbols if one.role == "flow"]
    first = {one.name: compiler(one.starts[0])(world) for one in states}
    if end is None:
        return first
    velocities = [compiler.charged(one.rule) for one in states if one.rule]
    clock = next(one.variable.value for one in states if one.variable)
    ends = list(accumulate((np.size(value) for value in first.values()), initial=0))
    places = list(zip(first, map(np.shape, first.values()), ends, ends[1:], strict=False))

    def unpacked(flat: matrices.Matrix) -> dict[str, Value]:
        balls = each(arb, flat)
        return {name: balls[a:b].reshape(shape)[()] for name, shape, a, b in places}

    def velocity(now: float, flat: matrices.Matrix) -> list[float]:
        effort.spend(40)
        here = World({**world.values, **unpacked(flat), clock: arb(now)})
        found = [as_float(x) for speed in velocities for x in entries(speed(here))]
        if not all(abs(x) < 1e100 for x in found):
            raise Undecided
        return found

    start = [as_float(x) for value in first.values() for x in entries(value)]
    runs = [
        solve_ivp(velocity, (0, end), start, "DOP853", rtol=error, atol=error / 100)
        for error in (1e-8, 1e-11)
    ]
    if not all(run.success for run in runs):
        raise Undecided
    rough, fine = (run.y[:, -1] for run in runs)
    error = np.abs(rough - fine).max() + 1e-9 * (np.abs(fine).max() + 1e-2)
    return {name: widened(x, arb(float(error))) for name, x in unpacked(fine).items()}


@operation("term")
def _term(compiler: Compiler, tree: Node) -> Compiled:
    """The terms so far are kept in the world, with the values that they were made from."""
    sequence, index = compiler.symbols[tree.value], compiler(tree.args[0])
    rule, variable, key = sequence.rule, sequence.variable, f"terms of {tree.value}"
    assert rule and variable
    starts = {at: compiler(start) for at, start in sequence.starts.items()}
    names = sorted(compiler.needs(rule, *sequence.starts.values()) - {variable.value})
    first, cost = min(starts), 4 * compiler.cost(rule)

    def term(world: World) -> Value:
        wanted = integer(index(world)) - first
        given = [*map(world.values.get, names), tree.is_random and world.outcome]
        mode, made_from, terms = world.values.get(key, (None, [], []))
        if mode != (ctx.prec, effort.call) or not all(map(operator.is_, given, made_from)):
            world.values[key] = (ctx.prec, effort.call), given, (terms := [])
        following = world.function_of(variable.value, compiler(rule))
        effort.spend(max(wanted - len(terms), 0) * cost)
        while len(terms) <= wanted:
            at = first + len(terms)
            terms.append(None)  # so that a term that needs itself finds none
            try:
                terms[-1] = starts[at](world) if at in starts else tamed(following(fmpq(at)))
            finally:
                del terms[at - first + (terms[at - first] is not None) :]
        if wanted < 0 or terms[wanted] is None:
            raise Undefined("no such index")
        return terms[wanted]

    return term
