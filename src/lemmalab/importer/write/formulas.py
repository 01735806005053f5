"""Formulas as a write-up takes them, and the macros that they need."""

import re
import textwrap
from collections.abc import Iterable, Sequence

from lemmalab.documents.faults import Fault
from lemmalab.documents.inputs import Source
from lemmalab.documents.maths.formulas import read_formula
from lemmalab.documents.maths.layouts import DISPLAYS
from lemmalab.documents.maths.macros import read_macros
from lemmalab.documents.sources import MACROS
from lemmalab.documents.tree import Node
from lemmalab.importer.blocks import Span


class Formulas:
    def __init__(self, course: Sequence[Source], spans: Iterable[Span]) -> None:
        r"""A \let comes first in macros.tex, as it takes a meaning that another line may change."""
        lines = {name: line for span in spans for name, line in span.macros.items()}.values()
        self.file = "".join(
            f"{line}\n" for line in sorted(lines, key=lambda line: line[:4] != "\\let")
        )
        self.sources = [*course, Source(MACROS, self.file)]
        self.macros = read_macros(self.sources)
        self._problems: dict[tuple[str, str], str] = {}

    def problem(self, span: Span) -> str:
        """Why a write-up would refuse it, or ""."""
        key = span.kind, tidied(span)
        if key not in self._problems:
            try:
                read_formula(Node(*key), "", dict(self.macros))
                self._problems[key] = ""
            except Fault as fault:
                reason = re.sub(
                    r"^bad TeX in '.*?': | \(after .*|; define it.*", "", str(fault), flags=re.S
                )
                self._problems[key] = reason
        return self._problems[key]


def tidied(span: Span) -> str:
    """Inline, on one line; displayed, with its author's lines, less their common indentation."""
    tex = re.sub(r"(?<!\\)((?:\\\\)*)\\\s*\Z", r"\1", span.text)
    tex = re.sub(r"(?<!\\)((?:\\\\)*)\\\n", r"\1\\ {}\n", tex)
    if span.kind == "math":
        return " ".join(tex.split())
    tex = re.sub(r"^(\s*\\begin\{\w+\*?\})(?=\s*\\(?:short)?intertext)", r"\1 \\notag \\\\", tex)
    if is_environment(tex):
        tex = re.sub(
            r"^(\s*\\begin\{.*?\}(?:\{\d+\})?(?:\s*\\label\{[^{}]*\})?) *(?=\S)(?!\\label|\{\d)",
            "\\1\n",
            tex,
        )
        tex = re.sub(r"(?=\\end\{[\w*]+\}\s*\Z)", "\n", tex)
    first, *rest = [line.expandtabs(4).rstrip() for line in tex.split("\n") if line.strip()] or [""]
    if is_environment(first):
        last = [rest.pop().strip()] if rest and rest[-1].lstrip().startswith("\\end") else []
        inside = textwrap.indent(textwrap.dedent("\n".join(rest)), "  ")
        return "\n".join(filter(None, [first.strip(), inside, *last]))
    if tex.lstrip(" \t").startswith("\n"):
        return textwrap.dedent("\n".join([first, *rest]))
    return "\n".join(filter(None, [first.strip(), textwrap.dedent("\n".join(rest))]))


def is_environment(tex: str) -> bool:
    return bool(re.match(rf"\s*\\begin\{{(?:{'|'.join(DISPLAYS)})\*?\}}", tex))
