"""Settings as they were written, each with where it was written.

Values stay text until their type is known: YAML would read `1e-3` as a string, `no` as false
and `2.10` as 2.1.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from lemmalab.errors import InputError
from lemmalab.text import read_text

BY_EXPERIMENT = ("params", "resources")
PUBLISH = "publish"
_PARAM_DEPTH = 4  # params.sheet.experiment.name
_MAX_VALUES = 100_000  # far above real use; aliases could otherwise expand without end


class Setting(NamedTuple):
    key: tuple[str, ...]
    value: Any
    place: str

    def error(self, message: str) -> InputError:
        return InputError(f"{'.'.join(self.key)}: {message}", self.place)


def from_file(path: Path) -> list[Setting]:
    root = _compose(read_text(path), str(path))
    if root is None or _value(root) is None:
        return []
    if not isinstance(root, yaml.MappingNode):
        raise InputError("must be lines of the form `key: value`", str(path), 1)
    return _distinct(list(_settings(root, (), str(path))))


def from_assignment(text: str) -> list[Setting]:
    """From `KEY=VALUE` on the command line."""
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"'{text}' is not of the form KEY=VALUE", "--set")
    node = _compose(value, f"--set {key}")
    return list(_flatten(_key((), key), _value(node) if node else None, "--set"))


def from_mapping(values: Mapping[str, Any], place: str) -> list[Setting]:
    """From values that Snakemake has parsed."""
    return list(_flatten((), _as_text(values), place))


def _compose(text: str, place: str) -> yaml.Node | None:
    try:
        root: yaml.Node | None = yaml.compose(text.expandtabs(4), yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark and "\n" in text else None
        raise InputError(f"not valid YAML: {error.problem}", place, line) from None
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"not valid YAML: {str(error).splitlines()[0]}", place) from None
    pending = [root]
    for _ in range(_MAX_VALUES):
        if not pending:
            return root
        node = pending.pop()
        if isinstance(node, yaml.SequenceNode):
            pending += node.value
        elif isinstance(node, yaml.MappingNode):
            pending += [value for _, value in node.value]
    raise InputError(f"has more than {_MAX_VALUES:,} values", place)


def _key(parent: tuple[str, ...], name: str) -> tuple[str, ...]:
    """Names match in any letter case, except a parameter's: `n` and `N` may both exist."""
    parts = (*parent, *(part.strip() for part in name.split(".")))
    return tuple(p.lower() if i < _PARAM_DEPTH - 1 else p for i, p in enumerate(parts))


def _is_group(key: tuple[str, ...]) -> bool:
    return key in ((), (PUBLISH,)) or (key[0] in BY_EXPERIMENT and len(key) < _PARAM_DEPTH)


def _settings(node: yaml.MappingNode, parent: tuple[str, ...], file: str) -> Iterator[Setting]:
    written = [
        Setting(_key(parent, str(name.value)), value, f"{file}:{name.start_mark.line + 1}")
        for name, value in node.value
    ]
    for key, value, place in _distinct(written):
        if isinstance(value, yaml.MappingNode) and value.value and _is_group(key):
            yield from _settings(value, key, file)
        else:
            yield Setting(key, _value(value), place)


def _distinct(settings: list[Setting]) -> list[Setting]:
    first: dict[tuple[str, ...], Setting] = {}
    for setting in settings:
        if first.setdefault(setting.key, setting) is not setting:
            raise setting.error(f"is set twice, first at {first[setting.key].place}")
    return settings


def _value(node: yaml.Node) -> Any:
    if isinstance(node, yaml.SequenceNode):
        return [_value(item) for item in node.value]
    if isinstance(node, yaml.MappingNode):
        return {str(key.value): _value(value) for key, value in node.value}
    return None if node.tag.endswith(":null") else node.value


def _as_text(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _as_text(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_text(item) for item in value]
    return None if value in (None, "null", "~") else str(value)


def _flatten(key: tuple[str, ...], value: Any, place: str) -> Iterator[Setting]:
    if isinstance(value, dict) and _is_group(key) and (value or not key):
        for name, item in value.items():
            yield from _flatten(_key(key, name), item, place)
    else:
        yield Setting(key, value, place)
