"""The part of a build that Snakemake is shown, and the receipts that tell it what is done.

Finished tasks stay out of its graph, so that a run costs only what has changed. Those that read
what a rule of the user's generates stay in, since only Snakemake knows whether that is current.
"""

import os
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from lemmalab.build.build import Build
from lemmalab.build.stages import STAGES
from lemmalab.build.task import Task
from lemmalab.errors import InputError
from lemmalab.results import atomic, layout

FINISHED = f"{layout.RECEIPTS}/finished"  # the receipt of the publication
# Snakemake takes a file as it finds it if the rule that makes it lacks an input.
_NEVER = f"{layout.RECEIPTS}/never"


class Graph:
    def __init__(self, build: Build, rules: Iterable[Any], is_whole: bool) -> None:
        self.build, self._rules = build, list(rules)
        self._generated = cache(self._outputs_in)
        pending, reached = set(build.pending), set(build.plan.wanted)
        tasks = list(build.plan.planner.tasks.values())
        for task in reversed(tasks):
            reached.update(task.needs if task in reached else ())
        self.scheduled: dict[Task, None] = {}  # each after those that it needs
        for task in filter(reached.__contains__, tasks):
            is_open = self._data(task) or any(need in self.scheduled for need in task.needs)
            if is_whole or is_open or task in pending:
                self.scheduled[task] = None
        self._sizes = Counter(task.subject.partition("/")[0] for task in self.scheduled)
        self._formulas = Counter[str]()  # how many are checked by a subject's job, or wait for it
        for task in self.scheduled:
            for one in (task, *task.needs) if task.stage == "formulas" else ():
                self._formulas[one.subject] += len(task.arguments["printed"])
        for task in (*self.scheduled, *build.plan.wanted):
            found = build.survey.artifact(task)
            _record(task.receipt, found.folder if found else None, when=0)
        # Plain `snakemake` fails in the last rule, so it runs that while a verdict is unexpected.
        _record(FINISHED, "" if build.is_complete and build.is_as_expected() else None)

    def inputs(self, task: Task) -> list[str]:
        if task not in self.scheduled:
            return [_NEVER]
        return [need.receipt for need in task.needs if need in self.scheduled] + self._data(task)

    def priority(self, subject: str) -> float:
        """The largest sheet goes first, so that no core waits for its PDF at the end.

        Within a sheet the most formulas do, as those jobs are the longest. It stays below 1, so
        any priority of a user's rule is higher.
        """
        within = 1 - 1 / (1 + self._formulas[subject])
        return (self._sizes[subject.partition("/")[0]] + within) / (len(self.scheduled) + 1)

    def for_report(self) -> list[str]:
        files = [str(layout.CLAIMS)] if self.build.plan.asked else []
        for task in self.scheduled:
            if task.stage == "plot":
                folder = STAGES["plot"].published_in.format(sheet=task.subject.partition("/")[0])
                names, kind = task.arguments["figures"], task.arguments["kinds"][-1]
                files += [f"{layout.REPORT}/{folder}{name}.{kind}" for name in names]
        return files

    def _data(self, task: Task) -> list[str]:
        """The generated files that a task reads. Its other files must exist."""
        named = task.script.outside if task.script else {}
        for path in task.files.values():
            if ("data", path) in named and not (self._generated(path) or Path(path).exists()):
                raise InputError(
                    f"there is no file '{path}' in the course folder", *named["data", path]
                )
        return [file for path in task.files.values() for file in self._generated(path)]

    def _outputs_in(self, path: str) -> list[str]:
        if not self._rules:
            return []
        path = os.path.relpath(path)
        for place in (path, *map(str, Path(path).parents[:-1])):  # an output may be a directory()
            if any(rule.is_producer(place) for rule in self._rules):
                return [place]
        plain = (
            str(file) for rule in self._rules if not rule.has_wildcards() for file in rule.output
        )
        return [file for file in plain if file.startswith(f"{path}/")]


def _record(receipt: str, folder: str | None, when: float | None = None) -> None:
    """Make a receipt say this folder, or be missing. A new one must not look like new work."""
    path = Path(receipt)
    if folder is None:
        path.unlink(missing_ok=True)
    elif not path.exists() or path.read_text(encoding="utf-8").partition("\n")[0] != folder:
        atomic.write(path, folder.encode())
        os.utime(path, None if when is None else (when, when))
