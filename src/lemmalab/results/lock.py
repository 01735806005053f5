"""One build at a time in a course folder."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from lemmalab.errors import InputError
from lemmalab.results.layout import LOCK

_PATIENCE = 3  # seconds; without flock, it takes up to two to be sure that a holder is dead


@contextmanager
def held() -> Iterator[None]:
    """The lock of a process that has ended, however it ended, blocks no one."""
    LOCK.parent.resolve().mkdir(exist_ok=True)  # results/ may be a link to a folder yet to be made
    lock = FileLock(LOCK.resolve(), thread_local=False)
    try:
        with warnings.catch_warnings(action="ignore"):
            lock.acquire(timeout=_PATIENCE)
    except Timeout:
        raise InputError(
            "another run is using this course folder: wait for it to end, or stop it. If it "
            "died on another machine, delete this file",
            str(LOCK),
        ) from None
    try:
        yield
    finally:
        lock.release()
