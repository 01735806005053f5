"""The files that a source names. Only those under one folder are read."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from lemmalab.importer.blocks import Place


class Unavailable(Exception):
    """A file is missing, or may not be read. The message says which."""


@dataclass(frozen=True)
class Files:
    main: Path
    root: Path

    def find(self, names: Iterable[str], suffixes: Iterable[str], place: Place) -> Path:
        """The first that exists: from the main file, from the one that names it, or the root."""
        folders = dict.fromkeys((self.main.parent, Path(place.file).parent, self.root))
        files = [name.strip('" ') + suffix for name in names for suffix in (*suffixes, "")]
        paths = [Path(os.path.normpath(folder / file)) for folder in folders for file in files]
        allowed = [path for path in paths if self._is_inside(path)]
        for found in map(_in_any_case, allowed):
            if found and self._is_inside(found):
                return found
        if allowed == paths:
            raise Unavailable("there is no such file")
        raise Unavailable(f"it is outside {self.root}, which --root would widen")

    def _is_inside(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self.root.resolve())


def _in_any_case(path: Path) -> Path | None:
    """As the author's own machine may have found it."""
    if os.path.isfile(path):  # noqa: PTH113  (a name may be too long to be one)
        return path
    beside = sorted(path.parent.iterdir()) if os.path.isdir(path.parent) else ()  # noqa: PTH112
    return next((f for f in beside if f.name.lower() == path.name.lower() and f.is_file()), None)
