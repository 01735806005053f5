"""The variables that a subscript brings in, their ranges, and how far they reach."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING

from lemmalab.formulas.problem import Symbol
from lemmalab.formulas.read import sets, typed
from lemmalab.formulas.read.items import (
    DOTS,
    RELATIONS,
    Item,
    Items,
    Run,
    Unreadable,
    every,
    mentions,
    places,
    spell,
    split,
)
from lemmalab.formulas.read.scope import Set
from lemmalab.formulas.tree import INFINITY, TRUE, Node, conjuncts, symbol, walk

if TYPE_CHECKING:
    from lemmalab.formulas.read.reader import Reader

BINDING = (r"\sum", r"\prod", "max", "min", "sup", "inf", "lim", r"\int")


@dataclass(frozen=True)
class Binding:
    """A body, with its variables from the outermost, and what each of them must meet."""

    body: Node
    variables: list[Node]
    conditions: list[Node]

    def from_within(self) -> Iterator[tuple[Node, Node]]:
        return zip(self.variables[::-1], self.conditions[::-1], strict=True)


def operand(reader: "Reader", run: Run, names: Sequence[str], is_greedy: bool) -> Node:
    """A product, up to the next operator on the same variable; and later terms that need it."""

    def rebinds(item: Item) -> bool:
        is_same = any(mentions(sub[:3], name) for sub in item.subs for name in names)
        return item.text in BINDING and (is_same or (item.kind == "sign" and not item.subs))

    def stop(run: Run) -> bool:
        first = run.next.parts[0][:1] if run.sees("( )", "[ ]") else []
        return bool(run) and any(map(rebinds, (run.next, *first)))

    def goes_on(run: Run) -> bool:
        term = split(run.rest[1:], "+", "-")[0]
        for item in every(term) if is_greedy else ():
            if item.text in names or rebinds(item) or item.text == r"\int":
                return item.text in names
        return False

    return reader.sum(run, goes_on, stop)


def listed(variable: Node, condition: Node) -> list[Node] | None:
    choices = condition.args if condition.op == "or" else [condition]
    is_list = all(choice.op == "eq" and choice.args[0] is variable for choice in choices)
    return [choice.args[1] for choice in choices] if is_list else None


def is_new(reader: "Reader", letter: str) -> bool:
    return not reader.meaning(letter) and letter not in (r"\pi", "e")


def names_of(reader: "Reader", item: Item) -> list[str]:
    """The names that the subscript starts with, and its new letters; failing those, its first."""
    written = item.subs[0]
    head = split(written, ":", r"\mid")[0]
    pieces = split(split(head, *RELATIONS)[0], ",")
    are_names = all(len(piece) == 1 and piece[0].is_name and not piece[0].sups for piece in pieces)
    first = [spell(piece) for piece in pieces] if are_names else []
    if first and places(head, r"\in", "=", r"\sim"):
        members = (written[place - 1 : place] for place in places(written, r"\in"))
        return list(dict.fromkeys([*first, *(spell(one) for one in members if one[0].is_name)]))
    sides = split(head, ",", *RELATIONS)
    lone = [spell(side) for side in sides if len(side) == 1 and side[0].kind == "letter"]
    new = [name for name in lone if is_new(reader, name)]
    if first and new and first[0] in reader.bound:  # as in i ≠ j, under a sum over i
        first = []
    letters = [one.text for one in every(written) if one.kind == "letter"]
    fallback = [*(letter for letter in letters if not reader.meaning(letter)), *lone, *letters]
    if not (names := list(dict.fromkeys([*first, *new])) or fallback[:1]):
        raise Unreadable("this subscript names no variable", item)
    return names


def bind(
    reader: "Reader", item: Item, run: Run, read: Callable[[], Node], is_whole: bool = False
) -> Binding:
    """A variable whose shape nothing says is tried with each that the givens have."""
    names, start = names_of(reader, item), run.place
    choices = [list(_variables(reader, name, item, run, is_whole)) for name in names]
    fault = None
    for variables in list(product(*choices))[:16]:
        run.place = start
        outer = {name: reader.ranges.pop(name) for name in names if name in reader.ranges}
        try:
            with reader.binding(dict(zip(names, variables, strict=True)), looping=True):
                truth = _condition(reader, item, variables)
                body = read()
            inferred = {name: reader.ranges.pop(name) for name in names if name in reader.ranges}
            refuse_capture(body, variables, item)
            return Binding(body, list(variables), _shared(truth, variables, inferred))
        except Unreadable as error:
            fault = fault or error
        finally:
            reader.ranges |= outer
    raise fault or Unreadable("this subscript names no variable", item)


def refuse_capture(body: Node, variables: Sequence[Node], item: Item) -> None:
    """A variable hides the symbol of its name, also in definitions that need it to be another."""
    for variable in (one for one in variables if one.value in body.free):
        for part in (part for part in walk(body) if part.op in ("symbol", "random", "call")):
            is_size = any(variable.value in size.free for size in part.shape)
            is_like = part.op == "symbol" and len(part.shape) == len(variable.shape)
            if is_size or (part.value == variable.value and not is_like):
                reason = f"${variable.value}$ has another meaning here: use another letter"
                raise Unreadable(reason, item)


def _variables(reader: "Reader", name: str, item: Item, run: Run, is_whole: bool) -> Iterator[Node]:
    written, declared = item.subs[0], reader.meaning(name)
    like = declared if isinstance(declared, Symbol | Node) else None
    indexed = (one for one in every([*written, *run.rest]) if one.text not in BINDING)
    is_index = name in "ijk" or any(
        mentions(s, name) for one in indexed if one.is_name for s in one.subs
    )
    is_counted = is_whole or item.sups or places(written, DOTS)
    if domain := _domain(reader, name, written):
        yield symbol(name, domain.shape, domain.kind)
    elif is_counted or (is_index and not (like and like.kind == "real")):
        yield symbol(name, kind="whole")
    elif like:
        yield symbol(name, like.shape, like.kind)
    else:
        is_measured = any(one.text == r"\| \|" for one in every(written))
        yield from (symbol(name, shape) for shape in [(), *reader.scope.shapes][is_measured:])


def _domain(reader: "Reader", name: str, written: Items) -> Set | None:
    for place in places(written, r"\in"):
        if mentions(split(written[:place], *RELATIONS)[-1], name):
            after = split(written[place + 1 :], ",", ":", r"\mid")[0]
            return sets.known_set(reader, after, written[place])
    return None


def _condition(reader: "Reader", item: Item, variables: Sequence[Node]) -> Node:
    parts = []
    head, *more = split(item.subs[0], ":", r"\mid", "st")
    equals = places(head, "=")
    is_range = equals and not places(head, DOTS) and variables[0].kind == "whole"
    if is_range and all(piece.is_name or piece.text == "," for piece in head[: equals[0]]):
        first, *conditions = split(head[equals[0] + 1 :], ",")
        low = reader.value(first, item)
        parts += [sets.between(low, variable, INFINITY) for variable in variables]
        more += conditions
    elif places(head, *RELATIONS):
        pieces = split(head, ",")
        is_named = (
            len(pieces) > 1 and len(pieces[0]) == 1 and mentions(pieces[1], pieces[0][0].text)
        )
        more.append(head[2:] if is_named else head)
    if item.sups:
        written = item.sups[0]
        high = reader.value(written[2:] if places(written, "=") else written, item)
        parts += [typed.relation(r"\le", variable, high) for variable in variables]
    return typed.both(*parts, *(reader.truth(piece, item) for piece in more))


def _shared(
    truth: Node, variables: Sequence[Node], inferred: dict[str, tuple[Node, Node]]
) -> list[Node]:
    """Each condition goes to the innermost variable in it. An index keeps to its own range."""
    parts, conditions = conjuncts(truth), []
    chained = _chained(parts, variables)
    for place, variable in enumerate(variables):
        later = {other.value for other in variables[place + 1 :]}
        own = [part for part in parts if not part.free & later]
        parts = [part for part in parts if part not in own]
        condition = typed.both(*own)
        if variable.kind == "whole" and not variable.shape and not listed(variable, condition):
            low, high, _ = sets.limits(variable, condition)
            wide = chained if len(variables) > 1 else (None, None)
            first, last = inferred.get(variable.value, (None, None))
            first, last = wide[0] or first, wide[1] or last
            more = [typed.relation(r"\le", first, variable)] if first and not low else []
            more += [typed.relation(r"\le", variable, last)] if last and not high else []
            condition = typed.both(*own, *more)
        conditions.append(condition)
    return conditions


def _chained(parts: Sequence[Node], variables: Sequence[Node]) -> tuple[Node | None, Node | None]:
    """In 1 ≤ i < j ≤ n, the outer limits hold for both."""
    names = frozenset(variable.value for variable in variables)
    if not any(part.op in ("le", "lt") and set(part.args) <= set(variables) for part in parts):
        return None, None
    ends = [sets.limits(v, typed.both(*parts) if parts else TRUE, names)[:2] for v in variables]
    return next((e[0] for e in ends if e[0]), None), next((e[1] for e in ends if e[1]), None)
