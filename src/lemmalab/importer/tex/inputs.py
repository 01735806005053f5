r"""\input and its like, and the files that are being read."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from lemmalab.errors import InputError
from lemmalab.importer.blocks import Place
from lemmalab.importer.notes import Notes
from lemmalab.importer.tex.files import Files, Unavailable
from lemmalab.importer.tex.tokens import (
    CLOSE,
    OPEN,
    Stream,
    Token,
    Tokens,
    as_comment,
    spell,
    tokenise,
    unread,
    verbatim,
)
from lemmalab.text import MAX_BYTES, read_text

END_OF_FILE = "\5"
# People keep copies of these beside their sheets, and `packages/` says what they mean.
_DISTRIBUTED = re.compile(
    r"exam|fancy(?:hdr|vrb)|algorithm\w*|algpseudocode|natbib|enumitem|comment|listings|mcode|bbm"
    r"|url|hyperref|(?:sub)?(?:caption|figure|fig)|IEEE\w+|llncs|version|answers|physics|booktabs"
)


@dataclass
class Inputs:
    files: Files
    notes: Notes
    _reading: list[Path] = field(default_factory=list)
    _size: int = 0  # of all that has been read

    def enter(self, path: Path, place: Place) -> Tokens:
        if path.resolve() in self._reading:
            raise place.error(f"{path} is \\input from inside itself")
        self._reading.append(path.resolve())
        return [*self._tokens(path, place), Token(END_OF_FILE, place)]

    def leave(self) -> None:
        self._reading.pop()

    def package(self, name: str, token: Token) -> Tokens:
        """Those of the author's own package or class, if there is one of this name."""
        if not _DISTRIBUTED.fullmatch(name):
            try:
                path = self.files.find([name], (".sty", ".cls"), token.place)
                return self._tokens(path, token.place)
            except (Unavailable, InputError) as error:
                if "/" in name or isinstance(error, InputError):
                    self.notes.fail(token.place, str(error), f"{token.text}{{{name}}}")
        return []

    def expand(self, token: Token, stream: Stream, meaning: Callable[[str], str]) -> Tokens:
        if token.text == "\\endinput":
            return rest_of_file(stream)
        options = spell(stream.optional() or [])
        bare = None if stream.peek() == "{" else stream.match(r"\s*([^\s{}\\%\0-\x1f]+)")
        name = bare[1] if bare else meaning(stream.word(token))
        try:
            path = self.files.find([name], (".tex",) * (token.text == "\\input"), token.place)
        except Unavailable as error:
            return [unread(str(error), f"{token.text}{{{name}}}", token.place)]
        if token.text == "\\input":
            return self.enter(path, token.place)
        lines = read_text(path).split("\n")
        code = "\n".join(line for a, b in _ranges(options) for line in lines[a - 1 : b])
        return [verbatim(path.suffix[1:] or "text", f"[{options}]\n{code}", Place(str(path), 1))]

    def _tokens(self, path: Path, place: Place) -> Tokens:
        text = read_text(path)
        self._size += len(text) + 500  # so that empty files count too
        if self._size > MAX_BYTES:
            raise place.error(f"with its inputs, a source may have {MAX_BYTES:,} characters")
        return tokenise(re.sub("[\0-\x08\x0e-\x1f]", "", text), Place(str(path), 1))


def rest_of_file(stream: Stream) -> Tokens:
    """As a comment. The roles that it opens and closes still count."""
    rest: Tokens = []
    while stream.stack and stream.stack[-1].text != END_OF_FILE:
        rest.append(stream.stack.pop())
    return as_comment(rest) + [token for token in rest if token.text[0] in (OPEN, CLOSE)]


def _ranges(options: str) -> list[tuple[int, int | None]]:
    """The first and the last line of each stretch of a listing that is shown."""
    if listed := re.search(r"linerange *= *(\{.*?\}|[^,]*)", options):
        return [(int(a), int(b)) for a, b in re.findall(r"(\d{1,9})-(\d{1,9})", listed[1])]
    first, last = (re.search(rf"{end}line *= *(\d{{1,9}})", options) for end in ("first", "last"))
    return [(int(first[1]) if first else 1, int(last[1]) if last else None)]
