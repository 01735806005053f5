"""SHA-256 of values, files and folders."""

import hashlib
import json
import os
from pathlib import Path


def digest(*values: object) -> str:
    """A fingerprint of plain data. 64 bits: a course's fingerprints will never collide."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


def bytes_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def file_digest(path: str | Path) -> str:
    sha = hashlib.sha256()
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a Path costs more than a small file)
        while chunk := file.read(1 << 16):
            sha.update(chunk)
    return sha.hexdigest()


def has_digest(path: Path, sha: str) -> bool:
    return path.is_file() and file_digest(path) == sha


def _files(folder: str | Path) -> list[str]:
    """The files at any depth, by their paths from the folder."""
    start = len(str(folder)) + 1
    walk = os.walk(folder, followlinks=True)
    return sorted(f"{parent}/{name}"[start:] for parent, _, names in walk for name in names)


def is_clutter(path: str) -> bool:
    """Is this a hidden, backup or lock file, or in such a folder?"""
    return any(
        part.startswith((".", "#", "~", "__pycache__")) or part.endswith("~")
        for part in path.split("/")
    )


def own_files(folder: str | Path) -> list[str]:
    """An author's files in a folder, without what editors and file managers leave there."""
    return [name for name in _files(folder) if not is_clutter(name)]


def folder_digests(folder: str | Path, suffix: str | tuple[str, ...] = "") -> dict[str, str]:
    names = (name for name in _files(folder) if name.endswith(suffix))
    return {name: file_digest(f"{folder}/{name}") for name in names}


def content_digest(path: str | Path) -> str:
    """The digest of a file, or of the names and contents of an author's files in a folder."""
    if not Path(path).is_dir():
        return file_digest(path)
    return digest({name: file_digest(f"{path}/{name}") for name in own_files(path)})
