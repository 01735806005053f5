"""A claim's function with `rng`: a probability, a mean, a law, or a sampled rate."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from lemmalab.claims.claim import Array, Claim
from lemmalab.claims.functions.computed import rate_of
from lemmalab.claims.functions.definition import PREMISES, RATE, Definition, Tables, three_parts
from lemmalab.claims.kinds.distributions import bin_chances, distribution
from lemmalab.claims.kinds.expectations import expectation
from lemmalab.claims.kinds.probabilities import probability
from lemmalab.claims.kinds.rates import quantile_rate
from lemmalab.claims.search.search import by_name
from lemmalab.claims.statistics.histograms import groups, histogram
from lemmalab.claims.statistics.means import totals
from lemmalab.errors import InputError
from lemmalab.outcome import FOLDS

# Bins under 5% wide, for a quantile of any size. Rounded, so that every processor has the same.
_EDGES = [float(f"{10 ** (step / 50):.3g}") for step in range(-1500, 751)]
_STATED = {"within": ("stated_low", "stated_high")}


def tables(stated: Definition, params: object, rng: np.random.Generator) -> dict[str, pd.DataFrame]:
    """One batch: the table of cases, and a second one if the bound is sampled too."""
    parts: dict[str, list[pd.DataFrame]] = {}
    for values, keys in stated.cases():
        returned = stated.call(values, params=params, rng=rng)
        for suffix, rows in _rows(stated, returned, values).items():
            if taken := keys.keys() & set(rows.columns):
                raise InputError(
                    f"'{taken.pop()}' is a column of the claim's table: rename the variable"
                )
            parts.setdefault(stated.name + suffix, []).append(
                rows.assign(**keys)[[*keys, *rows.columns]]
            )
    made = {name: pd.concat(rows, ignore_index=True) for name, rows in parts.items()}
    for table in made.values():
        if FOLDS not in table.attrs or table.get("relation", pd.Series()).nunique() > 1:
            raise InputError("the function must return the same kind of thing in every case")
    return made


def check_draws(stated: Definition, params: object) -> None:
    """Batches must differ, and a bound estimated from the trials would be taken for exact."""
    values, _ = next(stated.cases())
    bounds: list[Any] = []
    for seed in (1, 2):
        rng, unused = np.random.default_rng(seed), np.random.default_rng(seed)
        returned = stated.call(values, params=params, rng=rng)
        spawned = getattr(rng.bit_generator.seed_seq, "n_children_spawned", 0)
        if rng.bit_generator.state == unused.bit_generator.state and not spawned:
            raise InputError("it draws nothing from rng, so more batches would add no evidence")
        bounds.append(None if stated.is_rate else three_parts(returned)[2])
    if isinstance(bounds[0], Real) and abs(float(bounds[0]) - bounds[1]) > 0:
        raise InputError(
            "the bound changes with the random draws. To compare two sampled values, return the "
            "trials of both as arrays"
        )


def _rows(stated: Definition, returned: Any, values: Mapping[str, Any]) -> dict[str, pd.DataFrame]:
    premises = _premises(stated, values)
    if stated.is_rate:
        if isinstance(returned, tuple):
            raise InputError(
                "with exponent= or ratio=, the function returns just the array of trials"
            )
        trials = _trials(returned)
        if trials.dtype == bool or not stated.options.keys().isdisjoint(PREMISES):
            return {"": _tallied(trials).assign(**premises)}
        if (trials < 0).any():
            raise InputError(
                "the rate of a quantile needs values that are not negative: take abs()"
            )
        return {"": histogram(trials, _EDGES).query("count > 0")}
    measured, relation, bound = three_parts(returned)
    trials = _trials(measured)
    if str(relation) == "~":
        if not hasattr(bound, "cdf"):
            raise InputError('after "~" comes a SciPy distribution, such as scipy.stats.norm()')
        bins = histogram(trials, bound)
        bins.attrs[FOLDS] |= {"chance": "max"}  # the same in each batch, to rounding
        return {"": bins.assign(chance=bin_chances(bins, bound))}
    rows = _tallied(trials).assign(relation=relation, **premises)
    if np.ndim(bound):
        others = _trials(bound)
        if (others.dtype == bool) != (trials.dtype == bool):
            raise InputError("compare events with events, or values with values")
        return {"": rows, "_other": _tallied(others).assign(relation=relation, **premises)}
    if not isinstance(bound, Real):
        raise InputError(f"the bound must be a number, or an array of trials, not {bound!r:.60}")
    rows.attrs[FOLDS] = rows.attrs[FOLDS] | {"bound": "max"}
    return {"": rows.assign(bound=float(bound))}


def _trials(returned: Any) -> Array:
    trials = np.asarray(returned)
    if trials.ndim != 1 or trials.dtype.kind not in "biuf" or not trials.size:
        raise InputError(
            "with rng, the measurement is an array with one entry for each independent trial: "
            "True or False for a probability, or a number for a mean. Do not average it. This one "
            f"has shape {trials.shape}. To try random inputs, give a domain such as ll.matrices"
        )
    return trials


def _tallied(trials: Array) -> pd.DataFrame:
    if trials.dtype != bool:
        return totals(trials)
    counts = pd.DataFrame({"hits": [trials.sum()], "trials": len(trials)})
    counts.attrs[FOLDS] = {"hits": "sum", "trials": "sum"}
    return counts


def _premises(stated: Definition, values: Mapping[str, Any]) -> dict[str, float]:
    """Those that are functions of the variables, as columns."""
    columns: dict[str, float] = {}
    for name in PREMISES:
        if callable(given := stated.options.get(name)) and (
            function := by_name(given, stated.space)
        ):
            names, found = _columns(name), np.ravel(function(**values))
            if len(found) != len(names):
                raise InputError(f"the function for {name}= must return {len(names)} number(s)")
            columns |= dict(zip(names, found.astype(float), strict=True))
    return columns


def _columns(premise: str) -> tuple[str, ...]:
    return _STATED.get(premise, (f"stated_{premise}",))


def claim(stated: Definition, made: Tables) -> Claim:
    """Its kind follows from the table's columns."""
    table, by = made[stated.name], list(stated.space.domains)
    if "chance" in table:
        options = stated.taking("a claim about a law", "margin", needs_margin=True)
        x = stated.axis() if "against" in stated.options else None
        return distribution(*stated.heading, table, "chance", x=x, by=by, **options)
    if "count" in table:
        options = stated.taking("the rate of a quantile", *RATE, "level")
        x = stated.axis(must_be_clear=True)
        return quantile_rate(*stated.heading, _with_empty_bins(table, by), str(x), **options)
    is_event = "hits" in table
    own = RATE if stated.is_rate else ("margin", "headroom") if is_event else ("margin",)
    kind = "a claim about a probability" if is_event else "a claim about a mean"
    options = stated.taking(kind, *own, *(() if is_event else PREMISES))
    for name in PREMISES:
        if callable(options.get(name)):
            options[name] = _columns(name) if name in _STATED else _columns(name)[0]
    if stated.is_rate:
        return rate_of(stated, table, "hits" if is_event else "total", options)
    # Limits that lie on one side of a bound lie strictly there, but for a chance of nothing.
    relation: Any = table["relation"].iloc[0][0] + "="
    bound = "bound" if "bound" in table else made[f"{stated.name}_other"]
    constructor: Any = probability if is_event else expectation
    return constructor(*stated.heading, table, relation, bound, by=by, **options)  # type: ignore[no-any-return]


def _with_empty_bins(table: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """The stored table has only the bins that were hit."""
    every = histogram([], _EDGES)
    empty = [every.assign(**keys) for keys, _ in groups(table, table[by])]
    bins = pd.concat([table, *empty]).groupby([*by, "low", "high"], sort=False, dropna=False)
    return bins["count"].sum().reset_index()
