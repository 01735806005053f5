"""Text and Unicode spelled for pdflatex, so that each character prints as itself."""

import re
import unicodedata
from functools import cache

_SPECIAL = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "'": r"\textquotesingle{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    # After a line break or an \item, a bracket would start an option.
    "[": "{[}",
    "]": "{]}",
    "\xa0": "~",
    "\u200b": r"\hspace{0pt}",
    "\t": " ",
    "\r": " ",
}
# T1 fonts would join -- into a dash and ,, into a quotation mark.
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=,)(?=,)|(?<=[!?‘])(?=‘)|(?<=’)(?=’)|(?<=–)(?=-)")
_NOT_PLAIN = re.compile(r"[^ -~\n]|[&%$#_{}\\~^<>'\"`\[\]]")
_KNOWN_TO_LATEX = "‘’“”„–—…€«»§¶©£¡¿°"
_LATIN_LOOKALIKES = str.maketrans("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo")
_SCRIPTS = {"<super>": "^", "<sub>": "_"}


def escape_text(text: str) -> str:
    r"""Text in which nothing is a command.

    >>> print(escape_text("Grönwall: 5% of δ ≤ x_1"))
    Grönwall: 5\% of \ensuremath{\delta} \ensuremath{\leq} x\_1
    """
    # A path or a hash can be wider than a column. A zero-width space lets it break.
    text = re.sub(r"[^ \n]{30,}", lambda word: "\u200b".join(re.findall(".{1,8}", word[0])), text)
    text = _NOT_PLAIN.sub(lambda match: _SPECIAL.get(match[0]) or _symbol(match[0]), text)
    return _LIGATURE.sub("{}", text)


def escape_maths(tex: str) -> str:
    """A formula in which no Unicode symbol is left bare."""
    return re.sub(r"[^\0-~]", lambda match: _maths_symbol(match[0]), tex)


def escape_bookmark(text: str) -> str:
    """Text for a bookmark, which hyperref can give any character by its number."""
    text = unicodedata.normalize("NFKC", text)
    return re.sub(r"[^A-Za-z0-9 .,:;()]", lambda c: rf'\unichar{{"{ord(c[0]):04X}}}', text)


def _maths_symbol(character: str) -> str:
    spelled = _symbol(character)
    return spelled if spelled.startswith(r"\ensuremath") else rf"\text{{{spelled}}}"


@cache
def _symbol(character: str) -> str:
    """TeX for a character; failing that the character, which pdflatex then names in its error."""
    name = unicodedata.name(character, "")
    if character in _KNOWN_TO_LATEX or (name.startswith("LATIN") and character < "\u0180"):
        return character
    if unicodedata.category(character) in ("Zs", "Cc"):
        return " "
    form, *parts = unicodedata.decomposition(character).split() or [""]
    if form in _SCRIPTS:
        base = escape_text(unicodedata.normalize("NFKC", character))
        return rf"\ensuremath{{{{}}{_SCRIPTS[form]}{{\text{{{base}}}}}}}"
    if name.startswith("GREEK") and len(parts) == 1 and not form.startswith("<"):
        return rf"\ensuremath{{\acute{{{_symbol(chr(int(form, 16)))}}}}}"
    if (latin := character.translate(_LATIN_LOOKALIKES)) != character:
        return rf"\ensuremath{{\mathrm{{{latin}}}}}"

    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    spelled: str = get_builtin_uni2latex_dict().get(ord(character), "")
    if not spelled and form.startswith("<"):
        return escape_text(unicodedata.normalize("NFKC", character))
    if not spelled or name.startswith("CYRILLIC"):
        return character
    return spelled if spelled.startswith(r"\ensuremath") else f"{{{spelled}}}"
