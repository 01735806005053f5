"""Check overridden parameters against a script's `Params`, before anything runs."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from types import UnionType
from typing import Any, Union, get_args, get_origin

from lemmalab.build.settings.validate import validate
from lemmalab.build.settings.written import Setting
from lemmalab.experiment import loader
from lemmalab.experiment.params import Params
from lemmalab.experiment.tracebacks import located


def checked(script: Path, settings: Mapping[str, Setting]) -> dict[str, Any]:
    """The overrides as plain values, less those that only repeat a default."""
    with (
        TemporaryDirectory() as kernels,
        located(script, ["Params"], trace=False),
        loader.imported(script, kernels) as module,
    ):
        model = getattr(module, "Params", Params)
        fields = model.model_fields
    for name, setting in settings.items():
        if name in fields and _is_loose(fields[name].annotation):
            raise setting.error(
                f"its type in {script} does not say how to read this: "
                "give it one such as int, list[int] or tuple[float, ...]"
            )
    values = validate(model, settings, str(script))
    plain = values.model_dump(mode="json")
    return {
        name: plain[name]
        for name in sorted(settings)
        if getattr(values, name) != fields[name].default
    }


def _is_loose(annotation: object) -> bool:
    """Would a number, which is written as text, stay text?"""
    parts = get_args(annotation)
    if get_origin(annotation) in (Union, UnionType) and str in parts and {int, float} & {*parts}:
        return True
    return annotation in (Any, object, list, tuple, set, dict) or any(map(_is_loose, parts))
