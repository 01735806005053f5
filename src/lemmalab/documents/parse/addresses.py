"""Where a link or an image leads."""

import posixpath
import re
from urllib.parse import unquote

from lemmalab.documents.faults import Fault
from lemmalab.documents.tree import Node

IMAGES = (".png", ".jpg", ".jpeg", ".svg", ".pdf")
# These hold the solutions and what is computed for them.
_PRIVATE_FOLDERS = ("scripts", "results")


def as_link(node: Node, folder: str, public: bool) -> Node:
    """A `link` as itself, as a `reference` or as a `file`."""
    address = node.text
    if address.lower().startswith(("https://", "http://", "mailto:")):
        return node
    if label := re.fullmatch(r"#(.+)|([^./\\#]+)", unquote(address)):  # MyST needs no #
        return node._replace(kind="reference", text=label[1] or label[2], form="link")
    path = _in_course(address.partition("#")[0], folder)
    if not path or path.lower().endswith((".md", ".markdown")):
        forms = "#LABEL for a question of this sheet, a file of the course, or an https:// address"
        raise Fault(f"the link '{address[:80]}' would lead nowhere; write {forms}", node.line)
    parts = path.lower().split("/")
    if any(part.startswith(".") for part in parts):
        raise Fault(f"'{path}' is a hidden file, and is never published", node.line)
    if public and (parts[0] in _PRIVATE_FOLDERS or parts[-1] == "macros.tex"):
        message = f"students would get '{path}', which may hold solutions"
        raise Fault(f"{message}; link to a copy beside the write-up", node.line)
    return node._replace(kind="file", text=path)


def image_path(address: str, folder: str, line: int) -> str:
    if not (path := _in_course(address, folder)):
        raise Fault(f"the image '{address[:80]}' must be a file inside the course", line)
    if not path.lower().endswith(IMAGES):
        raise Fault(f"the image '{address}' must be PNG, JPEG, SVG or PDF", line)
    return path


def _in_course(address: str, folder: str) -> str:
    """The path from the course folder, or "" if the address leads out of it."""
    written = unquote(address).replace("\\", "/")
    path = posixpath.normpath(posixpath.join(folder, written))
    return "" if not written or re.search(r"[:\0]|^/|^\.\.(/|$)", path) else path
