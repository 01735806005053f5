"""LaTeX's counters, as far as they number questions."""

import re
from dataclasses import dataclass, field

from lemmalab.documents.numbering import ROMAN

STYLES = ("arabic", "alph", "Alph", "roman", "Roman")


def numeral(value: int, style: str) -> str:
    """
    >>> [numeral(4, style) for style in STYLES]
    ['4', 'd', 'D', 'iv', 'IV']
    """
    series = {"alph": list("abcdefghijklmnopqrstuvwxyz"), "roman": ROMAN}.get(style.lower(), [])
    text = series[value - 1] if 0 < value <= len(series) else str(value)
    return text.upper() if style[0].isupper() else text


@dataclass
class Counters:
    values: dict[str, int] = field(
        default_factory=lambda: dict.fromkeys(("part", "chapter", "section", "question"), 0)
    )
    parents: dict[str, str] = field(
        default_factory=lambda: {"subsection": "section", "subsubsection": "subsection"}
    )

    def value(self, name: str) -> int:
        """A list's stays at 1, so that its label reads as that of its first item."""
        return 1 if name == "*" or name.startswith("enum") else self.values.get(name, 0)

    def add(self, name: str, amount: int) -> None:
        self.values[name] = self.values.get(name, 0) + amount
        self.values |= {child: 0 for child, parent in self.parents.items() if parent == name}

    def number(self, tex: str) -> int:
        r"""That of digits or a \value; 0 for what needs TeX."""
        if counter := re.fullmatch(r"\\(?:value|arabic)\{(.*)\}|\\the(\w+)", tex):
            return self.value(counter[1] or counter[2])
        return int(tex) if re.fullmatch(r"[+-]?[0-9]{1,9}", tex) else 0

    def printed(self, command: str) -> str | None:
        r"""What \theNAME stands for."""
        name = command.removeprefix("\\the")
        if name == command or not (name in self.values or name in self.parents or "enum" in name):
            return None
        parent = self.parents.get(name, "")
        return f"\\the{parent}." * bool(self.value(parent)) + str(self.value(name))
