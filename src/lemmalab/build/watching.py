"""Notice each save of a course's file, or of an input elsewhere."""

import os
from collections.abc import Callable, Iterator, Set
from contextlib import suppress
from pathlib import Path
from threading import Event

import watchfiles

from lemmalab.results import layout
from lemmalab.results.digests import is_clutter

# In milliseconds: a save has ended once it is this quiet, or has gone on this long.
_QUIET, _LONGEST = 5, 100
_IDLE = 100  # between looks at the list of inputs
_OUTPUT = (".log", ".out")  # such files count only if they are declared


def saves(inputs: Callable[[], Set[str]], stop: Event | None = None) -> Iterator[set[Path]]:
    """The real paths of the files of each save. `inputs` names what a build is known to read.

    The set is empty when more has come to be watched, as at first: that may have changed already.
    """
    watched = _Watched(listed := inputs())
    while not (stop and stop.is_set()):
        # Each folder by itself: a whole tree could be a virtual environment, or a home folder.
        batches = watchfiles.watch(
            *watched.folders,
            recursive=False,
            watch_filter=None,
            step=_QUIET,
            debounce=_LONGEST,
            rust_timeout=_IDLE,
            yield_on_timeout=True,
            stop_event=stop,
            ignore_permission_denied=True,
        )
        with suppress(FileNotFoundError):  # a folder has gone before it could be watched
            for index, batch in enumerate(batches):  # the first comes once the watch is on
                changed = {path for _, name in batch if watched.counts(path := Path(name))}
                if changed or index == 0:
                    yield changed
                if any(path in watched.folders or _leads_on(path) for path in changed):
                    break
                if inputs() != listed and not watched.covers(_Watched(listed := inputs())):
                    break
        watched = _Watched(listed := inputs())


def _leads_on(path: Path) -> bool:
    return path.is_symlink() or path.is_dir()


class _Watched:
    def __init__(self, inputs: Set[str]) -> None:
        self.folders: set[Path] = set()  # all that are watched
        self._own: set[Path] = set()  # the course's: each file counts but for output
        self._declared: set[Path] = set()  # each file counts
        self._named: set[Path] = set()  # these count wherever they are
        self._results = Path.cwd() / layout.RESULTS
        for top in (layout.SCRIPTS, layout.WRITEUPS, layout.CONFIG, layout.SNAKEFILE):
            self._add(top, self._own)
        self._walk(Path.cwd(), self._own, follows_links=False)
        for path in inputs:
            self._add(Path(path), self._declared)

    def counts(self, path: Path) -> bool:
        # Output that is sent to the course folder must not start a run that adds to it.
        with suppress(OSError):
            if any(os.path.samestat(path.stat(), os.fstat(stream)) for stream in (1, 2)):
                return False
        if path in self._named:
            return True
        if is_clutter(path.name) or path == self._results:
            return False
        return path.parent in self._declared or (
            path.parent in self._own and path.suffix not in _OUTPUT
        )

    def covers(self, other: "_Watched") -> bool:
        plain = (p for p in other._named - self._named if not self.counts(p))
        return (
            other.folders <= self.folders and other._declared <= self._declared and not any(plain)
        )

    def _add(self, path: Path, folders: set[Path]) -> None:
        """Where it is named and where it really is; or else the first folder that it lacks."""
        real = Path(os.path.realpath(path))
        for place in {Path(os.path.realpath(path.parent), path.name), real}:
            while not place.parent.is_dir():
                place = place.parent
            self._named.add(place)
            self.folders.add(place.parent)
        if real.is_dir():
            self._walk(real, folders, follows_links=True)

    def _walk(self, folder: Path, folders: set[Path], follows_links: bool) -> None:
        if folder in folders:
            return
        folders.add(folder)
        self.folders.add(folder)
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in (entry for entry in entries if not is_clutter(entry.name)):
                if entry.is_symlink():
                    if follows_links:
                        self._add(Path(entry), folders)
                elif entry.is_dir() and Path(entry) != self._results:
                    self._walk(Path(entry), folders, follows_links)
