"""A figure's labels take the TeX of the write-ups, as far as Matplotlib can draw it."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from matplotlib.mathtext import MathTextParser

from lemmalab.documents.faults import Fault
from lemmalab.documents.maths.tokens import Macros, tokenise
from lemmalab.documents.tree import Node


class LabelError(Exception):
    def __init__(self, label: str, reason: str) -> None:
        super().__init__(f"the label '{label}' cannot be drawn: {reason}")
        self.label = label


_FORMULA = re.compile(r"(?<!\\)\$((?:\\.|[^\\$])+)\$")
_NAMES = {"le": "leq", "ge": "geq", "gets": "leftarrow", "land": "wedge", "lor": "vee"}
_NAMES |= {"lnot": "neg", "iff": "Longleftrightarrow", "implies": "Longrightarrow"}
_NAMES |= {"impliedby": "Longleftarrow", "lvert": "vert", "rvert": "vert", "lVert": "Vert"}
_NAMES |= {"rVert": "Vert", "tfrac": "frac", "cfrac": "dfrac", "tbinom": "binom"}
_NAMES |= {"dbinom": "binom", "stackrel": "overset", "textbf": "mathbf", "textit": "mathit"}
_SPELLINGS = {name: f"\\{other} " for name, other in _NAMES.items()}
_SPELLINGS |= {"coloneqq": ":=", "bmod": r"\;\mathrm{mod}\;", "square": "□"}
# Matplotlib has no say in these, and nothing is lost with them.
_SIZES = re.compile(r"\\(?:[bB]igg?[lrm]?|(?:no)?limits|[a-z]+style|mathop|mathrel|mathbin)\b")


@contextmanager
def course_mathtext(macros: Macros, parsed: dict[object, Any]) -> Iterator[None]:
    """Matplotlib has no hook for this, so its parser is wrapped for a while.

    `parsed` keeps each label for the next time that the figure is measured or saved.
    """
    original = MathTextParser.parse

    def parse(self: Any, s: str, dpi: float = 72, prop: Any = None, **options: Any) -> Any:
        key = (self._output_type, s, dpi, prop and prop.copy(), *options.values())
        if key not in parsed:
            parsed[key] = _parsed(
                s, macros, lambda text: original(self, text, dpi, prop, **options)
            )
        return parsed[key]

    MathTextParser.parse = parse  # type: ignore[method-assign]
    try:
        yield
    finally:
        MathTextParser.parse = original  # type: ignore[method-assign]


def _parsed(label: str, macros: Macros, parse: Callable[[str], Any]) -> Any:
    """What Matplotlib can read stays as it is, unless it has a macro of the course."""
    if not any(macros[token].place for token in tokenise(label) if token in macros):
        with suppress(ValueError):
            return parse(label)
    try:
        return parse(_FORMULA.sub(lambda found: f"${_translated(found[1], macros)}$", label))
    except Fault as fault:
        raise LabelError(label, str(fault).rpartition("': ")[2]) from None
    except ValueError as error:
        raise LabelError(label, f"Matplotlib says {str(error).strip().splitlines()[-1]}") from None


def _translated(tex: str, macros: Macros) -> str:
    from lemmalab.documents.maths.formulas import read_formula

    formula = "".join(node.text for node in read_formula(Node("math", tex), "", dict(macros)))
    formula = _SIZES.sub("", formula).replace("\\operatorname*", "\\operatorname")
    return re.sub(r"\\([A-Za-z]+)", lambda name: _SPELLINGS.get(name[1], name[0]), formula) or " "
