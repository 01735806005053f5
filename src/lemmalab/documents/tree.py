"""A parsed write-up: the one tree from which both the HTML and the LaTeX are written."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from lemmalab.documents.kinds import is_public

if TYPE_CHECKING:
    from lemmalab.documents.maths.tokens import Macro

Kind = Literal["question", "section", "sheet", "appendix"]


class Written(NamedTuple):
    """A formula as the checker gets it: its author's TeX, with its marks."""

    tex: str
    path: str
    line: int
    macros: tuple[tuple[str, "Macro"], ...] = ()  # those that it uses, as they are defined there
    mark: str = ""  # check, false, given or unchecked; or "", if it is only printed
    name: str = ""  # in its write-up, if it is both printed and marked
    reason: tuple["Node", ...] = ()  # why it is unchecked
    conditions: tuple["Written", ...] = ()  # givens for it alone
    cited: str = ""  # the label of the equation whose TeX a given has taken


class Node(NamedTuple):
    """A block, or a piece of prose. `kind` is one of `kinds.BLOCKS`, markdown-it's name, or:

    math              `text` is TeX, with a `SLOT` for each child: a placeholder or a reference
    display           `text` names its environment, and its children are the next three
    equation, row     a formula like `math`, with a number or with none
    intertext         prose between two rows
    placeholder       `text` is what stands between << and >>, with them
    reference         `text` is a label or a work's key, and `form` says what to print for it
    citation          references to works in one pair of brackets, with the words between them
    footnote          its text, until that moves to the `footnotes` that end its block
    picture           images with a caption, which is its `title`
    listing           `text` is code, and `form` its language
    pseudocode        its children are `step` nodes, whose `text` is their indentation
    file, tikz        a link to a file of the course; the source of a drawing
    declaration       a formula of a `given` block, which has nothing but `written`
    checked           holds a formula whose verdict is shown, in the solutions
    signed, noted     a `math` with only its signs; and its notes, which end the paragraph
    """

    kind: str
    text: str = ""
    children: tuple["Node", ...] = ()
    line: int = 0
    title: tuple["Node", ...] = ()  # of a block or a link; a caption; the tag beside an equation
    label: str = ""  # the author's name for it
    number: tuple["Node", ...] = ()  # as a reference prints it
    anchor: str = ""  # the name by which links reach it
    form: str = ""  # a reference's; a width; an answer's space; a heading's level; a note's name
    points: float | None = None
    written: Written | None = None  # of a display, and of a formula that may be checked


Prose = tuple[Node, ...]
SLOT = "\ufdd0"  # Unicode keeps this code point for a program's own use


@dataclass(frozen=True)
class Header:
    """The front matter, as written."""

    kind: Kind
    label: str = ""
    title: str = ""
    subtitle: str = ""
    credit: str = ""
    due: str = ""
    language: str = ""
    withheld: str = ""  # why students get none of it
    points: float | None = None
    lines: tuple[tuple[str, int], ...] = ()  # where each key stands

    def line(self, key: str) -> int:
        return dict(self.lines).get(key, 1)


@dataclass(frozen=True)
class Writeup:
    path: str
    header: Header
    blocks: Prose
    digest: str = ""  # of the file and the macros that it was read from, if it was

    @property
    def identity(self) -> str:
        return self.digest or repr(self)

    # A run needs few of a long sheet's trees, so each stays pickled until it is used.
    def __getstate__(self) -> dict[str, Any]:
        state = {name: value for name, value in vars(self).items() if name != "blocks"}
        return state if "pickled" in state else state | {"pickled": pickle.dumps(self.blocks)}

    if not TYPE_CHECKING:  # or any name would pass for an attribute

        def __getattr__(self, name):
            if name != "blocks":
                raise AttributeError(name)
            return vars(self).setdefault(name, pickle.loads(self.pickled))


def as_prose(text: str) -> Prose:
    """Plain text as prose."""
    return (Node("text", text),) if text else ()


def walk(nodes: Iterable[Node], public: bool = True) -> Iterator[tuple[Node, bool]]:
    """Every node in reading order, and whether students see it."""
    for node in nodes:
        shown = is_public(node.kind, public)
        yield node, shown
        if node.title or node.children:
            yield from walk(node.title + node.children, shown)


def rewrite(nodes: Prose, change: Callable[[Node, bool], Node], public: bool = True) -> Prose:
    """The prose with each node changed: in reading order, and each before those inside it."""
    changed = []
    for old in nodes:
        shown = is_public(old.kind, public)
        node = old if old.kind == "text" else change(old, shown)
        if node.title or node.children:
            title, children = (rewrite(part, change, shown) for part in (node.title, node.children))
            node = node._replace(title=title, children=children)
        changed.append(node)
    return tuple(changed)


def public_part(nodes: Prose) -> Prose:
    """What students get: the blocks that are listed as public, and nothing else."""
    return tuple(
        node._replace(
            title=public_part(node.title), children=public_part(node.children), written=None
        )
        if node.title or node.children or node.written
        else node
        for node in nodes
        if is_public(node.kind, True)
    )


def parts_of(nodes: Prose) -> list[Node]:
    """Those that share one run of letters: a question's, whether inside its block or after it."""
    inside = (node.children if node.kind == "question" else (node,) for node in nodes)
    return [node for nodes in inside for node in nodes if node.kind == "part"]
