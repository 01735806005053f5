"""Where to look, and for how long. Budgets count work, so no verdict depends on a clock."""

import itertools
from contextlib import suppress

import numpy as np

from lemmalab.claims.search.explore import explore, promise
from lemmalab.claims.search.findings import rounded
from lemmalab.formulas.draw.layout import TooLarge, Unmet
from lemmalab.formulas.draw.structures import structures
from lemmalab.formulas.evaluate.numbers import NoValue, effort
from lemmalab.formulas.operations import compiler_for
from lemmalab.formulas.problem import Problem
from lemmalab.formulas.search import points
from lemmalab.formulas.search.score import Score
from lemmalab.formulas.search.trials import Stop, Trials
from lemmalab.formulas.tree import TRUE

_HEAD_START = 600  # the work that a structure gets before the next one has any
_FIRST_POINT, _LATER_POINT = 1_500_000, 150_000  # the most work for one
_SMALLER = 100_000  # for finding a counterexample again, in a smaller structure
_MOST_POINTS, _RATE_POINTS = 2000, 400  # of a climb


class Search:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.score, self.compiler = problem, Score(), compiler_for(problem.symbols)
        with effort.allowing(_LATER_POINT):
            self._waiting = structures(problem)[::-1]
        self._sizes = [structure.sizes for structure in self._waiting]
        self.all: list[Trials] = []

    @property
    def is_complete(self) -> bool:
        """Whether every instance that there is has been tried."""
        return not self._waiting and all(trials.is_done for trials in self.all)

    @property
    def stuck(self) -> dict[str, int]:
        """The sizes that could be larger, but have decided something only at their least."""
        least = {
            name: min(sizes[name] for sizes in self._sizes) for name in (self._sizes or [{}])[0]
        }
        tried = [structure.sizes for structure in self.score.tried]
        return {
            name: size
            for name, size in least.items()
            if all(one[name] == size for one in tried)
            and any(one[name] > size for one in self._sizes)
        }

    def survey(self, work: int, count: int) -> None:
        """Share the work among the structures, until it is spent or so many instances decide.

        All the rows of a table are tried, whatever that takes.
        """
        end, score = min(effort.spent + work, effort.limit - 1), self.score
        if score.counterexample:
            return
        while not score.counterexample and (trials := self._next()):
            is_enough = score.decided >= count and not self._waiting and not self.stuck
            if (effort.spent > end or is_enough) and len(trials.seen) >= trials.rows:
                return
            trials.each = _FIRST_POINT if self._is_needed(trials) else _LATER_POINT
            trials.step()
        self._look_below()

    def _is_needed(self, trials: Trials) -> bool:
        """Whether there can be no verdict without such an instance, even a costly one."""
        if self.score.decided + self.score.statuses["vacuous"] < 10:
            return True
        affordable = [one.structure.sizes for one in self.all if any(one.seen.values())]
        return any(
            trials.structure.sizes[name] > size and all(one[name] == size for one in affordable)
            for name, size in (self.stuck if self.score.decided else {}).items()
        )

    def _next(self) -> Trials | None:
        """The structure that is furthest behind. Later ones start later, and get less."""

        while True:
            due, _, best = min(
                (
                    (place * _HEAD_START + trials.work * (1 + place / 3), place, trials)
                    for place, trials in enumerate(self.all)
                    if not trials.is_done and not trials.is_too_costly
                ),
                default=(0, 0, None),
            )
            if not self._waiting or (best and due < len(self.all) * _HEAD_START):
                return best
            self._open()

    def _open(self) -> None:
        structure = self._waiting.pop()
        if any(one.is_too_costly and one.structure.is_within(structure) for one in self.all):
            return
        try:
            with suppress(Unmet, NoValue), effort.allowing(_LATER_POINT):
                self.all.append(Trials(self.problem, self.compiler, structure, self.score))
        except TooLarge:
            self.score.statuses["costly"] += not self.all

    def climb(self, work: int) -> None:
        """From the tightest points: in the smallest structures, and in those that came closest."""
        usable = [t for t in self.all if t.seen and not (t.is_done or t.is_too_costly)]
        usable = [trials for trials in usable if any(trials.seen.values())] or usable[:1]
        chosen = [*usable[:3], *sorted(usable[3:], key=lambda trials: trials.best)[:2]]
        if any(one.role == "random" and one.indices for one in self.problem.symbols.values()):
            large = (t for t in usable if max(t.structure.sizes.values(), default=0) >= 40)
            chosen += itertools.islice(large, 1)  # where a wrong rate of concentration shows
        for trials in chosen:
            share = work // len(chosen)
            count = min(int(share / (trials.work / len(trials.seen) + 40)), _MOST_POINTS)
            trials.limit, trials.each = trials.work + share, _LATER_POINT
            with suppress(Stop):
                for point in itertools.islice(points.mixed(trials.spans), count // 2):
                    trials.visit(point)
                explore(trials, max(count, 100), np.random.default_rng(0))
            trials.limit = trials.work + share // 4
            with suppress(Stop):
                _snap(trials)
            if self.score.counterexample:
                break
        if not self.score.counterexample:
            self._climb_rates(usable, work)
        self._look_below()

    def _climb_rates(self, usable: list[Trials], work: int) -> None:
        """In the largest structure with laws on two values, whose tails are cheap at any size."""
        cheap = [t for t in usable if t.structure.atoms == 2 and not t.structure.is_gaussian]
        if cheap and (trials := cheap[-1]).rates.is_of_use:
            trials.limit, trials.each = trials.work + work, _LATER_POINT
            with suppress(Stop):
                explore(trials.rates, _RATE_POINTS, np.random.default_rng(0))

    def _look_below(self) -> None:
        """A counterexample in fewer dimensions, or on fewer atoms, is easier to verify."""
        if not (found := self.score.counterexample):
            return
        smaller = self.all[: self.all.index(found.trials)] if self.problem.claim is not TRUE else []
        for trials in smaller:
            end = trials.work + _SMALLER // len(smaller)
            while trials.work < end and not (trials.is_done or trials.is_too_costly):
                trials.step()
                if self.score.counterexample is not found:
                    return


def _snap(trials: Trials) -> None:
    """A bound is often attained at a round number, which the optimisers only come near."""
    tightest = sorted(trials.seen, key=lambda at: -promise(trials.seen[at], trials.comparison, 0))
    moderate = (point for point in tightest if all(abs(x) < 100 for x in point))
    for point in (*tightest[:2], *itertools.islice(moderate, 3)):
        for near in itertools.islice(rounded(trials.space, point), 4):
            trials.visit(near)
            trials.settle(near)
