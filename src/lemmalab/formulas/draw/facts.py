"""Givens taken apart: each is a truth, said for every value of some indices."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from lemmalab.formulas.degrees import random_parts
from lemmalab.formulas.read import sets
from lemmalab.formulas.tree import INFINITY, TRUE, Node, conjuncts, node, substitute, walk

Loop = tuple[Node, Node, Node]  # an index, with its first and last value


class Fact(NamedTuple):
    truth: Node
    loops: tuple[Loop, ...] = ()

    @property
    def given(self) -> Node:
        """With its indices bound."""
        whole = self.truth
        for loop in reversed(self.loops):
            whole = sets.for_each(whole, *loop)
        return whole


def facts(given: Node, loops: tuple[Loop, ...] = ()) -> Iterator[Fact]:
    for truth in conjuncts(given):
        if truth.op == "forall" and truth.args[1].kind == "whole":
            low, high, rest = sets.limits(truth.args[1], truth.args[2])
            if low and rest is TRUE:
                yield from facts(truth.args[0], (*loops, (truth.args[1], low, high or INFINITY)))
                continue
        yield Fact(truth, loops)


def first_member(fact: Fact, alike: Collection[str]) -> Fact:
    """What is said of each member of an i.i.d. family need only hold of the first."""
    if len(fact.loops) != 1:
        return fact
    variable, low, _ = fact.loops[0]
    members = {
        part: node("random", low, value=part.value, shape=part.shape, kind=part.kind)
        for part in walk(fact.truth)
        if part.op == "random" and part.value in alike and part.args == (variable,)
    }
    truth = substitute(fact.truth, members)
    drawn = set(random_parts(fact.truth))
    is_alone = len(drawn) <= 1 and drawn <= members.keys()
    return Fact(truth) if is_alone and variable.value not in truth.free else fact
