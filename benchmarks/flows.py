"""The width sweep: the Gram equation against `solve_ivp` on all the weights."""

from collections.abc import Iterator

import numpy as np
from scipy.integrate import solve_ivp
from workload import Workload

from lemmalab.numerics import flows
from lemmalab.numerics.flows import Array, Regression

WIDTHS = (16, 64, 256, 1024, 4096, 16_384, 65_536)
STARTS = 16  # at each width
TIME = 5.0
# Both sides must be this close to a far tighter solution: about a thousandth of the distance that
# the sweep measures at its greatest width. RTOL is the loosest power of ten at which the peer is.
ACCURACY = 1e-5
RTOL = 1e-6


def by_gram(problem: Regression, starts: list[Array], rtol: float = RTOL) -> Array:
    """The predictors at the end. Forming the Gram matrices is part of the job."""
    grams = np.array([flows.gram(batch) for batch in starts])
    return flows.gram_flow(problem, grams, [TIME], rtol)[0, ..., 0, 1:]


def by_full_system(problem: Regression, starts: list[Array], rtol: float = RTOL) -> Array:
    """The same from the equations of U and V, one network at a time, with Vᵀ stored by rows."""
    sigma, target, d = problem.covariance, problem.target, problem.d

    def field(_: float, state: Array) -> Array:
        rows, change = state.reshape(d + 1, -1), np.empty((d + 1, len(state) // (d + 1)))
        pull = sigma @ (target - rows[1:] @ rows[0])
        np.matmul(pull, rows[1:], out=change[0])
        np.multiply(pull[:, None], rows[0], out=change[1:])
        return change.ravel()

    def final_predictor(start: Array) -> Array:
        atol = rtol / np.sqrt(len(start))  # in proportion to the entries
        # At this accuracy the default method is faster than DOP853.
        path = solve_ivp(field, (0, TIME), start.T.ravel(), t_eval=[TIME], rtol=rtol, atol=atol)
        rows = path.y[:, -1].reshape(d + 1, -1)
        return np.asarray(rows[1:] @ rows[0])

    return np.array([[final_predictor(start) for start in batch] for batch in starts])


def inputs() -> tuple[Regression, list[Array]]:
    rng = np.random.default_rng(0)
    problem = Regression(rng.standard_normal((3, 5)), rng.standard_normal(5))
    return problem, [flows.gaussian_starts(rng, m, problem.d, STARTS) for m in WIDTHS]


def workloads() -> Iterator[Workload]:
    problem, starts = inputs()
    reference = by_gram(problem, starts, rtol=1e-13)

    def agree(ours: Array, peer: Array) -> bool:
        """Start by start, so that matching statistics alone would not pass."""
        return all(abs(result - reference).max() <= ACCURACY for result in (ours, peer))

    yield Workload(
        "Width sweep to 65,536",
        ours=lambda: by_gram(problem, starts),
        peers={"solve_ivp on the full system": lambda: by_full_system(problem, starts)},
        agree=agree,
        target=100,
        repeats=3,
    )
