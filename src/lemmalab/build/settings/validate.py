"""Check written values against a model, with errors that say where they were written."""

import copy
from collections.abc import Mapping
from decimal import Decimal, InvalidOperation
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from lemmalab.build.settings.written import Setting
from lemmalab.errors import InputError, suggest

Model = TypeVar("Model", bound=BaseModel)


def validate(model: type[Model], settings: Mapping[str, Setting], file: str | None = None) -> Model:
    """`file` defines the model, and is blamed for what no setting explains."""
    for name, setting in settings.items():
        if name not in model.model_fields:
            raise setting.error(f"unknown key: {suggest(name, model.model_fields)}")
    values = {name: copy.deepcopy(setting.value) for name, setting in settings.items()}
    while True:
        try:
            return model(**values)
        except ValidationError as failure:
            errors = failure.errors()
            if not any(_reread(values, e["loc"], e["type"]) for e in errors):
                break
    first = errors[0]
    name = str(first["loc"][0]) if first["loc"] else next(iter(settings), "")
    message = first["msg"].removeprefix("Input ").removeprefix("Value error, ").split(", unable")[0]
    if name not in settings:
        raise InputError(f"parameter '{name}': {message}", file)
    if first["loc"]:
        message += f", but is {'empty' if first['input'] is None else repr(first['input'])}"
    raise settings[name].error(message)


def _reread(values: Any, location: tuple[int | str, ...], error: str) -> bool:
    """Read a count written as `1e6`, or a number among fixed choices, as the number it is."""
    if error not in ("int_parsing", "literal_error", "enum"):
        return False
    try:
        for step in location[:-1]:
            values = values[step]
        text = values[location[-1]]
        number = Decimal(text) if isinstance(text, str) else None
    except (LookupError, TypeError, InvalidOperation):
        return False
    if number is None or not number.is_finite() or abs(number.adjusted()) > 30:
        return False
    values[location[-1]] = int(number) if number == int(number) else float(number)
    return True
