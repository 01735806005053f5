"""Quotes, dashes and accents in plain text."""

import re

from lemmalab.documents.maths.characters import command_for
from lemmalab.documents.maths.commands import ACCENTS
from lemmalab.documents.tree import Node, Prose, as_prose

# An option such as --help keeps its hyphens.
_SIGN = re.compile(r"(?<![-<])---(?![->])|(?<=[^\s(<-])--(?![->])|(?<![-<])--(?!\S)|''|[\"']")
_ACCENTED = re.compile(f"([A-Za-zΑ-ω])([{''.join(ACCENTS)}\u0305])(?![\u0300-\u036f])")


def typeset(text: str, before: str) -> Prose:
    r"""Text with curled quotes and real dashes, given the character that comes `before` it.

    A letter with an accent that Unicode has no character for is a symbol, and is set as maths.

    >>> [node.text for node in typeset('"3--5", x\u0304', "")]
    ['“3–5”, ', '\\bar{x}']
    """

    def sign(found: re.Match[str]) -> str:
        last = text[found.start() - 1] if found.start() else before
        opens = not last.strip() or last in '([{–—-"“‘/'
        if found[0] == "''":
            return (
                "”"
                if not opens
                and not re.search(r"\b[a-z]$", text[max(found.start() - 2, 0) : found.start()])
                else "’’"
            )
        return {"---": "—", "--": "–", '"': "”“"[opens], "'": "’‘"[opens]}[found[0]]

    text = _SIGN.sub(sign, text)
    if text.isascii():
        return as_prose(text)
    pieces = _ACCENTED.split(text)
    nodes = [*as_prose(pieces[0])]
    for letter, accent, rest in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        command = ACCENTS.get(accent, "\\bar")
        nodes += [Node("math", f"{command}{{{command_for(letter) or letter}}}"), *as_prose(rest)]
    return tuple(nodes)
