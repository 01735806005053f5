"""An experiment's verdicts and figures, as text for a terminal and as Markdown for Jupyter."""

import base64
import io
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from lemmalab.outcome import Outcome
from lemmalab.outcome.notation import text

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def as_text(outcomes: Iterable[Outcome]) -> str:
    return "\n".join(f"{one.name}: {_verdict(one)}. {one.finding}" for one in outcomes)


def as_markdown(outcomes: Iterable[Outcome], figures: Mapping[str, "Figure"], macros: str) -> str:
    """`macros` is the text of the course's macros.tex, which Jupyter's MathJax then knows."""
    definitions = " ".join(re.sub(r"(?<!\\)%.*", "", macros).split())
    parts, left = [f"${definitions}$"] if definitions else [], dict(figures)
    for one in outcomes:
        sign = "✓" if one.as_expected else "✗"
        parts += [
            f"**{sign} {text(one.name)}: {_verdict(one)}** ({one.evidence}). {one.statement}",
            f"> {one.finding}\n>\n> {one.method}",
        ]
        parts += [_image(one.name, left.pop(one.name))] if one.name in left else []
    return "\n\n".join(parts + [_image(*item) for item in left.items()])


def _verdict(outcome: Outcome) -> str:
    return outcome.verdict + ("" if outcome.as_expected else ", NOT as expected")


def _image(name: str, figure: "Figure") -> str:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=110)
    encoded = base64.b64encode(picture.getvalue()).decode()
    return f"![{text(name) or 'figure'}](data:image/png;base64,{encoded})"
