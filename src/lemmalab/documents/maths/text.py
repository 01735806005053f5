r"""The words inside a formula: \text, a tag, \intertext."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from itertools import groupby

from lemmalab.documents.maths.characters import character_of
from lemmalab.documents.maths.commands import SPACES, TEXT_ACCENTS, TEXT_STYLES
from lemmalab.documents.maths.tokens import Tokens, is_space
from lemmalab.documents.tree import SLOT, Node, Prose

_COMMANDS = {kind: command for command, kind in TEXT_STYLES.items()}
_SWITCHES = {"\\bf": "strong", "\\it": "em", "\\em": "em", "\\tt": "mono", "\\sc": "smallcaps"}
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "'": "’", '"': "”"}
_CHARACTERS = {f"\\{character}": character for character in "&%$#_{}"} | {"\\\\": " "}
_CHARACTERS |= dict.fromkeys(SPACES, " ") | {"\\quad": "\u2003", "\\qquad": "\u2003\u2003"}
_CHARACTERS |= {"\\!": "", "\\/": "", "\\-": "", "\\rm": "", "\\textasciitilde": "~"}
_ESCAPES = {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}


def read_text(tokens: Tokens, maths: Callable[[str], Node], depth: int = 0) -> Prose:
    """The argument that comes next. `maths(end)` reads up to `end`, or one symbol if that is ""."""
    if depth > 10:
        raise tokens.fault("the text in a formula may nest at most 10 deep")
    if not tokens.accept("{"):
        tokens.push([*tokens.group("\\text"), "}"])
    nodes: list[Node] = []
    while (token := tokens.peek(spaces=True)) != "}":
        if not token:
            raise tokens.fault("a { is never closed")
        if token == "{":
            nodes += read_text(tokens, maths, depth + 1)
            continue
        tokens.stack.pop()
        if token in ("$", "\\("):
            nodes.append(maths("$" if token == "$" else "\\)"))
        elif token == "\\text":
            nodes += read_text(tokens, maths, depth + 1)
        elif token in TEXT_STYLES:
            nodes.append(Node(TEXT_STYLES[token], children=read_text(tokens, maths, depth + 1)))
        elif token in _SWITCHES:
            tokens.push(["{", *tokens.until("}", token), "}", "}"])
            nodes.append(Node(_SWITCHES[token], children=read_text(tokens, maths, depth + 1)))
        elif (character := _character(token, tokens)) is not None:
            nodes.append(Node("text", character))
        else:
            tokens.push([token])
            nodes.append(maths(""))
    tokens.stack.pop()
    joined: list[Node] = []
    for is_text, run in groupby(nodes, lambda node: node.kind == "text"):
        same = list(run)
        joined += [Node("text", _joined(node.text for node in same))] if is_text else same
    return tuple(joined)


def as_formula(prose: Prose, styles: tuple[str, ...] = ()) -> Node:
    r"""Prose as one formula, with its maths lifted out of the \text, where math-core has none."""
    tex, slots = "", list[Node]()
    for node in prose:
        if node.kind == "text":
            text = re.sub(r"[\\^~&%$#_{}]", lambda c: _ESCAPES.get(c[0], f"\\{c[0]}"), node.text)
            for command in styles or ("\\text",):
                text = f"{command}{{{text}}}"
            tex += text
        elif node.kind == "math":
            tex += f"{{{node.text}}}"
            slots += node.children
        elif node.kind in ("placeholder", "reference"):
            tex += f"{{{SLOT}}}"
            slots.append(node)
        else:
            style = (_COMMANDS[node.kind],) if node.kind in _COMMANDS else ()
            inner = as_formula(node.children, (*style, *styles))
            tex += inner.text
            slots += inner.children
    return Node("math", tex or "{}", tuple(slots))


def _character(token: str, tokens: Tokens) -> str | None:
    """What a token prints in text, or None if it belongs in maths."""
    if is_space(token):
        tokens.line += token.count("\n")
        return " "
    if token in _CHARACTERS:
        return _CHARACTERS[token]
    if token[0] != "\\":
        return None if token.startswith("<<") else token
    if token in TEXT_ACCENTS:
        letter = "".join(tokens.group(token)).replace("\\i", "i")
        return unicodedata.normalize("NFC", letter + TEXT_ACCENTS[token])
    if character := character_of(f"\\text{{{token}}}"):
        tokens.skip_space()
    return character or None


def _joined(pieces: Iterable[str]) -> str:
    return re.sub("|".join(_LIGATURES), lambda found: _LIGATURES[found[0]], "".join(pieces))
