"""A draft of a `given` block, from what the prose of a write-up says of its symbols."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from lemmalab.documents.givens import Formula
from lemmalab.documents.maths.tokens import Macros
from lemmalab.documents.parse.mentions import Mention, bare, mentions
from lemmalab.documents.tree import Writeup, Written, walk
from lemmalab.formulas.errors import FormulaError
from lemmalab.formulas.read.declarations import declare
from lemmalab.formulas.read.scope import Scope
from lemmalab.formulas.read.steps import read_steps

_MAX_UNKNOWN = 12  # symbols of one display
_MEMBER = re.compile(r"[^=<>]*?(?:\\(?:in|sim)(?![a-z])|(?::|\\colon)[^=]*\\(?:to|rightarrow))")
_RELATION = re.compile(
    r"[=<>:]|\\(?:[lg]eq?|neq?|in|sim|succ\w*|prec\w*|subseteq|colon\w*)(?![a-z])"
)
_SETS = {
    r"positive integer|natural number": r"\in \mathbb{N}",
    r"non-?negative integer": r"\in \mathbb{N}_0",
    r"integer": r"\in \mathbb{Z}",
    r"positive (?:real|number|constant|scalar)": "> 0",
    r"(?:real|real number|scalar|constant)s?(?: and)?$": r"\in \mathbb{R}",
}
_TRAITS = re.compile(
    r"\b(?:(?:strictly )?(?:convex|concave|increasing|decreasing)|(?:twice )?differentiable"
    r"|symmetric|positive (?:semi-?)?definite|invertible|orthogonal|diagonal|independent|random"
    r"|events?)\b|\bi\.i\.d\."
)


class Line(NamedTuple):
    text: str
    number: int  # in the write-up


@dataclass
class Draft:
    givens: list[Line] = field(default_factory=list)
    definitions: list[Line] = field(default_factory=list)  # displays to mark as {given}
    missing: dict[str, int] = field(default_factory=dict)  # symbols, with their first line
    unreadable: list[Line] = field(default_factory=list)  # with the reason for each
    readable: int = 0
    displays: int = 0


def draft_givens(writeup: Writeup, text: str, macros: Macros, formulas: Sequence[Formula]) -> Draft:
    """`formulas` are those that the write-up has checked or declared already."""
    scope, draft = Scope(macros), Draft()
    for given in dict.fromkeys(one for formula in formulas for one in formula.parts):
        scope = (_declared(scope, given.tex) if given.mark == "given" else None) or scope
    # "f(x) = Ax, where A is a matrix" can be read only in the other order.
    for mention in sorted(mentions(text), key=lambda one: (one.is_display, "=" in one.tex)):
        for tex in _readings(mention):
            if (wider := _declared(scope, tex)) and _is_news(scope, wider, mention, tex):
                lines = draft.definitions if mention.is_display else draft.givens
                lines.append(Line(tex, mention.line))
                scope = wider
    defining, previous = {line.text for line in draft.definitions}, ""
    for node, _ in walk(writeup.blocks):
        if node.kind == "display" and (display := node.written):
            if display.mark in ("", "check", "false") and bare(display.tex) not in defining:
                _try(display, scope, previous, draft)
            previous = display.tex
    return draft


def _readings(mention: Mention) -> Iterator[str]:
    """The formula itself, and what the words beside it add."""
    subject, *relation = (side.strip() for side in _RELATION.split(mention.tex, maxsplit=1))
    is_member = _MEMBER.match(mention.tex)
    if not (mention.cue or is_member):
        return
    is_described = not (mention.is_display or "=" in mention.tex)
    kind = next((text for words, text in _SETS.items() if re.search(words, mention.words)), "")
    if kind and is_described and not is_member:
        yield f"{subject} {kind}"
    if relation:
        yield mention.tex
    for trait in _TRAITS.findall(mention.words) if is_described else ():
        yield f"{subject} \\text{{ {trait}}}"


def _declared(scope: Scope, tex: str) -> Scope | None:
    try:
        return declare(scope, tex)
    except FormulaError:
        return None


def _is_news(scope: Scope, wider: Scope, mention: Mention, tex: str) -> bool:
    """Whether to draft it. A draft that assumed what is to be shown would hide a wrong step."""
    said = [
        *(text for texts in scope.sources.values() for text in texts),
        *(g.tex for g in scope.givens),
    ]
    if tex in said:
        return False
    if tex != mention.tex and "\\text" in tex:
        return True
    new = wider.names.keys() - scope.names.keys()
    redone = {name for name in scope.names if wider.sources.get(name) != scope.sources.get(name)}
    if not redone <= scope.implied:
        return False
    if mention.is_display or "=" in tex:  # a definition, and no case that is being tried
        return mention.cue == "supposes" and bool(new - wider.implied) and wider.defined
    is_narrowing = any(re.search(words, mention.words) for words in _SETS)
    return bool(new or redone) or mention.cue == "supposes" or is_narrowing


def _try(display: Written, scope: Scope, previous: str, draft: Draft) -> None:
    """Note why it cannot be read. A symbol that is left is taken for a number, to find the next."""
    draft.displays += 1
    scope = replace(scope, macros={**scope.macros, **dict(display.macros)})
    for guesses in range(_MAX_UNKNOWN):
        try:
            read_steps(display.tex, scope, previous)
        except FormulaError as error:
            line = display.line + error.line
            unknown = re.match(r"\$(.+?)\$ is not given(?:.*?as in \$(.+?)\$)?", error.reason)
            if not unknown:
                draft.unreadable += [] if guesses else [Line(error.reason, line)]
                return
            draft.missing.setdefault(unknown[1], line)
            if not (guessed := _declared(scope, unknown[2] or f"{unknown[1]} \\in \\mathbb{{R}}")):
                return
            scope = guessed
        else:
            draft.readable += not guesses
            return
