"""`lemmalab.search` beside a uniform grid and Hypothesis, on inequalities with known answers.

    python benchmarks/search.py

A method refutes an inequality if it reports a point where lhs - rhs > 1e-9 max(|lhs|, |rhs|). The
peers pass over points where a formula fails or is not finite, which would otherwise stop them.
"""

import itertools
import math
import time
from collections.abc import Callable
from functools import partial

import hypothesis
import numpy as np
from hypothesis import strategies
from inequalities import FALSE, TRUE, Inequality

import lemmalab as ll
from lemmalab.claims.comparison import ROUNDING

GRID_POINTS = 8000  # the search's default budget
SHARE_POINTS = 20_000


def excess(case: Inequality, point: dict[str, float]) -> float:
    try:
        lhs, rhs = map(float, case.sides(**point))
        found = (lhs - rhs) / (max(abs(lhs), abs(rhs)) or 1)
    except (ArithmeticError, ValueError):
        return -2.0
    return found if math.isfinite(found) else -2.0


def by_search(case: Inequality) -> bool:
    table = ll.search(case.sides, **case.domain)
    outcome, _ = ll.judge(ll.inequality("case", case.name, table, "lhs", "<=", "rhs"))
    assert outcome.verdict != "inconclusive", case.name
    return outcome.verdict == "refuted"


def by_grid(case: Inequality) -> bool:
    steps = round(GRID_POINTS ** (1 / len(case.domain)))
    axes = [
        np.unique(np.linspace(axis.low, axis.high, steps).round().astype(int)).tolist()
        if axis.whole
        else np.linspace(axis.low, axis.high, steps + 2)[1:-1].tolist()
        for axis in case.domain.values()
    ]
    points = (dict(zip(case.domain, point, strict=True)) for point in itertools.product(*axes))
    return any(excess(case, point) > ROUNDING for point in points)


def by_hypothesis(case: Inequality, examples: int) -> bool:
    axes = {
        name: strategies.integers(int(axis.low), int(axis.high))
        if axis.whole
        else strategies.floats(axis.low, axis.high, exclude_min=True, exclude_max=True)
        for name, axis in case.domain.items()
    }

    @hypothesis.settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.target],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategies.fixed_dictionaries(axes))
    def holds(point: dict[str, float]) -> None:
        assert hypothesis.target(excess(case, point)) <= ROUNDING

    try:
        holds()
    except AssertionError:
        return True
    return False


def false_share(case: Inequality) -> float:
    """The share of uniformly random points at which the inequality fails."""
    rng = np.random.default_rng(0)
    columns = [
        rng.integers(int(axis.low), int(axis.high), SHARE_POINTS, endpoint=True).tolist()
        if axis.whole
        else rng.uniform(axis.low, axis.high, SHARE_POINTS).tolist()
        for axis in case.domain.values()
    ]
    points = (dict(zip(case.domain, point, strict=True)) for point in zip(*columns, strict=True))
    return sum(excess(case, point) > ROUNDING for point in points) / SHARE_POINTS


def main() -> None:
    methods: dict[str, Callable[[Inequality], bool]] = {
        "lemmalab.search": by_search,
        f"Uniform grid, {GRID_POINTS:,} points": by_grid,
        "Hypothesis, 100 examples": partial(by_hypothesis, examples=100),
        "Hypothesis, 2,000 examples": partial(by_hypothesis, examples=2000),
    }
    rare = sum(false_share(case) < 1e-3 for case in FALSE)
    print(f"{len(FALSE)} false ({rare} on under 0.1% of the domain), {len(TRUE)} true.\n")
    print("| Method | False refuted | True refuted | Mean CPU s | Worst CPU s |")
    print("|---|---|---|---|---|")
    for name, refutes in methods.items():
        refutes(FALSE[0])  # imports are not timed
        refuted, seconds = [], []
        for case in FALSE + TRUE:
            start = time.process_time()
            refuted.append(refutes(case))
            seconds.append(time.process_time() - start)
        found, alarms = sum(refuted[: len(FALSE)]), sum(refuted[len(FALSE) :])
        print(f"| {name} | {found} | {alarms} | {np.mean(seconds):.2f} | {max(seconds):.2f} |")


if __name__ == "__main__":
    main()
