"""Installed libraries: where they are, and which."""

import os
import re
import site
import sys
import sysconfig
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lemmalab.locations import PACKAGE
from lemmalab.results.digests import digest

PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
_SITES = [*site.getsitepackages(), site.getusersitepackages()]
_SITES += [entry for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]
FOLDERS = tuple(f"{Path(folder).resolve()}/" for folder in (*_SITES, sysconfig.get_path("stdlib")))
# Importing these starts no thread, and changes nothing that a result could depend on.
QUIET = frozenset(
    """numpy pandas scipy matplotlib seaborn sympy mpmath numba pydantic lemmalab
    jinja2 markdown_it pygments pylatexenc""".split()  # noqa: SIM905
)
_FOR_DEVELOPERS = re.compile(r"extra *== *.(dev|test|doc|lint|typ|build)")


class Distribution(NamedTuple):
    version: str
    files: str  # a digest of their checksums, which tells two builds of one version apart
    modules: frozenset[str]
    requires: tuple[str, ...]
    may_use: tuple[str, ...]  # on some platforms, or if they are installed


def is_installed(path: str | Path) -> bool:
    """Is this part of Python or of an installed library?"""
    real = f"{os.path.realpath(path)}/"
    return real.startswith(FOLDERS) and not real.startswith(f"{PACKAGE}/")


def state() -> list[str]:
    """Changes whenever a library is installed, upgraded or removed."""
    folders = sorted({Path(folder) for folder in _SITES if Path(folder).is_dir()})
    return [f"{folder} {folder.stat().st_mtime_ns}" for folder in folders]


def installed() -> dict[str, Distribution]:
    from importlib import metadata  # slow to import, and needed only when libraries change

    found: dict[str, Distribution] = {}
    for one in metadata.distributions():
        about = one.metadata
        # `one.files` would take a second, to build every file's path.
        record = one.read_text("RECORD") or one.read_text("top_level.txt") or ""
        # Folders and modules, but not `scipy-stubs/`, `scipy-1.0.dist-info/` or `../bin/`.
        lines = re.findall(r"^(\w+)(?![\w-])(?:.*,(sha256=[^,]*))?", record, re.MULTILINE)
        needs = [n for n in about.get_all("Requires-Dist", []) if not _FOR_DEVELOPERS.search(n)]
        distribution = Distribution(
            about["Version"],
            digest(about["Version"], sorted(sha for _, sha in lines if sha)),
            frozenset(module for module, _ in lines),
            tuple(_name(need) for need in needs if ";" not in need),
            tuple(_name(need) for need in needs if ";" in need),
        )
        found.setdefault(_name(about["Name"] or ""), distribution)
    return found


def with_requirements(names: Iterable[str], known: dict[str, Distribution]) -> list[str]:
    found, pending = set(), list(names)
    while pending:
        if (name := pending.pop()) in known and name not in found:
            found.add(name)
            pending += known[name].requires
    return sorted(found)


@cache
def _name(requirement: str) -> str:
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()
