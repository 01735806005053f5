"""Notes of runs that have not finished, so that `prune` spares their work."""

from collections.abc import Iterable
from pathlib import Path

from lemmalab.results import atomic
from lemmalab.results.artifacts import FINGERPRINT
from lemmalab.results.digests import digest
from lemmalab.results.layout import UNFINISHED


def note_for(request: object) -> Path:
    """A later run of the same request takes the note over."""
    return UNFINISHED / f"{digest(request)}.txt"


def begin(note: Path, folders: Iterable[str]) -> None:
    atomic.write(note, "\n".join(folders).encode())


def folders() -> dict[Path, list[str]]:
    return {
        note: note.read_text(encoding="utf-8", errors="replace").split()
        for note in sorted(UNFINISHED.glob(f"{FINGERPRINT}.txt"))
    }
