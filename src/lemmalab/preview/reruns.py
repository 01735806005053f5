"""Have the workflow make the results that are missing, in a process behind the preview."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, NamedTuple

from lemmalab.build.jobs import logged_error
from lemmalab.build.plan.course import Plan
from lemmalab.build.request import Request
from lemmalab.build.stages import STAGES
from lemmalab.build.task import Task
from lemmalab.results import lock

_COMMAND = (sys.executable, "-P", "-m", "lemmalab", "preview-run")
_HANDING_OVER = 1  # seconds in which a command that was waiting takes the course's lock
_PATIENCE = 10  # seconds for a run to end once it is asked to


class Work(NamedTuple):
    """What one experiment or write-up lacks."""

    tasks: Sequence[Task]
    state: str  # changes with all that another attempt could depend on
    data: str  # changes when a file that they read is saved


@dataclass
class _Run:
    process: subprocess.Popen[bytes]
    output: IO[bytes]
    work: dict[str, Work]  # by subject, less those that are done
    began: float
    occasion: str
    is_stopped: bool = False
    is_overtaken: bool = False  # by a save, so that it may have planned something else


class Reruns:
    def __init__(self) -> None:
        self._run: _Run | None = None
        self._request, self._occasion, self._not_before = Request(), "", 0.0
        self._wanted: Mapping[str, Work] = {}
        self._failed: dict[str, tuple[str, str]] = {}  # by subject: its state, and the error
        self.confirmed = ""  # the last occasion on which the course's own rules all ran
        self.is_blocked = False

    def want(self, work: Mapping[str, Work], plan: Plan, occasion: str) -> None:
        """`work` is all that a plan lacks, by subject.

        In a course with rules of its own, `occasion` changes with anything that they may read.
        """
        self._wanted, self._request, self._occasion = work, plan.request, occasion
        self._failed = {
            subject: failure
            for subject, failure in self._failed.items()
            if subject in work or subject.partition("/")[0] in plan.errors
        }
        if not (run := self._run):
            return
        is_wasted = False
        for subject, old in list(run.work.items()):
            if subject.partition("/")[0] in plan.errors and subject not in work:
                continue
            new = work.get(subject, Work((), "", old.data))
            left = {task.name for task in old.tasks} & {task.name for task in new.tasks}
            if left and new.data == old.data:
                run.work[subject] = old._replace(tasks=[t for t in old.tasks if t.name in left])
            else:
                del run.work[subject]
                is_done = not left and any(task.name in plan.planner.tasks for task in old.tasks)
                is_wasted |= _simulates(old) and not is_done
        has_news = not self._untried().keys() <= run.work.keys()
        if is_wasted or (has_news and not (occasion or any(map(_simulates, run.work.values())))):
            self._stop()

    def saved(self) -> None:
        if self._run:
            self._run.is_overtaken = True

    def tend(self) -> bool:
        """Note what has failed or ended. Is there any news?"""
        if not (run := self._run):
            return False
        has_ended, before = run.process.poll() is not None, dict(self._failed)
        for subject, work in run.work.items() if not run.is_stopped else ():
            if error := _error_of(work, run.began):
                self._failed[subject] = work.state, error
        if lock.give_way():
            self._stop()
            self._not_before = time.monotonic() + _HANDING_OVER
        if has_ended:
            self._end(run)
        return has_ended or self._failed != before

    def start(self) -> bool:
        """Begin a run if one is called for, and can begin. Is there any news?"""
        was_blocked, work = self.is_blocked, {} if self._run else self._untried()
        self.is_blocked = bool(work) and (time.monotonic() < self._not_before or lock.is_held())
        if work and not self.is_blocked:
            replace(self._request, subjects=tuple(work)).send()
            lock.give_way()  # to no one: whoever asked before has had the lock
            output, began = tempfile.TemporaryFile(), time.time()  # noqa: SIM115
            process = subprocess.Popen(
                _COMMAND,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
            self._run = _Run(process, output, work, began, self._occasion)
        return self.is_blocked != was_blocked

    def error(self, subject: str) -> str:
        state, error = self._failed.get(subject, ("", ""))
        return error if subject in self._wanted and self._wanted[subject].state == state else ""

    def close(self) -> None:
        if self._run:
            self._stop()
            with suppress(subprocess.TimeoutExpired):
                self._run.process.wait(_PATIENCE)
            self._run.process.kill()
            self._run.process.wait()

    def _untried(self) -> dict[str, Work]:
        return {subject: work for subject, work in self._wanted.items() if not self.error(subject)}

    def _stop(self) -> None:
        if self._run and not self._run.is_stopped:
            self._run.is_stopped = True
            self._run.process.terminate()

    def _end(self, run: _Run) -> None:
        """Work that is still missing in the same state has failed, so it is not tried for ever."""
        self._run = None
        with run.process, run.output:
            output = os.pread(run.output.fileno(), 1 << 24, 0).decode(errors="replace")
        if run.is_stopped or lock.BUSY in output:
            return
        lines = (line for line in output.splitlines() if not line.startswith("["))
        said = "\n".join(line.removeprefix("error: ") for line in lines).strip()
        explained = {s for s, work in run.work.items() if self._failed.get(s, "-")[0] == work.state}
        has_rule_failed = re.search(r"^(Error in |\w+Exception\b)", output, re.MULTILINE)
        if (explained or not run.process.returncode) and not has_rule_failed:
            self.confirmed = run.occasion
        if run.is_overtaken and run.process.returncode != 1:  # a rule's output looks like a save
            return
        for subject in run.work.keys() - explained:
            why = said or f"{subject} has no result after its run: start the preview again"
            self._failed[subject] = run.work[subject].state, why


def _simulates(work: Work) -> bool:
    """Stopping such work may lose a great deal."""
    return any(STAGES[task.stage].simulates or task.folds for task in work.tasks)


def _error_of(work: Work, since: float) -> str | None:
    batches = (batch for merge in work.tasks if merge.folds for batch in merge.needs)
    for task in (*batches, *work.tasks):
        with suppress(FileNotFoundError):
            if Path(task.log).stat().st_mtime >= since and (error := logged_error(task)):
                return error
    return None
