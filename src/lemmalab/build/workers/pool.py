"""Hand jobs to workers. Each is a fork of a template, so that a library is imported only once."""

import pickle
import socket
import subprocess
import sys
import threading
from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass, field

from lemmalab.build.task import Failure, Job
from lemmalab.build.workers import environment
from lemmalab.experiment.libraries import QUIET


@dataclass
class _Template:
    process: subprocess.Popen[bytes]
    control: socket.socket
    modules: set[str] = field(default_factory=set)  # that it has been asked to import
    idle: list[tuple[Set[str], socket.socket]] = field(default_factory=list)  # the newest last


class Pool:
    def __init__(self) -> None:
        self._stopped, self._lock = False, threading.Lock()
        self._templates: dict[int, _Template] = {}  # by their threads
        self._workers: list[socket.socket] = []
        self._is_hurried = False

    def prepare(self, modules: Set[str]) -> None:
        """Have these imported while the plan is made, or the scheduler loads."""
        with self._lock:
            template = self._template(1)
            template.idle.append(self._fork(template, modules))

    def hurry(self) -> None:
        """Give the next job to the oldest worker, which is ready now.

        A job imports only what it uses, and the template all that it might use.
        """
        self._is_hurried = True

    def run(self, job: Job) -> Failure | None:
        """Threads may call this at once."""
        try:
            with self._lock:
                if self._stopped:
                    return Failure("the run was stopped")
                template = self._template(job.task.resources.get("threads", 1))
                wanted = set() if self._is_hurried else _shared(job.task.imports)
                self._is_hurried = False
                ready = next((one for one in template.idle if wanted <= one[0]), None)
                template.idle = [one for one in template.idle if one is not ready]
                modules, worker = ready or self._fork(template, wanted)
            worker.sendall(pickle.dumps(job))
            failure: Failure | None = pickle.load(worker.makefile("rb"))
        except (EOFError, ConnectionError):
            return Failure("its worker process was ended")
        with self._lock:
            template.idle.append((modules, worker))
        return failure

    def stop(self) -> None:
        """End the jobs that are running, and refuse any more."""
        with self._lock:
            self._stopped = True
        for template in self._templates.values():
            template.process.kill()
            template.process.wait()
        for worker in self._workers:
            with suppress(OSError):
                worker.shutdown(socket.SHUT_WR)
        for worker in self._workers:
            with suppress(OSError):
                worker.recv(1)  # which returns when it has cleaned up

    def _template(self, threads: int) -> _Template:
        """In a session of its own, so that its workers outlast any kill, to end their jobs."""
        if threads not in self._templates:
            ours, theirs = socket.socketpair()
            with theirs:
                command = [sys.executable, "-P", "-m", "lemmalab.build.workers.template"]
                variables = environment.of_worker(threads)
                process = subprocess.Popen(
                    command, stdin=theirs.fileno(), env=variables, start_new_session=True
                )
            self._templates[threads] = _Template(process, ours)
        return self._templates[threads]

    def _fork(self, template: _Template, modules: Set[str]) -> tuple[Set[str], socket.socket]:
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(template.control, [b"."], [theirs.fileno()])
        ours.sendall(" ".join(_shared(modules) - template.modules).encode() + b"\n")
        template.modules |= _shared(modules)
        self._workers.append(ours)
        return frozenset(template.modules), ours


def _shared(modules: Set[str]) -> set[str]:
    """Those that it is safe to import before a fork."""
    return {name for name in modules if name.partition(".")[0] in QUIET}
