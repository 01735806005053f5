"""A process that checks one formula at a time, with the checker already loaded.

Each is checked in a fork, so that the next request can cut it short.
"""

import gc
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe, wait

from lemmalab.build.stages.formulas import tables_in
from lemmalab.build.workers import environment
from lemmalab.documents.givens import Formula
from lemmalab.errors import InputError, describe
from lemmalab.outcome.printed import Printed
from lemmalab.results.artifacts import Artifact

Answer = Printed | str  # a verdict, or why there is none


class Checker:
    """`tell` is called, from another thread, with the key and the answer of each request."""

    def __init__(self, tell: Callable[[str, Answer], None]) -> None:
        self._tell = tell
        self._start()

    def ask(self, key: str, formula: Formula, tables: Sequence[Artifact]) -> None:
        """A request that has no answer yet is given up."""
        if self._process.poll() is not None:
            self._start()
        self._asked = key
        with suppress(OSError):  # its end is told by `_listen`
            self._connection.send((key, formula, tables))

    def close(self) -> None:
        self._asked = ""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def _start(self) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=theirs.fileno(),
                env=environment.of_worker(1),
                start_new_session=True,
            )
        self._connection, self._asked = Connection(ours.detach()), ""
        threading.Thread(target=self._listen, args=(self._connection,), daemon=True).start()

    def _listen(self, connection: Connection) -> None:
        with suppress(EOFError, OSError):
            while True:
                self._tell(*connection.recv())
        if self._asked:
            self._tell(self._asked, "the checker's process was ended: save again to retry")


def _serve() -> None:
    import lemmalab.formulas.writeups  # noqa: F401
    from lemmalab.formulas.check import check

    sys.set_int_max_str_digits(0)  # as in a job
    check(r"x^2 + 1 \ge 2x", r"x \in \R")  # what is set up on first use is then there for all
    gc.freeze()
    preview = Connection(0)
    with suppress(EOFError, OSError):
        while True:
            key, formula, tables = preview.recv()
            ours, theirs = Pipe(duplex=False)
            if (child := os.fork()) == 0:
                try:
                    theirs.send(_check(formula, tables))
                finally:
                    os._exit(0)
            theirs.close()
            try:
                if ours in wait([ours, preview]):
                    preview.send((key, _received(ours, formula)))
            finally:
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
                ours.close()


def _check(formula: Formula, tables: Sequence[Artifact]) -> Answer:
    from lemmalab.formulas.writeups import check_formulas

    try:
        (printed,) = check_formulas([formula], tables_in(tables))
    except (InputError, OSError) as error:
        return describe(error)
    except Exception as error:
        return _failed(formula, f"{type(error).__name__}: {error}")
    return printed


def _received(connection: Connection, formula: Formula) -> Answer:
    try:
        answer: Answer = connection.recv()
    except EOFError:
        return _failed(formula, "its process was ended")
    return answer


def _failed(formula: Formula, reason: str) -> str:
    return f"{formula.written.path}:{formula.written.line}: the checker failed here: {reason}"


if __name__ == "__main__":
    _serve()
