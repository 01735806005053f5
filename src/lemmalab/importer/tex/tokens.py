"""A source as tokens that know their file and line, and a stream that reads arguments from them."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from lemmalab.documents.maths.tokens import BUILT_IN
from lemmalab.importer.blocks import Place

OPEN, CLOSE = (
    "\1",
    "\2",
)  # around tokens that have a role; the first is followed by its kind and sign
VERBATIM = "\3"  # before a language, a line end and code
UNREAD = "\4"  # before a reason, a line end and what could not be followed
COMMENT = "%"

_TOKEN = re.compile(
    r"(?P<verbatim>\\begin\s*\{(?P<name>[BL]?[Vv]erbatim\*?|lstlisting|minted|comment|filecontents\*?)\}"
    r"(?!\s*\})(?P<code>.*?)(?:\\end\s*\{(?P=name)\}|(?P<open>\Z)))"
    r"|\\(?:verb\*?|Verb|lstinline(?:\[[^\]\n]*\])?|mintinline(?:\[[^\]\n]*\])?\{[\w+-]*\})"
    r"(?:\{(?!#)(?P<braced>(?:[^{}\n]|\{[^{}\n]*\})*)\}|(?P<bar>[^\sA-Za-z{}\[])(?P<barred>[^\n]*?)(?P=bar))"
    r"|(?P<address>\\(?:url|href)\{[^{}\s%]*+%[^{}\s]*+\})"
    r"|[^\W_]+|\s+|\\[A-Za-z@]+|\\.|%[^\n]*(?:\n[ \t]*+(?!\n))?|#+[1-9]|.",
    re.S,
)
_LOOKAHEAD = 40  # tokens, which is more than any length or test has


class Token(NamedTuple):
    """A command, a word, a sign, a comment or a run of white space."""

    text: str
    place: Place
    depth: int = 0  # how many macros it has come through

    @property
    def is_space(self) -> bool:
        return self.text[0].isspace() or self.text[0] == COMMENT

    @property
    def ends_paragraph(self) -> bool:
        return self.text[0].isspace() and self.text.count("\n") > 1


Tokens = list[Token]


def tokenise(tex: str, place: Place, depth: int = 0) -> Tokens:
    tokens: Tokens = []
    for found in _TOKEN.finditer(tex):
        text = found[0]
        if not found.lastgroup:
            tokens.append(Token(text, place, depth))
        elif found["open"] is not None:
            raise place.error(f"\\begin{{{found['name']}}} is never closed")
        elif found["name"] == "comment":
            tokens.append(Token(COMMENT + found["code"], place, depth))
        elif found["name"]:
            tokens.append(verbatim(found["name"], found["code"], place))
        elif found["address"]:
            tokens += [Token(text[: text.index("{")], place, depth)]
            tokens += tokenise(re.sub(r"\\?%", r"\\%", text[text.index("{") :]), place, depth)
        else:
            tokens.append(Token(VERBATIM + (found["braced"] or found["barred"] or ""), place))
        if "\n" in text:
            place = Place(place.file, place.line + text.count("\n"))
    return tokens


def verbatim(environment: str, body: str, place: Place) -> Token:
    """Code, less the options on its first line."""
    start = re.match(r"(?: *\[((?:[^\]{]|\{[^}]*\})*)\])?(?: *\{([\w+#-]*)\})?[ \t]*\n", body)
    options = start[1] or "" if start else ""
    named = re.search(r"language *= *\{?([\w+]+)", options)
    language = named[1] if named else (start and start[2]) or ""
    caption = re.search(r"(?:caption|title) *= *(?:\{([^}]*)\}|([^,]*))", options)
    code = body[start.end() :] if start else body
    head = f"{language or environment} {(caption[1] or caption[2]) if caption else ''}"
    return Token(f"{VERBATIM}{' '.join(head.split())}\n{code}", place)


def spell(tokens: Iterable[Token], comments: bool = False) -> str:
    """TeX that reads as these tokens."""
    texts = [t.text for t in tokens if t.text[0] not in (OPEN, CLOSE, "" if comments else COMMENT)]
    pieces = (
        text + " " * (after[0].isalpha() and text[-1].isalpha() and "\\" in text[:2])
        for text, after in pairwise([*texts, " "])
    )
    return "".join(pieces).replace(BUILT_IN, "").replace(VERBATIM, "")


def with_role(kind: str, sign: str, tokens: Sequence[Token], place: Place) -> Tokens:
    return [Token(f"{OPEN}{kind} {sign}", place), *tokens, Token(CLOSE, place)]


def unread(reason: str, text: str, place: Place) -> Token:
    return Token(f"{UNREAD}{reason}\n{text}", place)


def as_comment(tokens: Sequence[Token]) -> Tokens:
    """Text that the author typed, and that their own PDF does not show."""
    typed = [token for token in tokens if not token.depth]
    is_text = has_content(typed) or any(token.text[0] == COMMENT for token in typed)
    return [Token(COMMENT + spell(tokens, comments=True), typed[0].place)] if is_text else []


def has_content(tokens: Sequence[Token]) -> bool:
    """Whether they would print a word or a formula, and are more than a length or a name."""
    text = re.sub(
        r"\\(?:[vh]space|rule|label|color|setlength)\*?(?:\{[^{}]*\})+", "", spell(tokens)
    )
    text = re.sub(r"[\d.]+ *(?:cm|mm|in|pt|em|ex|\\[a-z]*(?:width|height|skip))(?![a-z])", "", text)
    return bool(re.search(r"[^\W_]|\$", re.sub(r"\\[A-Za-z@]+", "", text)))


class Stream:
    """The tokens that are left."""

    def __init__(self, tokens: Sequence[Token] = ()) -> None:
        self.stack = list(reversed(tokens))

    def push(self, tokens: Sequence[Token]) -> None:
        self.stack += reversed(tokens)

    def peek(self) -> str:
        """What comes next in this paragraph, past white space and comments."""
        for token in reversed(self.stack):
            if not token.is_space or token.ends_paragraph:
                return token.text
        return ""

    def skip_space(self) -> Tokens:
        """Return the comments among it."""
        passed = []
        while self.stack and self.stack[-1].is_space and not self.stack[-1].ends_paragraph:
            passed.append(self.stack.pop())
        return [token for token in passed if token.text[0] == COMMENT]

    def accept(self, text: str) -> Token | None:
        if self.peek() != text:
            return None
        comments, token = self.skip_space(), self.stack.pop()
        self.push(comments)
        return token

    def single(self, owner: Token) -> Token:
        """One command or one character."""
        comments = []
        while self.stack and self.stack[-1].is_space:
            comments += [token for token in [self.stack.pop()] if token.text[0] == COMMENT]
        if not self.stack:
            raise owner.place.error(f"{spell([owner])} lacks an argument")
        token = self.stack.pop()
        if token.text[0].isalnum() and len(token.text) > 1:
            self.stack.append(token._replace(text=token.text[1:]))
            token = token._replace(text=token.text[0])
        self.push(comments)
        return token

    def group(self, owner: Token) -> Tokens:
        """An argument, without its braces. Where a group ends first, TeX goes on with none."""
        if self.peek() == "}":
            return []
        first = self.single(owner)
        return self.until(["}"], first) if first.text == "{" else [first]

    def word(self, owner: Token) -> str:
        return spell(self.group(owner)).strip()

    def optional(self, brackets: str = "[]") -> Tokens | None:
        first = self.accept(brackets[0])
        return self.until([brackets[1]], first) if first else None

    def until(self, end: Sequence[str], opener: Token) -> Tokens:
        """What comes before the next `end` outside braces, which is taken too."""
        tokens: Tokens = []
        opened = [opener]
        while self.stack and opened:
            token = self.stack.pop()
            if token.text == end[0] and len(opened) == 1 and self._follows(end[1:]):
                return tokens
            if token.text == "{":
                opened.append(token)
            elif token.text == "}":
                opened.pop()
            tokens.append(token)
        last = opened[-1] if opened else opener
        raise last.place.error(f"this {spell([last])} is never closed")

    def _follows(self, texts: Sequence[str]) -> bool:
        found = [token.text for token in self.stack[: -len(texts) - 1 : -1]] == list(texts)
        if found and texts:
            del self.stack[-len(texts) :]
        return found

    def environment(self, name: str, opener: Token) -> Tokens:
        r"""What comes before the \end of this one, unread."""
        tokens: Tokens = []
        depth = 0
        while self.stack:
            token = self.stack.pop()
            if token.text in ("\\begin", "\\end") and (
                found := self.match(rf"\s*\{{{re.escape(name)}\}}")
            ):
                depth += 1 if token.text == "\\begin" else -1
                if depth < 0:
                    return tokens
                tokens += [token, *tokenise(found[0], token.place, token.depth)]
            else:
                tokens.append(token)
        raise opener.place.error(f"\\begin{{{name}}} is never closed")

    def match(self, pattern: str) -> re.Match[str] | None:
        """Take what this pattern matches of the text that comes next."""
        ahead = self.stack[: -_LOOKAHEAD - 1 : -1]
        gap = (" " * (a.text[0] == "\\" and b.text[0].isalpha()) for a, b in pairwise(ahead))
        texts = [token.text + next(gap, "") for token in ahead]
        found = re.match(pattern, "".join(texts))
        left = found.end() if found else 0
        for text in texts:
            if left <= 0:
                break
            token = self.stack.pop()
            if left < len(token.text):
                self.stack.append(token._replace(text=token.text[left:]))
            left -= len(text)
        return found
