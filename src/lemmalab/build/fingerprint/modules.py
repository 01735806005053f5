"""Find and parse the modules that a script can import, without running any."""

import os
import sys
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import machinery, util
from pathlib import Path
from typing import Literal

from lemmalab.build.fingerprint.memo import Memo
from lemmalab.build.fingerprint.statements import Dotted, Statement, parse
from lemmalab.experiment import libraries, loader
from lemmalab.locations import PACKAGE
from lemmalab.results.digests import bytes_digest

# A "loose" module is a library with no checksums: on PYTHONPATH, or installed as editable.
Home = Literal["course", "package", "loose"]


@dataclass(frozen=True, eq=False)
class Module:
    label: str  # its name in messages and fingerprints, the same wherever the course is
    path: str  # empty for a folder with no __init__.py
    name: Dotted
    home: Home
    folders: tuple[str, ...]  # of its submodules
    sha: str = ""  # empty unless it is Python's source
    statements: tuple[Statement, ...] = ()
    bindings: dict[str, list[int]] = field(default_factory=dict)  # statements by name


class Modules:
    """The modules that are no installed library's, as they were when first asked for."""

    def __init__(self, memo: Memo | None = None, of_package: Memo | None = None) -> None:
        self._memo, self._of_package = memo or Memo(), of_package or Memo()
        self._load = cache(self._read)
        self.top = cache(self._top)
        self.child = cache(self._child)

    @cached_property
    def installed(self) -> dict[str, libraries.Distribution]:
        return self._memo.get("libraries", libraries.installed)

    def library_digests(self) -> dict[str, str]:
        """By the names that they are imported by."""
        found: dict[str, list[str]] = {}
        for one in self.installed.values():
            for module in one.modules:
                found.setdefault(module, []).append(one.files)
        return {module: "".join(sorted(files)) for module, files in found.items()}

    def providers(self, module: str) -> list[str]:
        return [name for name, one in self.installed.items() if module in one.modules]

    def script(self, path: Path) -> Module:
        return self._load(str(path.absolute()), (path.stem,), "course", ())

    def _top(self, name: str, folders: tuple[str, ...]) -> Module | None:
        """A top-level module, unless it is an installed library's or there is none."""
        if name == PACKAGE.name:
            # The stub lists the public names, which the package itself loads lazily.
            return self._load(f"{PACKAGE}/__init__.pyi", (name,), "package", (str(PACKAGE),))
        if name in sys.stdlib_module_names or name == "__main__":
            return None
        spec, own = util.find_spec(name), self.child((name,), "course", folders)
        # A mere folder hides nothing, and Snakemake puts the course itself on the path.
        if not spec or (own and (not spec.origin or os.path.abspath(spec.origin) == own.path)):  # noqa: PTH100
            return own
        places = spec.submodule_search_locations or [spec.origin or ""]
        if all(map(libraries.is_installed, places)) and self.providers(name):
            return None
        return self._from_spec(spec, (name,), "loose")

    def _child(self, name: Dotted, home: Home, folders: tuple[str, ...]) -> Module | None:
        """The module of this name in one of these folders, by Python's own rules."""
        spec = machinery.PathFinder.find_spec(name[-1], list(folders))
        return self._from_spec(spec, name, home) if spec else None

    def _from_spec(self, spec: machinery.ModuleSpec, name: Dotted, home: Home) -> Module:
        # A namespace package works out its folders anew at each look; these are the first ones.
        locations = spec.submodule_search_locations
        folders = tuple(getattr(locations, "_path", locations) or ())
        return self._load(spec.origin or "", name, home, folders)

    def _read(self, path: str, name: Dotted, home: Home, folders: tuple[str, ...]) -> Module:
        label = "/".join((*name, "__init__") if folders else name) + ".py"
        if home == "course" and path:
            label = os.path.relpath(path)
        if not path.endswith((".py", ".pyi")):
            return Module(label, path, name, home, folders)
        source = loader.source(path)
        sha, package = bytes_digest(source), name if folders else name[:-1]
        memo = self._of_package if home == "package" else self._memo
        statements = memo.get(f"{sha} {package}", lambda: parse(source, label, package))
        module = Module(label, path, name, home, folders, sha, statements)
        for index, statement in enumerate(statements):
            for bound in statement.binds:
                module.bindings.setdefault(bound, []).append(index)
        return module
