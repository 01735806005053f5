"""Import course and package code from its source, read once.

A `.pyc` file misses an edit of the same length within a second, and Numba's cache misses an edit
to a kernel in another file. This loader uses no `.pyc`, and gives each module's kernels a cache
folder named after all the code that the module reaches.
"""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib import machinery, util
from pathlib import Path
from types import CodeType, ModuleType

from lemmalab.code.libraries import is_installed
from lemmalab.locations import PACKAGE

_kernel_caches: dict[str, str] = {}


@cache
def source(path: str) -> bytes:
    """A file's bytes as first read: what is fingerprinted is what is run."""
    return Path(path).read_bytes()


@cache
def bytecode(path: str, content: bytes) -> CodeType:
    return compile(content, path, "exec", dont_inherit=True)


class _FromSource(machinery.SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        return bytecode(self.path, source(self.path))

    def exec_module(self, module: ModuleType) -> None:
        with _kernel_cache(_kernel_caches.get(self.path)):
            super().exec_module(module)


@contextmanager
def _kernel_cache(folder: str | None) -> Iterator[None]:
    if folder is None:
        yield
        return
    from numba import config

    outer, config.CACHE_DIR = config.CACHE_DIR, folder
    try:
        yield
    finally:
        config.CACHE_DIR = outer


def _finder(folder: str) -> machinery.FileFinder:
    if is_installed(folder) or not Path(folder).is_dir():
        raise ImportError(folder)
    extensions = (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES)
    return machinery.FileFinder(folder, extensions, (_FromSource, [".py"]))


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


def search_folders(script: Path) -> tuple[str, ...]:
    """Where a script's own modules are: beside it, in scripts/, and in the course folder."""
    return tuple(str(folder) for folder in script.absolute().parents[:3])


@contextmanager
def imported(script: Path, kernel_caches: Mapping[str, str]) -> Iterator[ModuleType]:
    """A script as a module. Afterwards the course's modules are forgotten, for edits to show."""
    path = str(script.absolute())
    before, search_path = set(sys.modules), sys.path[:]
    sys.path += search_folders(script)  # last, so that a script called random.py hides nothing
    _kernel_caches.update(kernel_caches)
    name = f"lemmalab_script_{script.stem}"
    spec = util.spec_from_file_location(name, path, loader=_FromSource(name, path))
    assert spec and spec.loader
    sys.modules[name] = module = util.module_from_spec(spec)
    try:
        with from_source(), _kernel_cache(kernel_caches.get(path)):
            spec.loader.exec_module(module)
            yield module
    finally:
        for new in {new for new in sys.modules.keys() - before if _is_course(new)}:
            del sys.modules[new]
        sys.path[:] = search_path
        _kernel_caches.clear()


def course_modules() -> list[ModuleType]:
    """The script that is imported now, and its helper modules."""
    return [sys.modules[name] for name in list(sys.modules) if _is_course(name)]


def _is_course(name: str) -> bool:
    spec = getattr(sys.modules[name], "__spec__", None)
    if spec is None or name.split(".")[0] == PACKAGE.name:
        return False
    return isinstance(spec.loader, _FromSource | machinery.NamespaceLoader) and not any(
        map(is_installed, spec.submodule_search_locations or ())
    )
