"""One build at a time in a course folder."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from lemmalab.errors import InputError
from lemmalab.results.layout import LOCK, WAITING

BUSY = "another run is using this course folder"
_PATIENCE = 3  # seconds; without flock, it takes up to two to be sure that a holder is dead
_FOR_PREVIEW = 20  # more, for a preview's run to end


@contextmanager
def held() -> Iterator[None]:
    """The lock of a process that has ended, however it ended, blocks no one."""
    LOCK.parent.resolve().mkdir(exist_ok=True)  # results/ may be a link to a folder yet to be made
    lock = FileLock(LOCK.resolve(), thread_local=False)
    if not (_takes(lock, 0) or _waits_for(lock)):
        raise InputError(
            f"{BUSY}: wait for it to end, or stop it. If it "
            "died on another machine, delete this file",
            str(LOCK),
        )
    try:
        yield
    finally:
        lock.release()


def is_held() -> bool:
    """By any process."""
    lock = FileLock(LOCK.resolve())
    try:
        return LOCK.exists() and not _takes(lock, 0)
    finally:
        lock.release()


def give_way() -> bool:
    """Is a command waiting for the lock? It will then wait until the caller's run has ended."""
    try:
        WAITING.unlink()
    except FileNotFoundError:
        return False
    return True


def _waits_for(lock: FileLock) -> bool:
    WAITING.touch()
    try:
        return _takes(lock, _PATIENCE) or (not WAITING.exists() and _takes(lock, _FOR_PREVIEW))
    finally:
        WAITING.unlink(missing_ok=True)


def _takes(lock: FileLock, seconds: float) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            lock.acquire(timeout=seconds)
    except Timeout:
        return False
    return True
