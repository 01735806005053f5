"""The manifest: what a version's results are, and all that they came from."""

import json
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lemmalab.errors import InputError
from lemmalab.outcome import SEARCHED
from lemmalab.store import artifacts
from lemmalab.store.digests import digest
from lemmalab.store.layout import PARAMS
from lemmalab.store.outcomes import read_outcomes
from lemmalab.store.rows import read_attrs

if TYPE_CHECKING:
    from lemmalab.course.experiments import ExperimentPlan
    from lemmalab.course.settings import Settings
    from lemmalab.course.sheets import SheetPlan

FORMAT = 1
Manifest = dict[str, Any]


def describe(sheets: Sequence["SheetPlan"], settings: "Settings") -> Manifest:
    """The part that depends only on what affects results. Its digest is the version's id."""
    content = {
        "settings": settings.model_dump(include={"seed", "scale", "error_rate"}),
        "sheets": [sheet.name for sheet in sheets],
        "experiments": {
            f"{sheet.name}/{name}": _experiment(one)
            for sheet in sheets
            for name, one in sheet.experiments.items()
        },
    }
    return {"format": FORMAT, "id": digest(content)[:12], **content}


def _experiment(one: "ExperimentPlan") -> dict[str, Any]:
    codes = [task.code for task in (*one.batches[:1], *one.tables, one.judge) if task]
    modules = sorted({module for code in codes for module in code.digests})
    outcomes = read_outcomes(one.verdicts)
    return {
        "params": json.loads(Path(one.tables[0].folder, PARAMS).read_bytes()) if one.tables else {},
        "overrides": sorted(one.overrides),
        "code": {m: digest([code.digests.get(m) for code in codes]) for m in modules},
        "data": {path: sha for code in codes for path, sha in code.data.items()},
        "libraries": dict(sorted(pair for code in codes for pair in code.libraries.items())),
        "tables": {name: sha for name, (_, sha) in table_files(one).items()},
        "searches": [
            name
            for task in one.tables
            for name, attrs in read_attrs(task.folder).items()
            if SEARCHED in attrs
        ],
        "claims": {
            name: {"evidence": o.evidence, "expected": o.expected, "verdict": o.verdict}
            for name, o in outcomes.items()
        },
    }


def table_files(one: "ExperimentPlan") -> dict[str, tuple[str, str]]:
    """The path and SHA-256 of each table."""
    return {
        file.removesuffix(".csv"): (f"{task.folder}/{file}", sha)
        for task in one.tables
        for file, sha in artifacts.checksums(task.seal).items()
        if file.endswith(".csv")
    }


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
        if digest(content)[:12] == manifest["id"]:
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
