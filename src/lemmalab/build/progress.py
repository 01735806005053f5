"""Show a build's progress: a bar on a terminal, plain lines elsewhere.

Progress is read from the receipts as they appear, so it is the same on a cluster.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

from lemmalab.build.jobs import has_run
from lemmalab.build.task import Task


@contextmanager
def showing(tasks: Sequence[Task], stream: TextIO) -> Iterator[None]:
    stop = threading.Event()
    with (_bar if stream.isatty() else _lines)(len(tasks), stream) as advance:

        def watch() -> None:
            waiting, last = list(tasks), False
            while not last:
                last = stop.wait(0.1 + len(waiting) / 2000)  # gentle on a cluster's file system
                ended = {task: ran for task in waiting if (ran := has_run(task)) is not None}
                for task, ran in ended.items():
                    advance(str(task) if ran else f"({task}: nothing new)")
                waiting = [task for task in waiting if task not in ended]

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            stop.set()
            watcher.join()


@contextmanager
def _lines(total: int, stream: TextIO) -> Iterator[Callable[[str], None]]:
    counts = iter(range(1, total + 1))
    yield lambda task: print(f"[{next(counts)}/{total}] {task}", file=stream, flush=True)


@contextmanager
def _bar(total: int, stream: TextIO) -> Iterator[Callable[[str], None]]:
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=Console(file=stream),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        line = bar.add_task("starting", total=total)
        yield lambda task: bar.update(line, advance=1, description=task)
