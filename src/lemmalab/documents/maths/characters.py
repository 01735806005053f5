"""Symbols and the Unicode characters that they stand for, as the HTML shows them."""

import re
import unicodedata
from functools import cache
from html import unescape

from lemmalab.documents.maths.commands import GREEK, GREEK_CAPITALS, SYMBOLS
from lemmalab.documents.maths.mathml import objection, to_mathml

BOLD_SCRIPT = "MATHEMATICAL BOLD SCRIPT"  # a font that has no command

_LOOKALIKES = {"−": "-", "–": "-", "’": "'", "′": "'", "″": "''", "·": "\\cdot", "µ": "\\mu"}
_LOOKALIKES |= {"…": "\\ldots", "⋯": "\\cdots", "∗": "*", "∆": "\\Delta", "°": "{}^\\circ"}
_LOOKALIKES |= {
    c: f"\\mathrm{{{a}}}" for c, a in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)
}
_LOOKALIKES |= {c: f"\\mathbb{{{a}}}" for c, a in zip("ℂℕℙℚℝℤ𝔼", "CNPQRZE", strict=True)}
_LOOKALIKES |= {"ο": "o", '"': "\\text{”}", "`": "\\text{‘}"}


@cache
def character_of(tex: str) -> str:
    r"""The one character that this TeX shows, or "".

    >>> character_of(r"\rarr"), character_of(r"\mathbb{1}"), character_of(r"\nope")
    ('→', '𝟙', '')
    """
    shown = unescape(re.sub("<[^>]*>", "", to_mathml(tex))) if is_shown(tex) else ""
    return shown if len(shown.rstrip("\ufe00\ufe01")) == 1 else ""


def is_shown(tex: str) -> bool:
    return not objection(tex)


def command_for(character: str) -> str:
    r"""TeX of both formats for a character, or "".

    >>> print(command_for("≤"), command_for("ℝ"))
    \le \mathbb{R}
    """
    return _LOOKALIKES.get(character) or _commands().get(character, "")


def script_of(character: str) -> tuple[str, str] | None:
    """For ² or ₙ, the sign that raises or lowers it, and the plain character."""
    form = unicodedata.decomposition(character or " ").partition(" ")[0]
    sign = {"<super>": "^", "<sub>": "_"}.get(form)
    return (sign, unicodedata.normalize("NFKC", character)) if sign else None


def in_font(symbol: str, font: str) -> str:
    r"""A letter or digit under a font command. TeX's fonts have gaps, and Unicode's have few.

    >>> print(in_font("R", r"\mathbb"), in_font("1", r"\mathbb"), in_font(r"\theta", r"\mathbf"))
    \mathbb{R} 𝟙 𝛉
    """
    is_latin = symbol.isascii() and symbol.isalnum()
    if font == "\\boldsymbol" or not (is_latin or symbol in GREEK):
        return symbol
    if font == BOLD_SCRIPT:
        case = "CAPITAL" if symbol.isupper() else "SMALL"
        return unicodedata.lookup(f"{font} {case} {symbol}") if symbol.isalpha() else symbol
    styled = f"{font}{{{symbol}}}"
    if is_alphabet(font):
        if is_latin and (symbol.isupper() or font == "\\mathfrak"):
            return styled
    elif is_latin or (symbol in GREEK_CAPITALS):
        return symbol
    character = character_of(styled)
    if font == "\\mathrm":
        return f"\\mathrm{{{character}}}"
    return symbol if character in ("", character_of(symbol)) else character


def is_alphabet(font: str) -> bool:
    """Whether a font has letters only, so that an accent or a digit must stay outside it."""
    return font in ("\\mathbb", "\\mathcal", "\\mathscr", "\\mathfrak", BOLD_SCRIPT)


@cache
def _commands() -> dict[str, str]:
    return {character_of(symbol): symbol for symbol in reversed(SYMBOLS)} | {"": ""}
