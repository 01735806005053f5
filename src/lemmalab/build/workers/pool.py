"""Hand jobs to workers, starting as many as there are jobs at once."""

import contextlib
import pickle
import subprocess
import sys
from collections import defaultdict

from lemmalab.build.task import Failure, Job
from lemmalab.build.workers import environment

_Worker = subprocess.Popen[bytes]


class Pool:
    def __init__(self) -> None:
        self._stopped = False
        self._all: list[_Worker] = []
        self._idle: defaultdict[int, list[_Worker]] = defaultdict(list)  # by their threads

    def prepare(self, modules: frozenset[str]) -> None:
        """Have a worker import these while the plan is made or the scheduler loads."""
        worker = self._idle[1].pop() if self._idle[1] else self._start(1)
        _send(worker, modules)
        self._idle[1].append(worker)

    def run(self, job: Job) -> Failure | None:
        """Threads may call this at once."""
        if self._stopped:
            return Failure("the run was stopped")
        threads = job.task.resources.get("threads", 1)
        try:
            worker = self._idle[threads].pop()
        except IndexError:
            worker = self._start(threads)
        assert worker.stdout
        _send(worker, job)
        try:
            failure: Failure | None = pickle.load(worker.stdout)
        except EOFError:
            return Failure("its worker process was ended")
        self._idle[threads].append(worker)
        return failure

    def stop(self) -> None:
        """End the jobs that are running, and refuse any more."""
        self._stopped = True
        for worker in self._all:
            worker.terminate()
        for worker in self._all:
            worker.wait()

    def _start(self, threads: int) -> _Worker:
        """In a session of its own, so that it is there to end its job however the run is killed."""
        worker = subprocess.Popen(
            [sys.executable, "-P", "-m", "lemmalab.build.workers.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment.of_worker(threads),
            start_new_session=True,
        )
        self._all.append(worker)
        return worker


def _send(worker: _Worker, request: object) -> None:
    assert worker.stdin
    with contextlib.suppress(BrokenPipeError):  # the missing reply tells
        worker.stdin.write(pickle.dumps(request))
        worker.stdin.flush()
