"""What a call of a command or an environment stands for, given what its name says it holds."""

import re
from dataclasses import replace

from lemmalab.importer.tex.definitions import Macro, placed
from lemmalab.importer.tex.tokens import (
    Stream,
    Token,
    Tokens,
    as_comment,
    has_content,
    spell,
    tokenise,
    with_role,
)

ROLES = ("solution", "rubric", "hint", "doubt")
HIDING = re.compile(
    r"\\(?:comment|setbox|[Cc]ollect@[Bb]ody|@gobble)\b|\{(?:comment|lrbox|white)\}"
)
_MARKER = re.compile(r"\\(?:my)?(?:solution|soln?|answer|ans|l(?:oe|o)sung|proof|pf)", re.I)


def expanded(macro: Macro, stream: Stream, call: Token) -> tuple[Tokens, Tokens]:
    """Its body and its end. An argument that the author's macro drops becomes a comment."""
    values = macro.arguments(stream, call)
    if not values and call.text[-1].isalpha() and spell(macro.body[-1:]) != "\\xspace":
        stream.push(stream.skip_space())
    dropped = (value for at, value in enumerate(values) if macro.is_own and not macro.uses(at))
    comments = [token for value in dropped for token in as_comment(value)]
    return placed(macro.body, values, call) + comments, placed(macro.end, values, call)


def command(
    macro: Macro | None, kind: str, stream: Stream, call: Token, in_text: bool = True
) -> Tokens | None:
    """None if it is not known."""
    if kind in ROLES and macro and macro.parameters:
        texts = _joined(macro.arguments(stream, call), call, "\\par " if in_text else " ")
        return with_role(kind, call.text, texts, call.place)
    if kind == "hint" and not macro:
        text = stream.optional("{}")
        return with_role(kind, call.text, text, call.place) if text else _tex("\\par Hint: ", call)
    if in_text and _is_marker(macro, kind, stream, call):
        kind = "marker"
    if kind in ("marker", "question", "part") and not (macro and _has_own_place(macro)):
        start = _tex(f"\\@start{{{kind}}}{{{call.text[1:]}}}{{}}", call)
        if macro:
            return start + expanded(macro, stream, call)[0]
        return start if kind == "marker" else start + _heading(stream, call)
    return expanded(macro, stream, call)[0] if macro else None


def environment(
    name: str, macro: Macro | None, kind: str, stream: Stream, call: Token
) -> tuple[Tokens, Tokens]:
    r"""What stands for its \begin, and for its \end."""
    if kind in ROLES:
        if macro and macro.takes_body:
            macro = replace(macro, parameters=macro.parameters[:-1])
        values = macro.arguments(stream, call) if macro else []
        values = values or [_adjacent(stream, "[]"), _adjacent(stream, "{}")]
        # A title such as "Solution" would only repeat the block's own.
        values = [v for v in values if not re.fullmatch(r"(?i)\W*(solution|answer)?\W*", spell(v))]
        par = _tex("\\par ", call)
        opening, closing = with_role(kind, call.text, [], call.place)
        return [*par, opening, *_joined(values, call, "\\par "), *par], [*par, closing]
    start, end = expanded(macro, stream, call) if macro else (_heading(stream, call), [])
    if kind in ("question", "part") and not (macro and _has_own_place(macro)):
        start = _tex(f"\\begin{{@holder}}{{{kind}}}{{{name}}}", call) + start
        end += _tex("\\end{@holder}", call)
    return start, end


def is_hiding(macro: Macro) -> bool:
    """Whether an environment is made to swallow what it holds."""
    return bool(HIDING.search(spell(macro.body)))


def _is_marker(macro: Macro | None, kind: str, stream: Stream, call: Token) -> bool:
    """Whether it heads a solution. Of one that is not defined, the end cannot be known."""
    if macro:
        return kind in ROLES and bool(_MARKER.fullmatch(call.text))
    return bool(_MARKER.fullmatch(call.text)) or (kind in ROLES and stream.peek() == "{")


def _has_own_place(macro: Macro) -> bool:
    """Whether it is an item of a list around it, or goes by way of another question."""
    body = spell(macro.body)
    is_item = re.search(r"\\item(?![A-Za-z])", body) and not re.search(r"list|\\begin", body)
    return bool(is_item or re.search(r"\\(?:(?:titled)?question|(?:sub)?part)(?![A-Za-z])", body))


def _adjacent(stream: Stream, brackets: str) -> Tokens:
    is_next = bool(stream.stack) and stream.stack[-1].text == brackets[0]
    return (stream.optional(brackets) or []) if is_next else []


def _heading(stream: Stream, call: Token) -> Tokens:
    """Of a question whose definition is not at hand."""
    values = [_adjacent(stream, brackets) for brackets in ("[]", "{}", "{}", "[]")]
    if options := dict(re.findall(r"(\w+) *= *(\{.*?\}|[^,]*)", spell(values[0]))):
        title = options.get("title") or options.get("subtitle") or options.get("name", "")
        points = f" ({options['points']} points)" if "points" in options else ""
        label = f"\\label{{{options['label'].strip('{}')}}}" if "label" in options else ""
        values[0] = _tex(title + points + label, call)
    text = _joined(values, call, " ")
    return [*_tex("\\@heading{9}{}{", call), *text, *_tex("}", call)] if text else []


def _joined(values: list[Tokens], call: Token, between: str) -> Tokens:
    """The arguments that are more than a length or a star."""
    tokens: Tokens = []
    for value in values:
        if has_content(value) or re.fullmatch(r"(?s)\D*\\\D*", spell(value)):
            tokens += [*_tex(between * bool(tokens) + "{", call), *value, *_tex("}", call)]
        else:
            tokens += as_comment(value)
    return tokens


def _tex(tex: str, call: Token) -> Tokens:
    return tokenise(tex, call.place, call.depth + 1)
