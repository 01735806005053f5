"""Tell an author what a script reaches for outside its sandbox, and how to declare it."""

import os
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from subprocess import CalledProcessError
from typing import Any
from urllib.parse import unquote, urlsplit

from lemmalab.build.fingerprint.code import Code
from lemmalab.build.workers import system
from lemmalab.errors import InputError
from lemmalab.experiment.libraries import is_installed
from lemmalab.experiment.tracebacks import course_frames, is_course
from lemmalab.results.artifacts import state_of

_READS = frozenset({"open", "sqlite3.connect", "os.listdir", "os.scandir"})
_PASSES_ON = frozenset({__name__, "os", "collections", "genericpath", "posixpath", "pathlib"})
_NO_INPUT = re.compile(r"/(__pycache__|matplotlibrc$)")


class Guard:
    """`root` is the sandbox; the job may also read these `files` and all in these `folders`."""

    def __init__(self, root: str, code: Code, files: Iterable[str], folders: Iterable[Any]) -> None:
        self.observed: dict[str, str] = {}  # the state of each path that it has asked about
        self.imported: set[str] = set()  # the top-level modules that it has asked for
        self._root, self._code, self._course = root, code, f"{Path.cwd()}/"
        self._files = {os.path.realpath(file) for file in files}
        self._own = tuple(f"{os.path.realpath(folder)}/" for folder in (*folders, *system.ENGINE))
        self._copied = {parent for parent, _, _ in os.walk(root)}
        self._asked: dict[str, tuple[str, InputError]] = {}  # what it was told, by the real path
        self._refused: list[InputError] = []
        self._active = False

    @contextmanager
    def watching(self) -> Iterator[None]:
        """A script that catches the error of a missing input is refused all the same."""
        system.only_read([*self._files, *self._own])
        sys.addaudithook(self._on_event)
        sys.meta_path.insert(0, self)
        os.stat, os.access = self._noting(os.stat), self._noting(os.access)
        environ: Any = type(os.environ)
        environ.__getitem__ = self._checking(environ.__getitem__)
        self._active = True
        try:
            yield
        except Exception as error:
            self._settle()
            self._explain(error)
            raise
        self._settle()

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        """A pickle or a library may import what the script never names."""
        self.imported.add(name.partition(".")[0])

    def _settle(self) -> None:
        self._active = False
        for path, (told, error) in self._asked.items():
            copy = self._root + path
            if copy in self._copied or not os.path.lexists(copy):  # or else the job has made it
                self.observed[path.removeprefix(self._course)] = told
                self._refused += [error] if state_of(path) != told else []
        if self._refused:
            raise self._refused[0] from None

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "pickle.find_class":
            self.find_spec(arguments[0], None)
        if not self._active or event not in _READS or isinstance(arguments[0], int):
            return
        path = os.fsdecode(arguments[0] or ".")
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
            if os.path.realpath(path) in self._files:
                raise InputError(f"would overwrite {Path(path).name}, which is one of its inputs")
            return
        if event == "sqlite3.connect" and path.startswith("file:"):
            path = unquote(urlsplit(path).path)
        is_listing = event in ("os.listdir", "os.scandir")
        if not (
            is_listing and re.search("importlib|zipimport", sys._getframe(1).f_code.co_filename)
        ):
            self._reach(path, reads=is_listing or not os.path.isdir(path))  # noqa: PTH112

    def _noting(self, function: Callable[..., Any]) -> Any:
        @wraps(function)
        def noting(path: Any, *arguments: Any, **options: Any) -> Any:
            if self._active and not isinstance(path, int) and options.get("dir_fd") is None:
                self._reach(os.fsdecode(path), reads=False)
            return function(path, *arguments, **options)

        return noting

    def _reach(self, name: str, reads: bool) -> None:
        self._active = False  # what follows looks at files too
        try:
            path = os.path.abspath(name)  # noqa: PTH100
            real = path.removeprefix(self._root)
            if _NO_INPUT.search(path):
                return
            if real != path:
                is_partial = reads and path in self._copied and not self._is_data(real)
                if is_partial or not os.path.lexists(path):
                    self._asked[real] = "missing", self._error(self._advice(real))
            elif not self._is_readable(path) and (reads or _is_asked_by_course()):
                self._asked[path] = state_of(path), self._error(self._advice(path))
                if reads and os.path.lexists(path):
                    self._refused.append(self._asked[path][1])
                    raise self._refused[-1]
        finally:
            self._active = True

    def _is_data(self, path: str) -> bool:
        return any(
            Path(path).is_relative_to(os.path.normpath(Path(self._course, data)))
            for data in self._code.named("data")
        )

    def _is_readable(self, path: str) -> bool:
        real = os.path.realpath(path)
        if real in self._files or f"{real}/".startswith(self._own) or is_installed(real):
            return True
        within = self._course if real.startswith(self._course) else ""  # which may be in /opt
        return f"{real}/".startswith(tuple(f for f in system.folders() if f.startswith(within)))

    def _checking(self, get: Callable[[Any, str], str]) -> Callable[[Any, str], str]:
        known = {*os.environ, *self._code.named("variable")}

        def checking(environ: Any, name: str) -> str:
            try:
                return get(environ, name)
            except KeyError:
                if self._active and name not in known and _is_asked_by_course():
                    self._refused.append(
                        self._error(
                            f"reads the environment variable {name} in a way that the fingerprint "
                            f'cannot follow: write its name out, as in os.environ.get("{name}")'
                        )
                    )
                raise

        return checking

    def _error(self, message: str) -> InputError:
        frames = traceback.StackSummary.extract(traceback.walk_stack(None), lookup_lines=False)
        for frame in course_frames(frames):
            return InputError(message, frame.filename.removeprefix(self._course), frame.lineno)
        return InputError(message)

    def _advice(self, path: str) -> str:
        name = f"{path}/".removeprefix(self._course).removesuffix("/") or "."
        return (
            f"uses {name}, which is not declared, so a change to it would go unnoticed: "
            f'use the path that ll.data_file("{name}") returns'
        )

    def _explain(self, error: Exception) -> None:
        """Compiled code and other programs are not watched: they only fail to find the file."""
        text = str(error).replace(self._root, "")
        quoted, plain = re.findall(r"'([^']+)'", text), re.findall(r"[^\s'\"(),:\[\]]+", text)
        if isinstance(error, ModuleNotFoundError):
            error.add_note("for a module of the course, use a plain import statement")
        elif isinstance(error, NameError | AttributeError | KeyError) and (
            left_out := {*quoted} & {n for part in self._code.parts.values() for n in part.left_out}
        ):
            name = min(left_out)
            error.add_note(
                f"a job has only the names that its code spells out: add the line `id({name})`"
            )
        elif not isinstance(error, InputError):
            for path in (os.path.normpath(Path(self._course, word)) for word in (*quoted, *plain)):
                if os.path.isfile(path) and not self._is_readable(path):  # noqa: PTH113
                    return error.add_note(f"it {self._advice(path)}")
            if isinstance(error, CalledProcessError):
                error.add_note("a program sees only the files that ll.data_file() declares")


def _is_asked_by_course() -> bool:
    for frame, _ in traceback.walk_stack(sys._getframe(1)):
        name = frame.f_globals.get("__name__", "")
        if _PASSES_ON.isdisjoint((name, name.partition(".")[0])):
            return is_course(frame.f_code.co_filename)
    return False
