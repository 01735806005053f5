"""The stages that make tables: compute, sample and merge."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from lemmalab.errors import InputError
from lemmalab.experiment import calls
from lemmalab.experiment.params import Params
from lemmalab.experiment.tallies import fold
from lemmalab.results import frames
from lemmalab.results.artifacts import Artifact
from lemmalab.results.layout import PARAMS

_FOLDS = "folds.json"


def compute(
    folder: Path, needs: Sequence[Artifact], script: ModuleType, overrides: Mapping[str, Any]
) -> None:
    params = calls.params_of(script, overrides)
    frames.write_tables(calls.compute(script, params), folder)
    _record(params, folder)


def sample(
    folder: Path,
    needs: Sequence[Artifact],
    script: ModuleType,
    overrides: Mapping[str, Any],
    experiment: str,
    seed: int,
    batches: Sequence[int],
) -> None:
    """Write each batch's rows after the last one's, unfolded: the merge alone folds."""
    params = calls.params_of(script, overrides)
    shape: _Shape = {}
    types: dict[str, dict[str, str]] = {}
    filled: set[str] = set()  # a table with no rows yet says nothing of its types
    for tallies in calls.sample(script, params, experiment, seed, range(*batches)):
        found = {name: [list(t.rows.columns), dict(t.folds)] for name, t in tallies.items()}
        shape = _same(shape, found)
        for name, tally in tallies.items():
            frames.append(tally.rows, folder / f"{name}.csv")
            own = frames.types_of(tally.rows)
            if len(tally.rows) or name not in filled:
                earlier = types[name] if name in filled else own
                types[name] = {c: _either(c, earlier[c], own[c]) for c in own}
            filled |= {name} if len(tally.rows) else set()
    frames.write_columns(types, folder)
    (folder / _FOLDS).write_text(json.dumps(shape, indent=1), encoding="utf-8")
    _record(params, folder)


def merge(folder: Path, needs: Sequence[Artifact]) -> None:
    parts = [need.folder for need in needs]
    shape: _Shape = {}
    for part in parts:
        shape = _same(shape, json.loads(Path(part, _FOLDS).read_bytes()))
    tables = {
        name: fold((chunk for part in parts for chunk in frames.chunks(part, name)), folds)
        for name, (_, folds) in shape.items()
    }
    frames.write_tables(tables, folder)
    (folder / PARAMS).write_bytes(Path(parts[0], PARAMS).read_bytes())


_Shape = dict[str, list[Any]]  # the columns and the folds of each table


def _same(earlier: _Shape, shape: _Shape) -> _Shape:
    if earlier and earlier != shape:
        raise InputError("sample() must return the same tables and columns in every batch")
    return shape


def _either(column: str, earlier: str, kind: str) -> str:
    if {earlier, kind} == {"int", "float"}:
        return "float"
    if earlier != kind:
        raise InputError(f"column '{column}' holds {earlier} in one batch and {kind} in another")
    return kind


def _record(params: Params, folder: Path) -> None:
    (folder / PARAMS).write_text(params.model_dump_json(indent=1), encoding="utf-8")
