"""One build at a time in a course folder."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from lemmalab.errors import InputError
from lemmalab.store.layout import LOCK


@contextmanager
def held() -> Iterator[None]:
    """The operating system frees this lock when the process ends, however it ends."""
    LOCK.parent.resolve().mkdir(exist_ok=True)  # results/ may be a link to a folder yet to be made
    lock = FileLock(LOCK.resolve(), thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(
            "another run is using this course folder: wait for it to end, or stop it"
        ) from None
    try:
        yield
    finally:
        lock.release()
