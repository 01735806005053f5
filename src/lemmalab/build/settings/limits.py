"""The values that each setting may have."""

import re
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, field_validator

from lemmalab.build.settings.model import Format, Settings
from lemmalab.documents.words import LANGUAGE, LANGUAGE_RULE

MAX_SCALE = 100_000


class _General(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    seed: int = Field(default=Settings.seed, ge=0)
    scale: int = Field(default=Settings.scale, ge=1, le=MAX_SCALE)
    batches_per_job: int = Field(default=Settings.batches_per_job, ge=1)
    error_rate: float = Field(default=Settings.error_rate, ge=1e-100, lt=1)
    formats: tuple[Format, ...] = Field(default=Settings.formats, min_length=1)
    language: str = Settings.language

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


class _Resources(BaseModel):
    threads: int = Field(default=1, ge=1, le=1024)
    mem_mb: int = Field(default=1, ge=1)
    runtime: int = Field(default=1, ge=1)


MODELS: dict[str, type[BaseModel]] = {"general": _General, "resources": _Resources}
