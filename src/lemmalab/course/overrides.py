"""Check overridden parameters against a script's `Params`, before anything runs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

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
    values = validate(model, entries, str(script))
    plain = values.model_dump(mode="json")
    return {
        name: plain[name]
        for name in sorted(entries)
        if getattr(values, name) != fields[name].default
    }
