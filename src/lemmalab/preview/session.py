"""The preview's one loop: it takes in saves, verdicts and requests, and tells the browsers.

All that it knows is touched by one thread, the main one. The others only `post` to it.
"""

import gc
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import NamedTuple, TypeVar

from lemmalab.build.watching import saves
from lemmalab.preview.checker import Answer
from lemmalab.preview.draft import Draft, told
from lemmalab.preview.page import Page
from lemmalab.preview.site import Address, Missing, Site

T = TypeVar("T")
_INTERVAL = 0.1  # seconds between looks at a run


class View(NamedTuple):
    """What a browser shows at an address."""

    page: Page | None  # if there has been a good one
    is_old: bool  # it is the last good page, since there is an error
    is_missing: bool
    errors: list[str]
    running: list[str]  # the subjects whose results are being made
    formulas: int  # that have no verdict yet
    is_blocked: bool  # by another run in the course


class Session:
    def __init__(self, assignments: tuple[str, ...]) -> None:
        self._events: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._draft = Draft(assignments, lambda *reply: self.post(partial(self._answered, *reply)))
        self.site = Site(self._draft)
        self.listeners: dict[Callable[[View], None], Address] = {}
        self._good: dict[Address, Page] = {}
        self._views: dict[Address, View] = {}  # those that are current
        self._saved: set[Path] | None = None  # since the course was last read
        self._has_news = False
        self._printed: set[str] = set()
        self._stop = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def post(self, event: Callable[[], object]) -> None:
        """From any thread."""
        self._events.put(event)

    def ask(self, question: Callable[[], T]) -> Future[T]:
        """From any thread. It is answered from the files as they were last saved."""
        future: Future[T] = Future()

        def answer() -> None:
            self._catch_up()
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(question())
                except Exception as error:
                    future.set_exception(error)

        self.post(answer)
        return future

    def run(self) -> None:
        # A plan is many small objects that stay, and looking through them would delay a save.
        gc.set_threshold(200_000)
        self._saved = set()
        looked = 0.0
        while True:
            self._catch_up()
            if time.monotonic() > looked + _INTERVAL:
                self._has_news |= self._draft.tend()
                self._catch_up()
                looked = time.monotonic()
            with suppress(Empty):
                self._events.get(timeout=_INTERVAL)()
                while True:
                    self._events.get_nowait()()

    def listen(self, address: Address, tell: Callable[[View], None]) -> None:
        self.listeners[tell] = address
        tell(self.view(address))

    def view(self, address: Address) -> View:
        if address not in self._views:
            self._views[address] = self._view(address)
            self._print(self._views[address].errors if not self._views[address].is_missing else [])
        return self._views[address]

    def close(self) -> None:
        self._stop.set()
        self._draft.close()
        self._watcher.join()

    def _watch(self) -> None:
        try:
            for paths in saves(lambda: self._draft.inputs, self._stop):
                self.post(partial(self._note, paths))
        except Exception as error:  # a preview that misses saves would mislead
            self.post(partial(_give_up, error))

    def _note(self, paths: set[Path]) -> None:
        self._saved = paths | (self._saved or set())

    def _answered(self, key: str, answer: Answer) -> None:
        self._draft.steps.answered(key, answer)
        self._has_news = True

    def _catch_up(self) -> None:
        if self._saved is not None:
            saved, self._saved, self._has_news = self._saved, None, True
            self._draft.read(saved)
        if self._has_news:
            self._has_news, self._views = False, {}
            for tell, address in self.listeners.items():
                tell(self.view(address))
            shown = (error for view in self._views.values() for error in view.errors)
            self._printed &= {*self._print(self._errors("")), *shown}

    def _view(self, address: Address) -> View:
        draft, fault, is_missing = self._draft, [], False
        try:
            self._good[address] = self.site.page(address)
        except Exception as error:
            fault, is_missing = [told(error)], isinstance(error, Missing)
        sheets = [address.sheet] if address.sheet or not draft.plan else draft.plan.sheets
        running = [
            subject
            for subject, work in draft.work.items()
            if subject.partition("/")[0] in sheets
            and work.tasks[0].stage != "formulas"
            and not draft.reruns.error(subject)
        ]
        return View(
            self._good.get(address),
            bool(fault),
            is_missing,
            list(dict.fromkeys(fault + self._errors(address.sheet))),
            running,
            sum(map(draft.steps.waiting, sheets)),
            draft.reruns.is_blocked,
        )

    def _errors(self, sheet: str) -> list[str]:
        """Of its plan and its jobs; with "", of every sheet's."""
        draft = self._draft
        if draft.error or not draft.plan:
            return [draft.error]
        errors = []
        for name in [sheet] if sheet else draft.plan.sheets:
            own = (subject for subject in draft.work if subject.partition("/")[0] == name)
            errors += [str(draft.plan.errors.get(name, "")), *map(draft.reruns.error, own)]
            errors += draft.steps.errors(name)
        return [*filter(None, errors)]

    def _print(self, errors: list[str]) -> list[str]:
        """Each once, for as long as it lasts."""
        for error in errors:
            if error not in self._printed:
                self._printed.add(error)
                print(f"error: {error}", file=sys.stderr, flush=True)
        return errors


def _give_up(error: Exception) -> None:
    raise OSError(f"the course's files cannot be watched: {error}")
