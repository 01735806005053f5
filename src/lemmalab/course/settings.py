"""A course's settings: config/config.yaml, and then what the command line says."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from lemmalab.course.entries import Entry
from lemmalab.course.validate import validate
from lemmalab.errors import suggest

MAX_SCALE = 100_000


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    seed: int = Field(default=0, ge=0)
    scale: int = Field(default=1, ge=1, le=MAX_SCALE)
    batches_per_job: int = Field(default=100, ge=1)
    error_rate: float = Field(default=1e-6, ge=1e-100, lt=1)
    formats: tuple[Literal["html", "tex", "pdf"], ...] = Field(
        default=("html", "tex", "pdf"), min_length=1
    )

    @field_validator("formats", mode="before")
    @classmethod
    def _any_spelling(cls, value: Any) -> Any:
        names = value.replace(",", " ").split() if isinstance(value, str) else value
        return [str(name).lower() for name in names] if isinstance(names, list) else names


Overrides = dict[tuple[str, str], dict[str, Entry]]  # by sheet and experiment, then by parameter


def resolve(
    entries: Iterable[Entry], experiments: Mapping[str, Iterable[str]]
) -> tuple[Settings, Overrides]:
    """Later entries win. `experiments` names those of each sheet."""
    general: dict[str, Entry] = {}
    overrides: Overrides = {}
    for entry in entries:
        name, *rest = entry.key
        if name != "params":
            if rest or name not in Settings.model_fields:
                hint = suggest(name, [*Settings.model_fields, "params"])
                if not hint.endswith("?"):
                    hint += f"; a script's parameter is params.SHEET.EXPERIMENT.{entry.key[-1]}"
                raise entry.error(f"unknown key: {hint}")
            general[name] = entry
            continue
        sheet = _find(entry, "sheet", rest[0], experiments) if rest else ""
        experiment = _find(entry, "experiment", rest[1], experiments[sheet]) if rest[1:] else ""
        if len(rest) == 3:
            overrides.setdefault((sheet, experiment), {})[rest[2]] = entry
        elif len(rest) > 3 or entry.value not in (None, {}):
            raise entry.error("a parameter is set as params.SHEET.EXPERIMENT.NAME")
    return validate(Settings, general), overrides


def _find(entry: Entry, kind: str, name: str, names: Iterable[str]) -> str:
    for candidate in names:
        if candidate.lower() == name:
            return candidate
    raise entry.error(f"there is no {kind} '{name}': {suggest(name, names)}")
