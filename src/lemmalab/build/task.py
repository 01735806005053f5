"""A piece of a build, as plain data."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from lemmalab.build.fingerprint.code import Code
from lemmalab.build.stages import STAGES
from lemmalab.results import layout
from lemmalab.results.artifacts import Artifact
from lemmalab.results.digests import digest


@dataclass(frozen=True, eq=False)
class Task:
    stage: str
    subject: str  # "sheet/experiment" or "sheet/edition"
    identity: str  # a digest of the code, arguments and variables behind the result
    engine: Code  # the stage's function
    script: Code | None = None  # the part of the script that the stage runs
    needs: tuple["Task", ...] = ()
    files: Mapping[str, str] = field(default_factory=dict)  # by names that any machine would give
    arguments: Mapping[str, Any] = field(default_factory=dict)
    resources: Mapping[str, int] = field(default_factory=dict)  # threads, mem_mb and runtime
    detail: str = ""
    reads: tuple[str, ...] = ()  # the only files of its needs that count, if not all do

    @property
    def folds(self) -> bool:
        """Is it named after all its batches, however they were dealt to the tasks it needs?"""
        return self.stage == "merge"

    def folder(self, needs: Sequence[Artifact], digests: Mapping[str, str]) -> str:
        """Where the result of these very inputs belongs. `digests` has each file's, by its path."""
        contents = [] if self.folds else [need.contents for need in needs]
        if self.reads:
            contents = [digest([need.files.get(name) for name in self.reads]) for need in needs]
        fingerprint = digest(
            self.identity, contents, {n: digests[p] for n, p in self.files.items()}
        )
        return f"{STAGES[self.stage].root}/{self.subject}/{fingerprint}"

    @cached_property
    def name(self) -> str:
        """What Snakemake knows it by, before its inputs exist."""
        key = digest(self.identity, [] if self.folds else [need.name for need in self.needs])
        return f"{self.subject}/{self.stage}-{key}"

    @property
    def imports(self) -> frozenset[str]:
        # The engine loads Numba only for a script that does, and it takes half a second.
        return (self.engine.imports - {"numba"}).union(self.script.imports if self.script else ())

    @property
    def receipt(self) -> str:
        """The output of its job, which says where the result is."""
        return f"{layout.RECEIPTS}/{self.name}"

    @property
    def log(self) -> str:
        return f"{layout.LOGS}/{self.name}.log"

    def __str__(self) -> str:
        return f"{self.stage} {self.subject} {self.detail}".strip()


@dataclass(frozen=True)
class Job:
    """A task whose inputs are all there, as a worker gets it."""

    task: Task
    folder: str
    needs: Sequence[Artifact]
    stamps: Mapping[str, int]  # of the task's files when they were fingerprinted, by path
    sources: Mapping[str, bytes]  # of the course's modules as they were planned, by path
    variables: Mapping[str, str]  # those that the script names, and that are set
    libraries: Mapping[str, str]  # the digest of each one installed, by its import name
    kernel_cache: str  # a digest of all that Numba could freeze into a kernel


@dataclass(frozen=True)
class Failure:
    message: str
    is_certain: bool = False  # the fault is in the course, so another attempt would only repeat it


def variables_of(script: Code | None) -> dict[str, str]:
    names = script.named("variable") if script else ()
    return {name: os.environ[name] for name in names if name in os.environ}
