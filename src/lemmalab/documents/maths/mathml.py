"""TeX to MathML, through math-core, which also decides what counts as valid maths."""

import re
from collections.abc import Sequence
from functools import lru_cache

from math_core import LatexError, LatexToMathML

from lemmalab.documents.inputs import Source
from lemmalab.documents.maths.macros import read_macros
from lemmalab.documents.tree import Fault, faults_in

_TAG = re.compile(r"<(/?)[a-z]+[^<>]*?(/?)>")
_OPERATOR = re.compile(r"<mo(?: [^<>]*)?>([^<>]+)</mo>$")
_RELATIONS = {"=", "≤", "≥", "&lt;", "&gt;", "≈", "≔", "⪰", "⪯", "⟺", "⟹", "⇔", "⇒"}
_SHORT = 14  # symbols; a shorter formula stays on one line
_SYMBOL = (
    r'<mi>[^<acemnorsuvwxz]</mi>|<mn>[^<]*</mn>|<mo [^<>]*stretchy="false"[^<>]*>.</mo>'
    r'|<mover accent="true"><mi>[^<]*</mi><mo[^<]*</mo></mover>'
)
_CHROMIUM_REPAIRS = [
    # A prime is a raised glyph already, so as a superscript it is tiny and too high.
    (
        r"<mo>([′″‴])</mo>",
        r'<mpadded height="0.5em" voffset="-0.5em"><mo class="prime">\1</mo></mpadded>',
    ),
    # The font's dot is too light to be seen at the size of text, and \colon comes with no space.
    ("<mo>([˙¨])</mo>", r'<mo class="dot">\1</mo>'),
    ("<mi>:</mi>", '<mo lspace="0.11em" rspace="0.33em">:</mo>'),
    # Scripts would be pushed out by an accent, an ascender or a descender; TeX keeps them level.
    (f"<msup>({_SYMBOL})", r'<msup><mpadded height="0.6em">\1</mpadded>'),
    (f"<msub>({_SYMBOL})", r'<msub><mpadded depth="0">\1</mpadded>'),
    (f"<msubsup>({_SYMBOL})", r'<msubsup><mpadded height="0.6em" depth="0">\1</mpadded>'),
    # A \big bracket with a script keeps its size only in a row of its own.
    (r"(<msup>|<msub>|<msubsup>)(<mo [^<>]*minsize[^<]*</mo>)", r"\1<mrow><mn></mn>\2</mrow>"),
]


def to_mathml(tex: str, line: int, macros: Sequence[Source], *, display: bool = False) -> str:
    """One <math> element, or a fault that quotes the bad TeX."""
    # In its environment, a display would be laid out as a table of one cell.
    tex = tex.removeprefix(r"\begin{equation*}").removesuffix(r"\end{equation*}")
    mathml = _convert(_converter(tuple(macros)), tex, line, display)
    for pattern, repair in _CHROMIUM_REPAIRS:
        mathml = re.sub(pattern, repair, mathml)
    return mathml


def check_macros(macros: Sequence[Source]) -> None:
    """Raise an InputError at the first definition that is not valid maths."""
    _converter(tuple(macros))


def breakable(mathml: str) -> list[str]:
    """An inline formula cut after its outer relations and sums, since browsers never wrap one."""
    if mathml.count("</mi>") + mathml.count("</mo>") + mathml.count("</mn>") <= _SHORT:
        return [mathml]
    body = mathml.removeprefix("<math>").removesuffix("</math>")
    pieces, start, child, depth, brackets = [], 0, 0, 0, 0
    for tag in _TAG.finditer(body):
        depth += -1 if tag[1] else 0 if tag[2] else 1
        if depth:
            continue
        if operator := _OPERATOR.match(body, child, tag.end()):
            brackets += (operator[1] in "([{⟨") - (operator[1] in ")]}⟩")
            is_sum = operator[0] in ("<mo>+</mo>", "<mo>−</mo>")
            # A long piece may overflow a phone's screen, so it is cut even inside brackets.
            allowed = brackets <= 0 or body.count("</m", start, child) > 2 * _SHORT
            if allowed and child > start and (is_sum or operator[1] in _RELATIONS):
                # The empty row keeps the operator infix, and so keeps its spacing.
                pieces.append(body[start : tag.end()] + "<mrow></mrow>")
                start = tag.end()
        child = tag.end()
    return [f"<math>{piece}</math>" for piece in [*pieces, body[start:]] if piece]


@lru_cache(maxsize=4)
def _converter(sources: tuple[Source, ...]) -> LatexToMathML:
    converter = LatexToMathML(global_group=True, fancy_error=False, allow_unreliable_rendering=True)
    macros = read_macros(sources).values()
    for macro in macros:
        parameters = "".join(f"#{number + 1}" for number in range(macro.arguments))
        with faults_in(macro.path):
            _convert(converter, rf"\def\{macro.name}{parameters}{{{macro.body}}}", macro.line)
    for macro in macros:
        with faults_in(macro.path):
            _convert(converter, f"\\{macro.name}" + "{x}" * macro.arguments, macro.line)
    return converter


def _convert(converter: LatexToMathML, tex: str, line: int, display: bool = False) -> str:
    try:
        return converter.convert_with_global_state(tex, displaystyle=display)
    except LatexError as error:
        offset, _, reason = str(error).partition(": ")
        row = tex.count("\n", 0, int(offset)) if offset.isdigit() else 0
        excerpt = tex.split("\n")[row][:80]
        if reason.startswith("Unknown command"):
            reason += " A command of your own goes in report/macros.tex."
        raise Fault(f"bad TeX in '{excerpt}': {reason}", line and line + row) from None
