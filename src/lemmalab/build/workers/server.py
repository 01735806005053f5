"""Take the jobs of Snakemake's rules into this process, which has the workers.

A `run:` directive would start a new Snakemake for each job, unless every rule of the user's were
made to run in a thread as well.
"""

import os
import shlex
import socketserver
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

COMMAND = 'eval "$LEMMALAB_CLIENT" {output}'  # the same text in every run, so it reruns nothing


class _Server(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True
    request_queue_size = 1024


@contextmanager
def serving(run: Callable[[str], bool]) -> Iterator[None]:
    """Within this, `COMMAND` calls `run` with the job's output, and succeeds if that does."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            succeeded = run(self.rfile.readline().decode().strip())
            with suppress(BrokenPipeError):
                self.wfile.write(b"0" if succeeded else b"1")

    with tempfile.TemporaryDirectory(prefix="lemmalab-") as folder:  # only this user can enter it
        address = f"{folder}/jobs"
        threading.Thread(target=_Server(address, Handler).serve_forever, daemon=True).start()
        client = [sys.executable, "-IS", str(Path(__file__).with_name("client.py")), address]
        os.environ["LEMMALAB_CLIENT"] = shlex.join(["exec", *client])
        yield
