"""Results of slow, pure steps, kept between runs under the digest of their input.

The file is a row of batches, each with its length and checksum, so an edit appends only what is
new. It is written afresh when too much of it has gone out of use.
"""

import hashlib
import pickle
import struct
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from lemmalab.results import atomic

T = TypeVar("T")

_HEADER = struct.Struct("<Q32s")
_SPARE = 500_000  # bytes, beside a quarter of what a run needs: for an edit that is undone


class Memo:
    """`version` names the code that computes the values: another version starts afresh."""

    def __init__(self, path: Path | None = None, version: str = "") -> None:
        self._path, self.version = path, version
        self._stored: dict[str, bytes] = {}  # the most recently used last
        self._loaded: dict[str, Any] = {}
        self._used: set[str] = set()
        self._new: dict[str, bytes] = {}
        self._needed = 0  # the most bytes that a run has used; one that fails uses few
        self._size = self._read(path) if path and path.is_file() else 0

    def _read(self, path: Path) -> int:
        """The size of the file, or 0 if it cannot be added to."""
        left = content = memoryview(path.read_bytes())
        while len(left) >= _HEADER.size:
            length, checksum = _HEADER.unpack_from(left)
            batch, left = left[_HEADER.size :][:length], left[_HEADER.size :][length:]
            if checksum != self._checksum(batch):
                return 0
            self._needed, entries = pickle.loads(batch)
            self._stored |= entries
        return 0 if left else len(content)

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
                stored = self._new[key] = pickle.dumps(self._loaded[key])
            self._stored.pop(key, None)
            self._stored[key] = stored
            self._used.add(key)
        value: T = self._loaded[key]
        return value

    def begin_again(self) -> None:
        """For another run in the same process, before which any input may have changed."""
        self._forget()
        self._used = set()

    def save(self) -> None:
        if not (self._path and self._new):
            return
        room, batch = self._forget(), self._batch(self._new)
        if self._size and self._size + len(batch) <= room + _SPARE and self._path.exists():
            with self._path.open("ab") as file:
                self._size += file.write(batch)
        else:
            atomic.write(self._path, content := self._batch(self._stored))
            self._size = len(content)
        self._new = {}

    def _forget(self) -> int:
        """Drop the oldest entries that there is no room for, and give the room."""
        self._needed = max(self._needed, sum(len(k) + len(self._stored[k]) for k in self._used))
        left = room = self._needed + self._needed // 4 + _SPARE
        for key in reversed(list(self._stored)):
            if (left := left - len(key) - len(self._stored[key])) < 0:
                for entries in (self._stored, self._loaded, self._new):
                    entries.pop(key, None)
        return room

    def _batch(self, entries: Mapping[str, bytes]) -> bytes:
        content = pickle.dumps((self._needed, entries))
        return _HEADER.pack(len(content), self._checksum(content)) + content

    def _checksum(self, content: bytes | memoryview) -> bytes:
        sha = hashlib.sha256(self.version.encode())
        sha.update(content)
        return sha.digest()
