"""Code as lines of coloured pieces, for both formats."""

from functools import cache

# The first that a token's type starts with. The names are Pygments' short ones.
_STYLES = {
    "Token.Keyword": "k",
    "Token.Operator.Word": "k",
    "Token.Name.Function": "nf",
    "Token.Name.Class": "nf",
    "Token.Name.Decorator": "nf",
    "Token.Name.Builtin": "m",
    "Token.Literal.Number": "m",
    "Token.Literal.String": "s",
    "Token.Comment": "c",
}


def highlighted(code: str, language: str) -> list[list[tuple[str, str]]]:
    """Each line as (style, text). The style is "" for plain text, and in an unknown language.

    >>> highlighted("if x:\\n  y", "python")
    [[('k', 'if'), ('', ' x:')], [('', '  y')]]
    """
    lines: list[list[tuple[str, str]]] = [[]]
    for style, text in _pieces(code, language):
        for index, piece in enumerate(text.split("\n")):
            lines += [[]] if index else []
            if piece:
                before = lines[-1].pop()[1] if lines[-1] and lines[-1][-1][0] == style else ""
                lines[-1].append((style, before + piece))
    return lines[: code.count("\n") + 1]


def _pieces(code: str, language: str) -> list[tuple[str, str]]:
    if not language:
        return [("", code)]
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_by_name("python" if "ipython" in language else language, stripnl=False)
    except ClassNotFound:
        return [("", code)]
    return [(_style(kind), text) for kind, text in lexer.get_tokens(code)]


@cache
def _style(kind: object) -> str:
    return next((style for name, style in _STYLES.items() if str(kind).startswith(name)), "")
