"""Prose as HTML, with its maths as MathML."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape, unescape
from pathlib import Path

from markupsafe import Markup

from lemmalab.documents.inputs import Source
from lemmalab.documents.maths.formulas import LABEL, equation_anchor
from lemmalab.documents.maths.mathml import breakable, to_mathml
from lemmalab.documents.templating import data_address
from lemmalab.documents.tree import Node, Prose

_TAGS = {"bullet_list": "ul", "list_item": "li"}
# A browser would start a line with the comma after a formula, or end one with its bracket.
_CLINGING = re.compile(
    r"(?=[(\[“<])([(\[“]?)(<math>[^<]*+(?:<(?!/math>)[^<]*+)*+</math>)([,.;:!?)\]”’-]*)"
)


@dataclass(frozen=True)
class HtmlProse:
    macros: Sequence[Source]
    images: Mapping[str, Path] = field(default_factory=dict)

    def html(self, nodes: Prose) -> Markup:
        text = self._join(nodes)
        return Markup(_CLINGING.sub(_keep_together, text) if "<math>" in text else text)

    def plain(self, nodes: Prose) -> str:
        """The text alone, for a title or an alt text."""
        text = re.sub(r"</p>|<br>", " ", self._join(nodes))
        text = unescape(re.sub(r"<[^<>]*>", "", text))
        return " ".join(re.sub("[\u2061-\u2064\ufe00\ufe01]", "", text).split())

    def first_sentence(self, nodes: Prose) -> str:
        return re.split(r"(?<=[.!?]) (?![a-z])", self.plain(nodes), maxsplit=1)[0]

    def _join(self, nodes: Prose) -> str:
        return "".join(map(self._node, nodes))

    def _node(self, node: Node) -> str:
        match node.kind:
            case "text":
                return escape(node.text, quote=False)
            case "math":
                return "<wbr>".join(breakable(to_mathml(node.text, node.line, self.macros)))
            case "display":
                names = "".join(
                    f'<span id="{equation_anchor(a.text)}"></span>' for a in node.children
                )
                mathml = to_mathml(LABEL.sub("", node.text), node.line, self.macros, display=True)
                return f'<span class="display">{names}{mathml}</span>'
            case "code_inline":
                return f"<code>{escape(node.text)}</code>"
            case "fence":
                return f"<pre><code>{escape(node.text)}</code></pre>\n"
            case "image":
                alt = escape(self.plain(node.children) or Path(node.text).stem)
                source = data_address(self.images[node.text])
                return f'<img class="picture" alt="{alt}" src="{source}">'
            case "hardbreak":
                return "<br>"
            case "hr":
                return "<hr>\n"
        inner = self._join(node.children)
        match node.kind:
            case "paragraph":
                return f"<p>{inner}</p>\n"
            case "tight_paragraph":
                return inner
            case "heading":
                # The page's own outline is that of its questions.
                return f'<p class="heading">{inner}</p>\n'
            case "link":
                return f'<a href="{escape(node.text)}">{inner or escape(node.text)}</a>'
            case "ordered_list":
                return f'<ol start="{node.text}">{inner}</ol>\n'
            case "table":
                return f'<div class="wide"><table>{inner}</table></div>\n'
            case "th" | "td":
                return f'<{node.kind} class="{node.text}">{inner}</{node.kind}>'
        tag = _TAGS.get(node.kind, node.kind)
        return f"<{tag}>{inner}</{tag}>"


def _keep_together(match: re.Match[str]) -> str:
    return f'<span class="tied">{match[0]}</span>' if match[1] or match[3] else match[0]
