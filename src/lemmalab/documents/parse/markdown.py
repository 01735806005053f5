"""Markdown, with marks in place of its maths, to a tree of nodes."""

import posixpath
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from lemmalab.documents.parse.spans import MARK, Line
from lemmalab.documents.tree import Fault, Node, Prose

MAX_NESTING = 4  # lists and quotations inside each other: as deep as LaTeX goes
MAX_ROWS = 500
MAX_COLUMNS = 20
_MAX_LEVEL = 30  # of any tokens, emphasis included

_CONTAINERS = ("bullet_list", "ordered_list", "blockquote")
_IMAGES = (".png", ".jpg", ".jpeg")

# Raw HTML stays text, and so does an indented paragraph.
_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False, "maxNesting": 2 * _MAX_LEVEL})
    .enable("table")
    .disable("code")
)


def read_prose(lines: Sequence[Line], spans: Sequence[Node], folder: str) -> Prose:
    """The paragraphs, lists and so on in these lines. Images are looked for from `folder`."""

    def convert(tokens: Iterator[Token], row: int, level: int, nesting: int) -> Iterator[Node]:
        for token in tokens:
            if token.nesting < 0:
                return
            row = token.map[0] if token.map else row + (token.type == "softbreak")
            line = lines[min(row, len(lines) - 1)].number
            kind = token.type.removesuffix("_open")
            inside = nesting + (kind in _CONTAINERS)
            if inside > MAX_NESTING or level > _MAX_LEVEL:
                raise Fault(f"lists, quotations and emphasis may nest {MAX_NESTING} deep", line)
            inner = tokens if token.nesting else iter(token.children or ())
            children = tuple(convert(inner, row, level + 1, inside))
            if kind in ("inline", "thead", "tbody"):
                yield from children
            elif kind in ("text", "text_special"):
                for index, piece in enumerate(MARK.split(token.content)):
                    if piece:
                        yield spans[int(piece)] if index % 2 else Node("text", piece)
            else:
                yield _node(kind, token, children, line, folder)

    tokens = _MARKDOWN.parse("\n".join(line.text for line in lines))
    return tuple(convert(iter(tokens), 0, 0, 0))


def _node(kind: str, token: Token, children: Prose, line: int, folder: str) -> Node:
    text = ""
    match kind:
        case "softbreak":
            return Node("text", "\n")
        case "code_inline" | "fence":
            if MARK.search(token.content):
                raise Fault("it is unclear where this code ends; look for a stray ` above", line)
            text = token.content
        case "paragraph" if token.hidden:
            kind = "tight_paragraph"
        case "ordered_list":
            text = str(token.attrs.get("start", 1))
        case "th" | "td":
            text = str(token.attrs.get("style", "left")).removeprefix("text-align:")
        case "table" if len(children) > MAX_ROWS or len(children[0].children) > MAX_COLUMNS:
            raise Fault(f"a table may have {MAX_ROWS} rows and {MAX_COLUMNS} columns", line)
        case "image":
            text = _image_path(unquote(str(token.attrs["src"])), folder, line)
        case "link":
            text = str(token.attrs["href"])
            if not text.startswith(("#", "https://", "http://", "mailto:")) or text == "#":
                forms = "#LABEL for a question of this sheet, or a full https:// address"
                raise Fault(f"the link '{text}' would lead nowhere; write {forms}", line)
    return Node(kind, text, children, line)


def _image_path(address: str, folder: str, line: int) -> str:
    path = posixpath.normpath(posixpath.join(folder, address.replace("\\", "/")))
    if ":" in path or path.startswith(("/", "../")):
        raise Fault(f"the image '{address[:80]}' must be a file inside the course", line)
    if not path.lower().endswith(_IMAGES):
        raise Fault(f"the image '{address}' must be PNG or JPEG, which both formats show", line)
    return path
