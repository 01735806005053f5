"""The syntax of a write-up: text that stays text, emphasis, code, comments, items and blocks."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence
from pathlib import PurePath

from lemmalab.documents.parse.markers import marks_solution
from lemmalab.importer.blocks import Place

_SPECIAL = re.compile(
    r"\\(?P<opens>[(\[]| *$)?|[*$`^~{]|(?<![^\W_])_|_(?![^\W_])|(?<![\w.])@|(?<![0-9])%"
    r"|<(?=[A-Za-z/!<])|\](?=[(\[:])|(?<=\[[ xX])\]|&(?=#?\w+;)|(?<=:):(?=:)|(?<=\[)!",
    re.M,
)
_LINE_START = re.compile(
    r"(?m)^(?:(?P<mark>\(?\w{1,4})(?=[.)](?: |$))|(?=[-+>#=|:%!?])|(?:Table|Figure)(?=:))"
)
_MARKS = {"strong": ("**", "\\textbf"), "em": ("*", "\\emph"), "s": ("~~", "")}
_COMMANDS = {"u": "\\underline", "smallcaps": "\\textsc"}
_COMMANDS |= {"sup": "\\textsuperscript", "sub": "\\textsubscript"}
STYLES = (*_MARKS, *_COMMANDS)


def escaped(text: str) -> str:
    r"""
    >>> print(escaped("5% of a_b, $3 and *x* [1](2)"))
    5% of a_b, \$3 and \*x\* [1\](2)
    """
    return _SPECIAL.sub(
        lambda found: f"&#92;{found['opens']}" if found["opens"] is not None else f"\\{found[0]}",
        text,
    )


def guarded(line: str) -> str:
    r"""One that starts no list, heading or caption.

    >>> print(guarded("(a) holds"), guarded("- 1"), guarded("end. Then"))
    (a\) holds \- 1 end. Then
    """

    def guard(found: re.Match[str]) -> str:
        is_word = found["mark"] and not re.fullmatch(r"\(?(?:\w|\d+|[ivx]+|[IVX]+)", found["mark"])
        return found[0] + "\\" * (not is_word)

    return _LINE_START.sub(guard, line, count=1)


def styled(style: str, text: str, before: str, after: str) -> str:
    """`before` and `after` are its neighbours, on which Markdown's asterisks depend."""
    inside = text.strip()
    if not re.search(r"[\w$]", inside):
        return text
    left, right = text[: len(text) - len(text.lstrip())], text[len(text.rstrip()) :]
    sign, command = _MARKS.get(style, ("", _COMMANDS.get(style, "")))
    edges = ((left or before)[-1:], inside[0]), ((right or after)[:1], inside[-1])
    is_clear = all(
        not (outer.isalnum() and _is_sign(inner)) and outer != "*" for outer, inner in edges
    )
    if sign and (is_clear or not command):
        return f"{left}{sign}{inside}{sign}{right}"
    tag = {"strong": "b", "em": "i"}.get(style, style)
    return (
        f"{left}{command}{{{inside}}}{right}"
        if tag == "smallcaps"
        else f"{left}<{tag}>{inside}</{tag}>{right}"
    )


def _is_sign(character: str) -> bool:
    return unicodedata.category(character)[0] in "PS"


def code(text: str) -> str:
    text = " ".join(text.split())
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    pad = " " * ("`" in text or "'" in text)
    return f"{ticks}{pad}{text}{pad}{ticks}" if text else ""


def fence(language: str, text: str) -> str:
    ticks = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{ticks}{language}\n{text.strip(chr(10)).rstrip()}\n{ticks}"


def comment(text: str) -> str:
    text = re.sub(r"(?m)^ *(?=:::)", "'", text.replace("-->", "-- >").replace("<!--", "<! --"))
    lines = [line.strip("% \t") for line in text.strip().split("\n") if line.strip()]
    is_short = len(lines) == 1 and not marks_solution(f"<!-- {lines[0]} -->")
    return f"<!-- {lines[0]} -->" if is_short else "\n".join(["<!--", *lines, "-->"])


def unconverted(text: str, place: Place, as_block: bool) -> str:
    mark = comment(f"not converted: line {place.line} of {PurePath(place.file).name}")
    return f"{fence('latex', text)}\n{mark}" if as_block else code(text) + mark


def item(marker: str, text: str) -> str:
    """A capital needs two spaces after it, or it would be an initial."""
    start = marker + ("  " if re.fullmatch(r"[A-Z]+\.", marker) else " ")
    text = textwrap.indent(text, " " * (len(start) if marker[0].isdigit() else min(len(start), 4)))
    is_apart = re.match(r"\s*(?::::|<!--\n|```|[-+*] |\(?\w{1,4}[.)] )", text)
    return f"{marker}\n{text}" if is_apart else (start + text.lstrip()).rstrip()


def colons(kind: str, inside: Sequence[str], title: str = "", options: Sequence[str] = ()) -> str:
    opener = [":::", kind, title, f"{{{' '.join(options)}}}" if options else ""]
    return "\n".join(filter(None, [" ".join(filter(None, opener)), "\n\n".join(inside), ":::"]))
