"""SHA-256 of values, files and folders."""

import hashlib
import json
import os
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from lemmalab.locations import PACKAGE

_CLUTTER = re.compile(r"(^|/)([.#~]|__pycache__)|~($|/)")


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


def is_clutter(path: str) -> bool:
    """Is this a hidden, backup or lock file, or in such a folder?"""
    return bool(_CLUTTER.search(path))


def own_files(folder: str | Path) -> list[str]:
    """The files in a folder at any depth, without what editors and file managers leave there."""
    start, found = len(str(folder)) + 1, []
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = (name for name in folders if not is_clutter(name))
        found += [f"{parent}/{name}"[start:] for name in names if not is_clutter(name)]
    return sorted(found)


def files_at(path: str) -> list[str]:
    """A file, or the files of a folder, by their whole paths."""
    return [f"{path}/{name}" for name in own_files(path)] if Path(path).is_dir() else [path]


def folder_digests(folder: str | Path, suffix: str | tuple[str, ...] = "") -> dict[str, str]:
    names = (name for name in own_files(folder) if name.endswith(suffix))
    return {name: file_digest(f"{folder}/{name}") for name in names}


@cache
def package_digest() -> str:
    """Of lemmalab's own code, as this process first found it."""
    return digest(folder_digests(PACKAGE, (".py", ".pyi")))


def content_digest(path: str | Path) -> str:
    """The digest of a file, or of the names and contents of the files in a folder."""
    return digest(folder_digests(path)) if Path(path).is_dir() else file_digest(path)


def format_checksums(digests: Mapping[str, str]) -> bytes:
    """In the format of `sha256sum`."""
    return "".join(f"{sha}  {name}\n" for name, sha in digests.items()).encode()


def read_checksums(path: str | Path) -> dict[str, str]:
    lines = Path(path).read_text(encoding="utf-8", errors="replace").splitlines()
    return {line[66:]: line[:64] for line in lines}


def stamp(path: str) -> int:
    """Changes when a file, or one in a folder, is saved."""
    stats = (file.stat() for file in map(Path, files_at(path)) if file.exists())
    return hash(tuple((stat.st_ino, stat.st_size, stat.st_ctime_ns) for stat in stats))
