"""Import a script and the course's modules, past the two caches that can serve old code.

A `.pyc` file misses an edit of the same length within a second, so this loader compiles the course
afresh, and keeps the package's bytecode by hash. Numba's cache misses an edit to a kernel in
another file, so the caller names a folder for the course's kernels. The package's own are all in
one file, and stay where Numba puts them.
"""

import marshal
import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from importlib import machinery, util
from pathlib import Path
from tempfile import TemporaryDirectory
from types import CodeType, ModuleType
from typing import Any

from lemmalab.experiment.libraries import is_installed
from lemmalab.locations import PACKAGE
from lemmalab.results import atomic

STATEMENT = "_statement_of_"  # and a claim's name: its docstring, in a job that runs without them


class StagePart(ABC):
    """A top-level value that adds to the stages of its script, as a claim's function does."""

    @abstractmethod
    def join(self, stages: dict[str, Any]) -> None: ...


def with_parts(names: Mapping[str, Any], parts: Iterable[StagePart]) -> ModuleType:
    """A script as the stages see it. Its own names stay as they are."""
    script = ModuleType(names["__name__"])
    vars(script).update(names)
    for part in dict.fromkeys(parts):
        part.join(vars(script))
    return script


@cache
def source(path: str) -> bytes:
    """A file's bytes as first read: what is fingerprinted is what is run."""
    return Path(path).read_bytes()


def search_folders(script: Path) -> tuple[str, ...]:
    """Where a script's own modules are: beside it, in scripts/, and in the course folder."""
    return tuple(str(folder) for folder in script.absolute().parents[:3])


class SourceLoader(machinery.SourceFileLoader):
    compiled: Mapping[str, CodeType] = {}  # what runs in place of some files, by their paths
    kernel_cache = ""

    def get_code(self, fullname: str) -> CodeType:
        if code := self.compiled.get(self.path):
            return code
        return (_remembered if self.path.startswith(f"{PACKAGE}/") else _compiled)(self.path)

    def exec_module(self, module: ModuleType) -> None:
        is_own = self.path.startswith(f"{PACKAGE}/")
        if "numba" not in sys.modules and (is_own or b"numba" not in source(self.path)):
            return super().exec_module(module)
        from lemmalab.experiment.state import seeded_numba

        config = seeded_numba().config
        outer, usual = config.CACHE_DIR, os.environ.get("NUMBA_CACHE_DIR", "")
        config.CACHE_DIR = usual if is_own else self.kernel_cache
        try:
            super().exec_module(module)
        finally:
            config.CACHE_DIR = outer


def _compiled(path: str) -> CodeType:
    return compile(source(path), path, "exec", dont_inherit=True)


def _remembered(path: str) -> CodeType:
    """Beside Python's own `.pyc`, but under the hash of the source and not its time."""
    file = Path(util.cache_from_source(path, optimization="hashed"))
    key = util.source_hash(os.fsencode(path) + source(path))
    with suppress(OSError, EOFError, ValueError):
        if (kept := file.read_bytes()).startswith(key):
            code: CodeType = marshal.loads(kept[len(key) :])
            return code
    code = _compiled(path)
    with suppress(OSError):  # the folder may be another user's
        atomic.write(file, key + marshal.dumps(code))
    return code


def _finder(folder: str) -> machinery.FileFinder:
    if is_installed(folder) or not Path(folder).is_dir():
        raise ImportError(folder)
    extensions = (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES)
    return machinery.FileFinder(folder, extensions, (SourceLoader, [".py"]))


@contextmanager
def from_source() -> Iterator[None]:
    """Within this, every import that is not of an installed library goes through this loader."""
    sys.path_hooks.insert(0, _finder)
    sys.path_importer_cache.clear()
    try:
        yield
    finally:
        sys.path_hooks.remove(_finder)
        sys.path_importer_cache.clear()


@contextmanager
def imported(
    script: Path, kernel_cache: str, compiled: Mapping[str, CodeType] | None = None
) -> Iterator[ModuleType]:
    """A script as a module, whose top-level code repeats. Afterwards it is forgotten again."""
    from lemmalab.experiment.state import repeatable  # which imports NumPy

    path, name = str(script.absolute()), f"lemmalab_script_{script.stem}"
    before, search_path = set(sys.modules), sys.path[:]
    sys.path += search_folders(script)  # last, so that a script called random.py hides nothing
    SourceLoader.compiled, SourceLoader.kernel_cache = compiled or {}, kernel_cache
    spec = util.spec_from_file_location(name, path, loader=SourceLoader(name, path))
    assert spec and spec.loader
    sys.modules[name] = module = util.module_from_spec(spec)
    try:
        with from_source(), repeatable(0), TemporaryDirectory() as folder:
            # Another process, such as one of joblib's, finds the script's functions by this name.
            alias = (
                f"__file__ = {path!a}\nexec(compile(open(__file__, 'rb').read(), __file__, 'exec'))"
            )
            Path(folder, f"{name}.py").write_text(alias, encoding="ascii")
            sys.path.append(folder)
            spec.loader.exec_module(module)
            parts = [x for x in vars(module).values() if isinstance(x, StagePart)]
            own = [part for part in parts if part.__module__ == name]
            yield with_parts(vars(module), own) if own else module
    finally:
        if loky := sys.modules.get("joblib.externals.loky"):  # its workers would keep the old code
            loky.get_reusable_executor(reuse=True).shutdown()
        for new in {new for new in sys.modules.keys() - before if _is_course(new)}:
            del sys.modules[new]
        sys.path[:] = search_path


def course_modules() -> list[ModuleType]:
    """The script that is imported now, and its helper modules."""
    return [sys.modules[name] for name in list(sys.modules) if _is_course(name)]


def _is_course(name: str) -> bool:
    spec = getattr(sys.modules[name], "__spec__", None)
    if spec is None or name.split(".")[0] == PACKAGE.name:
        return False
    return isinstance(spec.loader, SourceLoader | machinery.NamespaceLoader) and not any(
        map(is_installed, spec.submodule_search_locations or ())
    )
