"""Searches over vectors, matrices, the simplex, grids and constraints."""

import math
import re

import numpy as np
import pytest
import sympy
from claims.judging import outcome
from numpy.linalg import det, eigh, eigvalsh, inv, norm
from scipy import stats

import lemmalab as ll

PSD, THREE, LAW = ll.positive_semidefinite(2), ll.vectors(3), ll.simplex(3)


def judged(sides, **domain):
    table = ll.search(sides, budget=1500, **domain)
    return outcome(ll.inequality("c", "s", table, "lhs", "<=", "rhs"))


def exactly(cell):
    """A printed vector or matrix, in rational arithmetic."""
    return sympy.Matrix(sympy.sympify(cell, rational=True))


def kl(p, q):
    return p @ np.log(p / q)


@pytest.mark.parametrize(
    ("sides", "domain"),
    [
        (lambda x, y: (0, x.dot(x) * (y @ y) - (x @ y) ** 2), {"x": THREE, "y": THREE}),
        (lambda p, q: (abs(p - q).sum() ** 2 / 2, kl(p, q)), {"p": LAW, "q": LAW}),
        (lambda a: (0, eigh(a).eigenvalues[0]), {"a": ll.positive_semidefinite(3)}),
        (lambda a, b: (0, eigvalsh(inv(a) - inv(a + b))[0]), {"a": PSD, "b": PSD}),
        (lambda a: (det(a), np.trace(a) ** 2 / 4), {"a": ll.symmetric(2)}),
        (lambda a, x: (norm(a @ x), norm(a, 2) * norm(x)), {"a": ll.matrices(2, 3), "x": THREE}),
    ],
)
def test_theorems_that_are_attained_hold(sides, domain):
    assert judged(sides, **domain).verdict == "holds"


def test_a_counterexample_among_matrices_is_one_as_printed():
    found = judged(lambda a, b: (0, eigvalsh(a @ b + b @ a)[0]), a=PSD, b=PSD)
    a, b = map(exactly, found.tightest[0].keys.values())
    assert a.is_positive_definite and b.is_positive_definite
    assert not (a * b + b * a).is_positive_semidefinite
    assert found.finding.count(r"\begin{bmatrix}") == 2
    assert not re.search(r"\d{5}", found.finding)


def test_a_counterexample_on_the_simplex_sums_to_one_as_printed():
    found = judged(lambda p, q: (kl(p, q), kl(q, p)), p=LAW, q=LAW)
    p, q = map(exactly, found.tightest[0].keys.values())
    assert sum(p) == sum(q) == 1
    assert sum((a + b) * sympy.log(a / b) for a, b in zip(p, q, strict=True)) > 0


def test_a_size_may_be_a_variable():
    found = judged(
        lambda x, d: (abs(x).sum(), 2.01 * norm(x)), x=ll.vectors("d"), d=ll.integers(1, 5)
    )
    keys = found.tightest[0].keys
    assert keys["d"] == len(exactly(keys["x"])) == 5


def test_a_constant_just_past_the_sharp_one_in_many_dimensions():
    ten = ll.vectors(10)
    found = judged(lambda x, y: ((x @ y) ** 2, 0.999 * (x @ x) * (y @ y)), x=ten, y=ten)
    assert found.verdict == "refuted"


@pytest.mark.parametrize(("bound", "expected"), [(math.sqrt(3), "holds"), (1.7, "refuted")])
def test_a_constraint(bound, expected):
    def sides(x):
        assert x @ x <= 1
        return x.sum(), bound

    found = judged(sides, x=ll.vectors(3, ll.reals(-1, 1)), where=lambda x: x @ x <= 1)
    assert found.verdict == expected


def test_a_grid_keeps_every_case_and_names_any_value():
    laws = [stats.norm(), stats.t(3), stats.uniform(loc=-1, scale=2)]
    table = ll.search(lambda law, f, t: (law.sf(t), f(t)), law=laws, f=[math.exp, abs], t=1)
    assert len(table) == 6
    assert set(table["law"]) == {"norm()", "t(3)", "uniform(loc=-1, scale=2)"}
    assert set(table["f"]) == {"exp", "abs"}
