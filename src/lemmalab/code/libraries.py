"""Installed libraries: where they are, and which versions."""

import os
import re
import site
import sys
import sysconfig
from functools import cache
from pathlib import Path

from lemmalab.locations import PACKAGE

PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
_SITES = [*site.getsitepackages(), site.getusersitepackages()]
_SITES += [entry for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]
_FOLDERS = tuple(f"{Path(folder).resolve()}/" for folder in (*_SITES, sysconfig.get_path("stdlib")))


def is_installed(path: str | Path) -> bool:
    """Is this part of Python or of a library, which a version number stands for?"""
    real = f"{os.path.realpath(path)}/"
    return real.startswith(_FOLDERS) and not real.startswith(f"{PACKAGE}/")


def state() -> list[str]:
    """Changes whenever a library is installed, upgraded or removed."""
    folders = sorted({Path(folder) for folder in _SITES if Path(folder).is_dir()})
    return [f"{folder} {folder.stat().st_mtime_ns}" for folder in folders]


def versions(module: str) -> dict[str, str]:
    """The version of the distribution that provides a top-level module, and of all it requires."""
    from importlib import metadata  # slow to import, and needed only when libraries change

    found: dict[str, str] = {}
    pending = list(_providers().get(module, ()))
    while pending:
        name = re.sub(r"[-_.]+", "-", pending.pop()).lower()
        for distribution in () if name in found else metadata.distributions(name=name):
            found[name] = distribution.version
            unconditional = (line for line in distribution.requires or () if ";" not in line)
            pending += [re.split(r"[^\w.-]", line)[0] for line in unconditional]
            break
    return found


@cache
def _providers() -> dict[str, list[str]]:
    from importlib import metadata

    # metadata.packages_distributions() does this, but takes a second to build every file's path.
    providers: dict[str, list[str]] = {}
    for distribution in metadata.distributions():
        listing = distribution.read_text("RECORD") or distribution.read_text("top_level.txt") or ""
        name = distribution.name
        # A folder or a module, but not `scipy-stubs/` or `scipy-1.0.dist-info/`.
        for module in set(re.findall(r"^\w+(?![\w-])", listing, re.MULTILINE)):
            providers.setdefault(module, []).append(name)
    return providers
