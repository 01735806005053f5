r"""The part of TeX that a parser lacks: macros, conditionals, counters and \input."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal

from lemmalab.documents.maths.tokens import BUILT_IN
from lemmalab.errors import InputError
from lemmalab.importer.blocks import Place
from lemmalab.importer.names import Names
from lemmalab.importer.notes import Notes
from lemmalab.importer.tex import calls
from lemmalab.importer.tex.counters import Counters
from lemmalab.importer.tex.declarations import DECLARATIONS, Setup
from lemmalab.importer.tex.definitions import DEFINING, Macro, read_definition
from lemmalab.importer.tex.environments import Environments
from lemmalab.importer.tex.files import Files
from lemmalab.importer.tex.inputs import END_OF_FILE, Inputs
from lemmalab.importer.tex.macros import Macros
from lemmalab.importer.tex.standard import standard
from lemmalab.importer.tex.switches import Switches
from lemmalab.importer.tex.tokens import (
    CLOSE,
    COMMENT,
    OPEN,
    UNREAD,
    Stream,
    Token,
    Tokens,
    has_content,
    spell,
    tokenise,
)

MAX_DEPTH = 100  # of macros that call each other
MAX_TOKENS = 1_000_000  # that macros may give; those of 200 pages give about 50,000

Mode = Literal["text", "maths", "drawing", "package"]


class Expander:
    r"""Gives the tokens that nothing more can be made of. A \begin{name} is one token."""

    def __init__(self, files: Files, names: Names, notes: Notes) -> None:
        self.names, self.notes = names, notes
        self.setup, self.counters, self.macros = Setup(), Counters(), Macros(names)
        self.switches = Switches(self.macros.own, self.counters, names)
        self.inputs, self.environments = Inputs(files, notes), Environments(self)
        self.stream = Stream(self.inputs.enter(files.main, Place(str(files.main), 1)))
        self.mode: Mode = "text"
        self.in_preamble = any(token.text == "\\documentclass" for token in self.stream.stack)
        self.needed: dict[str, str] = {}  # by the formula that is being read
        self.roles: list[str] = []  # each is a kind and its sign
        self._made = 0

    def __iter__(self) -> Iterator[Token]:
        while self.stream.stack:
            token = self.stream.stack.pop()
            first = token.text[0]
            if first in ("\\", BUILT_IN) and (made := self._expand(token)) is not None:
                self._push(made, token)
                continue
            if first == OPEN:
                self.roles.append(token.text[1:])
            elif first == CLOSE:
                del self.roles[-1:]
            elif token.text in ("{", "\\begingroup"):
                self.macros.begin_group()
            elif token.text in ("}", "\\endgroup"):
                self.macros.end_group()
            if first == END_OF_FILE:
                self.inputs.leave()
            elif not self.in_preamble:
                yield token._replace(text=token.text[1:]) if first == BUILT_IN else token
            elif self.mode != "package":
                self._pass_over(token)

    @contextmanager
    def reading(self, mode: Mode) -> Iterator[None]:
        outer, self.mode = self.mode, mode
        yield
        self.mode = outer

    def load(self, name: str, token: Token) -> None:
        """The definitions of the author's own package or class, as far as they can be read."""
        outer, depth = self.stream, len(self.roles)
        self.stream = Stream(self.inputs.package(name, token))
        with self.reading("package"):
            while self.stream.stack and self._made <= MAX_TOKENS:
                with suppress(InputError):  # a package may use all of TeX
                    list(self)
        del self.roles[depth:]
        self.stream = outer

    def standard(self, name: str) -> Macro | None:
        """What a command or an environment means here, if its author has not defined it."""
        inside = self.environments.names
        if self.mode == "drawing":
            tables = []
        elif self.mode == "maths":
            tables = ["maths", "preamble"]
        elif self.in_preamble:
            tables = ["preamble"]
        else:
            tables = ["preamble", *(t for t in ("algorithmic", "algorithm") if t in inside)]
            tables += ["exam", "text"] if {"questions", "parts"} & inside else ["text", "exam"]
        return next((standard(table)[name] for table in tables if name in standard(table)), None)

    def _push(self, tokens: Tokens, call: Token) -> None:
        # Each file counts as one token, since a long source is no fault.
        self._made += 1 + sum(token.depth > 0 for token in tokens)
        if call.depth > MAX_DEPTH or self._made > MAX_TOKENS:
            raise call.place.error(f"{spell([call])} expands without end, or nearly")
        self.stream.push(tokens)

    def _expand(self, token: Token) -> Tokens | None:
        """What is to be read in place of a command; None if it stays."""
        if own := self.macros.own.get(token.text):
            return self._own(own, token)
        token = token._replace(text=token.text.lstrip(BUILT_IN))
        if len(token.text) > 2 and token.text.endswith("}"):
            return None
        if (made := self._primitive(token)) is not None:
            return made
        macro, name = self.standard(token.text), token.text[1:]
        if not macro and (number := self.counters.printed(token.text)):
            return tokenise(number, token.place, token.depth + 1)
        if self.mode != "text" or self.in_preamble:
            return calls.expanded(macro, self.stream, token)[0] if macro else None
        if not macro and token.depth and (made := self.environments.by_command(token)):
            return made
        kind = self.macros.kind(token.text) if not macro or name in self.names.given else ""
        return calls.command(macro, kind, self.stream, token)

    def _own(self, macro: Macro, token: Token) -> Tokens | None:
        if self.mode == "package" and macro.is_own:
            return []
        if self.mode != "text" and (needs := self.macros.needs(macro.name)) is not None:
            self.needed |= needs
            return None
        if self.in_preamble:
            made = calls.expanded(macro, self.stream, token)[0]
            if not token.depth:  # such as \course{Algebra}, for a title that only TeX can set
                typed = [one.text for one in made if not one.depth and not one.is_space]
                self.notes.leave_out(token.place, token.text, " ".join(typed))
            return made
        kind = self.macros.kind(macro.name) if macro.is_own else ""
        if self.mode != "text" and not (kind in calls.ROLES and macro.parameters):
            kind = ""
        return calls.command(macro, kind, self.stream, token, in_text=self.mode == "text")

    def _primitive(self, token: Token) -> Tokens | None:
        text, stream = token.text, self.stream
        if text in ("\\begin", "\\end") and self.mode != "package":
            name = self.macros.meaning(stream.word(token))
            act = self.environments.begin if text == "\\begin" else self.environments.end
            return act(name, token)
        if self.switches.starts(text, stream.peek()):
            return self.switches.expand(token, stream, self.mode == "maths")
        if text in ("\\input", "\\lstinputlisting", "\\endinput"):
            return self.inputs.expand(token, stream, self.macros.meaning)
        if self.mode == "drawing" and not re.match(r"\\(?:@|arabic)", text):
            return None  # TeX reads a drawing's own definitions
        if DEFINING.fullmatch(text):
            macro = read_definition(token, stream, self.macros.own)
            if not self.switches.define(macro):
                self.macros.define(macro, token, self.branch)
            if token.depth and not self.in_preamble:
                self.switches.state.add(macro.name)
            return []
        return DECLARATIONS[text[1:]](self, token) if text[1:] in DECLARATIONS else None

    @property
    def branch(self) -> str:
        """The role of the switch's branch that is being read, with its sign; or ""."""
        branches = [role for role in self.roles if re.search(r" \\(?:if|not|@if|unless)", role)]
        private = (role for role in branches if not role.startswith("students"))
        return next(private, "".join(branches[-1:]))

    def _pass_over(self, token: Token) -> None:
        """Something in the preamble that defines nothing."""
        if token.text[0] == COMMENT:
            self.macros.note_comment(token.text)
            self.notes.leave_out(token.place, "a comment in the preamble", token.text[1:])
        elif token.text[0] == UNREAD:
            self.notes.fail(token.place, *token.text[1:].split("\n", 1))
        elif re.fullmatch(r"\\\w+", token.text):
            text: Tokens = []
            while (bracket := self.stream.peek()) in ("{", "["):
                text += self.stream.optional("{}" if bracket == "{" else "[]") or []
                text += tokenise(" ", token.place)
            if has_content(text) and not token.depth and token.text not in standard("text"):
                self.notes.leave_out(token.place, token.text, spell(text))
