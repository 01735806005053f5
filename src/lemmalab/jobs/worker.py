"""A process that imports the libraries once, and then forks for each task that it is sent.

Imports cost a second or two and a fork a few milliseconds. Each task still has a process of its
own, so none can disturb another. Tasks come pickled on stdin; each gets a line of JSON on
stdout, null for success and otherwise the error.
"""

import contextlib
import gc
import json
import os
import pickle
import platform
import signal
import sys
import threading
import time
import traceback
from pathlib import Path

from lemmalab.code import loader
from lemmalab.errors import InputError, describe
from lemmalab.jobs.execute import execute
from lemmalab.jobs.task import Task
from lemmalab.jobs.warm import preload


def serve() -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.set_int_max_str_digits(0)  # an exact fraction in a table can be very long
    gc.disable()  # what is imported here stays, and collecting would copy it into every fork
    with loader.from_source(), contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            request = pickle.load(sys.stdin.buffer)
            if isinstance(request, Task):
                preload(request.code.imports)
                print(json.dumps(_fork(request)), file=replies, flush=True)
            else:
                preload(request)
    os._exit(0)


def _fork(task: Task) -> str | None:
    read_end, write_end = os.pipe()
    if (child := os.fork()) == 0:
        try:
            error = _run(task)
            os.write(write_end, error.encode(errors="replace")[:4000])
            os._exit(bool(error))
        finally:
            os._exit(1)
    os.close(write_end)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    os.set_blocking(read_end, False)  # a process that the task started may hold the other end
    with os.fdopen(read_end, "rb") as pipe:
        error = (pipe.read() or b"").decode(errors="replace")
    if status == 0 and Path(task.seal).exists():
        return None
    ending = f"with status {status}" if status >= 0 else f"by {signal.Signals(-status).name}"
    return error or f"{task.code.script or task.subject}: the process was ended {ending}"


def _run(task: Task) -> str:
    gc.enable()
    threading.Thread(target=_end_with_run, args=[os.dup(0)], daemon=True).start()
    try:
        Path(task.log).parent.mkdir(parents=True, exist_ok=True)
        log = os.open(task.log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(log, 1)
        os.dup2(log, 2)
        print(f"{task} on {platform.node()}, {time.ctime()} UTC")
        execute(task)
        print(f"Done in {time.process_time():.3f} s of processor time")
    except (InputError, OSError) as error:
        return describe(error)
    except Exception as error:
        traceback.print_exc()
        return f"{type(error).__name__}: {error}"
    return ""


def _end_with_run(requests: int) -> None:
    """Nothing is sent during a task, so this read returns only when the run has died."""
    os.read(requests, 1)
    os._exit(1)


if __name__ == "__main__":
    serve()
