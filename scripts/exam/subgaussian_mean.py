"""The sub-Gaussian parameter of a mean, from exact moment generating functions."""

import itertools
import math
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

import lemmalab as ll

# The log moment generating functions of three laws of variance 1, each 1-sub-Gaussian.
LOG_MGF: dict[str, Callable[[float], float]] = {
    "Gaussian": lambda t: t * t / 2,
    "Rademacher": lambda t: math.log(math.cosh(t)),
    "uniform": lambda t: math.log(math.sinh(3**0.5 * t) / (3**0.5 * t)),
}


def exponent(lam: float, sigmas: list[float]) -> float:
    """λ²σ²/2, where σ² is the parameter claimed for the mean."""
    parameter = sum(sigma**2 for sigma in sigmas) / len(sigmas) ** 2
    return lam**2 * parameter / 2


def symmetric_log_mgf(lam: float, values: list[float]) -> float:
    """log E exp(λS) for S uniform on ±values, written so that a small λ causes no cancellation."""
    return math.log1p(sum(2 * math.sinh(lam * s / 2) ** 2 for s in values) / len(values))


def three_signs(lam: float, a: float, b: float) -> tuple[float, float]:
    """The mean of ±1, ±a and ±b, over all its outcomes: this does not assume the product rule."""
    means = [(1 + a + b) / 3, (1 + a - b) / 3, (1 - a + b) / 3, (1 - a - b) / 3]
    return symmetric_log_mgf(lam, means), exponent(lam, [1, a, b])


def one_sign(lam: float, n: int) -> tuple[float, float]:
    """The mean of n copies of the same sign."""
    return symmetric_log_mgf(lam, [1.0]), exponent(lam, [1.0] * n)


def compute(params: ll.Params) -> ll.Tables:
    rows = []
    families = {law: [law] for law in LOG_MGF} | {"mixed": list(LOG_MGF)}
    for family, n, lam in itertools.product(families, [1, 2, 5, 50], [-10.0, -0.1, 1.0, 10.0]):
        sigmas = np.linspace(0.5, 3, n).tolist()
        terms = zip(itertools.cycle(families[family]), sigmas)
        log_mgf = sum(LOG_MGF[law](lam * sigma / n) for law, sigma in terms)
        bound = exponent(lam, sigmas)
        rows.append({"laws": family, "n": n, "lambda": lam, "log_mgf": log_mgf, "bound": bound})
    lams, scales = ll.reals(-20, 20), ll.reals(0, 5)
    signs = ll.search(three_signs, lam=lams, a=scales, b=scales)
    copies = ll.search(one_sign, lam=lams, n=ll.integers(1, 20))
    return {
        "laws": pd.DataFrame(rows),
        "signs": signs.rename(columns={"lam": "lambda"}),
        "copies": copies.rename(columns={"lam": "lambda"}),
    }


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    laws = tables["laws"]
    bound = r"$\log \E e^{\lambda S_n} \le \lambda^2 \sigma^2 / 2$"
    yield ll.inequality(
        "laws",
        rf"{bound} for centred Gaussian, Rademacher and uniform terms with unequal $\sigma_i$.",
        laws,
        "log_mgf",
        "<=",
        "bound",
        evidence="exact",
    )
    yield ll.inequality(
        "signs",
        rf"{bound} for the mean of independent $\pm 1$, $\pm a$ and $\pm b$.",
        tables["signs"],
        "lhs",
        "<=",
        "rhs",
    )
    yield ll.equality(
        "attained",
        "Gaussian terms give equality.",
        laws[laws["laws"] == "Gaussian"],
        "log_mgf",
        "bound",
        evidence="exact",
        by=["n", "lambda"],
    )
    yield ll.inequality(
        "dependent",
        f"{bound} when all $n$ terms are the same random sign.",
        tables["copies"],
        "lhs",
        "<=",
        "rhs",
        expected="refuted",
    )
