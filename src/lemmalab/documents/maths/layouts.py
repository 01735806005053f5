"""Rows and columns: every environment that people write, as one that both formats have."""

import re

from lemmalab.documents.faults import Fault

Rows = list[list[str]]

MAX_COLUMNS = 40
# The environments that make a whole display, each with the one that it is set as.
DISPLAYS = {
    **{name: name for name in ("equation", "align", "alignat", "gather", "multline")},
    **{"eqnarray": "align", "flalign": "align", "displaymath": "equation"},
}
# What each is set as inside a formula.
INNER = {
    **dict.fromkeys(("align", "aligned", "split", "eqnarray", "flalign"), "aligned"),
    **dict.fromkeys(("alignat", "alignedat"), "alignedat"),
    **dict.fromkeys(("gather", "gathered", "multline", "multlined"), "gathered"),
    **dict.fromkeys(("equation", "displaymath"), ""),
}
_BRACKETS = {"p": ("(", ")"), "b": ("[", "]"), "B": (r"\{", r"\}"), "v": "||", "V": (r"\|", r"\|")}
_MATRICES = [f"{sign}{size}matrix" for sign in ("", *_BRACKETS) for size in ("", "small")]
_CASES = ("cases", "dcases", "rcases", "drcases")
WITH_COLUMNS = ("array", "darray", "subarray", "alignat", "alignedat")  # as an argument
NAMES = (*INNER, *_MATRICES, *_CASES, "array", "darray", "subarray")


def lay_out(name: str, columns: str, rows: Rows, line: int) -> str:
    """An environment inside a formula. `name` has no star, and `columns` may be empty."""
    width = max(map(len, rows))
    if width > MAX_COLUMNS:
        raise Fault(f"a formula may have at most {MAX_COLUMNS} columns", line)
    if "array" not in name.removeprefix("eqnarray") and any(
        "\\hline" in row[0][:6] for row in rows
    ):
        if name not in _MATRICES:
            raise Fault("\\hline stands only in an array or a matrix", line)
        columns = columns or "c"
    if name in INNER:
        rows = paired(rows) if name == "eqnarray" else rows
        inner = fitted(INNER[name] or "gathered", rows)
        rows = [infixed(row) for row in rows]
        return rows[0][0] if len(rows) == width == 1 and not INNER[name] else join(inner, rows)
    if name in _CASES:
        if width <= 2:
            return join(name, rows)
        left, right = (".", r"\}") if "r" in name else (r"\{", ".")
        return rf"\left{left}{join('array', rows, 'l' * width)}\right{right}"
    if name == "subarray" and width == 1:
        return join(name, rows, "l" if columns == "l" else "c")
    if name in _MATRICES:
        if columns:
            body = join(
                "array",
                rows,
                _columns(columns * width if len(columns) == 1 else columns, width, line),
            )
        elif "small" in name:
            body = join("smallmatrix", rows)
        else:
            return join(name, rows)
        left, right = _BRACKETS.get(name[0], "..")
        return rf"\left{left}{body}\right{right}"
    return join("array", rows, _columns(columns, width, line))


def paired(rows: Rows) -> Rows:
    """eqnarray's three columns as align's two."""
    return [[row[0], "".join(row[1:3]), *row[3:]] if len(row) > 2 else row for row in rows]


def infixed(row: list[str]) -> list[str]:
    """After the & of an align, a sign is spaced as between two terms. math-core must be told."""
    return ["{}" * (at % 2 and cell[:1] in ("+", "-")) + cell for at, cell in enumerate(row)]


def fitted(name: str, rows: Rows) -> str:
    """The environment of this name, or the nearest that can hold these rows."""
    if any(len(row) > 1 for row in rows):
        return {"gathered": "aligned"}.get(name, name if "align" in name else "align")
    return "gather" if name == "equation" and len(rows) > 1 else name


def join(name: str, rows: Rows, columns: str = "") -> str:
    """An environment, with the argument that it needs."""
    if name == "alignedat":
        columns = str((max(map(len, rows)) + 1) // 2)
    # After \\ or \begin, a bracket or a star would be taken for an option, and & for an outer one.
    lines = (re.sub(r"^(?=\s*[\[*])", "{}", "&".join(row)) for row in rows)
    body = re.sub("^&", "{}&", " \\\\\n".join(lines))
    return f"\\begin{{{name}}}{f'{{{columns}}}' if columns else ''}{body}\\end{{{name}}}"


def _columns(written: str, width: int, line: int) -> str:
    """Only l, c, r and |, with a letter for each column."""
    columns = re.sub(r"@\{(?:\\[,;:! ]|\\q?quad|\\[hm]space\{[^{}]*\})*\}|\s", "", written)
    columns = re.sub(r"\*\{?([0-9]{1,2})\}?\{([^{}]*)\}", lambda m: m[2] * int(m[1]), columns)
    columns = re.sub(r"[pmb]\{[^{}]*\}", "l", columns).replace(":", "|")
    if columns.strip("lcr|"):
        raise Fault(f"the columns '{written}' may be only l, c, r and |", line)
    return columns + "c" * (width - len(columns.replace("|", "")))
