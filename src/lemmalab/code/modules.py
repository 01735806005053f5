"""Find and parse the modules that a script can import, without running any."""

import os
import sys
from dataclasses import dataclass, field
from functools import cache
from importlib import machinery, util
from pathlib import Path

from lemmalab.code import libraries, loader
from lemmalab.code.statements import Dotted, Statement, parse
from lemmalab.locations import PACKAGE
from lemmalab.store.digests import bytes_digest, digest
from lemmalab.store.memo import Memo


@dataclass(frozen=True, eq=False)
class Module:
    label: str  # its name in messages and fingerprints, the same wherever the course is
    path: str  # empty for a folder with no __init__.py
    sha: str
    name: Dotted
    folders: tuple[str, ...]  # of its submodules
    statements: tuple[Statement, ...]
    bindings: dict[str, list[int]] = field(default_factory=dict)  # statements by name


class Modules:
    """The course's and the package's modules, as they were when first asked for."""

    def __init__(self, memo: Memo | None = None) -> None:
        self._memo = memo or Memo()
        self._files: dict[tuple[str, Dotted], Module] = {}
        self._found: dict[tuple[Dotted, tuple[str, ...]], Module | None] = {}
        self.top = cache(self._top)
        self._course = f"{Path.cwd()}/"
        self._library_state = libraries.state()

    def script(self, path: Path) -> Module:
        return self._load(str(path.absolute()), (path.stem,), ())

    def _top(self, name: str, folders: tuple[str, ...]) -> Module | None:
        """A top-level module, unless it is an installed library's or there is none."""
        if name == PACKAGE.name:
            # The stub lists the public names, which the package itself loads lazily.
            return self._load(f"{PACKAGE}/__init__.pyi", (name,), (str(PACKAGE),))
        if name in sys.stdlib_module_names:
            return None
        spec = None if name == "__main__" else util.find_spec(name)
        if spec and spec.origin:
            if libraries.is_installed(spec.origin):
                return None
            # On PYTHONPATH or installed as editable: its version number says nothing.
            return self._from_spec(spec, (name,))
        return self.child((name,), folders)

    def child(self, name: Dotted, folders: tuple[str, ...]) -> Module | None:
        """The module of this name in one of these folders, by Python's own rules."""
        if (name, folders) not in self._found:
            spec = machinery.PathFinder.find_spec(name[-1], list(folders))
            self._found[name, folders] = self._from_spec(spec, name) if spec else None
        return self._found[name, folders]

    def versions(self, library: str) -> dict[str, str]:
        key = digest("library", library, self._library_state)
        return self._memo.get(key, lambda: libraries.versions(library))

    def _from_spec(self, spec: machinery.ModuleSpec, name: Dotted) -> Module | None:
        # A namespace package works out its folders anew at each look; these are the first ones.
        locations = spec.submodule_search_locations
        folders = tuple(getattr(locations, "_path", locations) or ())
        if spec.origin is None:
            return Module("/".join(name), "", "", name, folders, ())
        return self._load(spec.origin, name, folders) if spec.origin.endswith(".py") else None

    def _load(self, path: str, name: Dotted, folders: tuple[str, ...]) -> Module:
        if (path, name) not in self._files:
            label = "/".join((*name, "__init__") if folders else name) + ".py"
            if path.startswith(self._course) and name[0] != PACKAGE.name:
                label = os.path.relpath(path)
            source = loader.source(path)
            sha = bytes_digest(source)
            package = name if folders else name[:-1]
            statements = self._memo.get(f"{sha} {package}", lambda: parse(source, label, package))
            module = Module(label, path, sha, name, folders, statements)
            for index, statement in enumerate(statements):
                for bound in statement.binds:
                    module.bindings.setdefault(bound, []).append(index)
            self._files[path, name] = module
        return self._files[path, name]
