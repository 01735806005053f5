"""Which tasks have a result that was made from their inputs as these are now."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from lemmalab.build.task import Task
from lemmalab.results import artifacts, layout
from lemmalab.results.artifacts import Artifact
from lemmalab.results.digests import content_digest, stamp


class Survey:
    def __init__(self, libraries: Mapping[str, str]) -> None:
        self.libraries = libraries  # the digest of each, by the name that it is imported by
        self.files: dict[str, str] = {}  # the latest digest of each input, by path
        self.found: dict[Task, Artifact | None] = {}
        self.unusable: dict[str, list[str]] = {}  # by folder: its faults, or none if it is missing
        self._digest = cache(lambda path, _stamp: content_digest(path))

    def artifact(self, task: Task) -> Artifact | None:
        if task not in self.found:
            needs = [] if task.folds else [self.artifact(need) for need in task.needs]
            self.found[task] = None
            if all(needs) and all(Path(path).exists() for path in task.files.values()):
                stamps = {path: stamp(path) for path in task.files.values()}
                folder = task.folder([*filter(None, needs)], self.digests(stamps))
                self.found[task] = self.at(task, folder)
        return self.found[task]

    def result(self, task: Task) -> Artifact:
        """Of a task that is known to be done."""
        found = self.artifact(task)
        assert found
        return found

    def digests(self, stamps: dict[str, int]) -> dict[str, str]:
        """A file is read once, unless it is saved or generated during the run."""
        found = {path: self._digest(path, one) for path, one in stamps.items()}
        self.files |= found
        return found

    def at(self, task: Task, folder: str) -> Artifact | None:
        files, faults = artifacts.examine(folder) or ({}, [])
        if layout.OBSERVED in files and not faults:
            faults = artifacts.changed_since(folder, self.libraries)
        if files and not faults:
            return Artifact(task.stage, task.subject, folder, files)
        self.unusable[folder] = faults
        return None

    def missing(self, wanted: Iterable[Task]) -> set[Task]:
        """The tasks to run for these."""
        missing, pending = set(), list(wanted)
        while pending:
            if (task := pending.pop()) not in missing and not self.artifact(task):
                missing.add(task)
                pending += task.needs
        return missing
