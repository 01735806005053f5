"""The stored versions, and when and where each was last published."""

import csv
import io
import platform
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from lemmalab.results import atomic
from lemmalab.results.layout import HISTORY, VERSIONS
from lemmalab.results.versions import manifest


@dataclass(frozen=True)
class Version:
    id: str
    time: str  # empty if the history does not have it
    host: str


def path_of(version: str) -> Path:
    return VERSIONS / f"{version}.json"


def versions() -> list[Version]:
    """Newest first."""
    text = HISTORY.read_text(encoding="utf-8", errors="replace") if HISTORY.exists() else ""
    listed = [Version(*row) for row in csv.reader(text.splitlines()[1:]) if len(row) == 3]
    stored = {path.stem for path in VERSIONS.glob("[0-9a-f]" * 12 + ".json")}
    unlisted = sorted(stored - {version.id for version in listed})
    return [v for v in listed if v.id in stored] + [Version(name, "", "") for name in unlisted]


def has(published: manifest.Manifest) -> bool:
    return manifest.try_read(path_of(published["id"])) == published


def record(version: str, content: bytes) -> None:
    atomic.write(path_of(version), content)
    now = Version(version, datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S UTC"), platform.node())
    rows = [now, *(other for other in versions() if other.id != version)]
    text = io.StringIO()
    csv.writer(text).writerows([("id", "time", "host"), *((v.id, v.time, v.host) for v in rows)])
    atomic.write(HISTORY, text.getvalue().encode())


def batches_of(version: str) -> set[str]:
    """The batch jobs of a stored version, which a run at a larger scale can reuse."""
    stored = manifest.try_read(path_of(version))
    return set(stored.get("batches", ())) if stored else set()
