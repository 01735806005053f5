"""A formula or a drawing, taken whole. An answer inside it makes two of it."""

import re
from collections.abc import Iterator

from lemmalab.importer.blocks import PRIVATE, Span
from lemmalab.importer.tex.environments import DRAWINGS
from lemmalab.importer.tex.expander import Expander
from lemmalab.importer.tex.tokens import (
    CLOSE,
    COMMENT,
    OPEN,
    UNREAD,
    Token,
    Tokens,
    spell,
    unread,
    with_role,
)

CLOSERS = {"$": "$", "\\(": "\\)", "\\[": "\\]"}
_BLANK = "\\underline{\\qquad}"


def read_formula(opener: Token, tokens: Iterator[Token], reader: Expander) -> list[Span]:
    """As students may see it; if that is not all, then whole, as a solution; and its comments."""
    name, place, stack = opener.text[7:-1], opener.place, reader.stream.stack
    is_doubled = opener.text == "$" and bool(stack) and stack[-1].text == "$"
    if is_doubled:
        stack.pop()
    kind = "math" if opener.text in ("$", "\\(") and not is_doubled else "display"
    kind = "drawing" if name.rstrip("*") in DRAWINGS else kind
    reader.needed = {}
    with reader.reading("drawing" if kind == "drawing" else "maths"):
        body = _body(opener, tokens, kind, reader)
    if is_doubled:
        reader.stream.accept("$")
    if body[-1].ends_paragraph:  # TeX ends it there too, and its author may never have noticed
        raw = unread("this formula is never closed", spell([opener, *body[:-1]]), place)
        reader.stream.push([*with_role("doubt", f"an open {opener.text}", [raw], place), body[-1]])
        return []
    body = [opener, *body] if name else body[:-1]
    notes = [Span("comment", one.text[1:], one.place) for one in body if one.text[0] == COMMENT]
    shown, whole, hidden = _editions(body, "" if kind == "drawing" else _BLANK)
    made = [Span(kind, spell(one), place, macros=reader.needed) for one in (shown, whole)]
    # Where only its looks change, what they hide is still in the students' file.
    looks = reader.setup.switch_in(made[0].text + "".join(reader.needed.values()))
    if looks or (kind == "drawing" and made[0].text.count(";") == made[1].text.count(";")):
        hidden = re.sub(r"^\w+", "doubt", hidden or looks)
    if not hidden or any(role.startswith(PRIVATE[:2]) for role in reader.roles):
        return [made[bool(hidden)], *notes]
    role, _, sign = hidden.partition(" ")
    opening, closing = Span("open", sign, place, form=role), Span("close", "", place)
    return [made[0], opening, made[1], closing, *notes]


def _body(opener: Token, tokens: Iterator[Token], kind: str, reader: Expander) -> Tokens:
    """With the token that closes it."""
    closer = CLOSERS.get(opener.text) or opener.text.replace("begin", "end", 1)
    body: Tokens = []
    braces = inner = 0
    for token in tokens:
        if token.text == "}" and not braces:
            # TeX complains and goes on, so its author may never have noticed.
            reader.notes.fail(token.place, "this closes nothing, and is left out", "}")
            continue
        body.append(
            token._replace(text=token.text.partition("\n")[2]) if token.text[0] == UNREAD else token
        )
        braces += (token.text == "{") - (token.text == "}")
        if token.text == closer and not (braces or inner):
            return body
        if opener.text != closer and not braces:
            inner += (token.text == opener.text) - (token.text == closer)
        if token.ends_paragraph and kind == "math" and not braces:
            return body
    what = "a { in this formula" if braces else f"this {opener.text}"
    raise opener.place.error(f"{what} is never closed")


def _editions(body: Tokens, blank: str) -> tuple[Tokens, Tokens, str]:
    """For students, and for the solutions; and the role of what only the second has."""
    shown: Tokens = []
    whole: Tokens = []
    roles: list[str] = []
    hidden, has_blank = "", False
    for token in body:
        if token.text[0] == OPEN:
            roles.append(token.text[1:])
            continue
        if token.text[0] == CLOSE:
            del roles[-1:]
            continue
        if token.text[0] == COMMENT:  # its line end stays
            token = token._replace(text="\n" if re.search(r"\n\s*\Z", token.text) else " ")
        private = next((role for role in roles if role.startswith(PRIVATE)), "")
        if not private:
            shown.append(token)
        elif not token.is_space:
            hidden = private
            shown += [token._replace(text=blank)] * bool(blank and not has_blank)
        if not token.is_space:
            has_blank = bool(roles)  # ours, or what the author gives students
        if not any(role.startswith("students") for role in roles):
            whole.append(token)
    return shown, whole, hidden
