"""The KL divergence is nonnegative, and positive for distinct laws: zeros and near ties too."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product

import mpmath
import numpy as np
import pandas as pd
from _data import Floats
from _runs import where
from matplotlib.figure import Figure

import lemmalab as ll
from lemmalab.numerics.divergences import kl, total_variation


class Params(ll.Params):
    pairs: int = ll.Field(default=20, ge=1)  # for each family and each number of outcomes


def law(weights: Floats) -> Floats:
    """Multiples of 2^-52 in about these proportions, so that they sum to exactly 1."""
    p: Floats = np.floor(weights / weights.sum() * 2**52) / 2**52
    p[p.argmax()] += 1 - p.sum()
    return p


def pairs(n: int, count: int, rng: np.random.Generator) -> Iterator[tuple[str, Floats, Floats]]:
    """Distinct laws p and q on n outcomes, with a finite divergence."""
    for digits in np.linspace(1, 13, count):
        first, second = rng.exponential(size=(2, n))
        yield "random", law(first), law(second)
        # q rules out some outcomes, and p at least one more.
        order, kept = rng.permutation(n), rng.integers(1, n)
        yield "sparse", law(first * (order < kept)), law(second * (order <= kept))
        nudge = np.where(order % 2, 1, -1) * 10.0**-digits
        yield "nearly equal", law(1 + first), law((1 + first) * (1 + nudge))


def definition(p: Floats, q: Floats) -> float:
    """The plain sum, with enough digits to outlast its cancellation."""
    with mpmath.workdps(60):
        terms = (mpmath.log(mpmath.mpf(a) / b) * a for a, b in zip(p, q, strict=True) if a > 0)
        return float(mpmath.fsum(terms))


def pinsker(p: list[float], q: list[float]) -> tuple[float, float]:
    return 2 * total_variation(p, q) ** 2, kl(p, q)


def two_points(p: float, q: float) -> tuple[float, float]:
    return pinsker([p, 1 - p], [q, 1 - q])


def three_points(p: float, r: float, q: float, s: float) -> tuple[float, float]:
    return pinsker([p, (1 - p) * r, (1 - p) * (1 - r)], [q, (1 - q) * s, (1 - q) * (1 - s)])


def without_the_half(p: float, q: float) -> tuple[float, float]:
    bound, divergence = two_points(p, q)
    return 4 * bound, divergence


def chord(x: float, y: float, eta: float) -> tuple[float, float]:
    """Convexity of -log, with both sides exponentiated so that neither passes through 0."""
    return x**eta * y ** (1 - eta), eta * x + (1 - eta) * y


def quarters() -> pd.DataFrame:
    """Each pair of three-point laws in multiples of 1/4, with the law of R = q/p under p."""
    counts = [c for c in product(range(5), repeat=3) if sum(c) == 4]
    rows = []
    for a, b in product(counts, repeat=2):
        ratio = [(Fraction(i, 4), Fraction(j, i)) for i, j in zip(a, b, strict=True) if i > 0]
        mean, divergence = sum(p * r for p, r in ratio), kl(np.divide(a, 4), np.divide(b, 4))
        finite = "finite" if divergence > 0 else "invalid"
        rows.append(
            {
                "p": f"{a}/4",
                "q": f"{b}/4",
                "mean": mean,
                "variance": sum(p * (r - mean) ** 2 for p, r in ratio),
                "predicted": "zero" if a == b else "finite" if all(r for _, r in ratio) else "inf",
                "found": {0: "zero", math.inf: "inf"}.get(divergence, finite),
            }
        )
    return pd.DataFrame(rows)


def compute(params: Params) -> ll.Tables:
    rng, unit, positive = np.random.default_rng(0), ll.reals(0, 1), ll.reals(0, 100)
    rows = [
        {
            "family": family,
            "n": n,
            "distance": total_variation(p, q),
            "kl": kl(p, q),
            "definition": definition(p, q),
            "plain": sum(a * math.log(a / b) for a, b in zip(p, q, strict=True) if a > 0),
            "jensen": math.log(1 / q[p > 0].sum()),
            "pinsker": pinsker(list(p), list(q))[0],
        }
        for n in (2, 3, 10, 50)
        for family, p, q in pairs(n, params.pairs, rng)
    ]
    return {
        "pairs": pd.DataFrame(rows),
        "quarters": quarters(),
        "chords": ll.search(chord, x=positive, y=positive, eta=unit),
        "two_points": ll.search(two_points, p=unit, q=unit),
        "three_points": ll.search(three_points, p=unit, r=unit, q=unit, s=unit),
        "without_the_half": ll.search(without_the_half, p=unit, q=unit),
    }


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    pairs, by, small = tables["pairs"], ["family", "n", "distance"], tables["quarters"]
    pairs["distance"] = [float(f"{x:.3g}") for x in pairs["distance"]]  # here it only names a pair
    yield ll.inequality(
        "convex",
        r"$x^\eta y^{1-\eta} \le \eta x + (1-\eta) y$, which is the convexity of $-\log$.",
        tables["chords"],
        "lhs",
        "<=",
        "rhs",
    )
    yield ll.inequality(
        "jensen",
        r"$\KL(p \| q) \ge -\log q(S)$, which is at least 0.",
        pairs,
        "kl",
        ">=",
        "jensen",
        by=by,
    )
    yield ll.equality(
        "accurate",
        "The sum of nonnegative terms equals the definition, evaluated to 60 digits.",
        pairs,
        "kl",
        "definition",
        by=by,
        tolerance=ll.Tolerance(relative=1e-12, reason="a term loses at most two digits"),
    )
    yield ll.inequality(
        "plain_sum",
        r"In floating point, $\sum_i p_i \log(p_i/q_i)$ is never negative.",
        pairs,
        "plain",
        ">=",
        0,
        by=by,
        expected="refuted",
    )
    yield ll.equality(
        "mean_is_one",
        r"$\E R = 1$ whenever the divergence is finite.",
        where(small, predicted="finite"),
        "mean",
        1,
        evidence="exact",
        by=["p", "q"],
        expected="refuted",
    )
    yield ll.inequality("positive", r"$\KL(p \| q) > 0$ for $p \ne q$.", pairs, "kl", ">", 0, by=by)
    yield ll.equality(
        "zeros",
        r"For three-point laws in multiples of $1/4$, the computed divergence is 0 if $p = q$, "
        r"infinite if some $q_i = 0 < p_i$, and otherwise positive and finite.",
        small.assign(wrong=small.found != small.predicted),
        "wrong",
        0,
        by=["p", "q"],
    )
    yield ll.inequality(
        "ratio_varies",
        r"If $p \ne q$ and the divergence is finite, then $\Var R > 0$.",
        where(small, predicted="finite"),
        "variance",
        ">",
        0,
        evidence="exact",
        by=["p", "q"],
        expected="refuted",
    )
    bound = r"$2\Delta^2 \le \KL(p \| q)$"
    yield ll.inequality(
        "pinsker",
        f"{bound} on random, sparse and nearly equal laws.",
        pairs,
        "pinsker",
        "<=",
        "kl",
        by=by,
    )
    for name, laws in {"two_points": "two", "three_points": "three"}.items():
        yield ll.inequality(
            f"pinsker_{name}",
            f"{bound} for all laws on {laws} points.",
            tables[name],
            "lhs",
            "<=",
            "rhs",
        )
    yield ll.inequality(
        "without_the_half",
        r"$2\norm{p - q}_1^2 \le \KL(p \| q)$ for all laws on two points.",
        tables["without_the_half"],
        "lhs",
        "<=",
        "rhs",
        expected="refuted",
    )


def plot(tables: ll.Tables, figure: Figure) -> None:
    axes = figure.subplots()
    for family, marker in {"nearly equal": ".", "random": "+", "sparse": "x"}.items():
        rows = where(tables["pairs"], family=family)
        rows = rows[rows.distance > 1e-3]
        axes.loglog(rows.distance, rows.kl, marker, markeredgewidth=0.7, label=family)
    ends = np.array([1e-3, 1])
    axes.loglog(ends, 2 * ends**2, "k--", linewidth=1, label=r"Pinsker's bound $2\Delta^2$")
    axes.set(xlabel=r"total variation $\Delta$", ylabel="KL divergence")
    axes.minorticks_off()
    axes.legend(loc="lower right", frameon=True)


def plot_cancellation(tables: ll.Tables, figure: Figure) -> None:
    axes, close = figure.subplots(), where(tables["pairs"], family="nearly equal")
    axes.loglog(close.distance, close.kl, ".", label="nonnegative terms")
    for rows, style, label in [
        (close[close.plain > 0], "C2+", "plain sum"),
        (close[close.plain < 0], "C1v", "plain sum, negative"),
    ]:
        axes.loglog(rows.distance, abs(rows.plain), style, markeredgewidth=0.7, label=label)
    axes.set(xlabel=r"total variation $\Delta$", ylabel="size of the computed divergence")
    figure.subplots_adjust(left=0.18)
    axes.legend(loc="upper left", frameon=True)
