r"""What stands for each \begin and \end, and the environments that are open."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from lemmalab.documents.maths.layouts import NAMES
from lemmalab.importer.blocks import Place
from lemmalab.importer.tex import calls
from lemmalab.importer.tex.declarations import usual_theorem
from lemmalab.importer.tex.definitions import Macro
from lemmalab.importer.tex.inputs import rest_of_file
from lemmalab.importer.tex.standard import standard
from lemmalab.importer.tex.tokens import (
    Token,
    Tokens,
    as_comment,
    spell,
    tokenise,
    unread,
    verbatim,
    with_role,
)

if TYPE_CHECKING:
    from lemmalab.importer.tex.expander import Expander

DRAWINGS = ("tikzpicture", "tikzcd", "circuitikz", "picture", "pspicture", "forest", "asy", "xy")


class _Open(NamedTuple):
    name: str
    place: Place
    end: Tokens


@dataclass
class Environments:
    reader: "Expander"
    _open: list[_Open] = field(default_factory=list)

    @property
    def names(self) -> set[str]:
        return {one.name.rstrip("*") for one in self._open}

    def begin(self, name: str, token: Token) -> Tokens:
        reader, stream = self.reader, self.reader.stream
        token = token._replace(text=f"\\begin{{{name}}}")
        own = reader.macros.own.get(name)
        kind = self._kind(name, own)
        if name == "document":
            reader.in_preamble = False
            return self._opened(name, token, [], [])
        if kind == "hidden":
            return as_comment(stream.environment(name, token))
        if name in reader.setup.verbatim and not own:
            code = "".join(one.text for one in stream.environment(name, token))
            made = [verbatim(reader.setup.verbatim[name], code, token.place)]
            return with_role(kind, token.text, made, token.place) if kind in calls.ROLES else made
        macro = own or self._standard(name, kind)
        if not (macro or kind):
            if name[:1] == "@" or name.rstrip("*") in (*NAMES, *DRAWINGS) or reader.mode != "text":
                return self._opened(name, token, [token], [token._replace(text=f"\\end{{{name}}}")])
            if not reader.names.is_public(name):
                return self._unknown(name, token)
        start, end = calls.environment(name, macro, kind, stream, token)
        if reader.mode == "text":
            start.insert(0, token._replace(text="\\begingroup"))
            end.append(token._replace(text="\\endgroup"))
        is_read = macro and macro.takes_body and kind not in calls.ROLES
        return start + end if is_read else self._opened(name, token, start, end)

    def end(self, name: str, token: Token) -> Tokens:
        at = max((at for at, one in enumerate(self._open) if one.name == name), default=-1)
        if (
            at < 0
            and name in standard("text")
            and not self.reader.macros.kind(name)
            and name != "proof"
        ):
            # TeX complains and goes on, so its author may never have noticed.
            self.reader.notes.fail(
                token.place, "this closes nothing, and is left out", f"\\end{{{name}}}"
            )
            return []
        if at < 0:
            raise token.place.error(f"\\end{{{name}}} closes nothing")
        # Those that its own beginning opened are closed by its own end, which is yet to be read.
        for inner in self._open[at + 1 :]:
            if inner.place != self._open[at].place and inner.name[0] != "@":
                message = f"\\begin{{{inner.name}}} is still open at \\end{{{name}}}, {token.place}"
                raise inner.place.error(message)
        end = [one._replace(place=token.place) for one in self._open.pop(at).end]
        return end + rest_of_file(self.reader.stream) if name == "document" else end

    def by_command(self, token: Token) -> Tokens:
        r"""As in \newenvironment{steps}{\enumerate}{\endenumerate}; empty if it is no such."""
        name = token.text[1:]
        if name.startswith("end") and any(one.name == name[3:] for one in self._open):
            return self.end(name[3:], token)
        return self.begin(name, token) if name in standard("text") or name in NAMES else []

    def check_closed(self) -> None:
        for left in reversed(self._open):
            if left.name != "document" and left.name[0] != "@":
                raise left.place.error(f"\\begin{{{left.name}}} is never closed")

    def _opened(self, name: str, token: Token, start: Tokens, end: Tokens) -> Tokens:
        self._open.append(_Open(name, token.place, end))
        return start

    def _kind(self, name: str, own: Macro | None) -> str:
        """What it holds, by its name or else by how it is made to hide that."""
        reader = self.reader
        kind = reader.macros.kind(name) if reader.mode == "text" or own else ""
        if kind in calls.ROLES or reader.names.is_public(name):
            return kind
        if own and calls.is_hiding(own):
            texts = [token.text for token in own.body]
            if any(reader.names.shows_solutions(t.removeprefix("\\if")) is not None for t in texts):
                return "solution"
            return "doubt" if any(map(reader.switches.starts, texts)) else "hidden"
        if name in reader.setup.optional and not kind:
            return "doubt" if reader.setup.optional[name] else "hidden"
        return kind

    def _standard(self, name: str, kind: str) -> Macro | None:
        reader = self.reader
        if (macro := reader.standard(name)) or kind or name.rstrip("*") in NAMES:
            return macro
        if family := re.search("enumerate|itemize|parts$", name):
            return reader.standard(family[0])
        # The last two are for such as \begin{small}.
        return (
            usual_theorem(name)
            or reader.macros.own.get(f"\\{name}")
            or reader.standard(f"\\{name}")
        )

    def _unknown(self, name: str, token: Token) -> Tokens:
        """It stays whole if it is mostly commands, as a drawing is. Else its text is converted."""
        body = self.reader.stream.environment(name, token)
        texts = [one.text for one in body]
        commands = sum(text[0] == "\\" for text in texts)
        words = sum(text.isalpha() and len(text) > 2 for text in texts)
        shown = token.text
        if commands > words and {"\\item", "\\begin", "\\input", "$"}.isdisjoint(texts):
            shown, body = f"{shown}{spell(body, comments=True)}\\end{{{name}}}", []
        par = tokenise("\\par ", token.place)
        inside = [*par, unread(f"{name} is not known", shown, token.place), *body, *par]
        return with_role("doubt", token.text, inside, token.place)
