"""Hand tasks to workers, starting as many as there are tasks at once."""

import contextlib
import json
import os
import pickle
import subprocess
import sys
from collections import deque
from pathlib import Path

from lemmalab.jobs.task import Task

_FAILED = "\nFailed: "
# A result's last bits depend on the number of BLAS threads, and a set's order on the hash seed.
_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    **dict.fromkeys(("VECLIB_MAXIMUM_THREADS", "NUMBA_NUM_THREADS"), "1"),
    # glibc then reuses the memory of NumPy's temporaries, and does not fault it in again each time.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(128 << 20),
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONUNBUFFERED": "1",
    "PYTHONOPTIMIZE": "",
    "MPLBACKEND": "agg",
    "TZ": "UTC",
}


class Pool:
    def __init__(self) -> None:
        self._stopped = False
        self._all: list[subprocess.Popen[bytes]] = []
        self._idle: deque[subprocess.Popen[bytes]] = deque()

    def prepare(self, modules: frozenset[str]) -> None:
        """Start a worker that imports these while the scheduler is still loading."""
        worker = self._start()
        _send(worker, modules)
        self._idle.append(worker)

    def run(self, task: Task) -> str | None:
        """Run a task and return its error, if any. Threads may call this at once."""
        if self._stopped:
            return "the run was stopped"
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = self._start()
        assert worker.stdout
        _send(worker, task)
        if reply := worker.stdout.readline():
            self._idle.append(worker)
        error: str | None = json.loads(reply or '"its worker process was ended"')
        if error:
            with contextlib.suppress(OSError), Path(task.log).open("a", encoding="utf-8") as log:
                log.write(f"{_FAILED}{error}\n")
        return error

    def stop(self) -> None:
        """End the tasks that are running, and refuse any more."""
        self._stopped = True
        for worker in self._all:
            worker.kill()
            with contextlib.suppress(BrokenPipeError):
                assert worker.stdin
                worker.stdin.close()  # which ends its task too

    def close(self) -> None:
        self.stop()
        for worker in self._all:
            worker.wait()

    def _start(self) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-P", "-m", "lemmalab.jobs.worker"]
        pipe = subprocess.PIPE
        worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=os.environ | _ENVIRONMENT)
        self._all.append(worker)
        return worker


def logged_error(task: Task) -> str | None:
    """The error of a task that ran elsewhere."""
    log = Path(task.log)
    text = log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
    _, found, error = text.rpartition(_FAILED)
    return error.strip() if found else None


def _send(worker: subprocess.Popen[bytes], request: object) -> None:
    assert worker.stdin
    with contextlib.suppress(BrokenPipeError):  # the missing reply tells
        worker.stdin.write(pickle.dumps(request))
        worker.stdin.flush()
