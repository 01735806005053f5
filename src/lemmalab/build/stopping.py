"""End a run promptly: on Ctrl-C or SIGTERM, and when its work is done."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

INTERRUPTED = "Interrupted. Finished work is kept for the next run."
_PATIENCE = 5  # seconds for Snakemake, which may be asleep between two looks at a cluster's queue

asked = threading.Event()


def on_signal(end_jobs: Callable[[], None], clean_up: Callable[[], None]) -> None:
    """Snakemake waits for running jobs, and takes SIGTERM for itself. So listen beside it."""
    import psutil

    def listen() -> None:
        while (number := os.read(signals, 1)[0]) not in (signal.SIGINT, signal.SIGTERM):
            pass
        asked.set()
        for child in psutil.Process().children():
            with suppress(psutil.Error, ProcessLookupError):
                if os.getsid(child.pid) == os.getsid(0):  # a rule's shell, and not a worker
                    for process in (child, *child.children(recursive=True)):
                        process.terminate()
        if number == signal.SIGTERM:
            os.kill(os.getpid(), signal.SIGINT)
        end_jobs()
        time.sleep(_PATIENCE)
        clean_up()
        leave()

    def drop_timers() -> None:
        """Those of Snakemake's scheduler would keep the process alive for another second."""
        threading.main_thread().join()
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer):
                thread.cancel()

    signals, wakeup = os.pipe()
    os.set_blocking(wakeup, False)
    signal.set_wakeup_fd(wakeup)
    signal.signal(signal.SIGTERM, lambda *_: None)
    for target in (listen, drop_timers):
        threading.Thread(target=target, daemon=True).start()


def leave() -> None:
    print(INTERRUPTED, file=sys.__stderr__, flush=True)
    os._exit(130)
