"""From the exam's start, the loss falls exponentially and w tends to the minimum-norm fit."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from _regressions import every_rank, regression, solver_error
from matplotlib.figure import Figure

import lemmalab as ll
from lemmalab.numerics import flows
from lemmalab.numerics.flows import Array, Regression

RATE = 4.0
# Times are in units of 1/λ. At the end the bound on ‖w - w̄‖ is exp(-24) of its first value.
CLOCK = (*(k / 10 for k in range(21)), 12.0)
NEAR = 1e-8  # above that bound plus the ODE solver's errors


def bound(clock: float, rate: float = RATE) -> float:
    """The bound on F(θ_t)/F(θ_0), where `clock` is λt."""
    return math.exp(-rate * clock)


def scalar_decay(target: float, t: float, *, rate: float) -> tuple[float, float]:
    return flows.scalar_error(target, t) ** 2, bound(t, rate)


def predictors(problem: Regression, times: Array) -> Array:
    start = flows.orthonormal_start(problem.d + 2, problem.d)
    return flows.predictor(flows.full_flow(problem, start, times))


def compute(params: ll.Params) -> ll.Tables:
    decay, ends = [], []
    for data, problem in every_rank().items():
        w = predictors(problem, np.array(CLOCK) / problem.eigenvalues[0])
        loss = problem.loss(w)
        for clock, value in zip(CLOCK[:-1], loss / loss[0], strict=False):
            decay.append({"data": data, "clock": clock, "loss": value, "bound": bound(clock)})
        start = flows.orthonormal_start(problem.d + 1, problem.d)
        pull = np.linalg.norm(problem.covariance @ problem.target) ** 2
        early = CLOCK[1] / problem.eigenvalues[0]
        ends.append(
            {
                "data": data,
                "slope": -(flows.velocity(problem, start) ** 2).sum(),
                "claimed_slope": -2 * pull,
                "t": early,
                "first_loss": loss[0],
                "early_loss": loss[1],
                "to_minimum_norm": np.linalg.norm(w[-1] - problem.minimum_norm),
                "to_target": np.linalg.norm(w[-1] - problem.target),
            }
        )
    unseen = regression([[1, 1]], [1, -1])
    moved = np.linalg.norm(predictors(unseen, np.ones(1)))
    targets, times = ll.reals(0, 100), ll.reals(0, 20)
    return {
        "decay": pd.DataFrame(decay),
        "ends": pd.DataFrame(ends),
        "unseen": pd.DataFrame([{"data": "input (1, 1), target (1, -1)", "moved": moved}]),
        "scalar": ll.search(partial(scalar_decay, rate=RATE), target=targets, t=times),
        "faster": ll.search(partial(scalar_decay, rate=1.001 * RATE), target=targets, t=times),
    }


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    ends, by = tables["ends"], ["data"]
    yield ll.equality(
        "initial_slope",
        r"At the start, $-\norm{\nabla F}^2 = -2 \norm{\Sigma w^*}^2$.",
        ends,
        "slope",
        "claimed_slope",
        by=by,
    )
    yield ll.inequality(
        "first_drop",
        r"$F(\theta_t) < F(\theta_0)$ at the early time shown.",
        ends,
        "early_loss",
        "<",
        "first_loss",
        tolerance=solver_error(),
        by=["data", "t"],
    )
    yield ll.inequality(
        "unseen_target",
        r"If $w^* \ne 0$, the predictor moves: $\norm{w_1} > 0$.",
        tables["unseen"],
        "moved",
        ">",
        0,
        tolerance=ll.Tolerance(reason="at a stationary point the solver has nothing to round"),
        expected="refuted",
    )
    ratio = r"F(\theta_t) / F(\theta_0)"
    yield ll.inequality(
        "rate",
        rf"${ratio} \le e^{{-4 \lambda t}}$, where the clock is $\lambda t$.",
        tables["decay"].query("clock > 0"),
        "loss",
        "<=",
        "bound",
    )
    yield ll.inequality(
        "scalar_rate",
        rf"For $d = 1$ and $\Sigma = 1$, ${ratio} \le e^{{-4t}}$.",
        tables["scalar"],
        "lhs",
        "<=",
        "rhs",
    )
    yield ll.inequality(
        "faster_rate",
        rf"For $d = 1$ and $\Sigma = 1$, ${ratio} \le e^{{-4.004t}}$.",
        tables["faster"],
        "lhs",
        "<=",
        "rhs",
        expected="refuted",
    )
    near = r"At $t = 12 / \lambda$, the predictor is within $10^{-8}$ of"
    yield ll.inequality(
        "minimum_norm",
        rf"{near} $\Sigma^+ \Sigma w^*$.",
        ends,
        "to_minimum_norm",
        "<=",
        NEAR,
        by=by,
    )
    yield ll.inequality(
        "finds_target",
        f"{near} $w^*$.",
        ends,
        "to_target",
        "<=",
        NEAR,
        expected="refuted",
        by=by,
    )


def plot(tables: ll.Tables, figure: Figure) -> None:
    axes, decay = figure.subplots(), tables["decay"]
    for data, marker in [("small target", "o"), ("full rank", "s"), ("rank 2 of 5", "^")]:
        rows = decay[decay["data"] == data]
        axes.semilogy("clock", "loss", marker=marker, markevery=2, label=data, data=rows)
    axes.semilogy("clock", "bound", "--", color="C6", label="bound", data=rows)
    axes.set(xlabel=r"$\lambda t$", ylabel=r"$F(\theta_t)\,/\,F(\theta_0)$")
    axes.minorticks_off()
    axes.legend(loc="lower left")
