"""What a sheet's language and writing systems ask of LaTeX."""

import re
from dataclasses import dataclass

from lemmalab.documents.latex.text import CJK, T1

_MAX_WORDS = 7000  # TeX holds 8,191 exceptions to its hyphenation


@dataclass(frozen=True)
class Needs:
    lualatex: bool  # for letters that pdflatex lacks
    cyrillic: bool
    cjk: str  # the region whose forms the font should have, or ""
    hyphenation: str | None  # the sheet's long words with their hyphens; None for TeX's English


def needs_of(tex: str, language: str) -> Needs:
    text = re.sub(r"(?m)(?<!\\)%:.*", "", tex)
    lualatex = bool(re.search(f"(?![{T1}])[À-\u052f\u1e00-\u1eff{CJK}]", text))
    region = (
        "KR" if re.search("[\uac00-\ud7af]", text) else "JP" if re.search("[ぁ-ヿ]", text) else "SC"
    )
    return Needs(
        lualatex=lualatex,
        cyrillic=bool(re.search("[\u0400-\u052f]", text)),
        cjk=region if "\\cjk{" in text else "",
        hyphenation=None
        if language.lower().partition("-")[0] == "en"
        else _hyphenated(text, language),
    )


def _hyphenated(text: str, language: str) -> str:
    """TeX has a language's patterns only with a large package, so it is told each word instead."""
    import pyphen

    if not (dictionary := pyphen.language_fallback(language)):
        return ""
    hyphenate = pyphen.Pyphen(lang=dictionary, left=2, right=3)
    words = {word.lower() for word in re.findall(r"(?<![\\\w])[^\W\d_]{6,60}", text)}
    longest = sorted(words, key=lambda word: (-len(word), word))[:_MAX_WORDS]
    # A few spellings change at a break, and a few letters are no single character to pdflatex.
    marked = (hyphenate.inserted(word) for word in longest if re.fullmatch("[a-zß-ÿœа-џ]+", word))
    return "\n".join(
        sorted(word for word in marked if "-" in word and word.replace("-", "") in words)
    )
