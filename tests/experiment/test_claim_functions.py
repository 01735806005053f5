"""One function as one claim, through `ll.run`. tests/workflow has what the workflow reruns."""

import math
from fractions import Fraction

import numpy as np
import pytest
import sympy
from claims.judging import margin, stated
from scipy import stats

import lemmalab as ll
from lemmalab.errors import InputError

UNIT, NEAR = ll.reals(0, 1), margin(absolute=0.05)
X = sympy.Symbol("x", real=True)


def judged(function, **given):
    return ll.run(stated(function, **given)).outcomes["c"]


def normal(rng, mean=0.0, size=20_000):
    return rng.normal(mean, size=size)


# Each is true for k = 1 and false for k = 2.
KINDS = {
    "grid": ("numeric", lambda k, x: (k * math.sin(x), "<", x), {"x": [0.1, 1, 10]}),
    "exact": ("exact", lambda k, n: (Fraction(1, n), ">=", Fraction(k, n + 1)), {"n": range(1, 9)}),
    "search": ("numeric", lambda k, x: (math.exp(x), ">=", 1 + k * x), {"x": UNIT, "budget": 400}),
    "equality": (
        "numeric",
        lambda k, a: (np.trace(a @ a), "==", k * (a * a).sum()),
        {"a": ll.symmetric(2), "budget": 400},
    ),
    "probability": (
        "sampled",
        lambda k, t, rng: (normal(rng) > t, "<", math.exp(-(k**3) * t * t / 2)),
        {"t": [0.5, 1, 2]},
    ),
    "mean": (
        "sampled",
        lambda k, s, rng: (s * normal(rng) ** 2, "==", k * s),
        {"s": [0.1, 0.5], "variance": lambda s: 2 * s * s, "margin": NEAR},
    ),
    "mean in a range": (
        "sampled",
        lambda k, b, rng: (rng.uniform(0, b, 5000), ">=", 0.4 * k * b),
        {"b": [1, 5], "within": lambda b: (0, b)},
    ),
    "no premise": (
        "approximate",
        lambda k, rng: (rng.exponential(size=5000), ">=", 0.8 * k),
        {"approximate": True},
    ),
    "two means": (
        "sampled",
        lambda k, rng: (normal(rng, k), "<=", normal(rng, 1.5, 5000)),
        {"sub_gaussian": 1},
    ),
    "two probabilities": ("sampled", lambda k, rng: (normal(rng) > k, ">=", normal(rng) > 1.5), {}),
    "law": (
        "sampled",
        lambda k, n, rng: (rng.binomial(n, 2 / n, 20_000), "~", stats.poisson(2 * k)),
        {"n": [3, 500], "against": "n", "margin": NEAR},
    ),
    "rate": (
        "numeric",
        lambda k, n: n**-k / 3,
        {"n": [1.0, 10.0, 100.0], "exponent": -1, "margin": NEAR},
    ),
    "rate of a probability": (
        "sampled",
        lambda k, m, rng: rng.binomial(k * m, 0.5, 50_000) == 0,
        {"m": [1, 2, 3, 4], "ratio": 0.5, "margin": margin(absolute=0.1)},
    ),
    "rate of a median": (
        "sampled",
        lambda k, n, rng: abs(rng.standard_cauchy(9000)) / n**k,
        {"n": [1, 30, 1000], "exponent": -1, "margin": NEAR},
    ),
    "rate of a mean": (
        "sampled",
        lambda k, n, rng: rng.random(9000) / n**k,
        {"n": [1, 30, 1000], "exponent": -1, "margin": NEAR, "within": lambda n, k: (0, n**-k)},
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_the_kind_of_claim_follows_from_the_function(kind):
    evidence, function, given = KINDS[kind]
    true, false = (ll.run(stated(function, k=k, **given), scale=2) for k in (1, 2))
    assert (true.outcomes["c"].evidence, true.outcomes["c"].verdict) == (evidence, "holds")
    assert false.outcomes["c"].verdict == "refuted"
    for result in (true, false):
        names = [text.get_text() for text in result.figure("c").axes[0].get_legend().texts]
        assert len(set(names)) == len(names) >= 2
        assert bool({"counterexample", "off that rate"} & {*names}) == (result is false)


def test_an_identity_and_a_constant():
    assert judged(lambda: (sympy.sin(2 * X), "==", 2 * sympy.sin(X))).verdict == "refuted"
    assert judged(lambda: ((X + 1) ** 2, "==", X**2 + 2 * X + 1)).evidence == "symbolic"
    assert judged(lambda: (math.pi, "<", Fraction(22, 7))).verdict == "holds"


def test_the_table_has_the_variables_and_counts_that_follow_the_law():
    function = stated(
        lambda n, t, rng: (normal(rng) > t, "<=", 0.5), n=7, t=[0, 1, 2], where=lambda t: t > 0
    )
    table = ll.run(function, scale=3).tables["c"]
    assert table[["n", "t", "trials"]].to_numpy().tolist() == [[7, 1, 60_000], [7, 2, 60_000]]
    low, high = stats.binom.interval(1 - 1e-6, 60_000, stats.norm.sf(table["t"]))
    assert ((low <= table["hits"]) & (table["hits"] <= high)).all()


@pytest.mark.parametrize(
    ("function", "given", "message"),
    [
        (lambda: (X**2, ">=", 0), {}, "SymPy decides only"),
        (lambda n, rng: normal(rng), {"n": [1, 2, 3], "exponent": 1, "margin": NEAR}, "take abs"),
        (
            lambda x: (x * np.random.random(), "<=", 0.9),
            {"x": UNIT, "budget": 100},
            "different values",
        ),
        (
            lambda n: np.random.random() / n,
            {"n": [1, 2, 3], "exponent": -1, "margin": NEAR},
            "different values",
        ),
        (lambda x: x < 1, {"x": UNIT}, "'c': it returns only a measurement"),
        (lambda x: (x, 1), {"x": [1]}, "must return three things"),
        (lambda x: (x, "=<", 1), {"x": [1]}, "must return three things"),
        (lambda x: (x, "<=" if x > 1 else ">=", 1), {"x": [1, 2]}, "same at every point"),
        (lambda x: (x, "<=", x), {"x": ll.vectors(2)}, "two real numbers"),
        (lambda x: (1 / x, "<=", 1), {"x": [1, 0]}, "at x=0, the function raised ZeroDivision"),
        (lambda x: (x, "<=", 1), {}, "'x' needs its values"),
        (lambda x: (x, "<=", 1), {"x": (0, 1)}, "list of values"),
        (lambda x: (x, "<=", 1), {"x": [1], "expectd": "holds"}, "did you mean 'expected'"),
        (lambda x: (x, "<=", 1), {"x": [1], "margin": NEAR}, "margin= has no use"),
        (lambda rng: (np.mean(normal(rng) > 0), "<=", 1), {}, "Do not average"),
        (lambda rng: (rng.random((9, 9)) < 0.5, "<=", 1), {}, "each independent trial"),
        (lambda rng: (normal(rng), "<=", normal(rng).mean()), {"variance": 1}, "bound changes"),
        (lambda rng: (normal(rng), "<=", 1), {}, "no sample can bound a mean"),
        (lambda rng: (normal(rng), "~", stats.norm), {}, "needs margin="),
        (lambda rng: (np.zeros(99, bool), "<=", 0.5), {}, "draws nothing"),
        (lambda t, rng: (normal(rng) > t, "<=", 0.5), {"t": UNIT}, "list of values"),
        (lambda hits, rng: (normal(rng) > hits, "<=", 0.5), {"hits": 1}, "rename the variable"),
        (
            lambda m, n: m / n,
            {"m": [1, 2, 3], "n": [1, 2, 3], "exponent": 1, "margin": NEAR},
            "against=",
        ),
    ],
)
def test_a_mistake_is_refused_with_what_to_do(function, given, message):
    with pytest.raises(InputError, match=message):
        judged(function, **given)


def test_a_pole_of_the_stated_bound_at_a_plain_point_does_not_hide_a_counterexample():
    @ll.claim(x=ll.reals(-1, 2))
    def c(x):
        r"""$f \le 1/x^2$"""
        return 5.0

    assert ll.run(c).outcomes["c"].verdict == "refuted"


def test_an_error_of_ours_inside_the_function_names_its_point():
    with pytest.raises(InputError, match="at x=2, the function failed: there are no numbers"):
        judged(lambda x: (ll.reals(x, 1.5).low, "<=", 9), x=[1, 2])


SCRIPT = '''
import numpy as np, pandas as pd, lemmalab as ll

class Params(ll.Params):
    trials: int = 1000

def compute(params):
    return {"own": pd.DataFrame({"a": np.linspace(0, 1, 9, dtype="float32") / 3})}

def claims(tables):
    yield ll.equality("thirds", "s", tables["own"].assign(b=np.arange(9) / 24), "a", "b")

@ll.claim(p=[0.1, 0.2])
def coin(p, params, rng):
    r"""A statement
    of two lines, with $\\nu$."""
    return rng.random(params.trials) < p, "<=", 0.5
'''


@pytest.fixture
def script(tmp_path):
    path = tmp_path / "scripts" / "week" / "mixed.py"
    path.parent.mkdir(parents=True)
    path.write_text(SCRIPT)
    return path


def test_functions_and_stages_share_a_script(script):
    result = ll.run(script, params={"trials": 500})
    assert [one.verdict for one in result.outcomes.values()] == ["holds", "holds"]
    assert "float32" in result.outcomes["thirds"].method
    assert result.outcomes["coin"].statement == r"A statement of two lines, with $\nu$."
    assert set(result.tables["coin"]["trials"]) == {500}


def test_another_claim_changes_no_draws(script):
    before = ll.run(script).tables["coin"]
    first = SCRIPT[SCRIPT.index("@ll.claim") :].replace("coin", "another")
    script.write_text(SCRIPT.replace("@ll.claim", first + "\n@ll.claim"))
    after = ll.run(script).tables
    assert after["coin"].equals(before) and not after["another"].equals(before)


def test_a_mistake_names_its_line(script):
    script.write_text(SCRIPT.replace('"<=", 0.5', "0.5"))
    with pytest.raises(InputError, match=r"mixed\.py:13: claim 'coin'"):
        ll.run(script)


def test_jupyter_shows_the_verdicts_and_the_figures(script):
    shown = ll.run(script)._repr_markdown_()
    assert "**coin: Holds on 2 of 2 cases** (sampled)\n\n> A statement" in shown
    assert shown.count("](data:image/png;base64,") == 1
    assert r"\newcommand{\R}" in shown


def test_jupyter_shows_a_pitfall_as_the_report_does_and_a_figure_by_itself():
    result = ll.run(stated(lambda n: (n**2, "<=", 2**n), n=[2, 3], expected="refuted"))
    assert repr(result).startswith("c: refuted, as expected. Counterexample at n = 3:")
    shown = result._repr_markdown_()
    assert "Refuted, as expected, on 1 of 2 cases" in shown and "**False:** A statement" in shown
    assert result.figure("c")._repr_png_().startswith(b"\x89PNG")


def test_the_bound_is_computed_from_the_statement():
    def verdict(statement):
        def tail(n, eps, rng):
            return rng.binomial(n, 0.5, size=20_000) / n - 0.5 >= eps

        tail.__doc__ = statement
        result = ll.run(ll.claim(n=50, eps=[0.05, 0.1])(tail))
        return result.outcomes["tail"].verdict, result.tables["tail"]["bound"].tolist()

    found, bounds = verdict(r"For a coin, $\P(\mean X - 1/2 \ge \epsilon) \leq e^{-2n\epsilon^2}.$")
    assert found == "holds" and bounds == pytest.approx(np.exp([-0.25, -1]), rel=1e-14)
    assert (
        verdict(r"$\P(\mean X - 1/2 \ge \varepsilon) \le e^{-20 n \varepsilon^2}$")[0] == "refuted"
    )
    with pytest.raises(InputError, match=r"claim 'tail'.*\$m\$ is not given"):
        verdict(r"$p \le e^{-m}$")
    with pytest.raises(InputError, match="one formula with one relation"):
        verdict(r"$p \le 1/n$ for $n > 0$")


def test_a_search_reads_its_bound_too_and_keeps_it_exact():
    @ll.claim(x=ll.reals(0, 1))
    def cancels(x):
        r"""$1 - e^{-x} \le x$"""
        return 1 - np.exp(-x)

    @ll.claim(n=ll.integers(1, 40), expected="refuted")
    def powers(n):
        r"""$n^2 \le 2^n$"""
        return n * n

    assert ll.run(cancels).outcomes["cancels"].verdict == "holds"
    outcome = ll.run(powers).outcomes["powers"]
    assert (outcome.evidence, outcome.tightest[0].keys) == ("exact", {"n": 3})
