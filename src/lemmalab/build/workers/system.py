"""What any job may read, and how Linux is asked to refuse it all else."""

import ctypes
import os
import struct
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from lemmalab.build.workers.environment import user_cache
from lemmalab.experiment import libraries
from lemmalab.locations import PACKAGE, TEMPLATES

ENGINE = (PACKAGE, TEMPLATES)
_SYSTEM = """/bin /sbin /lib /lib32 /lib64 /usr /etc /opt /proc /sys /dev /run /nix /var/cache
    /System /Library /private/etc /private/var/db"""
_IN_HOME = ".fonts .local/share/fonts Library/Fonts Library/Caches/numba"

# Landlock's system calls and rights: https://docs.kernel.org/userspace-api/landlock.html
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_READ_FILE, _MOVE_FILE = 1 << 2, 1 << 13
_NO_NEW_PRIVILEGES = 38


@cache
def folders() -> tuple[str, ...]:
    """The software's, and those of fonts and of libraries' caches; each ends with a /."""
    found: list[str | Path] = [Path.home() / name for name in _IN_HOME.split()]
    found += [user_cache() / "numba"]
    for name in ("LD_LIBRARY_PATH", "MPLCONFIGDIR", "NUMBA_CACHE_DIR", "PYTHONPYCACHEPREFIX"):
        found += filter(None, os.environ.get(name, "").split(os.pathsep))
    return (*_software(), *(f"{os.path.realpath(folder)}/" for folder in found))


def is_software(path: str) -> bool:
    """Is this part of the system, or of Python and its libraries?"""
    return f"{os.path.realpath(path)}/".startswith(_software())


@cache
def _software() -> tuple[str, ...]:
    # A cluster's Python is linked to libraries all over a tree such as /apps or /cvmfs.
    top = Path(*Path(sys.base_prefix).resolve().parts[:2])
    is_users = any(path.resolve().is_relative_to(top) for path in (Path.home(), Path.cwd()))
    found = [
        *_SYSTEM.split(),
        *libraries.FOLDERS,
        sys.prefix,
        sys.base_prefix if is_users else str(top),
    ]
    return tuple(f"{os.path.realpath(folder)}/" for folder in found)


def only_read(paths: Iterable[str]) -> None:
    """For good, and for compiled code and other programs too. It takes Linux 5.19 or later."""
    readable, libc = [*paths, *folders()], ctypes.CDLL(None)
    if sys.platform != "linux" or libc.syscall(_CREATE_RULESET, None, 0, 1) < 2:
        return
    ruleset = libc.syscall(_CREATE_RULESET, struct.pack("Q", _READ_FILE | _MOVE_FILE), 8, 0)
    for path, right in (("/", _MOVE_FILE), *((path, _READ_FILE) for path in readable)):
        with suppress(OSError):
            file = os.open(path, os.O_PATH)
            libc.syscall(_ADD_RULE, ruleset, 1, struct.pack("=Qi", right, file), 0)
            os.close(file)
    libc.prctl(_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    libc.syscall(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
