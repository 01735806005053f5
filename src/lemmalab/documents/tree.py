"""A parsed write-up: the one tree from which both the HTML and the LaTeX are written."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from lemmalab.documents.outline import Kind
from lemmalab.errors import InputError

# The students' edition is made of these blocks, and of nothing else.
PUBLIC = ("introduction", "question", "hint")
PRIVATE = ("solution", "erratum", "pitfall", "remark")
EVIDENCE = ("check", "figure")


@dataclass(frozen=True, slots=True)
class Node:
    """A piece of prose. `kind` is markdown-it's name for it, or one of ours:

    math, display  `text` is TeX; once resolved, a display has its labels as `anchor` children
    placeholder    `text` is what stands between << and >>, with them
    eqref, anchor  `text` is an equation's label
    """

    kind: str
    text: str = ""
    children: tuple["Node", ...] = ()
    line: int = 0


Prose = tuple[Node, ...]


@dataclass(frozen=True)
class Block:
    """A `:::` block. The checks and figures nested in it are listed after it."""

    kind: str
    argument: str  # a claim, a figure or a title
    line: int
    body: Prose

    @property
    def public(self) -> bool:
        return self.kind in PUBLIC


@dataclass(frozen=True)
class Header:
    """The front matter."""

    kind: Kind
    label: str
    title: str
    subtitle: str
    credit: str
    points: float | None
    lines: dict[str, int]  # where each key stands


@dataclass(frozen=True)
class Writeup:
    path: str
    header: Header
    blocks: tuple[Block, ...]


class Fault(Exception):
    """A mistake in a text, found by code that does not know the file. See `faults_in`."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line


@contextmanager
def faults_in(path: str) -> Iterator[None]:
    """Report a `Fault` as the user's error in this file."""
    try:
        yield
    except Fault as fault:
        raise InputError(str(fault), path, fault.line) from None


def walk(nodes: Iterable[Node]) -> Iterator[Node]:
    """Every node, in reading order."""
    for node in nodes:
        yield node
        yield from walk(node.children)
