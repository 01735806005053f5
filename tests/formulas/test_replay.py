"""Steps share their instances, and that changes nothing but the time."""

import pytest

import lemmalab as ll
from lemmalab.formulas.draw.instances import Instances
from lemmalab.formulas.evaluate.numbers import TooCostly, effort
from lemmalab.formulas.evaluate.replay import replayed

# Givens with a free letter, @, and two steps that rest on them.
STEPS = {
    "repair": (
        [r"@ \in \R^d", r"\|@\|^2 \le 3", r"m = \max_i |@_i|"],
        r"m \le \|@\|",
        r"\sum_i @_i^4 \le 3 m^2",
    ),
    "law": ([r"@ \text{ random}", r"\E @^2 \le 2"], r"\E |@| \le 2", r"\E |@| \le 1.4"),
    "recurrence": (
        [r"@_0 \in [0, 1]", r"@_{t+1} = \sin @_t", r"n \in \N", r"@_n \le 1/2"],
        r"@_{n+1} \le @_n",
        r"@_{n+2} \le 1/2",
    ),
    "trajectory": (
        [r"@(t) \in \R", r"@'(t) = -@(t)", r"@(0) = 1"],
        r"@(t) \le 1",
        r"@(t) \ge 1 - t",
    ),
}


def checked(formula, givens, letter):
    """With a letter that no other test has, nothing is kept from before."""
    before = effort.spent
    (step,) = ll.check(formula.replace("@", letter), [g.replace("@", letter) for g in givens]).steps
    said = f"{step.verdict} {step.finding} {step.method}".replace(letter, "@")
    return said, effort.spent - before


@pytest.mark.parametrize("kind", STEPS)
def test_a_step_comes_out_the_same_after_another_and_builds_fewer_instances(kind, monkeypatch):
    givens, first, second = STEPS[kind]
    built, build = [], Instances.build
    monkeypatch.setattr(Instances, "build", lambda *a, **k: built.append(1) or build(*a, **k))
    alone, count = checked(second, givens, r"\varrho"), len(built)
    checked(first, givens, r"\varpi")
    built.clear()
    assert checked(second, givens, r"\varpi") == alone
    assert len(built) < count


def test_a_result_is_charged_again_and_is_refused_where_it_would_not_fit():
    calls = []

    @replayed(10)
    def costly(work):
        calls.append(work)
        effort.spend(work)
        return work

    before = effort.spent
    assert [costly(50), costly(50)] == [50, 50]
    assert (calls, effort.spent - before) == ([50], 100)
    for _ in range(2):
        with effort.allowing(40), pytest.raises(TooCostly):
            costly(50)
    with effort.allowing(60):
        assert costly(50) == 50
