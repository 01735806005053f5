"""Where to look: corners and quasi-random points, then optimisers started from the worst."""

import itertools
import math
from dataclasses import dataclass, field

import numpy as np

from lemmalab.claims.claim import Array
from lemmalab.claims.search.record import Point, Record

_OVERHANG = 0.03  # positions run this far past each end, so that faces and edges get points too
_STARTS = 12


@dataclass
class Exploration:
    """One pass over the domain, to within 10**-depth of its ends."""

    record: Record
    depth: int
    visited: dict[Point, list[float]] = field(default_factory=dict)  # with their positions

    def visit(self, position: list[float]) -> tuple[float, float]:
        axes = zip(self.record.domain.values(), position, strict=True)
        point = tuple([axis.at(where, self.depth) for axis, where in axes])
        self.visited.setdefault(point, position)
        return self.record(point)

    def survey(self, budget: int, rng: np.random.Generator) -> None:
        from scipy.stats import qmc

        size = len(self.record.domain)
        corners = list(itertools.product((0.0, 1.0), repeat=size))[: budget // 2]
        spread = qmc.Sobol(size, rng=rng).random_base2(budget.bit_length())
        spread = spread[: budget - len(corners)] * (1 + 2 * _OVERHANG) - _OVERHANG
        for position in [*spread.tolist(), *map(list, corners)]:
            self.visit(position)

    def refine(self, budget: int, floor: float, rng: np.random.Generator) -> None:
        """Climb from separate peaks of the survey, and evolve its best points together."""
        from scipy.optimize import Bounds, differential_evolution, minimize

        def cost(position: Array) -> float:
            return -promise(*self.visit(position.tolist()), floor)

        positions = np.array(list(self.visited.values()))
        heights = np.array([promise(*self.record(point), floor) for point in self.visited])
        order = np.argsort(-heights, kind="stable")
        size = positions.shape[1]
        bounds = Bounds(np.full(size, -_OVERHANG), np.full(size, 1 + _OVERHANG))
        spacing = len(positions) ** (-1 / size)

        starts = _peaks(positions[order])[: max(3, _STARTS - 2 * (size - 1))]
        for start in starts:
            edges = np.diag(np.where(start < 0.5, 0.5, -0.5) * spacing)
            simplex = np.vstack([start, start + edges])
            calls = budget // 2 // len(starts)
            options = {"initial_simplex": simplex, "maxfev": calls, "xatol": 1e-9, "fatol": np.inf}
            minimize(cost, start, method="Nelder-Mead", bounds=bounds, options=options)  # type: ignore[call-overload]

        population = positions[order[: min(10 + 5 * size, budget // 4)]]
        if len(population) >= 5:  # the least that the method works with
            differential_evolution(
                cost,
                bounds,
                strategy="randtobest1bin",
                init=population,
                maxiter=budget // 2 // len(population) - 1,
                recombination=0.9,
                tol=0,
                polish=False,
                updating="deferred",
                rng=rng,
            )


def promise(lhs: float, rhs: float, floor: float) -> float:
    """What the optimisers climb: it rises with the relative violation, and has its sign.

    It keeps a slope where one side is 0 or dwarfs the other, and is low where both are under
    `floor`, in the noise. Its last bits are dropped, since they differ between processors.
    """
    excess, base = lhs - rhs - floor, min(abs(lhs), abs(rhs)) + floor * 1e-12
    if not math.isfinite(abs(excess) + base):
        return -2000.0  # below the logarithm of any ratio of floats
    height = math.copysign(math.log(abs(excess) + base) - math.log(base), excess)
    mantissa, exponent = math.frexp(height)
    return round(math.ldexp(round(mantissa * 2**20), exponent - 20), 9)


def _peaks(best_first: Array) -> Array:
    """The positions with no better one among their neighbours: the best and the loneliest in turn.

    The best alone would all lie on the ridge where a tight bound is attained.
    """
    from scipy.spatial import KDTree

    count, size = best_first.shape
    ranks = list(range(1, min(2 * size + 3, count) + 1))
    _, neighbours = KDTree(best_first).query(best_first, k=ranks)
    peaks = np.flatnonzero(np.min(neighbours, axis=1) == np.arange(count))
    to_better = [
        np.square(best_first[:i] - best_first[i]).sum(axis=1).min(initial=np.inf) for i in peaks
    ]
    loneliest = peaks[np.argsort(np.negative(to_better), kind="stable")]
    return best_first[list(dict.fromkeys(np.column_stack([peaks, loneliest]).flat))]
