"""How often a Gaussian projection to k dimensions distorts a unit vector's squared length."""

import numpy as np

import lemmalab as ll


class Params(ll.Params):
    trials: int = ll.Field(default=20_000, ge=1)
    epsilon: float = ll.Field(default=0.5, gt=0, lt=1)


def sample(params, rng):
    rows = []
    for k in (25, 50, 75, 100):
        images = rng.normal(scale=1 / np.sqrt(k), size=(params.trials, k))  # each row is an Ax
        hits = np.sum(abs(np.sum(images**2, axis=1) - 1) >= params.epsilon)
        rows.append({"k": k, "epsilon": params.epsilon, "hits": hits, "trials": params.trials})
    return {"distortion": ll.tally(rows, sums=["hits", "trials"])}


def with_bound(tables, c):
    table = tables["distortion"]
    return table.assign(bound=2 * np.exp(-table["k"] * table["epsilon"] ** 2 / c))


def claims(tables):
    statement = r"$p_k \le 2e^{-k\varepsilon^2/8}$"
    yield ll.probability("lemma", statement, with_bound(tables, 8), "<=", "bound")
    statement = r"$p_k \le 2e^{-k\varepsilon^2/2}$"
    cases = with_bound(tables, 2)
    yield ll.probability("gaussian_tail", statement, cases, "<=", "bound", expected="refuted")


def plot(tables, figure):
    table, axes = with_bound(tables, 8), figure.subplots()
    axes.semilogy(table["k"], table["hits"] / table["trials"], "o-", label="measured")
    axes.semilogy(table["k"], table["bound"], "--", label="bound")
    axes.set(xlabel="$k$", ylabel="$p_k$")
    axes.legend()
