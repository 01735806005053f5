"""Sums, products, extrema and quantifiers."""

from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING

from lemmalab.formulas.read import sets, typed
from lemmalab.formulas.read.applications import BRACKETS
from lemmalab.formulas.read.binders import bind, is_new, listed, names_of, operand
from lemmalab.formulas.read.items import (
    DOTS,
    Item,
    Items,
    Run,
    Unreadable,
    every,
    inside,
    mentions,
    places,
    split,
)
from lemmalab.formulas.tree import INFINITY, ONE, Node, node

if TYPE_CHECKING:
    from lemmalab.formulas.read.reader import Reader

# For each word: the operation on a list, over a range of integers, and over any other set.
EXTREMES = {
    **dict.fromkeys(("max", "sup"), ("max", "greatest", "sup")),
    **dict.fromkeys(("min", "inf"), ("min", "least", "inf")),
    **dict.fromkeys(("median", "med"), ("median", "middle", "")),
}


def ranged(reader: "Reader", item: Item, run: Run) -> Node:
    op, item = "sum" if item.text == r"\sum" else "product", _with_index(reader, item, run)
    names = names_of(reader, item)
    is_greedy = not any(map(reader.meaning, names))
    bound = bind(reader, item, run, lambda: operand(reader, run, names, is_greedy), is_whole=True)
    tree = typed.matched(bound.body, bound.body, "add")[0]
    if op == "product" and tree.shape:
        typed.square(tree, "a product")
    for variable, condition in bound.from_within():
        if values := listed(variable, condition):
            terms = [typed.at(tree, variable, value) for value in values]
            tree = reduce(typed.add if op == "sum" else typed.times, terms)
        else:
            ends = _ends(variable, condition, item)
            tree = node(op, tree, variable, *ends, shape=tree.shape, kind=tree.kind)
    return tree


def _ends(variable: Node, condition: Node, item: Item) -> tuple[Node, Node, Node]:
    """With what is left of the condition. Only a set or an inequality may leave an end open."""
    low, high, rest = sets.limits(variable, condition)
    is_open = mentions(item.subs[0], r"\mathbb{Z}") or (low and not places(item.subs[0], "="))
    if variable.kind != "whole" or variable.shape or not (high or is_open or _is_endless(item)):
        raise Unreadable(f"cannot tell the range of ${variable.value}$ here", item)
    least = ONE if high and not mentions(item.subs[0], r"\infty") else typed.neg(INFINITY)
    return low or least, high or INFINITY, rest


def _is_endless(item: Item) -> bool:
    return any(mentions(script, sign) for script in item.subs for sign in (r"\infty", DOTS))


def _unpaired(item: Item) -> Item:
    """(i, j) ∈ A × B says that i ∈ A and j ∈ B."""
    written = item.subs[0]
    if not (held := inside(written[:1], "( )")) or places(written, r"\in") != [1]:
        return item
    letters, domains = split(held, ","), split(written[2:], r"\times")
    if len(domains) == 1 and domains[0] and domains[0][-1].sups:
        domains = [[replace(domains[0][-1], sups=())]] * len(letters)
    pairs = zip(letters, domains, strict=False)
    said = [one for i, domain in pairs for one in (item.beside(","), *i, written[1], *domain)]
    return replace(item, subs=(said[1:],))


def _with_index(reader: "Reader", item: Item, run: Run) -> Item:
    """With no letter below it, it runs over the first index or new letter that follows."""
    if item.subs and [one.kind for one in item.subs[0]] == ["number"]:
        for letter in (one for one in every(run.rest) if one.kind == "letter"):
            if is_new(reader, letter.text):
                return replace(item, subs=([letter.unscripted(), item.beside("="), *item.subs[0]],))
    if item.subs:
        return _unpaired(item)
    for letter in (one for other in every(run.rest) for sub in other.subs for one in sub):
        is_index = letter.text in "ijk" or not reader.meaning(letter.text)
        if letter.kind == "letter" and is_index and letter.text not in reader.bound:
            return replace(item, subs=([letter],))
    raise Unreadable("say below this sign what it runs over", item)


def extremum(reader: "Reader", item: Item, run: Run) -> Node:
    if not item.subs:  # as in sup {f(x) : x > 0}
        held = inside(run.rest[:1], *BRACKETS) or []
        if not (cuts := places(held, ":", r"\mid")):
            raise Unreadable(f"say below {item.text} what it runs over", item)
        body = replace(run.take(), text="( )", parts=(held[: cuts[0]],))
        item, run = replace(item, subs=(held[cuts[0] + 1 :],)), Run([body])
    item = _unpaired(item)
    names = names_of(reader, item)
    bound = bind(reader, item, run, lambda: operand(reader, run, names, True))
    tree = typed.scalar(bound.body, item.text)
    if item.word.startswith("arg"):
        if len(names) > 1:
            raise Unreadable(f"{item.word} takes one variable", item)
        variable, condition = next(bound.from_within())
        return node(item.word, tree, variable, condition, shape=variable.shape, kind=variable.kind)
    for variable, condition in bound.from_within():
        tree = _extreme(tree, variable, condition, item)
    return tree


def _extreme(body: Node, variable: Node, condition: Node, item: Item) -> Node:
    of_list, over_integers, over_reals = EXTREMES[item.word]
    if values := listed(variable, condition):
        return node(of_list, *(typed.at(body, variable, value) for value in values))
    low, high, rest = sets.limits(variable, condition)
    if variable.kind == "whole" and low and high and not variable.shape:
        return node(over_integers, body, variable, low, high, rest)
    if not over_reals:
        raise Unreadable(f"cannot tell the range of ${variable.value}$ here", item)
    return node(over_reals, body, variable, condition)


def quantified(reader: "Reader", op: str, item: Item, body: Items) -> Node:
    item = _with_index(reader, item, Run(body))
    bound = bind(reader, item, Run(body), lambda: reader.truth(body, item))
    tree = bound.body
    for variable, condition in bound.from_within():
        tree = node(op, tree, variable, condition, kind="truth")
    return tree
