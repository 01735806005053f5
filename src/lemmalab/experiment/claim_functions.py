"""One function as one claim, and how it becomes part of its script's stages."""

import traceback
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial, update_wrapper, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload
from weakref import WeakSet

import numpy as np

from lemmalab.claims.claim import Claim
from lemmalab.claims.functions import computed, sampled
from lemmalab.claims.functions.definition import Definition
from lemmalab.claims.picture import draw, draw_search
from lemmalab.claims.search.sides import StatementError
from lemmalab.errors import InputError
from lemmalab.experiment.loader import STATEMENT, StagePart
from lemmalab.experiment.tables import Tables
from lemmalab.experiment.tallies import tally
from lemmalab.experiment.tracebacks import is_course

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Function = Callable[..., Any]

# Not an attribute of each, since a batch may change nothing of its script.
_checked: "WeakSet[ClaimFunction]" = WeakSet()


@overload
def claim(function: Function, /) -> "ClaimFunction": ...
@overload
def claim(**given: Any) -> Callable[[Function], "ClaimFunction"]: ...
def claim(function: Function | None = None, /, **given: Any) -> Any:
    r"""Make a function a claim. Its name names the claim, and its docstring is the statement.

    The function returns its measurement, and the relation and the bound are read from the
    statement; or it returns `measured, relation, bound`. Give each of its arguments here: a list
    of values, a single value, or a domain to search such as `reals`. Two arguments are supplied:
    `params`, the script's parameters, and `rng`, which makes the claim sampled. The measurement is
    then an array of trials: booleans for a probability, and numbers for a mean or, with "~" and a
    SciPy distribution, for a law.

    The other keywords are options.

    expected: "refuted" for an erratum or a pitfall.
    where: a constraint, as a function of some of the variables.
    against: the variable to plot against, or in which a rate or a convergence is claimed.
    tolerance, vacuous, budget, seed: as in `search`.
    margin, headroom: as in `probability`.
    within, variance, bernstein, sub_gaussian, approximate: as in `expectation`, or functions of
        the variables.
    exponent, ratio, relation, level: as in `rate` and `quantile_rate`. The function then returns
        only the measurement.

    >>> import math, lemmalab as ll
    >>> @claim(x=ll.reals(-5, 5))
    ... def tangent(x):
    ...     r"$e^x \ge 1 + x$"
    ...     return math.exp(x)
    >>> ll.run(tangent).outcomes["tangent"].verdict
    'holds'
    """
    if function is None:
        return partial(ClaimFunction, given=given)
    if not callable(function):
        raise InputError("write the statement as the function's docstring, not in ll.claim(...)")
    return ClaimFunction(function, given)


class ClaimFunction(StagePart):
    """What `claim` makes of a function. It can still be called."""

    def __init__(self, function: Function, given: dict[str, Any]) -> None:
        update_wrapper(self, function)
        self.function, self._stated = function, Definition.of(function, given)
        if not self._stated.is_rate:
            self._stated = replace(self._stated, function=_with_bound(self._stated))
        self._kind: Any = sampled if "rng" in self._stated.supplied else computed

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.function(*arguments, **keywords)

    def join(self, stages: dict[str, Any]) -> None:
        name = self._stated.name
        stated = self._stated.with_statement(stages.get(STATEMENT + name, self.function.__doc__))
        stage = "sample" if self._kind is sampled else "compute"
        stages[stage] = partial(self._tables, _own(stages.get(stage)))
        stages["claims"] = partial(self._claims, stages.get("claims"), stated)
        if self._stated.space.domains or self._kind is sampled:
            stages.setdefault(f"plot_{name}", self._plot)
        if f"plot_{name}" in stages:
            stages.setdefault("plot", stages[f"plot_{name}"])

    def _tables(self, earlier: Function | None, params: object, *rng: np.random.Generator) -> Any:
        made = earlier(params, *rng) if earlier else {}
        with self._located():
            own = self._tallies(params, *rng) if rng else computed.tables(self._stated, params)
            if isinstance(made, dict) and (both := own.keys() & made.keys()):
                raise InputError(f"another table of the script is named '{min(both)}' too")
        if rng and not earlier:
            rng[0].random()  # it stands for the streams of the claims, which have been checked
        return made | own if isinstance(made, dict) else made

    def _tallies(self, params: object, batch: np.random.Generator) -> dict[str, Any]:
        """It draws from a stream of its own, so that no other claim of the script changes it."""
        sequence: Any = batch.bit_generator.seed_seq
        key = zlib.crc32(self._stated.name.encode())
        rng = np.random.Generator(np.random.SFC64([sequence.entropy, key]))
        made = sampled.tables(self._stated, params, rng)
        if self not in _checked:
            sampled.check_draws(self._stated, params)
            _checked.add(self)
        return {name: tally(rows) for name, rows in made.items()}

    def _claims(self, earlier: Function | None, stated: Definition, tables: Tables) -> Any:
        others = earlier({name: table.copy() for name, table in tables.items()}) if earlier else []
        with self._located():
            if not stated.statement:
                raise InputError("its statement is its docstring, and it has none")
            own: Claim = self._kind.claim(stated, tables)
        return [*(others or ()), own]

    def _plot(self, tables: Tables, figure: "Figure") -> None:
        stated = self._stated.with_statement("A figure does not depend on the statement.")
        with self._located():
            made: Claim = self._kind.claim(stated, tables)
            if stated.space.is_grid or stated.is_rate or self._kind is sampled:
                draw(made, figure, stated.axis())
            else:
                draw_search(made, figure, tables[f"{stated.name}_drawn"], stated.curve_axis())

    @contextmanager
    def _located(self) -> Iterator[None]:
        """Most mistakes show when the function has returned, or been caught at a point."""
        try:
            yield
        except InputError as error:
            file, line = self.function.__code__.co_filename, self.function.__code__.co_firstlineno
            frames = traceback.extract_tb(getattr(error.__cause__, "__traceback__", None))
            line = next((one.lineno or line for one in frames[::-1] if one.filename == file), line)
            message = f"claim '{self._stated.name}': {error}"
            script = Path(*Path(file).parts[-3:])  # scripts/SHEET/NAME.py, wherever a job runs
            raise InputError(message, str(script), line) from error.__cause__


def _with_bound(stated: Definition) -> Function:
    """Where the function gives only a measurement, its statement gives the rest."""
    function = stated.function

    @wraps(function)
    def whole(**values: Any) -> Any:
        if isinstance(measured := function(**values), tuple | list) or measured is None:
            return measured
        relation, bound = _bound(function.__doc__ or "", tuple(stated.space.domains))
        return measured, relation, bound(values)

    return whole


@cache
def _bound(statement: str, variables: tuple[str, ...]) -> tuple[str, Function]:
    from lemmalab.formulas.bounds import read_bound  # which few scripts need

    try:
        return read_bound(statement, variables)
    except InputError as error:
        raise StatementError(str(error)) from None


def _own(stage: Function | None) -> Function | None:
    """The script's own function, or that of an earlier claim: not `from random import sample`."""
    file = getattr(getattr(stage, "__code__", None), "co_filename", "")
    return stage if isinstance(stage, partial) or is_course(file) else None
