"""Sums, products and powers. What stands in them is read by the modules beside this one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from lemmalab.formulas.read import atoms, calculus, ellipses, truths, typed
from lemmalab.formulas.read.brackets import EVALUATED
from lemmalab.formulas.read.items import (
    DOTS,
    Item,
    Items,
    Run,
    Unreadable,
    ambiguous,
    refuse,
    spell,
)
from lemmalab.formulas.read.scope import Meaning, Scope
from lemmalab.formulas.tree import ONE, Node, node, number, substitute, walk

MAX_SIZE, MAX_DEPTH, MAX_WORK = 20_000, 120, 20_000
STARTS = (r"\sum", r"\prod", r"\int", r"\iint", r"\nabla", r"\partial", r"\infty")
_PRODUCTS: dict[str, Callable[[Node, Node], Node]] = {
    r"\cdot": typed.dot,
    r"\times": typed.times,
    "*": typed.times,
    r"\odot": typed.hadamard,
    r"\circ": typed.hadamard,
    r"\otimes": typed.kronecker,
    r"\bmod": lambda a, b: typed.function("mod", a, b),
    r"\cap": lambda a, b: node("min", typed.scalar(a, "∧"), typed.scalar(b, "∧")),
    r"\cup": lambda a, b: node("max", typed.scalar(a, "∨"), typed.scalar(b, "∨")),
}
Stop = Callable[[Run], bool]


@dataclass
class Reader:
    scope: Scope
    declaring: bool = False  # whether an unknown symbol is declared by its use
    defining: bool = False  # whether a sequence may be used before its recurrence is given
    averaging: bool = False  # whether it is within the brackets of an expectation
    bound: dict[str, Node] = field(default_factory=dict)
    looping: frozenset[str] = frozenset()  # those of `bound` that a sum or its like runs through
    ranges: dict[str, tuple[Node, Node]] = field(default_factory=dict)  # of what served as an index
    loose: dict[str, Node] = field(default_factory=dict)  # indices that nothing binds or declares
    measures: set[str] = field(default_factory=set)  # the labels on E and P, such as θ
    work: list[int] = field(default_factory=lambda: [0])  # shared with the readers of definitions

    def meaning(self, name: str) -> Meaning | None:
        return self.bound.get(name) or self.scope.meaning(name) or self.loose.get(name)

    @contextmanager
    def binding(self, variables: dict[str, Node], looping: bool = False) -> Iterator[None]:
        before = self.bound, self.looping
        self.bound = self.bound | variables
        if looping:
            self.looping |= variables.keys()
        try:
            yield
        finally:
            self.bound, self.looping = before

    @contextmanager
    def placed(self, where: Item | Items) -> Iterator[None]:
        """Shapes that disagree inside are reported at these items."""
        try:
            yield
        except typed.Mismatch as mismatch:
            raise Unreadable(str(mismatch), where) from None

    def value(self, items: Items, owner: Item | None = None) -> Node:
        """All of these items, as one expression. `owner` is where they are missing, if they are."""
        if not items:
            raise Unreadable("something is missing here", owner or [])
        run = Run(items)
        tree = self.sum(run)
        if run:
            refuse(run.next)
        return tree

    def attempt(self, items: Items) -> Node | None:
        """The value, if the items can be read with what is given so far."""
        was_declaring, self.declaring = self.declaring, False
        try:
            return self.value(items)
        except Unreadable:
            return None
        finally:
            self.declaring = was_declaring

    def range_of(self, index: str, items: Items) -> tuple[Node, Node]:
        if index not in self.ranges:
            raise Unreadable(f"cannot tell the range of ${index}$", items)
        return self.ranges[index]

    def truth(self, items: Items, owner: Item | None = None) -> Node:
        if not items:
            raise Unreadable("a statement is missing here", owner or [])
        return truths.truth(self, items)

    def sum(self, run: Run, goes_on: Stop = bool, stop: Stop | None = None) -> Node:
        """`goes_on` says whether the next term belongs to it, and `stop` where a product ends."""
        start, terms = run.place, list[Node | None]()
        while not terms or (run.sees("+", "-") and goes_on(run)):
            is_negative = False
            while run.sees("+", "-"):
                is_negative ^= run.take().text == "-"
            if terms and run.sees(DOTS) and not self.starts(run.rest[1:]):
                run.take()
                terms.append(None)
                continue
            term = self.term(run, stop)
            with self.placed(run.since(start)):
                terms.append(node("minus", term) if is_negative else term)
        with self.placed(run.since(start)):
            total, *others = ellipses.filled(terms, "sum")
            total = typed.neg(total.args[0]) if total.op == "minus" else total
            for other in others:
                is_minus = other.op == "minus"
                total = typed.sub(total, other.args[0]) if is_minus else typed.add(total, other)
                self.checked(total, run.since(start))
        return total

    def term(self, run: Run, stop: Stop | None = None) -> Node:
        start = run.place
        for place, item in enumerate(run.rest):
            if item.text == EVALUATED and place:
                run.place += place + 1
                return calculus.evaluated(self, run.since(start)[:-1], item)
            if (item.text in ("+", "-") and place) or item.text in (r"\sum", r"\int", "lim"):
                break
        tree = self.factors(run, stop)
        while run.sees("/", *_PRODUCTS) and not (stop and stop(Run(run.rest[1:]))):
            sign = run.take()
            is_negative = run.sees("-") and bool(run.take())
            other = self.divisor(run, start) if sign.text == "/" else self.factors(run, stop)
            with self.placed(run.since(start)):
                other = typed.neg(other) if is_negative else other
                tree = _PRODUCTS.get(sign.text, typed.div)(tree, other)
                if sign.text == "/" and self.starts(run.rest):
                    tree = typed.times(tree, self.factors(run, stop))
            self.checked(tree, run.since(start))
        return tree

    def divisor(self, run: Run, start: int) -> Node:
        slash = run.place
        tree = self.factor(run)
        if self.starts(run.rest) and run.next.text not in (r"\sum", r"\int"):
            top, first = spell(run.items[start : slash - 1]), spell(run.since(slash))
            more = run.place
            self.factors(run)
            rest = spell(run.since(more))
            one, other = rf"\frac{{{top}}}{{{first} {rest}}}", rf"\frac{{{top}}}{{{first}}} {rest}"
            raise ambiguous(one, other, run.since(start))
        return tree

    def factors(self, run: Run, stop: Stop | None = None) -> Node:
        """Those that stand side by side, with no sign between them."""
        start = run.place
        found: list[Node | None] = [self.factor(run)]
        while True:
            signs = [item.text for item in run.rest[:3]]
            if DOTS in signs[:2] and signs[0] in (DOTS, r"\cdot", r"\times"):
                run.place += signs.index(DOTS) + 1
                run.place += run.sees(r"\cdot", r"\times")
                found += [None, self.factor(run)]
            elif run.sees(r"\cdot", r"\times") and _is_dotted(found, run):
                run.take()
                found.append(self.factor(run))
            elif self.starts(run.rest) and not (stop and stop(run)):
                found.append(self.factor(run))
            else:
                with self.placed(run.since(start)):
                    tree = typed.product(ellipses.filled(found, "product"))
                return self.checked(tree, run.since(start))

    def starts(self, items: Items) -> bool:
        """Whether these items start with a factor."""
        return bool(items) and (items[0].kind != "sign" or items[0].text in STARTS)

    def factor(self, run: Run) -> Node:
        start = run.place
        self.work[0] += 1
        if self.work[0] > MAX_WORK:
            raise Unreadable("this formula is too long to check, with its definitions", run.next)
        if not self.starts([run.next]):
            refuse(run.next)
        try:
            tree = atoms.atom(self, run)
            while run.sees("!", r"\%"):
                sign = run.take()
                is_double = sign.is_plain and run.sees("!")
                sign = run.take() if is_double else sign
                if sign.text == "!":
                    tree = typed.function("double_factorial" if is_double else "factorial", tree)
                else:
                    tree = typed.div(tree, number(100))
                tree = atoms.scripted(self, tree, sign)
        except typed.Mismatch as mismatch:
            raise Unreadable(str(mismatch), run.since(start)) from None
        return self.checked(tree, run.since(start))

    def checked(self, tree: Node, items: Items) -> Node:
        if tree.size > MAX_SIZE or tree.depth > MAX_DEPTH:
            raise Unreadable("this is too long or too deep to check, with its definitions", items)
        return tree

    def sole_size(self, tree: Node, items: Items) -> Node:
        """The size of an I or a 1 that has met no other: the only one that it could be."""
        sizes = {size for one in self.scope.symbols.values() for size in one.shape} - {ONE}
        near = {size for part in walk(tree) for size in (*part.shape, part)} & sizes
        if len(near or sizes) != 1:
            raise Unreadable(r"cannot tell the size of an I or a 1 here: write it as I_n", items)
        return (near or sizes).pop()

    def sized(self, tree: Node, items: Items) -> Node:
        if typed.ANY.value not in tree.free:
            return tree
        return substitute(tree, {typed.ANY: self.sole_size(tree, items)})


def _is_dotted(found: list[Node | None], run: Run) -> bool:
    r"""Whether these numbers are part of a product with dots, as in 1 \cdot 2 \cdot 3 \cdots n."""
    signs = (item.text for item in run.rest if item.kind == "sign" or item.text == DOTS)
    following = next((sign for sign in signs if sign not in (r"\cdot", r"\times")), "")
    return (None in found or following == DOTS) and not any(one and one.shape for one in found)
