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


def folder_digests(folder: str | Path, suffix: str | tuple[str, ...] = "") -> dict[str, str]:
    """The digest of each file at any depth, by its path from the folder."""
    start = len(str(folder)) + 1
    paths = (
        f"{parent}/{name}"
        for parent, _, names in os.walk(folder, followlinks=True)
        for name in names
        if name.endswith(suffix)
    )
    return {path[start:]: file_digest(path) for path in sorted(paths)}


def content_digest(path: str | Path) -> str:
    """The digest of a file, or of a folder's names and contents."""
    return digest(folder_digests(path)) if Path(path).is_dir() else file_digest(path)
