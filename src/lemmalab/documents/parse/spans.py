"""Find the maths, placeholders and comments in a text, before Markdown can misread them.

Each is replaced by a mark that Markdown takes for a word, so `|`, `_`, `*` or a line that
starts with `-` inside a formula is never taken for a table, emphasis or a list.
"""

import re
from dataclasses import dataclass
from itertools import accumulate

from lemmalab.documents.maths.formulas import DISPLAYS, tidy_display, tidy_inline
from lemmalab.documents.parse.placeholders import PLACEHOLDER
from lemmalab.documents.tree import Fault, Node, Prose

# Unicode keeps these code points for a program's own use.
MARK = re.compile("\ufdd0([0-9]+)\ufdd1")

_COMMENT = r"<!--(?:(?!<!--).)*?-->"
_IN_BLOCK = r"(?:\\.|(?!\n *:::)[^\\])"
_IN_PARAGRAPH = r"(?!\n *(?::::|\n))"
# A dollar sign before a digit, or one that starts a word, is no end of a formula: "$5 or $6".
_CLOSING = r"(?:(?<!\s)\$(?![0-9])|\$(?![\w\\]))"
_MATHS = rf"""
    \\\((?P<parens>(?:{_IN_PARAGRAPH}(?:\\.|[^\\]))+?)\\\)
  | \$(?P<dollars>(?![\s$])(?:{_IN_PARAGRAPH}(?:\\text\{{[^{{}}]*\}}|\\.|[^\\$]))++){_CLOSING}
  | \$(?P<padded>\ (?:(?!\ \|\ )(?:\\.|[^\\$\n]))++)(?<!\$\ ){_CLOSING}
"""
_QUOTE = r"""(?P<quote>["'])"""
_LINE = re.compile(rf"{_MATHS} | (?P<escape>\\[!-/:-@\[-`{{-~]) | {_QUOTE}", re.X | re.S)
_BODY = re.compile(
    rf"""
    (?P<fence>^[ >]*(?P<bar>`{{3,}}(?=[^`\n]*$)|~{{3,}}).*?(?:\n[ >]*(?P=bar)[`~]*\ *$|\Z))
  | (?=[`<\]\\$"'])(?:
    (?P<code>(?<!`)(?P<ticks>`++)(?:{_IN_PARAGRAPH}.)+?(?<!`)(?P=ticks)(?!`))
  | (?P<address>\]\((?:[^()\n]|\([^()\n]*\))*\)|(?:<|\]:\ *)https?://[^\s<>]*)
  | (?P<comment>{_COMMENT})
  | (?P<placeholder>{PLACEHOLDER.pattern}|<<\ *[A-Za-z_]\w*\ *(?:\|[^<>\n]*)?>>)
  | \$\$(?P<display>{_IN_BLOCK}+?)\$\$
  | \\\[(?P<brackets>{_IN_BLOCK}+?)\\\]
  | (?P<environment>\\begin\{{(?P<name>(?:{DISPLAYS})\*?)\}}{_IN_BLOCK}*?\\end\{{(?P=name)\}})
  | \\eqref\{{(?P<eqref>[^{{}}\n]*)\}}
  | {_MATHS}
  | (?P<unclosed><!--|\$\$|\\[(\[]|\\begin\{{(?:{DISPLAYS})\*?\}}|\$(?=[A-Za-z\\]))
  | (?P<escape>\\[^\n])
  | {_QUOTE})
    """,
    re.X | re.S | re.M,
)


@dataclass(frozen=True)
class Line:
    """A line with marks in place of its spans, and its number in the file."""

    text: str
    number: int
    is_code: bool = False


def mask(text: str, first_line: int) -> tuple[list[Line], list[Node]]:
    """The lines of a write-up's body, and the spans for which the marks in them stand."""
    spans: list[Node] = []
    lines: list[Line] = []
    current, start, number = "", first_line, first_line

    def copy(piece: str, is_code: bool = False) -> None:
        nonlocal current, start, number
        *whole, rest = piece.split("\n")
        for end in whole:
            lines.append(Line(current + end, start, is_code))
            number += 1
            current, start = "", number
        current += rest

    position = 0
    for match in _BODY.finditer(text):
        copy(text[position : match.start()])
        position = match.end()
        match match.lastgroup:
            case "fence" | "code" | "address" | "escape":
                copy(match[0], match.lastgroup == "fence")
            case "quote":
                current += _curl(match)
            case "unclosed":
                hint = r"; for a dollar sign write \$" if match[0] == "$" else ""
                raise Fault(f"{match[0]} is never closed{hint}", number)
            case kind:
                if kind == "comment":
                    _check_comment(match[0], number)
                else:
                    quoted = current.lstrip().startswith(">")
                    current += f"\ufdd0{len(spans)}\ufdd1"
                    spans.append(_span(match, number, quoted))
                number += match[0].count("\n")
    copy(text[position:] + "\n")
    return lines, spans


def read_line(text: str, line: int = 0, *, escaped: bool = False) -> Prose:
    """A title or a claim's statement: plain text with `$maths$`, and no Markdown.

    A backslash stays, unless it is before a dollar sign or the text is `escaped` for Markdown.
    """
    nodes: list[Node] = []
    words, position = "", 0
    for match in _LINE.finditer(text):
        words += text[position : match.start()]
        position = match.end()
        if match["quote"]:
            words += _curl(match)
        elif match["escape"]:
            words += match[0][1] if escaped or match[0] == r"\$" else match[0]
        else:
            nodes += [Node("text", words), _span(match, line, False)]
            words = ""
    nodes.append(Node("text", words + text[position:]))
    return tuple(node for node in nodes if node.text)


def without_comments(text: str, line: int) -> str:
    """A title or a formula with only the line ends of its comments."""
    text = re.sub(_COMMENT, lambda comment: "\n" * comment[0].count("\n"), text, flags=re.S)
    if "<!--" in text:
        raise Fault("<!-- is never closed", line + text.count("\n", 0, text.index("<!--")))
    return text


def _check_comment(comment: str, line: int) -> None:
    """A comment may hold whole blocks. With half of one, it would join a solution to a question."""
    names = re.findall(r"\n *:::+ *([^\s:]?)", comment)
    depths = [0, *accumulate(1 if name else -1 for name in names)]
    if min(depths) < 0 or depths[-1]:
        raise Fault("<!-- is never closed in its block; end it with -->", line)


def _span(match: re.Match[str], line: int, quoted: bool) -> Node:
    kind = match.lastgroup or ""
    text = re.sub(r"\n *(?:> ?)+", "\n", match[kind]) if quoted else match[kind]
    text = without_comments(text, line)
    if kind in ("placeholder", "eqref"):
        return Node(kind, text.strip(), line=line)
    if kind in ("display", "brackets", "environment"):
        return Node("display", tidy_display(text, line), line=line)
    return Node("math", tidy_inline(text, line), line=line)


def _curl(match: re.Match[str]) -> str:
    before = match.string[max(match.start() - 4, 0) : match.start()].rstrip("*_")[-1:]
    opens = not before.strip() or before in "([{–—"
    return {'"': "”“", "'": "’‘"}[match[0]][opens]
