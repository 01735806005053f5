"""Prose as LaTeX. A comment before each paragraph names its line in the write-up."""

import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from lemmalab.documents.inputs import Sheet
from lemmalab.documents.latex.text import escape_maths, escape_text
from lemmalab.documents.maths.formulas import LABEL, equation_anchor
from lemmalab.documents.tree import Node, Prose, walk

_COMMANDS = {"em": "emph", "strong": "textbf"}
_ROWS_A_PIECE = 25  # a table is cut into pieces, between which a page may end
_LONG_ROW = 70  # characters, past which a table's cells wrap
_FEW_COLUMNS = 4  # more would be too narrow for a word, so such a table is scaled down


def place(path: str, line: int) -> str:
    """The comment by which a TeX error is traced to its write-up."""
    return f"%: {' '.join(path.splitlines())}:{line}\n" if path else ""


@dataclass(frozen=True)
class LatexProse:
    sheet: Sheet
    images: dict[str, Path] = field(default_factory=dict)  # those met so far, by published name

    def latex(self, nodes: Prose, path: str = "") -> str:
        return "".join(self._node(node, path) for node in nodes).rstrip("\n")

    def _node(self, node: Node, path: str) -> str:
        match node.kind:
            case "text":
                return escape_text(node.text)
            case "math":
                return f"${_formula(node.text)}$"
            case "display":
                return place(path, node.line) + _display(node.text)
            case "code_inline":
                return rf"\texttt{{{_code(node.text)}}}"
            case "fence":
                lines = (rf"\codeline{{{_code(line)}}}" for line in node.text.splitlines())
                return place(path, node.line) + _environment("code", "\n".join(lines))
            case "image":
                return rf"\picturefile{{{self._image(node.text)}}}"
            case "hardbreak":
                return "\\leavevmode\\newline\n"
            case "hr":
                return "\\divider\n\n"
            case "table":
                return place(path, node.line) + self._table(node)
        inner = self.latex(node.children, path)
        match node.kind:
            case "paragraph" | "tight_paragraph":
                return f"{place(path, node.line)}{inner}\n\n"
            case "heading":
                return f"{place(path, node.line)}\\minorheading{{{inner}}}\n\n"
            case "link" if node.text.startswith("#"):
                return rf"\hyperref[{node.text[1:]}]{{{inner}}}"
            case "link":
                address = re.sub("[%#&]", r"\\\g<0>", quote(node.text, safe="%#&:/?=@+,;!*()"))
                return rf"\href{{{address}}}{{{inner or _code(node.text)}}}"
            case "bullet_list":
                return _environment("itemize", inner)
            case "ordered_list":
                return _environment("enumerate", f"\\startat{{{node.text}}}\n{inner}")
            case "list_item":
                return f"\\item {inner}\n"
            case "blockquote":
                return _environment("quote", inner)
        return rf"\{_COMMANDS[node.kind]}{{{inner}}}"

    def _table(self, table: Node) -> str:
        cells = [row.children for row in table.children]
        widths = [
            max(
                sum(len(n.text) for n in walk(cell.children) if n.kind == "text") for cell in column
            )
            for column in zip(*cells, strict=True)
        ]
        wraps = sum(widths) > _LONG_ROW and len(widths) <= _FEW_COLUMNS
        columns = "".join(
            "L" if wraps and width > _LONG_ROW / len(widths) else cell.text[0]
            for cell, width in zip(cells[0], widths, strict=True)
        )
        head, *rows = (
            " & ".join(f"{{{self.latex(tuple(map(_inline, c.children)))}}}" for c in row)
            + " \\\\\n"
            for row in cells
        )
        command = "wrappedtable" if wraps else "plaintable"
        return "".join(
            f"\\{command}{{{columns}}}{{%\n{head}\\midrule\n"
            + "".join(rows[start : start + _ROWS_A_PIECE])
            + "}\n\n"
            for start in range(0, max(len(rows), 1), _ROWS_A_PIECE)
        )

    def _image(self, path: str) -> str:
        # Named by content, since TeX cannot take every file name and two may be alike.
        file = self.sheet.images[path]
        stem = re.sub(r"[^A-Za-z0-9]+", "-", Path(path).stem)
        digest = hashlib.sha256(file.read_bytes()).hexdigest()[:8]
        name = f"images/{self.sheet.name}/{stem}-{digest}{Path(path).suffix.lower()}"
        self.images[name] = file
        return name


def _formula(tex: str) -> str:
    # TeX allows no blank line in a formula.
    return re.sub(r"\n\s*\n", "\n", escape_maths(tex))


def _display(tex: str) -> str:
    tex = LABEL.sub(lambda label: rf"\label{{{equation_anchor(label[1])}}}", _formula(tex))
    tex = tex.replace(r"\begin{equation*}", r"\[").replace(r"\end{equation*}", r"\]")
    return rf"\fit{{{tex}}}"


def _inline(node: Node) -> Node:
    """A display in a table's cell, where TeX allows none, as an inline formula."""
    if node.kind != "display":
        return node
    body = re.sub(r"^\\begin\{.*?\}|\\end\{[^{}]*\}$|\\(?:tag|label)\{.*?\}", "", node.text)
    return Node("math", rf"\begin{{aligned}}{{}}{body}\end{{aligned}}")


def _code(text: str) -> str:
    """Code, with its spaces kept, which may be broken after any mark."""
    pieces = re.findall(r"\w{1,20}\W?|\W", text)
    return r"\allowbreak{}".join(escape_text(piece).replace(" ", r"\ ") for piece in pieces)


def _environment(name: str, body: str) -> str:
    return f"\\begin{{{name}}}\n{body}\n\\end{{{name}}}\n\n"
