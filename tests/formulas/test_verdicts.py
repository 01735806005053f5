"""What a verdict says, and when there is none."""

import dataclasses
import json
import math
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

import lemmalab as ll
from lemmalab.formulas.check import check_in
from lemmalab.formulas.read.declarations import declare
from lemmalab.formulas.read.scope import Scope
from lemmalab.formulas.read.steps import scope_of, standard_macros


def step(formula, *given):
    (only,) = ll.check(formula, given).steps
    return only


def test_a_chain_has_the_worst_verdict_and_the_weakest_evidence_of_its_steps():
    result = ll.check("0 \\le x^2 \\\\\n\\le x^2 + 1 \\le 2", [r"x \in \R"])
    assert [(one.verdict, one.line) for one in result.steps] == [
        ("holds", 0),
        ("holds", 1),
        ("refuted", 1),
    ]
    assert (result.verdict, result.evidence) == ("refuted", "searched")
    assert result.steps[2].formula == r"x^2 + 1 \le 2"
    assert result.counterexample["x"] ** 2 > 1


def test_a_counterexample_meets_the_givens_at_its_printed_digits():
    found = step(r"1 - x \ge e^{-2x}", r"0 \le x \le 0.797").counterexample
    assert found == {"x": Fraction("0.797")}
    found = step(
        r"m \le 8 \log(1/\delta) + 1/2", r"0 < \delta < 1", r"m = \lceil 8 \log(1/\delta) \rceil"
    )
    delta = found.counterexample[r"\delta"]
    assert 0 < delta < 1 and math.ceil(8 * math.log(1 / delta)) > 8 * math.log(1 / delta) + 0.5


def test_a_counterexample_is_as_small_as_one_can_be():
    found = step(
        r"A^2 \succeq B^2", r"A, B \in \R^{d \times d}", r"B \succ 0", r"A \succeq B"
    ).counterexample
    a, b = np.array(found["A"], float), np.array(found["B"], float)
    assert found["d"] == 2 and (a == a.round()).all() and abs(a).max() < 10
    assert np.linalg.eigvalsh(b).min() > 0 and np.linalg.eigvalsh(a - b).min() > -1e-12
    assert np.linalg.eigvalsh(a @ a - b @ b).min() < -1e-3


def test_a_strict_given_leaves_the_counterexample_plain():
    found = step(r"x_1 = x_n", r"x_1, \dots, x_n \in \R", r"\max_i x_i > \min_i x_i").counterexample
    assert found["n"] == 2 and all(isinstance(x, int) for x in found["x"])


@pytest.mark.parametrize(
    ("formula", "given", "says"),
    [
        ("x < x", ["x > 1", "x < 0"], "no instance was found"),
        ("x < x", [r"x \in \R", "y > 1", "y < 0"], "no instance was found"),
        (r"\log x \le x", [r"x \in \R"], "logarithm of a negative number"),
        (r"\sqrt{x - 1} \ge 0", ["x > 0"], "root of a negative number"),
        (r"\P(X > 2) \le 1/2", [r"X \text{ random}", r"X \in [0, 1]"], "could have failed"),
        (r"\P(X > 0) \le 1 + t", [r"X \text{ random}", "t > 0"], "could have failed"),
        (r"\sum_{k=1}^{10^{12}} \frac1k \le 30", [], "too much work"),
        (r"\|x\| \ge x_1", [r"x \in \R^{1000000}"], "too much work"),
        (r"x_{n+1} \le x_1", [r"x \in \R^n"], "out of its range"),
        (r"\lim_{x \to 0} \frac{|x|}{x} = 1", [], "does not exist"),
        (r"\lim_{n \to \infty} (-1)^n = 1", [], "closely enough"),
        (r"\E \prod_{i=1}^{4n} |X_i| \ge 0", [r"X_1, \dots, X_{4n} \sim N(0, 1) \text{ i.i.d.}"], "No verdict"),
    ],
)  # fmt: skip
def test_no_verdict(formula, given, says):
    found = step(formula, *given)
    assert found.verdict == "inconclusive" and found.counterexample is None
    assert says in found.finding


def test_a_counterexample_outranks_a_region_where_a_side_is_undefined():
    assert step(r"\sqrt x \le x", r"x \in \R").counterexample["x"] < 1


def test_exceptional_points_are_skipped_and_said_to_be():
    found = step(r"A A^{-1} = I", r"A \in \R^{d \times d}")
    assert (found.verdict, found.evidence) == ("holds", "searched")
    assert "a matrix is singular" in found.method
    assert "kink" in step(r"\frac{d}{dx} |x| = \operatorname{sign}(x)", r"x \in \R").method


def test_a_step_that_restates_a_given_is_assumed():
    assert step("y > x", r"x, y \in \R", "x < y").assumed
    assert not step(r"y \ge x", r"x, y \in \R", "x < y").assumed


def test_the_method_names_the_family_and_the_finding_the_tightest_case():
    found = step(
        r"f(x + y) + f(x - y) \ge 2 f(x)", r"x, y \in \R^d", r"f : \R^d \to \R", r"f \text{ convex}"
    )
    assert "Huber" in found.method and "$d$ up to" in found.method
    assert found.finding.startswith("Tightest where")


def test_a_flow_is_never_refuted_from_a_point_that_it_does_not_visit():
    flow = [r"x_t \in \R", r"\dot x_t = -x_t"]
    assert step(r"x_t \le 1", *flow).verdict == "refuted"
    assert step(r"x_t \le 1", *flow, "x_0 = 1").verdict == "holds"
    assert step(r"x_t \ge 1/2", *flow, "x_0 = 1").counterexample["t"] > math.log(2)


def test_nor_is_a_sequence():
    assert step(r"x_t \le 1", r"x_t \in \R", "x_0 = 1", "x_{t+1} = x_t / 2").verdict == "holds"
    with pytest.raises(ll.FormulaError, match="at two times"):
        step(r"x_{t+1} \le x_0", r"x_t \in \R", "x_{t+1} = x_t / 2", "x_0 = 1")


def test_a_display_may_go_on_from_the_one_before():
    scope = scope_of([r"x \in \R"])
    assert check_in(scope, r"\ge 2x", previous="(x - 1)^2 + 2x = x^2 + 1").verdict == "holds"


def measured(formula, **columns):
    scope = Scope(standard_macros(), lambda text: columns[text.strip("<> ").split(".")[-1]])
    term = r"\P(S > n)"
    value = "= << a.b.p >>" if "p" in columns else r"\in [<< a.b.low >>, << a.b.high >>]"
    return check_in(declare(declare(scope, "n = << a.b.n >>"), f"{term} {value}"), formula)


def test_every_row_of_a_table_is_tried():
    rows = {"n": list(range(1, 3001)), "p": [0.5 / n for n in range(1, 3001)]}
    assert measured(r"\P(S > n) \le 1/n", **rows).verdict == "holds"
    rows["p"][2718] = 0.5
    assert measured(r"\P(S > n) \le 1/n", **rows).counterexample["n"] == 2719


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [(0.1, 0.4, "holds"), (0.6, 0.7, "refuted"), (0.45, 0.9, "inconclusive"), (math.nan, 1, "inconclusive")],
)  # fmt: skip
def test_an_interval_refutes_only_if_all_of_it_does(low, high, verdict):
    rows = {"n": [1, 2], "low": [0.0, low], "high": [0.1, high]}
    assert measured(r"\P(S > n) \le 1/n", **rows).verdict == verdict


def test_steps_are_plain_data_and_the_same_in_each_process():
    given = [r"X_1, \dots, X_n \text{ independent}", r"X_i \in [0, 1]", r"A \in \R^{n \times n}"]
    formula = r"\Var(\sum_i X_i) \le n/4 \le n + \|A\|"
    code = (
        "import dataclasses, json, lemmalab as ll\n"
        f"print(json.dumps(dataclasses.asdict(ll.check({formula!r}, {given!r}))))"
    )
    other = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert other.stdout.strip() == json.dumps(dataclasses.asdict(ll.check(formula, given)))


def test_a_step_about_the_time_alone_shows_no_flow():
    found = step(r"t^2 \ge t", r"u_t \in \R", r"\dot u_t = -u_t").counterexample
    assert found.keys() == {"t"} and 0 < found["t"] < 1


@pytest.mark.parametrize(
    ("dotted", "value"),
    [
        (r"1 + 2 + 3 + \dots + n", "n(n+1)/2"),
        (r"n + (n-1) + (n-2) + \dots + 2 + 1", "n(n+1)/2"),
        (r"5 + 1 + 3 + 5 + \dots + (2n-1) + 7", "n^2 + 12"),
        (r"(1 + 1/1)(1 + 1/2)(1 + 1/3)(1 + 1/4) \cdots (1 + 1/n)", "n + 1"),
        (r"1 \cdot 2 \cdot 3 \cdots (n-1) \cdot n", "n!"),
    ],
)
def test_the_terms_around_dots_are_there_only_as_far_as_n_has_them(dotted, value):
    assert step(f"{dotted} = {value}", r"n \in \N").verdict == "holds"
    assert step(f"{dotted} = {value} + 1", r"n \in \N").verdict == "refuted"
