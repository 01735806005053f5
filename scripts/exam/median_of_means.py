"""The tail of the median of block means: both hints, the bound, and a sharper one."""

import math
import statistics
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
from _mean_bounds import all_laws
from _tail_events import Event, agreement, draw_sampled, exact, sampled, shade_unseen
from matplotlib.figure import Figure

import lemmalab as ll
from lemmalab.numerics.laws import Law, TwoPoint
from lemmalab.numerics.tails import tail

FAR = 2  # the question's distance from the mean, in units of σ/√k
SAMPLED = (1, 2, 3, 4, 9, 10)
FURTHER = (20, 29, 40, 49, 60, 69)  # sampled for the extreme law alone: a larger scale sees more


class Params(ll.Params):
    trials: int = ll.Field(default=100_000, ge=1)


def bound(m: int) -> float:
    return math.exp(-m / 8)


def sharper_bound(m: int) -> float:
    return 2 * (4 / 5) ** m


def extreme_law() -> TwoPoint:
    """Standardised, it is 2 with probability 1/5: it attains Cantelli's inequality."""
    return TwoPoint(Fraction(1, 5))


def events(laws: Sequence[Law], sizes: Sequence[int], counts: Sequence[int]) -> list[Event]:
    """|M - μ| ≥ t·σ/√k. The nearer t are common enough to test sampling against exact tails."""
    return [
        Event(law, m * k, m * t**2, {"k": k, "m": m, "distance": t}, blocks=m)
        for law in laws
        for k in sizes
        for m in counts
        for t in (0.5, FAR)
    ]


def fewest_far(m: int) -> int:
    """The fewest far blocks that give a far median, for block means among seven values."""
    return min(
        sum(abs(mean) >= FAR for mean in means)
        for means in combinations_with_replacement((-4, -2, -1, 0, 1, 2, 4), m)
        if abs(statistics.median(means)) >= FAR
    )


def binomial_tail(m: int) -> Fraction:
    """P(U ≥ m/2) for U binomial with parameters m and 1/4."""
    return Fraction(sum(math.comb(m, j) * 3 ** (m - j) for j in range((m + 1) // 2, m + 1)), 4**m)


def compute(params: Params) -> ll.Tables:
    def median(p: float, k: int, m: int) -> tuple[float, float]:
        far = tail(TwoPoint(Fraction(p)), m * k, m * FAR**2, blocks=m)
        return far, min(bound(m), sharper_bound(m))

    def mean(p: float, k: int, m: int) -> tuple[float, float]:
        return tail(TwoPoint(Fraction(p)), m * k, m * FAR**2), bound(m)

    p, k, m = ll.reals(0, 1), ll.integers(1, 100), ll.integers(1, 250)
    grid = events(all_laws(), (1, 4, 25), (*SAMPLED, 37, 38, 221, 222))
    grid += events([extreme_law()], [1], range(1, 121))
    counts = [(m, fewest_far(m), Fraction(m, 2)) for m in range(1, 9)]
    binomial = [(m, float(binomial_tail(m)), bound(m)) for m in range(1, 223)]
    crossing = 1 + max(m for m in range(223) if sharper_bound(m) >= bound(m))
    return {
        "summary": pd.DataFrame([{"crossing": crossing}]),
        "exact": exact(grid),
        "counts": pd.DataFrame(counts, columns=["m", "far_blocks", "half"]),
        "binomial": pd.DataFrame(binomial, columns=["m", "probability", "bound"]),
        "two_point": ll.search(median, budget=1500, p=p, k=k, m=m),
        "mean_of_means": ll.search(mean, budget=1000, p=p, k=k, m=m),
    }


def sample(params: Params, rng: np.random.Generator) -> ll.Tallies:
    grid = events(all_laws(), [4], SAMPLED) + events([extreme_law()], [1], SAMPLED + FURTHER)
    return {"sampled": sampled(grid, params.trials, rng)}


def far(table: pd.DataFrame) -> pd.DataFrame:
    """The rows for the question's own distance, with both bounds."""
    rows = table[table["distance"] == FAR]
    return rows.assign(bound=rows["m"].map(bound), sharper=rows["m"].map(sharper_bound))


def claims(tables: ll.Tables) -> Iterator[ll.Claim]:
    cases, by = far(tables["exact"]), ["law", "k", "m"]
    event = r"\P(\abs{M - \mu} \ge 2\sigma/\sqrt{k})"
    yield ll.inequality(
        "far_block",
        r"A block is far with probability at most $1/4$.",
        cases.query("m == 1"),
        "probability",
        "<=",
        1 / 4,
        evidence="exact",
        by=["law", "k"],
    )
    yield ll.inequality(
        "half_are_far",
        r"A far median has at least $m/2$ far blocks, for $m \le 8$ means among seven values.",
        tables["counts"],
        "far_blocks",
        ">=",
        "half",
        evidence="exact",
    )
    yield ll.inequality(
        "binomial",
        r"$\P(U \ge m/2) \le e^{-m/8}$ for every $m$ until the bound is below $10^{-12}$.",
        tables["binomial"],
        "probability",
        "<=",
        "bound",
        evidence="exact",
    )
    # Not "exact": for even m, the Gaussian and uniform tails take a quadrature.
    for name, statement, column in (
        ("bound", rf"${event} \le e^{{-m/8}}$ for six laws, and even and odd $m$.", "bound"),
        ("cantelli", rf"${event} \le 2\,(4/5)^m$ for six laws, and even and odd $m$.", "sharper"),
    ):
        yield ll.inequality(name, statement, cases, "probability", "<=", column, vacuous=1, by=by)
    odd = cases[(cases["law"] == extreme_law().name) & (cases["m"] % 2 == 1)]
    yield ll.inequality(
        "rate_attained",
        r"For the law of the remark and odd $m$, the probability is at least $(4/5)^m / (2m + 2)$.",
        odd.assign(floor=odd["sharper"] / (4 * odd["m"] + 4)),
        "probability",
        ">=",
        "floor",
        evidence="exact",
        by=["m"],
    )
    yield ll.inequality(
        "two_point",
        rf"${event}$ is under $e^{{-m/8}}$ and $2\,(4/5)^m$, in a search over two-point laws.",
        tables["two_point"],
        "lhs",
        "<=",
        "rhs",
    )
    yield ll.inequality(
        "mean_of_means",
        r"The mean of the block means obeys the bound $e^{-m/8}$ too.",
        tables["mean_of_means"],
        "lhs",
        "<=",
        "rhs",
        expected="refuted",
    )
    # The proof's own binomial tail is under 0.6 of the bound for every m.
    yield ll.probability(
        "bound_sampled",
        rf"${event} \le e^{{-m/8}}$ for nine laws, three of them heavy-tailed.",
        far(tables["sampled"]),
        "<=",
        "bound",
        headroom=1.6,
        by=by,
    )
    yield agreement(tables)


def plot(tables: ll.Tables, figure: Figure) -> None:
    axes = figure.subplots()
    axes.set(yscale="log", xlim=(0, 100), ylim=(1e-10, 2))
    axes.set(xlabel="number of blocks $m$", ylabel="probability of a far median")
    curve, seen = (far(tables[name]) for name in ("exact", "sampled"))
    curve, seen = (rows[rows["law"] == extreme_law().name] for rows in (curve, seen))
    axes.plot(curve["m"], curve["bound"], "--", color="black", lw=1, label="$e^{-m/8}$")
    axes.plot(curve["m"], curve["sharper"], "-.", color="C2", lw=1, label=r"$2\,(4/5)^m$")
    for parity, name, colour, marker in ((1, "odd", "C0", "o"), (0, "even", "C1", "s")):
        line, points = (rows[rows["m"] % 2 == parity] for rows in (curve, seen))
        axes.plot(line["m"], line["probability"], color=colour, lw=1)
        draw_sampled(axes, points, "m", color=colour, marker=marker, label=f"{name} $m$")
    shade_unseen(axes, seen["trials"].max())
    axes.legend(loc="upper right", ncols=2, columnspacing=0.8, borderaxespad=0)
    axes.minorticks_off()
