"""The `key: value` lines at the top of a write-up.

They look like YAML, but every value is text: YAML would read the label 2.10 as 2.1, refuse a
colon in a title, and turn the start of a quoted \\theta into a tab.
"""

import re

from lemmalab.documents.faults import Fault, Faults
from lemmalab.documents.parse.blocks import COMMENT
from lemmalab.documents.tree import Header, Kind
from lemmalab.documents.words import LANGUAGE, LANGUAGE_RULE
from lemmalab.errors import suggest

_KEYS: dict[Kind, tuple[str, ...]] = {
    "question": ("label", "title", "points", "withheld"),
    "section": ("section", "title", "withheld"),
    "sheet": ("title", "subtitle", "credit", "due", "language", "withheld"),
}
_FRONT = re.compile(r"\s*---+ *\n(.*?)^(?:---+|\.\.\.) *$", re.S | re.M)
_QUOTED = re.compile(r"""(?:"((?:\\.|[^"\\])*)"|'((?:''|[^'])*)')(?:\s+#.*)?""")
_ESCAPE = re.compile(
    r"""\\(["\\])|\\(?:u([0-9a-cA-Ce-fE-F][0-9a-fA-F]{3})|x([A-Fa-f][0-9A-Fa-f]))"""
)


def split_front_matter(text: str, is_sheet: bool) -> tuple[str, int, int]:
    """The front matter, its first line, and the position in the text at which it ends."""
    match = _FRONT.match(text)
    if not match:
        example = "title: ..." if is_sheet else "label: 1"
        raise Fault(f"a write-up starts with '{example}' between two lines of ---", 1)
    return match[1], text.count("\n", 0, match.start(1)) + 1, match.end()


def read_header(text: str, first_line: int, is_sheet: bool, faults: Faults) -> Header:
    values, lines = _fields(text, first_line, faults)
    kind: Kind = "sheet" if is_sheet else "section" if "section" in values else "question"
    for key in values:
        if key not in _KEYS[kind]:
            faults.add(f"a {kind} has no key '{key}'; {suggest(key, _KEYS[kind])}", lines[key])
    key = _KEYS[kind][0]
    label = "" if is_sheet else values.get(key, "")
    if not is_sheet and not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9.()-]{0,19}", label):
        message = f"'{key}' must be given as up to 20 letters, digits and .-(), such as 2.10 or 3a"
        faults.add(message, lines.get(key, 1))
    if "language" in values and not re.fullmatch(LANGUAGE, values["language"]):
        faults.add(f"'language' {LANGUAGE_RULE}", lines["language"])
    points = None
    with faults.caught():
        points = read_points(values.get("points", ""), lines.get("points", 1))
    texts = {key: values.get(key, "") for key in _KEYS["sheet"]}
    texts["withheld"] = values.get("withheld", "") or "yes" * ("withheld" in values)
    return Header(kind, label, **texts, points=points, lines=tuple(lines.items()))


def read_points(text: str, line: int) -> float | None:
    if text and not re.fullmatch(r"[0-9]{1,5}(\.[0-9]+)?", text):
        raise Fault(f"'points' must be a number such as 2 or 1.5, not '{text}'", line)
    return float(text) if text else None


def _fields(text: str, first_line: int, faults: Faults) -> tuple[dict[str, str], dict[str, int]]:
    values: dict[str, str] = {}
    lines: dict[str, int] = {}
    key, indent = "", 0
    text = re.sub(COMMENT, lambda comment: "\n" * comment[0].count("\n"), text, flags=re.S)
    for number, line in enumerate(text.split("\n"), first_line):
        content = line.strip()
        if not content or content.startswith("#"):
            continue
        if "<!--" in line:
            faults.add("<!-- is never closed", number)
        if key and len(line) - len(line.lstrip()) > indent:
            values[key] = f"{values[key]} {content}".strip()
        elif match := re.fullmatch(r"([\w-]+)\s*:\s*(?:[>|][+-]?|(.*))", content):
            key, indent = match[1].lower(), len(line) - len(line.lstrip())
            if key in values:
                faults.add(f"'{key}' is given twice", number)
            values[key], lines[key] = match[2] or "", number
        else:
            faults.add("expected 'key: value' in the front matter", number)
    for key in values:
        with faults.caught():
            values[key] = _value(key, values[key], lines[key])
    return values, lines


def _value(key: str, value: str, line: int) -> str:
    if quoted := _QUOTED.fullmatch(value):
        if quoted[1] is None:
            return quoted[2].replace("''", "'")
        return _ESCAPE.sub(lambda m: m[1] or chr(int(m[2] or m[3], 16)), quoted[1])
    if key in ("label", "section", "points", "language"):
        return value.partition("#")[0].strip()
    if " # " in value:
        raise Fault(f"' # ' may be text or a comment: put the {key} in quotes", line)
    return value
