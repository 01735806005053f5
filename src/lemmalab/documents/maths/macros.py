"""Definitions of macros. A body is judged only where it is used."""

import re
from collections.abc import Iterable, MutableMapping
from functools import cache, lru_cache

from lemmalab.documents.faults import faults_in
from lemmalab.documents.inputs import Source
from lemmalab.documents.maths.aliases import ALIASES
from lemmalab.documents.maths.tokens import (
    BUILT_IN,
    Macro,
    Macros,
    Tokens,
    is_space,
    spell,
    tokenise,
)

_LATEX = ("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand")
_XPARSE = ("NewDocumentCommand", "RenewDocumentCommand", "DeclareDocumentCommand")
_OTHERS = ("def", "gdef", "let", "DeclareMathOperator", "DeclarePairedDelimiter")
DEFINING = {f"\\{name}" for name in (*_LATEX, *_XPARSE, *_OTHERS, "DeclarePairedDelimiterX")}
# What a pasted preamble also holds, with the number of its arguments. None defines a command.
_PASSED_OVER = {
    "\\usepackage": 1,
    "\\RequirePackage": 1,
    "\\newtheorem": 2,
    "\\theoremstyle": 1,
    "\\newenvironment": 3,
    "\\renewenvironment": 3,
    **dict.fromkeys(("\\makeatletter", "\\makeatother", "\\global", "$"), 0),
}


def read_macros(sources: Iterable[Source]) -> Macros:
    """The built-in aliases, then these files' macros. A later definition replaces an earlier."""
    return _read(tuple(sources))


@lru_cache(maxsize=4)
def _read(sources: tuple[Source, ...]) -> Macros:
    macros = dict(_aliases())
    for source in sources:
        with faults_in(source.path):
            define_all(source.text, source.path, 1, macros)
    return macros


@cache
def _aliases() -> Macros:
    macros: dict[str, Macro] = {}
    for line in filter(None, ALIASES.split("\n")):
        names, _, body = line.partition(" =")
        count = max(map(int, re.findall("#([1-9])", f"{names} {body}")), default=0)
        macro = Macro(tuple(tokenise(body.strip())), count)
        macros |= {f"\\{name}": macro for name in re.findall("[A-Za-z]+", names)}
    return macros


def define_all(tex: str, path: str, line: int, macros: MutableMapping[str, Macro]) -> None:
    """Add the macros of a text that holds only definitions."""
    tokens = Tokens(tex, line, {})
    while command := tokens.take():
        if command in DEFINING:
            define(command, tokens, path, macros)
        elif command in _PASSED_OVER:
            tokens.accept("*")
            for _ in range(_PASSED_OVER[command]):
                while tokens.optional(command) is not None:
                    pass
                _body(command, tokens)
            tokens.optional(command)
        else:
            forms = r"\newcommand{\name}[arguments]{...} or \DeclareMathOperator{\name}{...}"
            raise tokens.fault(f"expected a definition, such as {forms}, and found '{command}'")


def define(command: str, tokens: Tokens, path: str, macros: MutableMapping[str, Macro]) -> None:
    """Add the macro whose definition `command` has just begun."""
    place = f"{path}:{tokens.line}"
    star = "*" * tokens.accept("*")
    name = spell(tokens.group(command)).strip()
    if not name.startswith("\\"):
        raise tokens.fault(f"{command} needs the name of a command, and found '{name}'")
    match command[1:]:
        case "let":
            tokens.accept("=")
            other = spell(tokens.group(command))
            macro = macros.get(other) or Macro((BUILT_IN + other,), place=place)
        case "DeclareMathOperator":
            body = (BUILT_IN + "\\operatorname", *star, "{", *_body(command, tokens), "}")
            macro = Macro(body, place=place)
        case "DeclarePairedDelimiter" | "DeclarePairedDelimiterX":
            macro = _paired(command, tokens, place)
        case "def" | "gdef":
            macro = _primitive(command, tokens, place)
        case kind if kind in _XPARSE:
            types = spell(tokens.group(command)).replace(" ", "")
            problem = "takes arguments other than m; use \\newcommand" if types.strip("m") else ""
            macro = Macro(_body(command, tokens), len(types), problem=problem, place=place)
        case _:
            count = _count(command, tokens)
            default = tokens.optional(command)
            first = None if default is None else tuple(default)
            macro = Macro(_body(command, tokens), count, first, place=place)
    macros[name] = macro


def macros_used(tex: str, macros: Macros) -> dict[str, Macro]:
    """The macros that this TeX needs, at any depth. The rest may belong to other sheets."""
    used: set[str] = set()
    tokens = set(tokenise(tex))
    while new := (tokens & macros.keys()) - used:
        used |= new
        tokens = {t for name in new for t in (*macros[name].body, *(macros[name].default or ()))}
    return {name: macro for name, macro in macros.items() if name in used}


def _count(command: str, tokens: Tokens) -> int:
    count = spell(tokens.optional(command) or ["0"]).strip()
    if not re.fullmatch("[0-9]", count):
        raise tokens.fault(f"the number of arguments must be from 0 to 9, not '{count}'")
    return int(count)


def _body(command: str, tokens: Tokens) -> tuple[str, ...]:
    """Without its line ends, which are not those of the formula that uses it."""
    body = tokens.group(command)
    tokens.line += "".join(body).count("\n")
    return tuple(" " if is_space(token) else token for token in body)


def _paired(command: str, tokens: Tokens, place: str) -> Macro:
    """Its first two parameters are the sizes of the delimiters, and the author's follow."""
    has_body = command.endswith("X")
    count = _count(command, tokens) if has_body else 1
    left, right = _body(command, tokens), _body(command, tokens)
    written = _body(command, tokens) if has_body else ("#1",)
    inner = (f"#{int(t[1]) + 2}" if re.fullmatch("#[1-7]", t) else t for t in written)
    return Macro(("#1", *left, *inner, "#2", *right), count + 2, paired=True, place=place)


def _primitive(command: str, tokens: Tokens, place: str) -> Macro:
    parameters = []
    while tokens.written() not in ("{", ""):
        parameters.append(tokens.stack.pop())
    is_plain = parameters == [f"#{number + 1}" for number in range(len(parameters))]
    problem = "" if is_plain else "has delimited arguments; use \\newcommand"
    return Macro(_body(command, tokens), len(parameters), problem=problem, place=place)
