"""Formulas as people write them, brought to the TeX that math-core and amsmath both know."""

import re
from collections.abc import Iterator

from lemmalab.documents.parse.placeholders import PLACEHOLDER
from lemmalab.documents.tree import Fault

MAX_LENGTH = 10_000
MAX_DEPTH = 30

DISPLAYS = "equation|align|gather|multline"
LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
EQREF = re.compile(r"\\eqref\s*\{([^{}]*)\}")
_TAG = re.compile(r"\\tag\s*\{([^{}]*)\}")
_DISPLAY = re.compile(rf"(\s*)\\begin\{{({DISPLAYS})(\*?)\}}(.*)\\end\{{\2\3\}}\s*", re.S)
_TOKEN = re.compile(r"\\\\(?:\[[^\]]*\])?|\\[A-Za-z]+|\\.|[{}&]", re.S)
_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
_NOT_TEXT = re.compile(rf"(?<!\\)\$([^$]+)\$|({PLACEHOLDER.pattern}|\\eqref\{{[^{{}}]*\}})")
# What these define would escape the check that every command is mathematics.
_DEFINITION = re.compile(r"\\(?:[gex]?def|let|global|(?:re)?newcommand|providecommand)(?![A-Za-z])")


def tidy_inline(tex: str, line: int) -> str:
    r"""The formula, with what only LaTeX knows spelled so that both formats know it.

    >>> print(tidy_inline(r"1 \text{ if $x > 0$}", 1))
    1 \text{ if }{x > 0}
    """
    if len(tex) > MAX_LENGTH:
        raise Fault(f"a formula may have at most {MAX_LENGTH:,} characters", line)
    if any(depth > MAX_DEPTH for _, depth in _depths(tex)):
        raise Fault(f"a formula may nest at most {MAX_DEPTH} deep", line)
    if definition := _DEFINITION.search(tex):
        raise Fault(f"{definition[0]} cannot stand in a formula; use report/macros.tex", line)
    if "%" in re.sub(rf"\\.|{PLACEHOLDER.pattern}", "", tex):
        raise Fault(r"% would hide the rest of the formula; for a per cent sign write \%", line)
    tex = re.sub(r"\\(begin|end)\{split\}", r"\\\1{aligned}", tex)
    tex = re.sub(rf"\\substack\s*{_GROUP}", r"\\begin{subarray}{c}\1\\end{subarray}", tex)
    tex = re.sub(rf"\\(?:text|mbox)\s*{_GROUP}", _lift_maths, tex)
    # Line breaks stay, so that a place in the formula gives a line of the file.
    return re.sub(r"(?<!\\) +$", "", tex).lstrip(" ") or "{}"


def tidy_display(tex: str, line: int) -> str:
    """A display as one whole environment: equation*, unless it has or needs another."""
    tex = tidy_inline(re.sub(r"(?<!\S)%.*|(?<![\\0-9])% *$", "", tex, flags=re.M), line)
    tex = re.sub(r"\\\\(?=\s*(?:\\end\{|$))", "", tex)
    if match := _DISPLAY.fullmatch(tex):
        name, star, body = match[2], match[3], match[1] + match[4]
    else:
        name, star, body = "equation", "" if LABEL.search(tex) else "*", tex
    if name == "equation" and len(_rows(body)) > 1:
        name = "align" if "&" in body else "gather"
    if star and _TAG.search(body):
        # math-core allows \tag only in a numbered environment.
        rows = [(row if _TAG.search(row) else row + r"\notag ") + end for row, end in _rows(body)]
        star, body = "", "".join(rows)
    return _environment(name + star, body)


def number_display(tex: str, numbers: Iterator[str]) -> tuple[str, dict[str, str]]:
    """A tidy display with a \\tag on each numbered row, and the number of each label."""
    match = _DISPLAY.fullmatch(tex)
    assert match, "tidy_display gives one environment"
    _, name, star, content = match.groups()
    if star:
        return tex, {}
    body = ""
    labels: dict[str, str] = {}
    rows = [(content, "")] if name == "multline" else _rows(content)
    columns = max(_columns(row) for row, _ in rows)
    for written, end in rows:
        row = re.sub(r"(?<!\\)\s+$", "", written)
        # math-core would put the number of a short row in the first empty column.
        row += " &" * (columns - _columns(row))
        if not (_TAG.search(row) or re.search(r"\\(?:notag|nonumber)\b", row)):
            row = rf"{row} \tag{{{next(numbers)}}}"
        if tag := _TAG.search(row):
            labels |= dict.fromkeys(LABEL.findall(row), tag[1])
        body += f"{row} {end}"
    return _environment(name, body), labels


def equation_anchor(label: str) -> str:
    """The name by which links reach an equation, which no question's name can equal."""
    return label if label.startswith("eq:") else f"eq-{label}"


def _environment(name: str, body: str) -> str:
    return f"\\begin{{{name}}}{body}\\end{{{name}}}"


def _depths(tex: str) -> Iterator[tuple[re.Match[str], int]]:
    depth = 0
    for token in _TOKEN.finditer(tex):
        depth += token[0] in ("{", r"\begin", r"\left")
        depth -= token[0] in ("}", r"\end", r"\right")
        yield token, depth


def _rows(body: str) -> list[tuple[str, str]]:
    """The outermost rows, each with the line break that ends it."""
    rows, start = [], 0
    for token, depth in _depths(body):
        if depth == 0 and token[0].startswith("\\\\"):
            rows.append((body[start : token.start()], token[0]))
            start = token.end()
    return [*rows, (body[start:], "")]


def _columns(row: str) -> int:
    return 1 + sum(depth == 0 and token[0] == "&" for token, depth in _depths(row))


def _lift_maths(text: re.Match[str]) -> str:
    lifted = _NOT_TEXT.sub(lambda maths: rf"}}{{{maths[1] or maths[2]}}}\text{{", text[1])
    return rf"\text{{{lifted}}}".replace(r"\text{}", "") or "{}"
