"""The chance of a wrong verdict, with the truth on the boundary or just across it.

It is computed exactly where the law of the tally is known: each possible tally is judged, and the
chances of those with a wrong verdict are summed. The error rate is large, so that errors are many.
"""

import numpy as np
import pandas as pd
import pytest
from claims.judging import margin
from scipy import stats

import lemmalab as ll
from lemmalab.claims.judge import judge
from lemmalab.experiment.tallies import fold

RATE = 0.2
ACROSS = 1e-9


def statuses(make, tallies, cases=1):
    """The status that each tally would get as one of so many cases of a claim at RATE."""
    table = pd.DataFrame(tallies).rename_axis("row").reset_index()
    # One call judges them all. An error rate in proportion gives each case the same risk.
    rate = RATE * len(table) / cases
    return make(table).assess(rate, 1).status


def chance(status, wanted, law):
    return law[status == wanted].sum()


def wrong(status, law, true, cases):
    """For independent cases: any may refute a true claim, and all must hold for a false one."""
    return (
        1 - (1 - chance(status, "refuted", law)) ** cases if true else chance(status, "holds", law)
    )


@pytest.fixture(autouse=True)
def _quiet():
    with np.errstate(all="ignore"):
        yield


def test_the_short_cut_gives_the_verdicts_of_single_claims():
    def make(table):
        return ll.probability("c", "s", table, "<=", 0.4)

    tallies = pd.DataFrame({"hits": range(31), "trials": 30})
    singly = [judge(make(tallies[i : i + 1]), RATE, 1)[0].verdict for i in range(31)]
    assert statuses(make, tallies).tolist() == singly


@pytest.mark.parametrize("cases", [1, 50])
@pytest.mark.parametrize("trials", [1, 10, 300])
@pytest.mark.parametrize("bound", [0.003, 0.1, 0.5, 0.97])
@pytest.mark.parametrize("kind", ["probability", "range", "range and variance"])
def test_coins(kind, bound, trials, cases):
    hits = np.arange(trials + 1)
    for relation, sign in (("<=", 1), (">=", -1), ("==", 1), ("==", -1)):
        width = margin(absolute=0.002) if relation == "==" else None
        edge = bound + sign * 0.002 if width else bound
        options = {"relation": relation, "bound": bound, "margin": width}

        def make(table, options=options, edge=edge):
            if kind == "probability":
                return ll.probability("c", "s", table, **options)
            variance = edge * (1 - edge) + ACROSS if "variance" in kind else None
            known = {"within": (0, 1), "variance": variance}
            return ll.expectation("c", "s", table, total="hits", **known, **options)

        status = statuses(make, {"hits": hits, "trials": trials}, cases)
        for truth, true in ((edge, True), (edge + sign * ACROSS, False)):
            assert wrong(status, stats.binom.pmf(hits, trials, truth), true, cases) <= RATE


def test_binomial_limits_use_nearly_all_their_risk():
    """So the test above would notice limits that were narrower."""
    hits = np.arange(2001)
    tallies = {"hits": hits, "trials": 2000}
    status = statuses(lambda table: ll.probability("c", "s", table, "<=", 0.3), tallies)
    assert 0.9 < chance(status, "refuted", stats.binom.pmf(hits, 2000, 0.3)) / (RATE / 2) <= 1


@pytest.mark.parametrize("trials", [1, 20, 1000])
def test_the_worst_heavy_tail_for_a_variance(trials):
    """A rare jump, so large that seeing one is just enough to refute: Cantelli's extreme law."""
    jumps, errors = np.arange(min(trials, 20) + 1), []
    for p in np.geomspace(1e-3, 0.9, 40) / trials:
        tallies = {"total": (jumps - trials * p) / np.sqrt(p * (1 - p)), "trials": trials}
        law = stats.binom.pmf(jumps, trials, p)
        for relation, bound, wanted in (("<=", 0, "refuted"), (">=", ACROSS, "holds")):
            status = statuses(
                lambda t, r=relation, b=bound: ll.expectation("c", "s", t, r, b, variance=1),
                tallies,
            )
            errors.append(chance(status, wanted, law))
    assert RATE / 4 < max(errors) <= RATE / 2


@pytest.mark.parametrize("trials", [1, 30])
def test_squares_of_gaussians_under_bernsteins_condition(trials):
    cells = 4000  # of equal chance, so the sums are exact to 1/4000
    totals = stats.chi2.ppf((np.arange(cells) + 0.5) / cells, trials)
    for relation in ("<=", ">="):
        status = statuses(
            lambda t, r=relation: ll.expectation("c", "s", t, r, 1, variance=2, bernstein=2),
            {"total": totals, "trials": trials},
        )
        assert np.isin(status, ["holds", "refuted"]).mean() <= RATE


@pytest.mark.parametrize("level", [0.05, 0.5, 0.9])
def test_quantile_limits(level):
    """With an edge at the quantile, the count below it is binomial whatever the law."""
    trials, below = 60, np.arange(61)
    limits = [
        ll.quantiles(ll.histogram([0] * k + [2] * (trials - k), [1]), [level], error_rate=RATE)
        for k in below
    ]
    misplaced = pd.concat(limits).eval("low == 1 or high == 1").to_numpy()
    assert RATE / 4 < stats.binom.pmf(below, trials, level)[misplaced].sum() <= RATE


def within_rate(errors, repeats):
    """Whether so many errors are consistent with RATE. A sound method fails one time in 10,000."""
    return stats.binomtest(errors, repeats, RATE, alternative="greater").pvalue > 1e-4


@pytest.mark.parametrize(
    "law", [stats.lognorm(2), stats.pareto(2.1), stats.t(2.5)], ids=lambda law: law.dist.name
)
def test_heavy_tails_in_many_cases_across_batches(law):
    rng, repeats, errors = np.random.default_rng(0), 60, 0
    for _ in range(repeats):
        batches = (
            pd.DataFrame({"case": range(20), "total": draws.sum(axis=1), "trials": 25})
            for draws in law.rvs((3, 20, 25), random_state=rng)
        )
        table = fold(batches, {"total": "sum", "trials": "sum"})
        for relation in ("<=", ">="):
            claim = ll.expectation("c", "s", table, relation, law.mean(), variance=law.var())
            errors += (claim.assess(RATE, 3).status == "refuted").any()
    assert within_rate(errors, repeats)


def test_a_rate_on_the_edge_of_its_margin():
    rng, repeats, errors = np.random.default_rng(0), 60, 0
    edges = np.geomspace(1e-2, 10, 300)
    for _ in range(repeats):
        batches = (
            ll.histogram(abs(rng.standard_cauchy(50)) * n**-0.5, edges, n=n) for n in (1, 5, 25) * 2
        )
        table = ll.tally(pd.concat(batches), sums=["count"]).rows
        width = margin(absolute=0.5)
        claim = ll.quantile_rate("c", "s", table, "n", exponent=-1, margin=width)
        errors += claim.assess(RATE, 2).status.item() != "inconclusive"
    assert within_rate(errors, repeats)


@pytest.mark.parametrize("trials", [32, 3200])
def test_catonis_limits_under_the_worst_heavy_tail(trials):
    """Rare jumps again. The limits are lowest for the most jumps in separate blocks."""
    jumps, errors = np.arange(13), []
    for p in np.geomspace(1e-2, 3, 12) / trials:
        rows = []
        for count in jumps:
            values = ((np.arange(trials) < count) - p) / np.sqrt(p * (1 - p))
            rows.append(ll.totals(values, jumps=count))
        claim = ll.expectation("c", "s", pd.concat(rows), "<=", 0, variance=1)
        refuted = claim.assess(RATE * len(jumps), 1).status == "refuted"
        law = stats.binom(trials, p)
        errors.append(law.pmf(jumps)[refuted].sum() + law.sf(jumps[-1]))
    assert 0 < max(errors) <= RATE / 2


def missed(make, truth, repeats=200):
    """How many of these independent cases, each at the risk of one claim, miss the truth."""
    values = make(repeats).assess(RATE * repeats, 1).values
    return int((~((values["low"] <= truth) & (truth <= values["high"]))).sum())


def totals(law, repeats, trials, seed=0):
    draws = law.rvs((repeats, trials), random_state=seed)
    return pd.concat(ll.totals(values, case=i) for i, values in enumerate(draws))


@pytest.mark.parametrize(
    ("law", "premise"),
    [
        (stats.norm(), "variance"),
        (stats.pareto(2.1), "variance"),
        (stats.norm(), "sub_gaussian"),
        (stats.bernoulli(0.5), "sub_gaussian"),
    ],
)
def test_a_mean_under_a_true_premise(law, premise):
    def make(repeats):
        cases = totals(law, repeats, 128)
        claim = ll.expectation("c", "s", cases, "<=", 0, **{premise: law.var()})
        assert (claim.assess(RATE, 1).faults != "").sum() <= 2  # each is doubted 1 time in 1000
        return claim

    assert within_rate(missed(make, law.mean()), 200)


def test_two_equal_means():
    first, second = (totals(stats.norm(), 100, n, seed=n) for n in (64, 200))
    status = (
        ll.expectation("c", "s", first, "<=", second, sub_gaussian=1).assess(RATE * 100, 1).status
    )
    assert within_rate((status != "inconclusive").sum(), 100)


@pytest.mark.parametrize("trials", [5, 60])
def test_two_equal_probabilities(trials):
    hits = np.arange(trials + 1)
    first, second = (
        pd.DataFrame({"hits": h.ravel(), "trials": trials}) for h in np.meshgrid(hits, hits)
    )
    status = statuses(lambda t: ll.probability("c", "s", t, "<=", second.rename_axis("row")), first)
    for p in (0.05, 0.5):
        law = stats.binom.pmf(first["hits"], trials, p) * stats.binom.pmf(second["hits"], trials, p)
        assert law[status != "inconclusive"].sum() <= RATE


@pytest.mark.parametrize(
    ("law", "claimed", "distance"),
    [
        (stats.norm(0.3), stats.norm(), 2 * stats.norm.cdf(0.15) - 1),
        (stats.bernoulli(0.4), stats.bernoulli(0.5), 0.1),
    ],
)
def test_the_distance_between_two_laws(law, claimed, distance):
    def make(repeats):
        draws = law.rvs((repeats, 300), random_state=0)
        edges = ll.histogram([], claimed)["high"][:-1]
        edges = edges[:: 1 + len(edges) // 30]
        table = pd.concat(ll.histogram(values, edges, case=i) for i, values in enumerate(draws))
        return ll.distribution("c", "s", table, claimed, margin=margin(absolute=0.1))

    assert within_rate(missed(make, distance, 100), 100)


def test_a_geometric_rate_of_probabilities():
    def make(repeats):
        k = np.tile([1, 2, 3, 4], repeats)
        hits = np.random.default_rng(0).binomial(2000, 0.5**k)
        cases = pd.DataFrame({"case": np.arange(len(k)) // 4, "k": k, "hits": hits, "trials": 2000})
        return ll.rate(
            "c", "s", cases, "k", "hits", ratio=0.5, margin=margin(absolute=0.1), by="case"
        )

    assert within_rate(missed(make, 0.5), 200)
