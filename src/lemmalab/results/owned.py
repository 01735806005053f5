"""Our files in a folder that may hold the user's too.

A listing has the SHA-256 of each file that we wrote, and only a file that still matches it is ever
replaced or deleted. All new files are copied to a draft first, and then renamed into place. So a
full disk changes nothing, and renames that a kill cuts short are finished by the next command.
"""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from lemmalab.errors import InputError
from lemmalab.results import atomic
from lemmalab.results.digests import file_digest, format_checksums, read_checksums

Files = dict[str, tuple[str, str]]  # where each comes from and its SHA-256, by its published name


class OwnedFiles:
    """The files that `listing` names, from the folder that it is in."""

    def __init__(self, listing: Path) -> None:
        self.listing, self.folder = listing, listing.parent
        self._draft = listing.with_name(f"{listing.name}-draft")
        self._digest = cache(lambda path, *_stamp: file_digest(path))

    def listed(self) -> dict[str, str]:
        found = read_checksums(self.listing) if self.listing.exists() else {}
        return {n: sha for n, sha in found.items() if {"", ".."}.isdisjoint(n.split("/"))}

    def found(self, names: Mapping[str, object]) -> dict[str, str]:
        """The SHA-256 of those that exist. One is read again only if it has been written since."""
        digests = {}
        for name in names:
            with suppress(FileNotFoundError):
                stat = os.stat(path := f"{self.folder}/{name}")  # noqa: PTH116 (a Path costs more)
                digests[name] = self._digest(path, stat.st_ino, stat.st_size, stat.st_ctime_ns)
        return digests

    def check(self, wanted: Mapping[str, str]) -> dict[str, str]:
        """Refuse to make way for these files at the cost of any of the user's."""
        listed = self.listed()
        found = self.found({**listed, **wanted})
        for name, sha in found.items():
            if sha not in (listed.get(name), wanted.get(name)):
                reason = "has been changed since lemmalab wrote it" if name in listed else FOREIGN
                raise in_the_way(self.folder / name, reason)
        return found

    def replace(self, files: Files) -> None:
        """Make these our only files in the folder."""
        self.finish()
        wanted = {name: sha for name, (_, sha) in files.items()}
        found = self.check(wanted)
        try:
            for name, (source, sha) in files.items():
                if found.get(name) != sha:
                    (self._draft / name).parent.mkdir(parents=True, exist_ok=True)
                    if file_digest(shutil.copyfile(source, self._draft / name)) != sha:
                        raise InputError("was damaged during the run: run again", source)
            atomic.write(self._draft / self.listing.name, format_checksums(wanted))
        except BaseException:
            shutil.rmtree(self._draft, ignore_errors=True)
            raise
        self._move_in(wanted)

    def finish(self) -> None:
        """Put in place a draft that is whole, and drop one that is not."""
        if (self._draft / self.listing.name).exists():
            wanted = read_checksums(self._draft / self.listing.name)
            self.check(wanted)
            self._move_in(wanted)
        shutil.rmtree(self._draft, ignore_errors=True)

    def _move_in(self, wanted: Mapping[str, str]) -> None:
        for name in self.listed().keys() - wanted:
            (self.folder / name).unlink(missing_ok=True)
            with suppress(OSError):  # at the first folder that is not empty
                for parent in Path(name).parents[:-1]:
                    (self.folder / parent).rmdir()
        drafted = [name for name in wanted if (self._draft / name).exists()]
        for name in (*drafted, self.listing.name):
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(self._draft / name, self.folder / name)
        shutil.rmtree(self._draft)


FOREIGN = "is in the way, and lemmalab did not write it"


def in_the_way(path: Path, reason: str = FOREIGN) -> InputError:
    return InputError(f"{reason}: move it elsewhere, or delete it, and run again", str(path))
