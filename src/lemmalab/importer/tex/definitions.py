"""Definitions of commands and environments, and the arguments that each takes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from lemmalab.documents.maths.tokens import BUILT_IN
from lemmalab.importer.tex.tokens import COMMENT, Stream, Token, Tokens, spell, tokenise

_COMMANDS = r"(?:re)?newcommand|providecommand|DeclareRobustCommand|(?:re)?newrobustcmd"
_XPARSE = r"(?:New|Renew|Provide|Declare)(?:Expandable)?Document(Command|Environment)"
_ENVIRONMENTS = r"(?:re)?newenvironment|(?:New|Renew)Environ"
DEFINING = re.compile(
    rf"\\(?:{_COMMANDS}|{_XPARSE}|{_ENVIRONMENTS}|[gex]?def|let"
    r"|DeclareMathOperator|DeclarePairedDelimiterX?)"
)


class Parameter(NamedTuple):
    """As xparse names it: m, o, s, g for an optional group, u up to `marks`, and b for a body."""

    kind: str
    marks: Sequence[str] = "[]"
    default: tuple[Token, ...] = ()


@dataclass(frozen=True)
class Macro:
    """A command, whose name has its backslash; or an environment."""

    name: str
    parameters: tuple[Parameter, ...] = ()
    body: tuple[Token, ...] = ()
    end: tuple[Token, ...] = ()  # of an environment
    written: str = ""  # a definition of it that macros.tex can hold
    is_own: bool = True  # the author's, and not one of `standard`
    prefix: tuple[str, ...] = ()  # what a \def wants before its first argument

    def arguments(self, stream: Stream, call: Token) -> list[Tokens]:
        """One that is left out is its default, or empty."""
        values: list[Tokens] = []
        for text in self.prefix:
            stream.accept(text)
        for kind, marks, default in self.parameters:
            match kind:
                case "m":
                    value: Tokens | None = stream.group(call)
                case "u":
                    value = stream.until(marks, call)
                case "b":
                    value = stream.environment(self.name, call)
                case "s":
                    value = [star] if (star := stream.accept(marks[0])) else None
                case _:
                    value = stream.optional("{}" if kind == "g" else "".join(marks))
            values.append(placed(default, [], call) if value is None else value)
        return values

    @property
    def takes_body(self) -> bool:
        """Whether it is an environment that reads what it holds as an argument."""
        return any(parameter.kind == "b" for parameter in self.parameters)

    def uses(self, index: int) -> bool:
        return any(token.text == f"#{index + 1}" for token in (*self.body, *self.end))


def placed(body: Sequence[Token], values: Sequence[Tokens], call: Token) -> Tokens:
    """A body with its arguments filled in, as if it stood where it is called."""
    tokens: Tokens = []
    for text, _, _ in body:
        if text[0] == "#" and text[1:].isdigit() and int(text[1:]) <= len(values):
            tokens += values[int(text[1:]) - 1]
        else:
            tokens.append(Token(text[text.startswith("##") :], call.place, call.depth + 1))
    return tokens


def read_signature(signature: str, owner: Token) -> tuple[Parameter, ...]:
    """Such as "s O{n} m"."""
    parameters = []
    pattern = r">\{(?:[^{}]|\{[^{}]*\})*\}|(t.|[dDrR]..|[A-Za-z])(?:\{((?:[^{}]|\{[^{}]*\})*)\})?"
    for letters, default in (found for found in re.findall(pattern, signature) if found[0]):
        kind = {"t": "s", "d": "o", "r": "o", "v": "m"}.get(letters[0].lower(), letters[0].lower())
        if kind == "u":
            parameters.append(Parameter(kind, (default,)))
            continue
        marks = letters[1:] or ("*" if kind == "s" else "[]")
        parameters.append(Parameter(kind, marks, tuple(tokenise(default, owner.place))))
    return tuple(parameters)


def read_definition(command: Token, stream: Stream, known: dict[str, Macro]) -> Macro:
    """The one that this command starts."""
    kind = command.text[1:]
    star = "*" if stream.accept("*") else ""
    name = stream.word(command)
    if kind == "let":
        stream.accept("=")
        return _alias(name, stream.single(command), known)
    if kind.endswith("def"):
        return _primitive(name, command, stream)
    if kind == "DeclareMathOperator":
        words = stream.word(command)
        body = tokenise(f"\\operatorname{star}{{{words}}}", command.place)
        return Macro(name, (), tuple(body), written=f"\\{kind}{star}{{{name}}}{{{words}}}")
    if kind.startswith("DeclarePaired"):
        return _paired(name, command, stream)
    if re.fullmatch(_XPARSE, kind):
        parameters = read_signature(stream.word(command), command)
    else:
        count, default = _count(stream, command), stream.optional()
        first = () if default is None else (Parameter("o", default=tuple(default)),)
        parameters = (*first, *[Parameter("m")] * (count - len(first)))
    macro = Macro(name, parameters, _body(stream, command))
    if kind.endswith("Environ"):
        body = [t._replace(text=f"#{count + 1}") if t.text == "\\BODY" else t for t in macro.body]
        stream.optional()
        return Macro(name, (*parameters, Parameter("b")), tuple(body))
    if kind.lower().endswith("environment"):
        return replace(macro, end=_body(stream, command))
    return _with_written(macro)


def _count(stream: Stream, command: Token) -> int:
    count = spell(stream.optional() or []).strip() or "0"
    if not re.fullmatch("[0-9]", count):
        raise command.place.error(f"the number of arguments must be from 0 to 9, not '{count}'")
    return int(count)


def _body(stream: Stream, command: Token) -> tuple[Token, ...]:
    return tuple(token for token in stream.group(command) if token.text[0] != COMMENT)


def _with_written(macro: Macro) -> Macro:
    r"""As a \newcommand, if that can say what it takes."""
    kinds = "".join(parameter.kind for parameter in macro.parameters)
    if not re.fullmatch("o?m*", kinds) or any(p.marks != "[]" for p in macro.parameters):
        return macro
    count = f"[{len(kinds)}]" * bool(kinds)
    default = f"[{spell(macro.parameters[0].default)}]" if "o" in kinds else ""
    body = " ".join(spell(macro.body).split()) + " " * spell(macro.body).endswith("\\ ")
    return replace(macro, written=f"\\newcommand{{{macro.name}}}{count}{default}{{{body}}}")


def _alias(name: str, other: Token, known: dict[str, Macro]) -> Macro:
    if (macro := known.get(other.text)) and macro.is_own:
        return replace(macro, name=name, written=macro.written.replace(macro.name, name, 1))
    body = other._replace(text=BUILT_IN + other.text) if other.text[0] == "\\" else other
    return Macro(name, body=(body,), written=f"\\let{name}{other.text}" * (body is not other))


def _primitive(name: str, command: Token, stream: Stream) -> Macro:
    ends: list[list[str]] = [[]]
    while stream.stack and stream.stack[-1].text != "{":
        token = stream.stack.pop()
        if token.text[0] == "#":
            ends.append([])
        elif token.text[0] != COMMENT:
            ends[-1].append(token.text)
    prefix, *ends = [[text for text in end if text.strip()] for end in ends]
    parameters = tuple(Parameter("u", tuple(end)) if end else Parameter("m") for end in ends)
    macro = Macro(name, parameters, _body(stream, command), prefix=tuple(prefix))
    return macro if prefix else _with_written(macro)


def _paired(name: str, command: Token, stream: Stream) -> Macro:
    has_body = command.text.endswith("X")
    count = _count(stream, command) if has_body else 1
    left, right, *inside = (stream.word(command) for _ in range(2 + has_body))
    groups = "".join(f"{{{part}}}" for part in (left, right, *inside))
    written = f"{command.text}{{{name}}}{f'[{count}]' * has_body}{groups}"
    middle = re.sub("#([1-7])", lambda n: f"#{int(n[1]) + 2}", inside[0] if inside else "#1")
    body = tokenise(f"\\left{left} {middle}\\right{right} ", command.place)
    return Macro(name, read_signature("so" + "m" * count, command), tuple(body), written=written)
