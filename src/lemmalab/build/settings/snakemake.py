"""The settings that Snakemake has read, and the `config` that a course's own rules see."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from lemmalab.build.settings.written import Setting, from_file, from_mapping
from lemmalab.errors import InputError
from lemmalab.results.layout import CONFIG
from lemmalab.text import read_text


def share(config: dict[str, Any]) -> None:
    """Rules see config.yaml with no `configfile:`. Planning tells of a fault in it."""
    with suppress(InputError, yaml.YAMLError):
        config |= _plain(CONFIG) | config


def written_in(workflow: Any, config: dict[str, Any]) -> tuple[list[Setting], list[Setting]]:
    """Those of the Snakefile, and of the command line. Files are read again, for their own text."""
    given = [Path(path) for path in workflow.config_settings.configfiles]
    named = [Path(path) for path in workflow.configfiles if Path(path) not in given]
    in_files = [
        [setting for path in paths for setting in from_file(path)] for paths in (named, given)
    ]
    assigned = from_mapping(workflow.config_settings.config, "--config")
    loaded = (s for path in (CONFIG, *named, *given) for s in from_mapping(_plain(path), ""))
    known = {(setting.key, repr(setting.value)) for setting in (*loaded, *assigned)}
    in_python = [
        setting
        for setting in from_mapping(config, "the Snakefile's config")
        if (setting.key, repr(setting.value)) not in known
    ]
    return in_files[0] + in_python, in_files[1] + assigned


def _plain(path: Path) -> dict[str, Any]:
    """As any other workflow would read it."""
    found = yaml.safe_load(read_text(path).expandtabs(4)) if path.exists() else None
    return found if isinstance(found, dict) else {}
