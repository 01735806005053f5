"""A job of the workflow: all that it needs, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from lemmalab.store.artifacts import SEAL
from lemmalab.store.layout import LOGS

# The function that each rule runs. It gets an empty folder to fill, and the task's arguments.
FUNCTIONS = {
    "compute": "lemmalab.jobs.simulate.compute",
    "sample": "lemmalab.jobs.simulate.sample",
    "merge": "lemmalab.jobs.simulate.merge",
    "judge": "lemmalab.jobs.judge.judge",
    "plot": "lemmalab.jobs.plot.plot",
    "html": "lemmalab.jobs.render.html",
    "latex": "lemmalab.jobs.render.latex",
    "pdf": "lemmalab.jobs.render.pdf",
}


@dataclass(frozen=True)
class Code:
    """The code behind a task, as it was when the task was planned."""

    script: str | None  # imported for the rule's function, which gets it as `script`
    roots: tuple[str, ...]  # the script's functions that the rule calls
    digest: str  # of `digests` and `libraries`
    digests: Mapping[str, str]  # of the statements that they and the rule reach, by module
    data: Mapping[str, str]  # the digest of each data file that those declare
    files: Mapping[str, str]  # the SHA-256 of each module that may be loaded, by path
    libraries: Mapping[str, str]
    imports: frozenset[str]  # the modules that it loads, by name


@dataclass(frozen=True, eq=False)
class Task:
    rule: str
    subject: str  # "sheet/experiment" or "sheet/edition"
    folder: str  # ends with the fingerprint
    code: Code
    needs: tuple[str, ...] = ()  # the folders of other tasks
    reads: Mapping[str, str] = field(default_factory=dict)  # other files, with their digests
    arguments: Mapping[str, Any] = field(default_factory=dict)
    detail: str = ""
    kernel_caches: Mapping[str, str] = field(default_factory=dict)  # by module; see code.loader

    @property
    def seal(self) -> str:
        return f"{self.folder}/{self.rule}{SEAL}"

    @property
    def fingerprint(self) -> str:
        return self.folder.rpartition("/")[2]

    @property
    def log(self) -> str:
        return f"{LOGS}/{self.subject}/{self.rule}-{self.fingerprint}.log"

    def __str__(self) -> str:
        return f"{self.rule} {self.subject} {self.detail}".strip()
