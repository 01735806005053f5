"""The `key: value` lines at the top of a write-up.

They look like YAML, but every value is text: YAML would read the label 2.10 as 2.1, refuse a
colon in a title, and turn the start of a quoted \\theta into a tab.
"""

import re

from lemmalab.documents.outline import Kind
from lemmalab.documents.parse.spans import without_comments
from lemmalab.documents.tree import Fault, Header
from lemmalab.errors import suggest

_KEYS: dict[Kind, tuple[str, ...]] = {
    "question": ("label", "title", "points"),
    "section": ("section", "title"),
    "sheet": ("title", "subtitle", "credit"),
}
_FRONT = re.compile(r"\s*---+ *\n(.*?)^(?:---+|\.\.\.) *$", re.S | re.M)
_QUOTED = re.compile(r"""(?:"((?:\\.|[^"\\])*)"|'((?:''|[^'])*)')(?:\s+#.*)?""")
_ESCAPE = re.compile(
    r"""\\(["\\])|\\(?:u([0-9a-cA-Ce-fE-F][0-9a-fA-F]{3})|x([A-Fa-f][0-9A-Fa-f]))"""
)


def read_header(text: str, is_sheet: bool) -> tuple[Header, int]:
    """The front matter, and the position in the text at which it ends."""
    match = _FRONT.match(text)
    if not match:
        example = "title: ..." if is_sheet else "label: 1"
        raise Fault(f"a write-up starts with '{example}' between two lines of ---", 1)
    values, lines = _fields(match[1], text.count("\n", 0, match.start(1)) + 1)
    kind: Kind = "sheet" if is_sheet else "section" if "section" in values else "question"
    for key in values:
        if key not in _KEYS[kind]:
            raise Fault(f"a {kind} has no key '{key}'; {suggest(key, _KEYS[kind])}", lines[key])
    key = _KEYS[kind][0]
    label = "" if is_sheet else values.get(key, "")
    if not is_sheet and not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9.()-]{0,19}", label):
        message = f"'{key}' must be given as up to 20 letters, digits and .-(), such as 2.10 or 3a"
        raise Fault(message, lines.get(key, 1))
    points = values.get("points", "")
    if points and not re.fullmatch(r"[0-9]{1,5}(\.[0-9]+)?", points):
        raise Fault(f"'points' must be a number such as 2 or 1.5, not '{points}'", lines["points"])
    title, subtitle, credit = (values.get(key, "") for key in _KEYS["sheet"])
    header = Header(kind, label, title, subtitle, credit, float(points) if points else None, lines)
    return header, match.end()


def _fields(text: str, first_line: int) -> tuple[dict[str, str], dict[str, int]]:
    values: dict[str, str] = {}
    lines: dict[str, int] = {}
    key, indent = "", 0
    for number, line in enumerate(text.split("\n"), first_line):
        content = line.strip()
        if not content or content.startswith("#"):
            continue
        if key and len(line) - len(line.lstrip()) > indent:
            values[key] = f"{values[key]} {content}".strip()
            continue
        match = re.fullmatch(r"(\s*)([\w-]+)\s*:\s*(?:[>|][+-]?|(.*?))\s*", line)
        if not match:
            raise Fault("expected 'key: value' in the front matter", number)
        key, indent = match[2].lower(), len(match[1])
        if key in values:
            raise Fault(f"'{key}' is given twice", number)
        values[key], lines[key] = match[3] or "", number
    return {key: _value(key, value, lines[key]) for key, value in values.items()}, lines


def _value(key: str, value: str, line: int) -> str:
    value = without_comments(value, line).strip()
    if quoted := _QUOTED.fullmatch(value):
        if quoted[1] is None:
            return quoted[2].replace("''", "'")
        return _ESCAPE.sub(lambda m: m[1] or chr(int(m[2] or m[3], 16)), quoted[1])
    if key in ("label", "section", "points"):
        return value.partition("#")[0].strip()
    if " # " in value:
        raise Fault(f"' # ' may be text or a comment: put the {key} in quotes", line)
    return value
