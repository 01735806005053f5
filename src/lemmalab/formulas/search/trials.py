"""Try points: build the instance, compare the sides, and confirm what seems to fail."""

import math
import operator
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from flint import fmpq

from lemmalab.claims.comparison import Comparison
from lemmalab.claims.search.record import Trial
from lemmalab.claims.search.space import Point, Space
from lemmalab.formulas.draw import structures
from lemmalab.formulas.draw.instances import instances_of
from lemmalab.formulas.draw.layout import Unmet
from lemmalab.formulas.draw.spans import MILD
from lemmalab.formulas.draw.structures import Structure
from lemmalab.formulas.evaluate.compiler import Compiler
from lemmalab.formulas.evaluate.numbers import (
    Exceptional,
    NoValue,
    TooCostly,
    Undefined,
    Value,
    as_float,
    effort,
    exact,
    precision,
)
from lemmalab.formulas.problem import Problem
from lemmalab.formulas.search import points
from lemmalab.formulas.search.comparing import Sides, comparer
from lemmalab.formulas.search.score import Sample, Score
from lemmalab.formulas.search.steering import Rates, by_ratio
from lemmalab.formulas.tree import TRUE, walk
from lemmalab.outcome import Status

SEARCHING, CLOSER, CONFIRMING = 128, 1024, 320  # bits
_CONFIRMING_WORK = 2_000_000
_FEW = 2000  # instances, up to which they are tried in order
_OVERHEAD = 25  # of a point, beside its evaluation


class Stop(Exception):
    """A climb is over: it has a counterexample, or its work is spent."""


class Trials:
    """The points of one structure. The claims' search drives it as it does a `Record`."""

    comparison = Comparison("<=")
    is_refuted = False

    def __init__(
        self, problem: Problem, compiler: Compiler, structure: Structure, score: Score
    ) -> None:
        self.problem, self.score, self.structure = problem, score, structure
        trees = structures.trees(problem)
        self.is_estimated = compiler.is_estimated(*trees) or structure.is_gaussian
        # Whether a given for all x can only be sampled.
        self.is_sampled = any(
            p.op == "forall" and p.args[1].kind != "whole" for p in walk(*problem.givens)
        )
        reach = MILD if self.is_estimated or self.is_sampled else 12
        self.instances = instances_of(problem, structure, reach)
        layout = replace(self.instances.layout, spans=[*self.instances.layout.spans])
        self.shares = layout.take(6 * problem.claim.is_random, 0, 1)  # they pick an outcome
        self.spans = layout.spans
        self.space = Space({str(place): span for place, span in enumerate(self.spans)})
        self.compare = comparer(compiler, problem.claim, self.is_estimated)
        self.rows = max((len(one.column) for one in problem.symbols.values()), default=0)
        self.seen: dict[Point, Trial | None] = {}
        self.rates = Rates(problem.claim, self.space, self.visit)
        self._settled: set[Point] = set()
        self.vetted: dict[Point, Status] = {}
        self.work, self.limit, self.each = 0, 0, 0  # spent; allowed in a climb; allowed for a point
        self.best = math.inf  # the least slack that is not a tie
        self.is_done = False
        self._costly: list[list[float]] = []  # the integers of the points that were too costly
        self._whole = [place for place, span in enumerate(self.spans) if span.whole]
        numbers = (
            r.symbol for r in self.instances.recipes if r.is_movable and r.symbol.role == "value"
        )
        self._scalars = {one.name for one in numbers if not (one.shape or one.indices)}
        self._points = self._surveying()

    @property
    def is_too_costly(self) -> bool:
        return len(self._costly) > 1 and not any(self.seen.values()) and not self.rows

    def _surveying(self) -> Iterator[Point]:
        if self.space.count <= max(_FEW, self.rows):
            yield from sorted(self.space.grid(), key=lambda point: sum(map(abs, point)))
            return
        owners = [*self.instances.owners, *("" for _ in self.spans[self.shares])]
        for turn, point in enumerate(points.surveying(self.spans, owners)):
            at = self.instances.row if self.rows else None
            yield point if at is None else (*point[:at], turn % self.rows, *point[at + 1 :])

    def step(self) -> None:
        """Try the next point of the survey."""
        if (point := next(self._points, None)) is not None:
            self._spend_on(point)
        self.is_done = point is None or len(self.seen) >= self.space.count

    def visit(self, point: Point) -> Trial | None:
        if self.work > self.limit or effort.spent >= effort.limit or self.score.counterexample:
            raise Stop
        self._spend_on(point)
        return self.seen[point]

    __call__ = visit

    def settle(self, point: Point) -> None:
        """Try it at its digits, and at the nearest simple fractions, where a tie can be exact."""
        if point in self._settled:
            return
        self._settled.add(point)
        if case := self._exactly(point, {}):
            values = {name: x for name, x in case.world.values.items() if name in self._scalars}
            fixed = {name: _simple(x) for name, x in values.items()}
            if any(fixed[name] is not x for name, x in values.items()):
                self._exactly(point, fixed)

    def _exactly(self, point: Point, fixed: Mapping[str, Value]) -> Sample | None:
        with suppress(Unmet, NoValue), effort.allowing(self.each):
            case = self.evaluate(point, True, fixed)
            if self.fails(case) and not self.score.counterexample:
                self.score.counterexample = self.confirmed(point, fixed)
            return case
        return None

    def _spend_on(self, point: Point) -> None:
        before = effort.spent
        effort.spent += _OVERHEAD + len(point)
        if point not in self.seen:
            self.seen[point] = self._try(point)
        self.work += effort.spent - before

    def evaluate(
        self, point: Point, as_printed: bool = False, fixed: Mapping[str, Value] = {}
    ) -> Sample:
        world = self.instances.at(point, as_printed, fixed)
        try:
            return Sample(self, point, world, self.compare(world, point[self.shares] or (0,)))
        except NoValue as fault:
            return Sample(self, point, world, None, fault)

    def confirmed(self, point: Point, fixed: Mapping[str, Value] = {}) -> Sample | None:
        """The instance at the digits of the point, if it meets each given and breaks the claim."""
        before = effort.spent
        try:
            with effort.changed(thorough=True, limit=before + _CONFIRMING_WORK):
                with precision(CONFIRMING):
                    case = self.evaluate(point, True, fixed)
                if case.is_open and not self.is_estimated:
                    with precision(4 * CLOSER):
                        case = self.evaluate(point, True, fixed)
        except (Unmet, TooCostly):
            return None
        finally:
            self.score.confirming += effort.spent - before
        return case if self.fails(case) else None

    def fails(self, case: Sample) -> bool:
        """Where a given was only sampled, a narrow failure may be that given's."""
        if not case.sides or case.sides.status != "refuted":
            return False
        return not self.is_sampled or abs(case.sides.slack) > 0.02

    def _try(self, point: Point) -> Trial | None:
        whole = [abs(point[place]) for place in self._whole]
        if whole and not self.rows and any(all(map(operator.ge, whole, c)) for c in self._costly):
            return None
        try:
            with effort.allowing(self.each):
                case = self._closely(point)
        except Unmet:
            return None
        except TooCostly:
            self._costly.append(whole)
            self.score.statuses["costly"] += 1
            return None
        if self.problem.claim is TRUE:
            self.score.counterexample = case  # all that was asked for is an instance
        elif case.sides:
            self._note_sides(case, case.sides)
            self.rates.note(point, case.sides)
        else:
            self._costly += [whole] * isinstance(case.fault, TooCostly)
            self._note_fault(case)
        return case.sides and by_ratio(case.sides)

    def _closely(self, point: Point) -> Sample:
        with precision(SEARCHING):
            case = self.evaluate(point)
        if not case.is_open or self.is_estimated or self.rows:
            return case
        before = effort.spent
        with precision(CLOSER):
            case = self.evaluate(point, as_printed=True)
        effort.spent += 2 * (effort.spent - before)
        return case

    def _note_sides(self, case: Sample, sides: Sides) -> None:
        score, op, status = self.score, self.problem.relation.op, str(sides.status)
        if status == "open" and self.rows:  # a measurement's interval holds the other side
            status = "equal" if op == "eq" else status if sides.slack >= 0 else "doubted"
        is_tied = status == "equal" and op in ("lt", "strictly_below") and _is_plain(case.point)
        if status == "refuted" or is_tied:
            is_worth = (is_tied or self.fails(case)) and score.confirming < _CONFIRMING_WORK
            if is_worth and (found := self.confirmed(case.point)):
                score.counterexample = found
                return
            status = "open" if self.is_sampled else "tied" if is_tied else "doubted"
        score.note(status, case)
        if status in ("holds", "equal"):
            score.keep(case, sides)
            self.best = min(self.best, slack) if (slack := sides.slack) > 1e-12 else self.best

    def _note_fault(self, case: Sample) -> None:
        match case.fault:
            case TooCostly():
                self.score.note("costly", case)
            case Undefined(args=[fault]):
                self.score.note("undefined", case, fault)
            case Exceptional(args=[fault]):
                is_region = fault == "pole" and self._is_generic(case.point)
                self.score.skipped[fault] += 1
                self.score.note("undefined" if is_region else "exceptional", case, fault)
            case _:
                self.score.note("doubted" if self.rows else "open", case)

    def _is_generic(self, point: Point) -> bool:
        """Whether only a whole region of poles could have been hit by these numbers."""
        are_values = all(one.role == "value" for one in self.problem.symbols.values())
        random = {abs(x) for x in point if len(repr(x)) > 12 and 1e-3 < abs(x) < 1e3}
        return are_values and not self.structure.sizes and len(random) == len(point) > 0


def _simple(x: Value) -> Value:
    """The same object, if it is simple already."""
    value = as_float(x)
    if type(x) is fmpq and x.q <= 100:
        return x
    return exact(Fraction(value).limit_denominator(100)) if abs(value) < 1e6 else x


def _is_plain(point: Point) -> bool:
    return all(abs(x) <= 10 and float(8 * x).is_integer() for x in point)
