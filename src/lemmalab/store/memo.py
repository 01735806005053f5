"""Results of slow, pure steps of planning, kept between runs under the digest of their input."""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from lemmalab.store import atomic
from lemmalab.store.digests import bytes_digest

T = TypeVar("T")


class Memo:
    """`version` names the code that computes the values: another version starts afresh."""

    def __init__(self, path: Path | None = None, version: str = "") -> None:
        self._path = path
        self._version = version.encode()
        self._stored: dict[str, Any] = {}
        self._used: dict[str, Any] = {}
        if path and path.is_file():
            content = path.read_bytes()
            if content[:64] == self._checksum(content[64:]):
                self._stored = pickle.loads(content[64:])

    def get(self, key: str, compute: Callable[[], T]) -> T:
        if key not in self._used:
            self._used[key] = self._stored[key] if key in self._stored else compute()
        value: T = self._used[key]
        return value

    def save(self) -> None:
        """Keep what this run used, and forget the rest."""
        if self._path and self._used.keys() - self._stored.keys():
            content = pickle.dumps(self._used)
            atomic.write(self._path, self._checksum(content) + content)

    def _checksum(self, content: bytes) -> bytes:
        return bytes_digest(self._version + content).encode()
