"""The manifest: what a version's results are, and all that they came from."""

import json
import subprocess
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from lemmalab.errors import InputError
from lemmalab.results.digests import digest

FORMAT = 1
Manifest = dict[str, Any]


def identified(content: Manifest) -> Manifest:
    """The part of a manifest that affects results, under its digest, which is the version's id."""
    return {"format": FORMAT, "id": digest(content)[:12], **content}


@cache
def commit() -> str | None:
    """The course's git commit, marked if tracked files differ from it; None outside git."""
    command = ["git", "--no-optional-locks", "status", "--porcelain=v2", "--branch", "-uno", "."]
    try:
        status = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    except (OSError, subprocess.CalledProcessError):
        return None
    head = status[0].decode().removeprefix("# branch.oid ")
    edited = any(not line.startswith(b"#") for line in status)
    return None if head == "(initial)" else head + "-modified" * edited


def encode(manifest: Manifest) -> bytes:
    return (json.dumps(manifest, indent=1) + "\n").encode()


def read(path: Path) -> Manifest:
    try:
        manifest: Manifest = json.loads(path.read_bytes())
        if manifest["format"] > FORMAT:
            raise NewerFormatError(
                f"has format {manifest['format']}, and this lemmalab reads up to format "
                f"{FORMAT}: upgrade lemmalab",
                str(path),
            )
        content = {key: manifest[key] for key in ("settings", "sheets", "experiments")}
        if identified(content)["id"] == manifest["id"]:
            return manifest
    except (ValueError, KeyError, TypeError):
        pass
    raise InputError("is damaged, or is not a manifest of lemmalab's", str(path))


def try_read(path: Path) -> Manifest | None:
    """None if there is no such manifest, or it is damaged."""
    try:
        return read(path)
    except NewerFormatError:
        raise
    except (FileNotFoundError, InputError):
        return None


class NewerFormatError(InputError):
    """Results written by a later release, which this one must leave alone."""


def claims(manifest: Manifest) -> dict[str, Mapping[str, str]]:
    """Every claim, as SHEET/EXPERIMENT.CLAIM."""
    return {
        f"{subject}.{name}": claim
        for subject, experiment in manifest["experiments"].items()
        for name, claim in experiment["claims"].items()
    }


def overrides(manifest: Manifest) -> dict[str, Any]:
    """The parameters that differ from their scripts' defaults, by their keys as settings."""
    return {
        f"params.{subject.replace('/', '.')}.{name}": experiment["params"].get(name)
        for subject, experiment in manifest["experiments"].items()
        for name in experiment["overrides"]
    }
