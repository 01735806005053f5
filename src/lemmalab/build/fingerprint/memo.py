"""Results of slow, pure steps of planning, kept between runs under the digest of their input."""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from lemmalab.results import atomic
from lemmalab.results.digests import bytes_digest

T = TypeVar("T")
_SPARE = 2000  # entries kept beyond those that the last run used


class Memo:
    """`version` names the code that computes the values: another version starts afresh."""

    def __init__(self, path: Path | None = None, version: str = "") -> None:
        self._path = path
        self._version = version.encode()
        self._stored: dict[str, bytes] = {}  # the most recently used last
        self._used: dict[str, Any] = {}
        self._changed = False
        if path and path.is_file():
            content = path.read_bytes()
            if content[:64] == self._checksum(content[64:]):
                self._stored = pickle.loads(content[64:])

    def get(
        self, key: str, compute: Callable[[], T], is_current: Callable[[T], bool] = lambda _: True
    ) -> T:
        """`is_current` checks inputs that only computing the value could name."""
        if key not in self._used:
            stored = self._stored.pop(key, None)
            if stored is None or not is_current(found := pickle.loads(stored)):
                found = compute()
                stored, self._changed = pickle.dumps(found), True
            self._stored[key], self._used[key] = stored, found
        value: T = self._used[key]
        return value

    def save(self) -> None:
        if self._path and self._changed:
            kept = list(self._stored.items())[-len(self._used) - _SPARE :]
            content = pickle.dumps(dict(kept))
            atomic.write(self._path, self._checksum(content) + content)

    def _checksum(self, content: bytes) -> bytes:
        return bytes_digest(self._version + content).encode()
