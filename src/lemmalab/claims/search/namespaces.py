"""Make the libraries that an author's code calls noisy, for the length of one call."""

import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import CellType, FunctionType, MethodType, ModuleType
from typing import Any

from lemmalab.claims.search.noise import Library, Noise

_ABSENT = object()


class Namespaces:
    """The global and enclosed names through which functions and their helpers reach libraries."""

    def __init__(self, functions: tuple[Any, ...], noise: Noise) -> None:
        self._libraries = (sysconfig.get_path("stdlib"), str(Path(__file__).parents[2]), "<frozen")
        self._noise = noise
        self._seen: set[int] = set()
        self._swaps: list[tuple[Callable[[Any], None], Any, Any]] = []  # how, plain, noisy
        self._replace(partial(sys.modules.__setitem__, "math"), sys.modules["math"])
        self._enter(functions)

    @contextmanager
    def noisy(self) -> Iterator[None]:
        for assign, _, noisy in self._swaps:
            assign(noisy)
        try:
            yield
        finally:
            for assign, plain, _ in self._swaps:
                assign(plain)

    def _is_authors(self, value: Any) -> bool:
        if isinstance(value, type):
            return any(map(self._is_authors, _methods(value)))
        file = getattr(value, "__file__", None) if isinstance(value, ModuleType) else None
        file = value.__code__.co_filename if isinstance(value, FunctionType) else file
        return bool(file) and not (
            str(file).startswith(self._libraries) or "-packages/" in str(file)
        )

    def _replace(self, assign: Callable[[Any], None], value: Any) -> None:
        if Library.stands_for(value) and not self._is_authors(value):
            self._swaps.append((assign, value, Library(value, self._noise)))

    def _enter(self, value: Any) -> None:
        if id(value) in self._seen:
            return
        self._seen.add(id(value))
        inside: list[Any] = []
        if isinstance(value, partial):
            inside = [value.func, *value.args, *value.keywords.values()]
        elif isinstance(value, MethodType):
            inside = [value.__func__]
        elif isinstance(value, dict | list | tuple):
            items = value.values() if isinstance(value, dict) else value
            inside = [item for item in items if callable(item)]
        elif not self._is_authors(value):  # but it may be an instance, or wrap a function
            inside = [type(value)] if self._is_authors(type(value)) else []
            inside += (
                [value.__wrapped__] if callable(value) and hasattr(value, "__wrapped__") else []
            )
        elif isinstance(value, type):
            inside = _methods(value)
        elif isinstance(value, ModuleType):
            inside = self._globals(vars(value))
        else:
            inside = self._globals(value.__globals__) + self._cells(value.__closure__ or ())
        for item in inside:
            self._enter(item)

    def _globals(self, names: dict[str, Any]) -> list[Any]:
        if id(names) in self._seen:
            return []
        self._seen.add(id(names))
        values = {name: value for name, value in names.items() if not name.startswith("__")}
        for name, value in values.items():
            self._replace(partial(_assign, names, name), value)
        if "float" not in names:
            self._swaps.append(
                (partial(_assign, names, "float"), _ABSENT, Library(float, self._noise))
            )
        return list(values.values())

    def _cells(self, cells: tuple[CellType, ...]) -> list[Any]:
        filled = [cell for cell in cells if cell != CellType()]
        for cell in filled:
            self._replace(partial(setattr, cell, "cell_contents"), cell.cell_contents)
        return [cell.cell_contents for cell in filled]


def _methods(kind: type) -> list[FunctionType]:
    return [value for value in vars(kind).values() if isinstance(value, FunctionType)]


def _assign(names: dict[str, Any], name: str, value: object) -> None:
    if value is _ABSENT:
        del names[name]
    else:
        names[name] = value
