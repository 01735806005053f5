"""The Gram matrix of a Gaussian start tends to the identity."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import sympy
from scipy.special import chdtr, chdtrc

import lemmalab as ll
from lemmalab.numerics import flows

D = 2
WIDTHS = (16, 64, 256, 1024)
DELTA = 0.2  # large enough for a simulation to see some hits, at least on the diagonal


class Params(ll.Params):
    # The logarithm of a median has a standard error near 0.4/√trials, and the bins are 6% wide.
    # So the exponent's limits lie within 0.06 of an estimate whose standard error is 0.003.
    trials: int = ll.Field(default=2000, ge=1, le=10_000)


def threshold(m: int, delta: float) -> float:
    """The ε at which Markov's bound 60/(m²ε⁴) equals δ."""
    return float((60 / (m**2 * delta)) ** 0.25)


def diagonal_tail(m: int, delta: float, *, power: int) -> tuple[float, float]:
    """P(|‖J₁‖² - 1| ≥ ε) for entries of variance 1/m^power, from the χ² law; and its bound."""
    epsilon = threshold(m, delta)
    low, high = m**power * max(1 - epsilon, 0), m**power * (1 + epsilon)
    return float(chdtr(m, low) + chdtrc(m, high)), delta


def compute(params: Params) -> ll.Tables:
    widths, deltas = ll.integers(1, 10**4), ll.reals(0, 1)
    return {
        "diagonal": ll.search(partial(diagonal_tail, power=1), m=widths, delta=deltas),
        "wrong_scale": ll.search(partial(diagonal_tail, power=2), m=widths, delta=deltas),
    }


def sample(params: Params, rng: np.random.Generator) -> ll.Tallies:
    errors = {
        m: flows.gram(flows.gaussian_starts(rng, m, D, params.trials)) - np.eye(D + 1)
        for m in WIDTHS
    }
    edges = np.geomspace(1e-3, 10, 161)
    norms = [ll.histogram(np.linalg.norm(errors[m], axis=(1, 2)), edges, m=m) for m in WIDTHS]
    tails = [
        {
            "entry": entry,
            "m": m,
            "hits": int((abs(errors[m][:, 0, column]) >= threshold(m, DELTA)).sum()),
            "trials": params.trials,
        }
        for m in WIDTHS
        for column, entry in enumerate(["diagonal", "off-diagonal"])
    ]
    return {
        "norms": ll.tally(pd.concat(norms), sums=["count"]),
        "tails": ll.tally(tails, sums=["hits", "trials"]),
    }


def fourth_moments() -> ll.Claim:
    """The expansion in the proof, against the moments m(m + 2)···(m + 2k - 2) of χ² = m‖J₁‖²."""
    m = sympy.Symbol("m", positive=True)
    chi2 = [2**k * sympy.rf(m / 2, k) for k in range(5)]
    diagonal = sum(sympy.binomial(4, k) * (-1) ** k * chi2[k] / m**k for k in range(5))
    off_diagonal = 3 * chi2[2] / m**4  # given J₁, the inner product is N(0, ‖J₁‖²/m)
    expansion = [(m * y4 + 3 * m * (m - 1) * y2**2) / m**4 for y2, y4 in [(2, 60), (1, 9)]]
    return ll.identity(
        "fourth_moment",
        r"Both values of $\E \Delta_m^4$ agree with the moments of the $\chi^2_m$ law.",
        expansion,
        [diagonal, off_diagonal],
    )


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    yield fourth_moments()
    yield ll.quantile_rate(
        "rate",
        r"For $d = 2$, the median of $\norm{J^\T J - I}_F$ falls as $m^{-1/2}$.",
        tables["norms"],
        "m",
        exponent=-0.5,
        margin=ll.Tolerance(absolute=0.12, reason="under half the gap to a fourth root"),
    )
    tail = r"$\P(\Delta_m^4 \ge 60 / (m^2 \delta)) \le \delta$"
    yield ll.inequality(
        "diagonal_tail",
        f"{tail} for $k = l$.",
        tables["diagonal"],
        "lhs",
        "<=",
        "rhs",
    )
    yield ll.probability(
        "sampled_tail",
        rf"{tail} in simulation, at $\delta = {DELTA}$.",
        tables["tails"],
        "<=",
        DELTA,
    )
    yield ll.inequality(
        "wrong_scale",
        f"{tail} for $k = l$, when the entries have standard deviation $1/m$.",
        tables["wrong_scale"],
        "lhs",
        "<=",
        "rhs",
        expected="refuted",
    )
