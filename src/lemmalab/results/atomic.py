"""Files and folders that appear whole or not at all."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lemmalab.results.layout import STAGING


@contextmanager
def scratch() -> Iterator[Path]:
    """An empty folder on the file system of the results, so that a rename out of it is atomic."""
    folder = STAGING / uuid.uuid4().hex
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def swap(new: Path, place: Path) -> None:
    """Move a folder into place, and delete what stood there."""
    place.parent.mkdir(parents=True, exist_ok=True)
    with scratch() as old:
        if place.exists():
            place.rename(old / "old")
        new.rename(place)


def remove(folder: Path) -> None:
    """Delete a folder, never leaving a part of it under its name."""
    with scratch() as old:
        folder.rename(old / "old")
