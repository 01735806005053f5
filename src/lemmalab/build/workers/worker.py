"""A process that forks for each job that it is sent, and watches over it.

Jobs come pickled on stdin, which is a socket, and each gets its failure or None in reply. When the
socket closes the run is over, and the job is ended with it.
"""

import gc
import os
import pickle
import platform
import select
import signal
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import psutil

from lemmalab.build.task import Failure, Job
from lemmalab.build.workers.execute import execute
from lemmalab.errors import InputError, describe

_LOG_START, _LOG_END = 1_000_000, 100_000  # the bytes of a job's output that are kept
_INTERVAL = 0.1  # seconds between looks at a job


def serve() -> None:
    signal.signal(signal.SIGTERM, _leave)
    with suppress(pickle.UnpicklingError):
        while True:
            os.write(0, pickle.dumps(_attempt(pickle.load(sys.stdin.buffer))))


def _leave(*_: object) -> None:
    """By way of the clean-up of the job."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise EOFError


def _attempt(job: Job) -> Failure | None:
    try:
        Path(job.task.log).parent.mkdir(parents=True, exist_ok=True)
        with (
            tempfile.TemporaryDirectory(prefix="lemmalab-", ignore_cleanup_errors=True) as folder,
            Path(job.task.log).open("wb", buffering=0) as log,
        ):
            reply, (output, into) = Path(folder, "reply"), os.pipe()
            if (child := os.fork()) == 0:
                try:
                    os.setsid()
                    signal.signal(signal.SIGTERM, signal.SIG_DFL)
                    for source, stream in (
                        (os.open(os.devnull, os.O_RDONLY), 0),
                        (into, 1),
                        (into, 2),
                    ):
                        os.dup2(source, stream)
                    reply.write_bytes(pickle.dumps(_run(job, Path(folder).resolve())))
                finally:
                    os._exit(0)
            os.close(into)
            ending = _watch(job, child, output, log)
            failure: Failure | None = pickle.loads(reply.read_bytes()) if reply.exists() else ending
            return failure
    except OSError as error:
        return Failure(describe(error))


def _run(job: Job, scratch: Path) -> Failure | None:
    gc.enable()
    try:
        print(f"{job.task} on {platform.node()}, {time.ctime()} UTC")
        execute(job, scratch)
        print(f"Done in {time.process_time():.3f} s of processor time")
    except (InputError, OSError) as error:
        return Failure(describe(error), is_certain=isinstance(error, InputError))
    except Exception as error:
        traceback.print_exc()
        return Failure(f"{job.task.subject}: {type(error).__name__}: {error}")
    return None


def _watch(job: Job, child: int, output: int, log: BinaryIO) -> Failure:
    """Keep a job's log and its limits until it ends, and say how it ended."""
    start, size, last, status, reason = time.monotonic(), 0, b"", None, None
    try:
        while status is None:
            ready = select.select([0, output], [], [], _INTERVAL)[0]
            if 0 in ready:
                _leave()
            if chunk := os.read(output, 1 << 16) if ready else b"":
                log.write(chunk[: max(_LOG_START - size, 0)])
                last = (last + chunk[max(_LOG_START - size, 0) :])[-_LOG_END:]
                size += len(chunk)
            elif (ended := os.waitpid(child, os.WNOHANG))[0]:
                status = os.waitstatus_to_exitcode(ended[1])
            elif ready:
                time.sleep(0.0005)  # it has closed its output, and is about to end
            if status is None and (reason := reason or _excess(job, child, start)):
                os.kill(child, signal.SIGKILL)
    finally:
        os.close(output)
        _end_group(child, is_running=status is None)
    left_out = size - _LOG_START - len(last)
    log.write(f"\n[{left_out:,} bytes are left out]\n".encode() * (left_out > 0) + last)
    name = os.path.relpath(job.task.script.path) if job.task.script else job.task.subject
    how = f"with status {status}" if status >= 0 else f"by {signal.Signals(-status).name}"
    return Failure(f"{name}: {reason or f'the process was ended {how}'}", is_certain=bool(reason))


def _excess(job: Job, child: int, start: float) -> str | None:
    limits, used = job.task.resources, {"runtime": (time.monotonic() - start) / 60}
    if "mem_mb" in limits:
        with suppress(psutil.Error):
            used["mem_mb"] = sum(process.memory_info().rss for process in _family(child)) / 1e6
    for name in (name for name in used if used[name] > limits.get(name, used[name])):
        key = f"resources.{job.task.subject.replace('/', '.')}.{name}"
        return f"stopped, since it needs more than {key} allows, which is {limits[name]}"
    return None


def _family(child: int) -> list[psutil.Process]:
    return [psutil.Process(child), *psutil.Process(child).children(recursive=True)]


def _end_group(child: int, is_running: bool) -> None:
    """What a job started gets a moment to clean up, as joblib's processes do."""
    if is_running:
        for process in _family(child):
            with suppress(psutil.Error):
                process.kill()
        os.waitpid(child, 0)
    with suppress(ProcessLookupError, PermissionError):
        for _ in range(10):
            os.killpg(child, signal.SIGTERM)
            time.sleep(_INTERVAL / 2)
        os.killpg(child, signal.SIGKILL)
