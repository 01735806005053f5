"""Notes of runs that have not finished, so that `prune` spares their work."""

import json
from collections.abc import Iterable
from pathlib import Path

from lemmalab.store import atomic
from lemmalab.store.digests import digest
from lemmalab.store.layout import UNFINISHED


def note_for(request: object) -> Path:
    """A later run of the same request takes the note over."""
    return UNFINISHED / f"{digest(request)}.json"


def begin(note: Path, folders: Iterable[str]) -> None:
    atomic.write(note, json.dumps(list(folders)).encode())


def folders() -> dict[Path, list[str]]:
    return {note: json.loads(note.read_bytes()) for note in sorted(UNFINISHED.glob("*.json"))}
