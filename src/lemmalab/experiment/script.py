"""Import a script so that even its top-level code repeats."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from lemmalab.code import loader
from lemmalab.experiment.state import repeatable


@contextmanager
def loaded(script: Path, kernel_caches: Mapping[str, str]) -> Iterator[ModuleType]:
    if kernel_caches:
        import numba  # noqa: F401 (so that its generators are there to be seeded)
    with repeatable(0), loader.imported(script, kernel_caches) as module:
        yield module
