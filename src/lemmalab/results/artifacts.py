"""An artifact is a folder, written once, with the SHA-256 of its files in `<stage>.sha256`."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from lemmalab.results import atomic, layout
from lemmalab.results.digests import digest, folder_digests, format_checksums, read_checksums

CHECKSUMS = ".sha256"
FINGERPRINT = "[0-9a-f]" * 16  # as a pattern for a file's name
_STRANGER = "does not belong there"


@dataclass(frozen=True)
class Artifact:
    stage: str
    subject: str  # "sheet/experiment" or "sheet/edition"
    folder: str
    files: dict[str, str]  # the SHA-256 of each, by name

    @property
    def contents(self) -> str:
        """A digest of what a later stage can read in it."""
        records = (layout.PARAMS, layout.OBSERVED)
        return digest({name: sha for name, sha in self.files.items() if name not in records})


def store(draft: Path, stage: str, folder: str) -> None:
    """Give a finished folder its checksums, and move it into place."""
    (draft / f"{stage}{CHECKSUMS}").write_bytes(format_checksums(folder_digests(draft)))
    atomic.swap(draft, Path(folder))


def stored_folders() -> list[Path]:
    roots = (layout.ARTIFACTS, layout.BUILDS)
    return sorted(folder for root in roots for folder in root.glob(f"*/*/{FINGERPRINT}/"))


def examine(folder: str | Path) -> tuple[dict[str, str], list[str]] | None:
    """The checksums of an artifact and what is wrong with it, or None if there is no such one."""
    found = folder_digests(folder)
    if not found:
        return None
    name = next((name for name in found if name.endswith(CHECKSUMS)), None)
    if name is None:
        return {}, ["its checksums are missing"]
    listed = read_checksums(f"{folder}/{name}")
    extra = [f"{other} {_STRANGER}" for other in sorted(found.keys() - {name, *listed})]
    return listed, mismatches(listed, found) + extra


def mismatches(listed: dict[str, str], found: dict[str, str]) -> list[str]:
    return [
        f"{name} {'has changed' if name in found else 'is missing'}"
        for name, sha in listed.items()
        if found.get(name) != sha
    ]


def state_of(path: str) -> str:
    """All that a script can learn of a file without reading it, but for its times."""
    if Path(path).is_dir():
        return "folder"
    return f"{Path(path).stat().st_size} bytes" if Path(path).exists() else "missing"


def changed_since(folder: str, libraries: Mapping[str, str]) -> list[str]:
    """The paths and libraries that an artifact's job asked for, and that now answer otherwise."""
    observed = json.loads(Path(folder, layout.OBSERVED).read_bytes())
    paths = (path for path, was in observed["paths"].items() if state_of(path) != was)
    names = (name for name, was in observed["libraries"].items() if libraries.get(name) != was)
    return [f"{name} has changed" for name in (*paths, *names)]


def has_strangers(folder: Path) -> bool:
    """Has someone put a file of their own in an artifact?"""
    return any(fault.endswith(_STRANGER) for fault in (examine(folder) or ({}, []))[1])


def set_aside(folder: str) -> Path:
    """Move an artifact out of use, keeping it for whoever wants to look."""
    place = layout.DAMAGED / Path(folder).relative_to(layout.RESULTS)
    atomic.swap(Path(folder), place)
    return place
