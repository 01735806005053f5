"""The course's TeX macros, read once for both formats."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from lemmalab.documents.inputs import Source
from lemmalab.documents.maths.formulas import tidy_inline
from lemmalab.documents.tree import Fault, faults_in

_HEAD = re.compile(
    r"""\\(?P<command>(?:re)?newcommand|providecommand|DeclareMathOperator|def)(?P<star>\*?)\s*
    \{?\s*\\(?P<name>[A-Za-z]+)\s*\}?\s*(?:\[(?P<count>[0-9])\]|(?P<parameters>(?:\#[1-9])*))\s*\{""",
    re.X,
)


@dataclass(frozen=True)
class Macro:
    name: str
    arguments: int
    body: str
    path: str
    line: int


def read_macros(sources: Iterable[Source]) -> dict[str, Macro]:
    """Macros by name. A later definition replaces an earlier one."""
    macros: dict[str, Macro] = {}
    for source in sources:
        with faults_in(source.path):
            macros |= {macro.name: macro for macro in _definitions(source)}
    return macros


def macros_used(tex: str, macros: Mapping[str, Macro]) -> list[Macro]:
    """The macros that this TeX needs, at any depth. The rest may belong to other sheets."""
    used: set[str] = set()
    while new := (set(re.findall(r"\\([A-Za-z]+)", tex)) & macros.keys()) - used:
        used |= new
        tex = " ".join(macros[name].body for name in new)
    return [macro for name, macro in macros.items() if name in used]


def _definitions(source: Source) -> Iterator[Macro]:
    text = re.sub(r"(\\.)|%.*", lambda match: match[1] or "", source.text)
    position = 0
    while rest := text[position:].lstrip():
        position = len(text) - len(rest)
        line = text.count("\n", 0, position) + 1
        head = _HEAD.match(text, position)
        if not head:
            forms = r"\newcommand{\name}[arguments]{...} or \DeclareMathOperator{\name}{...}"
            raise Fault(f"expected {forms}, with no optional argument", line)
        position = _closing_brace(text, head.end(), line)
        body = tidy_inline(text[head.end() : position - 1], line)
        body = re.sub(r"\\ensuremath\b", "", body)
        if head["command"] == "DeclareMathOperator":
            body = rf"\operatorname{head['star']}{{{body}}}"
        arguments = int(head["count"] or len(head["parameters"]) // 2)
        yield Macro(head["name"], arguments, body, source.path, line)


def _closing_brace(text: str, start: int, line: int) -> int:
    depth = 1
    for token in re.finditer(r"\\.|[{}]", text[start:]):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth == 0:
            return start + token.end()
    raise Fault("this definition's { is never closed", line)
