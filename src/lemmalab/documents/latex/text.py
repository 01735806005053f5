"""Text and Unicode spelled for LaTeX, so that each character prints as itself."""

import re
import unicodedata
from functools import cache

from lemmalab.documents.latex.glyphs import can_draw
from lemmalab.documents.maths.characters import character_of, command_for, script_of
from lemmalab.documents.maths.commands import TEXT_ACCENTS

# Chinese, Japanese and Korean, with their punctuation.
CJK = "\u1100-\u11ff\u2e80-\u32ff\u3400-\u9fff\uac00-\ud7af"
CJK += "\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
# What pdflatex sets by itself with T1 fonts.
T1 = "À-ÖØ-öø-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-žȘ-ț‘’‚“”„–—…€«»‹›§¶©®£¡¿°ºª†‡•‰™"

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
    "\u202f": r"\,",
    "\u2003": r"\quad{}",
    "\xad": r"\-",
    "\u2010": "-",
    "\u2011": r"\mbox{-}",
    "\u200b": r"\hspace{0pt}",
    "✅": r"\glyph{2714}",
    "❌": r"\glyph{2718}",
}
# T1 fonts would join -- into a dash and ,, into a quotation mark.
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=,)(?=,)|(?<=[!?‘])(?=‘)|(?<=’)(?=’)|(?<=–)(?=-)")
_NOT_PLAIN = re.compile(rf"(?P<run>[{CJK}]+)|[^ -~\n{T1}]|[&%$#_{{}}\\~^<>'\"`\[\]]")
_LONG_WORD = re.compile(f"[^ \n{CJK}]{{30,}}")
_ACCENTS = {mark: command for command, mark in TEXT_ACCENTS.items()}
# A line of Chinese or Japanese may break at any character, unless punctuation would be cut off.
_CJK_BREAK = re.compile(
    "(?<![（「『《〈【\uac00-\ud7af])(?![，。、；：！？）」』》〉】\uac00-\ud7af])"
)


def escape_text(text: str) -> str:
    r"""Text in which nothing is a command.

    >>> print(escape_text("Grönwall: 5% of δ ≤ x_1"))
    Grönwall: 5\% of \ensuremath{\delta} \ensuremath{\le} x\_1
    """
    # A path or a hash can be wider than a column. A zero-width space lets it break.
    text = _LONG_WORD.sub(lambda word: "\u200b".join(re.findall(".{1,8}", word[0])), text)
    return _LIGATURE.sub("{}", _NOT_PLAIN.sub(_spelled, text))


def escape_maths(tex: str) -> str:
    """A formula in which no Unicode character is left bare."""
    tex = re.sub(r"\\mathscr\{.\}", lambda letter: character_of(letter[0])[0], tex)
    return tex if tex.isascii() else re.sub(r"(\\mathrm\{)?([^\0-~])", _in_maths, tex)


def escape_bookmark(text: str) -> str:
    """Text for a bookmark, which hyperref can give any character by its number."""
    text = unicodedata.normalize("NFKC", text)
    return re.sub(r"[^A-Za-z0-9 .,:;()]", lambda c: rf'\unichar{{"{ord(c[0]):04X}}}', text)


def _spelled(found: re.Match[str]) -> str:
    if found["run"]:
        return "\\cjk{" + _CJK_BREAK.sub(r"\\cjkbreak{}", found[0]) + "}"
    return _SPECIAL.get(found[0]) or _character(found[0])


def _in_maths(found: re.Match[str]) -> str:
    """A character that is left in a formula is a word's, or one that TeX's fonts lack."""
    upright, character = found[1] or "", found[2]
    if unicodedata.name(character, "").startswith("GREEK") and upright:
        return upright + _glyph(character)
    spelled = escape_text(character)
    is_sign = spelled.startswith("\\glyph") and unicodedata.category(character) == "Sm"
    return upright + (rf"\sign{{{spelled}}}" if is_sign else rf"\text{{{spelled}}}")


def _glyph(character: str) -> str:
    return rf"\glyph{{{ord(character):X}}}"


@cache
def _character(character: str) -> str:
    """TeX for a character; failing that the character, for LuaLaTeX to set or to refuse."""
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if category in ("Zs", "Zl", "Zp", "Cc"):
        return " "
    if category == "Cf" or name.startswith("VARIATION SELECTOR"):
        return "{}"
    if script := script_of(character):
        return rf"\ensuremath{{{{}}{script[0]}{{\text{{{escape_text(script[1])}}}}}}}"
    if name.startswith("LATIN") and "LIGATURE" in name:
        return unicodedata.normalize("NFKC", character)
    decomposed = unicodedata.normalize("NFD", character)
    letter, accent = decomposed[0], decomposed[1:]
    if letter.isascii() and letter.isalpha() and accent:
        return f"{_ACCENTS[accent]}{{{letter}}}" if accent in _ACCENTS else character
    if command := command_for(character):
        return rf"\ensuremath{{{command}}}"
    is_symbol = category[0] in "SPN" or unicodedata.decomposition(character).startswith("<font>")
    if (is_symbol or name.startswith(("GREEK", "LATIN", "MODIFIER"))) and can_draw(character):
        return _glyph(character)
    plain = unicodedata.normalize("NFKC", character)  # such as m2 for ㎡
    return character if plain == character else escape_text(plain)
