"""Mistakes in a text, gathered so that one run reports all those of a file."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from lemmalab.errors import InputError

T = TypeVar("T")
Result = TypeVar("Result")

MAX_FAULTS = 50  # past which a file is read no further


class Fault(Exception):
    """A mistake in a text, found by code that does not know the file. See `faults_in`."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line


class Faults:
    """Those found so far in one file."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.found: dict[tuple[int, str], None] = {}
        self.count = 0

    def add(self, message: str, line: int) -> None:
        self.count += 1  # with those that repeat on one line
        if self.count > MAX_FAULTS:
            raise InputError(
                f"{self.error()}\n{self.path}: there are more; reading stopped at {MAX_FAULTS}"
            )
        self.found[line, message] = None

    def has(self, line: int) -> bool:
        return any(found == line for found, _ in self.found)

    @contextmanager
    def caught(self) -> Iterator[None]:
        """Note a `Fault`, and go on after the `with`."""
        try:
            yield
        except Fault as fault:
            self.add(str(fault), fault.line)

    def error(self) -> InputError:
        ordered = sorted(self.found, key=lambda fault: fault[0])
        return InputError("\n".join(str(InputError(m, self.path, line)) for line, m in ordered))


@contextmanager
def faults_in(path: str) -> Iterator[Faults]:
    """Report what is raised or added inside as the user's errors in this file, one a line."""
    faults = Faults(path)
    with faults.caught():
        yield faults
    if faults.found:
        raise faults.error()


def each_checked(check: Callable[[T], Result], files: Iterable[T]) -> list[Result]:
    """The result for each file, or one error that has those of all of them."""
    results, errors = [], {}
    for file in files:
        try:
            results.append(check(file))
        except InputError as error:
            errors[str(error)] = error
    if errors:
        raise InputError("\n".join(errors))
    return results
