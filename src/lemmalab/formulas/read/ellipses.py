"""What dots stand for between the terms of a sum, a product or a list."""

from collections.abc import Iterator, Sequence

from lemmalab.formulas.read import typed
from lemmalab.formulas.read.fingerprints import alike
from lemmalab.formulas.tree import (
    INFINITY,
    TRUE,
    Node,
    bare,
    node,
    number,
    substitute,
    symbol,
    walk,
)

INDEX = symbol(r"\iota", kind="whole")


def filled(terms: Sequence[Node | None], op: str) -> list[Node]:
    """With one operation for the dots, which are None, and for the terms beside them that fit.

    Only the first of those stays by itself, so that 1 + 2 + 3 + ... + n is 1 where n is.
    """
    known = [term for term in terms if term]
    if len(known) == len(terms):
        return known
    place = terms.index(None)
    body, low, high = pattern(terms)
    before, after = known[: place - 1], known[place + 1 :]
    step = 1 if alike(substitute(body, {INDEX: low}), known[place - 1]) else -1
    first, last = (low, high)[::step]
    leading = max(_fitting(body, first, -step, before[::-1]) - 1, 0)
    trailing = _fitting(body, last, step, after)
    low, high = (typed.shifted(first, -step * leading), typed.shifted(last, step * trailing))[
        ::step
    ]
    is_minus = body.op == "minus"
    body = body.args[0] if is_minus else body
    whole = node(op, body, INDEX, low, high, TRUE, shape=body.shape, kind=body.kind)
    whole = node("minus", whole) if is_minus else whole
    return [*before[: len(before) - leading], whole, *after[trailing:]]


def _fitting(body: Node, index: Node, step: int, terms: Sequence[Node]) -> int:
    """How many of these terms go on with the pattern, from the one after this index."""
    for count, term in enumerate(terms):
        if not alike(substitute(body, {INDEX: typed.shifted(index, step * (count + 1))}), term):
            return count
    return len(terms)


def pattern(terms: Sequence[Node | None]) -> tuple[Node, Node, Node]:
    """The general term, and the least and greatest index, from just before the dots to after.

    The term before those must fit it too.
    """
    place = terms.index(None)
    before, after = [t for t in terms[:place] if t][-2:], [t for t in terms[place:] if t]
    if terms.count(None) == 1 and before:
        for body, first, last in _guesses(before, after[0]) if after else _endless(before):
            for step in (1, -1):
                earlier = substitute(body, {INDEX: typed.shifted(first, -step)})
                if alike(earlier, before[0]) or len(before) == 1:
                    is_down = step < 0 or (len(before) == 1 and last.op == "number" != first.op)
                    return (body, last, first) if is_down else (body, first, last)
    raise typed.Mismatch(r"cannot tell what these dots stand for: write it with \sum or \prod")


def listed(terms: Sequence[Node | None]) -> tuple[Node, Node, Node]:
    """The general term and the limits of a whole list, all of whose terms must fit."""
    (body, low, high), place = pattern(terms), terms.index(None)
    low = typed.shifted(low, 1 - place)
    first = substitute(body, {INDEX: low})
    if terms[place + 2 :] or not (terms[0] and alike(first, terms[0])):
        raise typed.Mismatch("cannot tell what these dots stand for")
    return body, low, high


def _guesses(before: list[Node], after: Node) -> Iterator[tuple[Node, Node, Node]]:
    """A part of the last term is the index, if some value of it gives the term before the dots."""
    parts = [
        part
        for part in walk(*bare(after).args[2:3], after)
        if part.kind == "whole" and not part.shape
    ]
    values = [*map(number, range(4)), *(p for p in walk(before[-1]) if p.kind == "whole")]
    for part in sorted(parts, key=lambda part: part.op == "number"):
        for body in _with_index(after, part):
            for first in values:
                if first is not part and alike(substitute(body, {INDEX: first}), before[-1]):
                    yield body, first, part


def _with_index(tree: Node, part: Node) -> Iterator[Node]:
    """With the index for the part: everywhere, and then in one argument only."""
    inner = bare(tree)
    if tree is part:
        yield INDEX
    elif tree.op == "named" and inner.op == "at":  # a definition with an index
        body, variable, value = inner.args
        yield from (typed.at(body, variable, one) for one in _with_index(value, part))
    elif tree.op != "named" and tree.size < 60:
        choices = [list(_with_index(arg, part))[:3] for arg in tree.args]
        everywhere = [(*found, arg)[0] for found, arg in zip(choices, tree.args, strict=True)]
        singly = (
            [*tree.args[:place], one, *tree.args[place + 1 :]]
            for place, found in enumerate(choices)
            for one in found
        )
        for args in (everywhere, *singly) if any(choices) else ():
            yield node(tree.op, *args, value=tree.value, shape=tree.shape, kind=tree.kind)


def _endless(before: list[Node]) -> Iterator[tuple[Node, Node, Node]]:
    for part in walk(before[-1]) if len(before) > 1 else ():
        if part.op == "number" and part.kind == "whole":
            odd = number(part.value % 2)
            every_other = typed.add(typed.times(number(2), INDEX), odd)
            for body in _with_index(before[-1], part):
                yield body, part, INFINITY
                yield substitute(body, {INDEX: every_other}), number(part.value // 2), INFINITY
