"""The settings that there are, and which of those written is in force."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from lemmalab.build.settings.publish import read_list
from lemmalab.build.settings.written import BY_EXPERIMENT, PUBLISH, Setting
from lemmalab.documents.inputs import Remember, afresh
from lemmalab.errors import suggest

Format = Literal["html", "tex", "pdf"]


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    scale: int = 1
    batches_per_job: int = 100
    error_rate: float = 1e-6
    formats: tuple[Format, ...] = ("html", "tex", "pdf")
    language: str = "en"


KEYS = (*vars(Settings()), *BY_EXPERIMENT, PUBLISH)


@dataclass(frozen=True)
class ExperimentSettings:
    params: dict[str, Setting] = field(default_factory=dict)
    resources: dict[str, int] = field(default_factory=dict)


def resolve(
    written: Iterable[Setting],
    experiments: Mapping[str, Iterable[str]],
    remember: Remember = afresh,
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
                _checked("resources", {setting.key[-1].lower(): setting}, remember)
            )
        elif len(rest) > 3 or setting.value not in (None, {}):
            raise setting.error(f"this is set as {name}.SHEET.EXPERIMENT.NAME")
    return Settings(**_checked("general", general, remember)), own


def _checked(kind: str, settings: Mapping[str, Setting], remember: Remember) -> dict[str, Any]:
    def check() -> dict[str, Any]:
        from lemmalab.build.settings import limits
        from lemmalab.build.settings.validate import validate

        return validate(limits.MODELS[kind], settings).model_dump(exclude_unset=True)

    # Loading pydantic would be a fifth of a short run, and the values are seldom new.
    return remember(repr((kind, {name: one.value for name, one in settings.items()})), check)


def _find(setting: Setting, kind: str, name: str, names: Iterable[str]) -> str:
    for candidate in names:
        if candidate.lower() == name:
            return candidate
    raise setting.error(f"there is no {kind} '{name}': {suggest(name, names)}")
