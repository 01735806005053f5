"""Results of slow, pure steps, kept between runs under the digest of their input."""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from lemmalab.results import atomic
from lemmalab.results.digests import bytes_digest

T = TypeVar("T")


class Memo:
    """`version` names the code that computes the values: another version starts afresh.

    `spare` entries are kept beyond those that the last run used.
    """

    def __init__(self, path: Path | None = None, version: str = "", spare: int = 2000) -> None:
        self._path, self.version, self._spare = path, version, spare
        self._stored: dict[str, bytes] = {}  # the most recently used last
        self._loaded: dict[str, Any] = {}
        self._used: set[str] = set()
        self._changed, self._most = False, 0
        if path and path.is_file():
            content = path.read_bytes()
            if content[:64] == self._checksum(content[64:]):
                self._stored = pickle.loads(content[64:])

    def get(
        self, key: str, compute: Callable[[], T], is_current: Callable[[T], bool] = lambda _: True
    ) -> T:
        """`is_current` checks inputs that only computing the value could name."""
        if key not in self._used:
            stored = self._stored.get(key)
            if stored is not None and key not in self._loaded:
                self._loaded[key] = pickle.loads(stored)
            if stored is None or not is_current(self._loaded[key]):
                self._loaded[key] = compute()
                stored, self._changed = pickle.dumps(self._loaded[key]), True
            self._stored.pop(key, None)
            self._stored[key] = stored
            self._used.add(key)
        value: T = self._loaded[key]
        return value

    def begin_again(self) -> None:
        """For another run in the same process, before which any input may have changed."""
        self._most = max(self._most, len(self._used))  # a run that fails uses few
        self._forget(self._most)
        self._used = set()

    def save(self) -> None:
        if self._path and self._changed:
            self._forget(len(self._used))
            content = pickle.dumps(self._stored)
            atomic.write(self._path, self._checksum(content) + content)
            self._changed = False

    def _forget(self, needed: int) -> None:
        for key in list(self._stored)[: -needed - self._spare]:
            del self._stored[key]
            self._loaded.pop(key, None)

    def _checksum(self, content: bytes) -> bytes:
        return bytes_digest(self.version.encode() + content).encode()
