"""The settings that there are, and which of those written is in force."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from lemmalab.build.settings.publish import read_list
from lemmalab.build.settings.validate import validate
from lemmalab.build.settings.written import BY_EXPERIMENT, PUBLISH, Setting
from lemmalab.documents.words import LANGUAGE, LANGUAGE_RULE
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
    language: str = "en"

    @field_validator("language")
    @classmethod
    def _a_code(cls, value: str) -> str:
        if not re.fullmatch(LANGUAGE, value):
            raise ValueError(LANGUAGE_RULE)
        return value

    @field_validator("formats", mode="before")
    @classmethod
    def _any_spelling(cls, value: Any) -> Any:
        names = value.replace(",", " ").split() if isinstance(value, str) else value
        return [str(name).lower() for name in names] if isinstance(names, list) else names


KEYS = (*Settings.model_fields, *BY_EXPERIMENT, PUBLISH)


@dataclass(frozen=True)
class ExperimentSettings:
    params: dict[str, Setting] = field(default_factory=dict)
    resources: dict[str, int] = field(default_factory=dict)


def resolve(
    written: Iterable[Setting], experiments: Mapping[str, Iterable[str]]
) -> tuple[Settings, dict[tuple[str, str], ExperimentSettings]]:
    """Later ones win. `experiments` names those of each sheet."""
    general: dict[str, Setting] = {}
    own: dict[tuple[str, str], ExperimentSettings] = {}
    written = list(written)
    read_list(written, experiments)  # no result depends on it, but every run tells of a slip in it
    for setting in written:
        name, *rest = setting.key
        if name == PUBLISH:
            continue
        if name not in BY_EXPERIMENT:
            if rest or name not in KEYS:
                hint = suggest(name, KEYS)
                if not hint.endswith("?"):
                    hint += f"; a script's parameter is params.SHEET.EXPERIMENT.{setting.key[-1]}"
                raise setting.error(f"unknown key: {hint}")
            general[name] = setting
            continue
        sheet = _find(setting, "sheet", rest[0], experiments) if rest else ""
        script = _find(setting, "experiment", rest[1], experiments[sheet]) if rest[1:] else ""
        if len(rest) == 3 and name == "params":
            own.setdefault((sheet, script), ExperimentSettings()).params[rest[2]] = setting
        elif len(rest) == 3:
            own.setdefault((sheet, script), ExperimentSettings()).resources.update(
                _resource(setting)
            )
        elif len(rest) > 3 or setting.value not in (None, {}):
            raise setting.error(f"this is set as {name}.SHEET.EXPERIMENT.NAME")
    return validate(Settings, general), own


def _resource(setting: Setting) -> dict[str, int]:
    class Resources(BaseModel):
        threads: int = Field(default=1, ge=1, le=1024)
        mem_mb: int = Field(default=1, ge=1)
        runtime: int = Field(default=1, ge=1)

    return validate(Resources, {setting.key[-1].lower(): setting}).model_dump(exclude_unset=True)


def _find(setting: Setting, kind: str, name: str, names: Iterable[str]) -> str:
    for candidate in names:
        if candidate.lower() == name:
            return candidate
    raise setting.error(f"there is no {kind} '{name}': {suggest(name, names)}")
