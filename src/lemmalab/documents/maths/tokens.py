"""TeX as a stream of tokens, in which macros are expanded as they are met."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from lemmalab.documents.faults import Fault
from lemmalab.documents.placeholders import PLACEHOLDER

MAX_EXPANSION = 30_000  # tokens that the macros of one formula may give
BUILT_IN = "\0"  # before a command, it means the built-in one, whatever macro now has the name

# White space and comments are one kind of token, which `is_space` tells.
_TOKEN = re.compile(rf"\\[A-Za-z]+|(?:\s|%[^\n]*)+|\\.|#[1-9]|{PLACEHOLDER.pattern}|.", re.S)


@dataclass(frozen=True)
class Macro:
    body: tuple[str, ...]
    arguments: int = 0
    default: tuple[str, ...] | None = None  # of the first argument, if that is optional
    paired: bool = False  # the body is two delimiters, which a star or a [size] stretches
    problem: str = ""  # why it cannot be used
    place: str = ""  # the file and line of its definition


Macros = Mapping[str, Macro]  # by name, with its backslash


def tokenise(tex: str) -> list[str]:
    return _TOKEN.findall(tex)


def is_space(token: str) -> bool:
    return token[0] == "%" or token[0].isspace()


def spell(tokens: list[str] | tuple[str, ...]) -> str:
    """TeX that reads as these tokens."""
    return "".join(" " if is_space(token) else token.lstrip(BUILT_IN) for token in tokens)


class Tokens:
    """The tokens that are left of a text, and the line that has been reached."""

    def __init__(self, tex: str, line: int, macros: Macros) -> None:
        self.stack = tokenise(tex)[::-1]
        self.line = line
        self.macros = macros
        self.spaced = False  # whether white space has been passed over since this was reset
        self.last_macro = ""
        self._expanded = 0

    def fault(self, message: str) -> Fault:
        return Fault(message, self.line)

    def push(self, tokens: list[str]) -> None:
        self.stack += reversed(tokens)

    def skip_space(self) -> None:
        while self.stack and is_space(self.stack[-1]):
            self.line += self.stack.pop().count("\n")
            self.spaced = True

    def written(self) -> str:
        """The next token that is no space, as it stands; "" at the end."""
        self.skip_space()
        return self.stack[-1] if self.stack else ""

    def peek(self, spaces: bool = False) -> str:
        """The next token once macros are expanded; "" at the end."""
        while self.stack:
            token = self.stack[-1]
            if token in self.macros:
                self.expand()
            elif spaces or not is_space(token):
                return token.lstrip(BUILT_IN)
            else:
                self.skip_space()
        return ""

    def take(self) -> str:
        if token := self.peek():
            self.stack.pop()
        return token

    def accept(self, token: str) -> bool:
        """Take the next token if it is this one."""
        if found := self.written() == token:
            self.stack.pop()
        return found

    def group(self, owner: str) -> list[str]:
        """An argument, unexpanded and without its braces."""
        if self.accept("{"):
            return self.until("}", owner)
        if self.written() in ("", "}"):
            raise self.fault(f"{owner} lacks an argument")
        return [self.stack.pop()]

    def optional(self, owner: str) -> list[str] | None:
        return self.until("]", owner) if self.accept("[") else None

    def until(self, end: str, owner: str) -> list[str]:
        """The tokens before the next `end` that is outside braces, which is taken too."""
        tokens: list[str] = []
        depth = 0
        while self.stack and depth >= 0:
            token = self.stack.pop()
            if token == end and not depth:
                return tokens
            depth += (token == "{") - (token == "}")
            tokens.append(token)
        raise self.fault(f"an argument of {owner} is never closed by {end}")

    def expand(self) -> int:
        """Replace the macro that comes next, and return how many tokens follow its expansion."""
        name = self.stack.pop()
        macro = self.macros[name]
        if macro.place:
            self.last_macro = f"{name}, defined at {macro.place}"
        if macro.problem:
            raise self.fault(f"{name}, defined at {macro.place}, {macro.problem}")
        values: list[list[str]] = []
        if macro.paired:
            size = [] if (star := self.accept("*")) else self.optional(name) or []
            values += [["\\left"], ["\\right"]] if star else [size, size]
        elif macro.default is not None:
            given = self.optional(name)
            values.append(list(macro.default) if given is None else given)
        values += [self.group(name) for _ in range(macro.arguments - len(values))]
        after = len(self.stack)
        for token in reversed(macro.body):
            is_parameter = token[0] == "#" and "0" < token[1:] <= str(len(values))
            self.push(values[int(token[1]) - 1] if is_parameter else [token])
            if len(self.stack) - after + self._expanded > MAX_EXPANSION:
                raise self.fault(f"{self.last_macro or name} expands without end, or nearly")
        self._expanded += 1 + len(self.stack) - after
        return after
