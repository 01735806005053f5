"""Expanded tokens to text for the parser, with formulas, code and comments held aside."""

import re
import unicodedata
from collections.abc import Iterator

from pylatexenc.latex2text import get_default_latex_context_db

from lemmalab.documents.maths.commands import TEXT_ACCENTS
from lemmalab.importer.blocks import Place, Span
from lemmalab.importer.tex.expander import Expander
from lemmalab.importer.tex.formulas import CLOSERS, read_formula
from lemmalab.importer.tex.syntax import COMMANDS, OURS, Scanned
from lemmalab.importer.tex.tokens import (
    CLOSE,
    COMMENT,
    OPEN,
    UNREAD,
    VERBATIM,
    Token,
    Tokens,
    has_content,
    spell,
    tokenise,
    unread,
    with_role,
)

_ACCENTS = TEXT_ACCENTS | {"\\k": "\u0328", "\\b": "\u0331"}
_SYMBOLS = get_default_latex_context_db()
_UNITS = "pt|cm|mm|in|em|ex|bp|pc|px|sp|mu|fil+"
_LENGTH = rf"\s*(?:[+-]*\s*[\d.,]+\s*(?:true)?(?:{_UNITS})|-?[\d.]*\s*\\[a-z@]+)"
_GLUE = rf"{_LENGTH}(?:\s*plus{_LENGTH})?(?:\s*minus{_LENGTH})?"
# TeX's own commands, with what follows each, and what they come to.
_PRIMITIVES = {
    r"textwidth|linewidth|columnwidth|hsize": ("", "\\textwidth "),  # as in an image's options
    r"vskip|vglue": (_GLUE, "\\par "),
    r"hskip|kern|raise|lower|hglue": (_GLUE, " "),
    r"[hv]rule": (rf"(?:\s*(?:width|height|depth){_LENGTH})*", "\\par "),
    r"\w*(?:skip|indent|sep|margin|width|height|size|length|offset)": (rf"\s*=?{_GLUE}", ""),
    r"\w*(?:penalty|badness|tolerance|hangafter)": (r"\s*=?\s*-?\d+", ""),
    r"the|else|fi|or|end\w+|advance": ("", ""),
}
_SHORT = 24  # tokens of an argument, past which its text is converted
_GERMAN = dict(zip("aouAOUs", "äöüÄÖÜß", strict=True)) | {"`": "„", "'": "“"}  # after a " there


class Scanner:
    def __init__(self, reader: Expander) -> None:
        self.reader, self.scanned = reader, Scanned()
        self._comments: list[Span] = []

    def scan(self, start: Place) -> Scanned:
        """The document, and then its title and the like, whose macros are known by now."""
        reader = self.reader
        self.scanned.add("", start)
        self._scan()
        if reader.in_preamble:
            raise start.error("\\begin{document} is not here, nor in a file that could be read")
        reader.environments.check_closed()
        for kind, text in list(reader.setup.top.items()):
            for _ in reader.roles:  # a role that runs to the end has no hold on these
                self.scanned.hold(Span("close", "", start))
            reader.roles.clear()
            opening, closing = f"\\@front{{{kind}}}{{", "}"
            reader.stream.push([*tokenise(opening, start, 1), *text, *tokenise(closing, start, 1)])
            self._scan()
        return self.scanned

    def _scan(self) -> None:
        tokens = iter(self.reader)
        for token in tokens:
            if token.text[0] == COMMENT:
                self._comments.append(Span("comment", token.text[1:], token.place))
                continue
            # Between a command and its argument, a comment would be taken for that.
            if token.text not in ("{", "[") and (not token.is_space or token.ends_paragraph):
                self._flush()
            self._token(token, tokens)
        self._flush()

    def _flush(self) -> None:
        for comment in self._comments:
            self.scanned.hold(comment)
        self._comments.clear()

    def _token(self, token: Token, tokens: Iterator[Token]) -> None:
        text, place, scanned = token.text, token.place, self.scanned
        first = text[0]
        if first.isspace():
            scanned.add("\\par " if token.ends_paragraph else "\n" if "\n" in text else " ", place)
        elif text in CLOSERS or (text.startswith("\\begin{") and text[7] != "@"):
            for span in read_formula(token, tokens, self.reader):
                scanned.hold(span)
        elif first in (OPEN, CLOSE):
            kind, _, sign = text[1:].partition(" ")
            scanned.hold(Span("open" if first == OPEN else "close", sign, place, form=kind))
        elif first in (VERBATIM, UNREAD):
            head, newline, body = text[1:].partition("\n")
            kind = "raw" if first == UNREAD else "listing" if newline else "code"
            scanned.hold(Span(kind, body if newline else head, place, form=head))
        elif (
            text == '"'
            and self.reader.setup.language == "de"
            and (letter := self.reader.stream.match(f"[{''.join(_GERMAN)}]"))
        ):
            scanned.add(_GERMAN[letter[0]], place)
        elif first == "\\":
            self._command(token)
        else:
            scanned.add(text, place)

    def _command(self, token: Token) -> None:
        text, place, stream, name = token.text, token.place, self.reader.stream, token.text[1:]
        if name == "color" and self.reader.setup.switched:
            stream.optional()
            colour = stream.word(token)
            self.scanned.add(
                f"\\color{{{'white' if self.reader.setup.switch_in(colour) else colour}}}", place
            )
        elif text.startswith(("\\begin{@", "\\end{@")):
            self.scanned.add(text.replace("@", ""), place)
        elif name in COMMANDS or (name[:1] == "@" and name[1:] in OURS and token.depth):
            self.scanned.add(text.replace("@", "") + " " * (name != "\\"), place)
            stream.push(stream.skip_space())
        elif (character := self._character(token)) is not None:
            self.scanned.hold(Span("text", character, place))
        elif found := next((v for k, v in _PRIMITIVES.items() if re.fullmatch(k, name)), None):
            stream.match(found[0])
            self.scanned.add(found[1], place)
        elif name == "tikz":
            options = stream.optional() or []
            body = stream.group(token) if stream.peek() == "{" else stream.until([";"], token)
            start, middle, end = (
                tokenise(tex, place)
                for tex in ("\\begin{tikzpicture}[", "]", ";\\end{tikzpicture}")
            )
            stream.push([*start, *options, *middle, *body, *end])
        else:
            self._unknown(token)

    def _character(self, token: Token) -> str | None:
        """What a command prints, if it is an accent or a symbol."""
        name, stream = token.text[1:], self.reader.stream
        if token.text in _ACCENTS:
            letter = re.sub(r"[\\{} ]", "", stream.word(token))
            accented = letter[:1] + _ACCENTS[token.text] + letter[1:] if letter else name
            return unicodedata.normalize("NFC", accented)
        if len(name) < 2 and not name.isalpha():
            return name.strip() or " "
        sign = getattr(_SYMBOLS.get_macro_spec(name), "simplify_repl", None)
        if isinstance(sign, str) and sign and "%" not in sign:
            stream.push(stream.skip_space())
            return sign
        return None

    def _unknown(self, token: Token) -> None:
        """It stays as it is, with its arguments as far as they are plain. Any may be an answer."""
        reader, stream, written = self.reader, self.reader.stream, token.text
        if reader.names.is_public(token.text):
            return
        taken: Tokens = []
        while stream.stack and (bracket := stream.stack[-1].text) in ("{", "["):
            opening, closing = brackets = "{}" if bracket == "{" else "[]"
            text = stream.optional(brackets) or []
            is_plain = len(text) <= _SHORT and not any(one.text[0] in f"\\${OPEN}" for one in text)
            if not is_plain and not all(one.depth for one in text):
                group = [token._replace(text="{"), *text, token._replace(text="}")]
                stream.push(with_role("doubt", token.text, group, token.place))
                break
            written += opening + spell(text, comments=True) + closing
            taken += text
        # The inner workings of a definition print nothing that its author typed.
        if token.depth and not any(not one.depth for one in taken):
            reader.notes.leave_out(token.place, "part of a definition", written)
            return
        raw = [unread(f"{token.text} is not known", written, token.place)]
        stream.push(with_role("doubt", token.text, raw, token.place) if has_content(taken) else raw)
