"""Check overridden parameters against a script's `Params`, before anything runs."""

from collections.abc import Mapping
from pathlib import Path
from types import UnionType
from typing import Any, Union, get_args, get_origin

from lemmalab.code import loader
from lemmalab.code.blame import blamed
from lemmalab.course.entries import Entry
from lemmalab.course.validate import validate
from lemmalab.experiment.params import Params


def checked(
    script: Path, entries: Mapping[str, Entry], kernels: Mapping[str, str]
) -> dict[str, Any]:
    """The overrides as plain values, less those that only repeat a default."""
    with blamed(script, ["Params"], trace=False), loader.imported(script, kernels) as module:
        model = getattr(module, "Params", Params)
        fields = model.model_fields
    for name, entry in entries.items():
        if name in fields and _is_loose(fields[name].annotation):
            raise entry.error(
                f"its type in {script} does not say how to read this: "
                "give it one such as int, list[int] or tuple[float, ...]"
            )
    values = validate(model, entries, str(script))
    plain = values.model_dump(mode="json")
    return {
        name: plain[name]
        for name in sorted(entries)
        if getattr(values, name) != fields[name].default
    }


def _is_loose(annotation: object) -> bool:
    """Would a number, which is written as text, stay text?"""
    parts = get_args(annotation)
    if get_origin(annotation) in (Union, UnionType) and str in parts and {int, float} & {*parts}:
        return True
    return annotation in (Any, object, list, tuple, set, dict) or any(map(_is_loose, parts))
