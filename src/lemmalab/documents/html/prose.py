"""Prose as HTML, with its maths as MathML."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape, unescape
from pathlib import Path

from markupsafe import Markup

from lemmalab.documents.evidence.margins import Rendered, notes_last
from lemmalab.documents.faults import faults_in
from lemmalab.documents.inputs import Sheet
from lemmalab.documents.kinds import BLOCKS, place_of
from lemmalab.documents.links import file_address
from lemmalab.documents.listings import highlighted
from lemmalab.documents.maths.layouts import join
from lemmalab.documents.maths.mathml import breakable, to_mathml
from lemmalab.documents.pictures import converted, visible_svg
from lemmalab.documents.templating import data_address
from lemmalab.documents.tree import Node, Prose, Written

# The element and class of each kind that is not named as its element is.
_ELEMENTS = {
    "paragraph": ("p", ""),
    "bullet_list": ("ul", ""),
    "ordered_list": ("ol", ""),
    "pseudocode": ("ol", "pseudocode"),
    "footnotes": ("div", "footnotes"),
    "name": ("b", "name"),
    **{kind: ("span", kind) for kind in ("mono", "sans", "smallcaps", "upright", "unknown")},
    **{kind: ("div", f"block {kind}") for kind in BLOCKS},
}
# A browser would start a line with the comma or the sign after a formula, or end one
# with its bracket.
_CLINGING = re.compile(
    r"(?=[(\[“<])([(\[“]?)(<math>[^<]*+(?:<(?!/math>)[^<]*+)*+</math>)"
    r'((?:<details class="margin">(?s:.*?)</details>)?[,.;:!?)\]”’-]*)'
)


@dataclass(frozen=True)
class HtmlProse:
    sheet: Sheet | None = None  # for images and links to files
    margin: Callable[[Written], Rendered] = lambda _: Rendered()

    def html(self, nodes: Prose, path: str = "") -> Markup:
        """`path` is that of the write-up, for an error."""
        with faults_in(path):
            text = self._join(nodes)
        return Markup(_CLINGING.sub(_keep_together, text) if "<math>" in text else text)

    def plain(self, nodes: Prose) -> str:
        """The text alone, for a title or an alt text."""
        text = re.sub(
            r'</p>|<br>|<sup class="mark">.*?</sup>', " ", HtmlProse(self.sheet)._join(nodes)
        )
        text = unescape(re.sub(r"<[^<>]*>", "", text))
        return " ".join(re.sub("[\u2061-\u2064\ufe00\ufe01]", "", text).split())

    def first_sentence(self, nodes: Prose) -> str:
        return re.split(r"(?<=[.!?]) (?![a-z])", self.plain(nodes), maxsplit=1)[0]

    def _join(self, nodes: Prose) -> str:
        return "".join(map(self._node, nodes))

    def _node(self, node: Node) -> str:
        signs, notes = self.margin(node.written) if node.written else Rendered()
        match node.kind:
            case "text":
                return escape(node.text, quote=False)
            case "math" | "signed":
                pieces = "<wbr>".join(breakable(to_mathml(node.text)))
                return pieces + signs + notes * (node.kind == "math")
            case "noted":
                return notes
            case "display" if signs:
                return f'<div class="formula">{self._display(node)}{signs}{notes}</div>'
            case "display":
                return self._display(node)
            case "footnote":
                mark = f'<a href="#{node.anchor}">{self._join(node.number)}</a>'
                return f'<sup class="mark">{mark}</sup>'
            case kind if place_of(kind) == "evidence":
                return ""
        name = f' id="{node.anchor}"' if node.anchor else ""
        match node.kind:
            case "code_inline":
                return f"<code>{escape(node.text)}</code>"
            case "listing":
                lines = "".join(code_lines(node.text, node.form))
                return f'<pre{name}><code class="listing">{lines}</code></pre>\n'
            case "image" | "tikz":
                return self._image(node, name)
            case "hardbreak":
                return "<br>"
            case "hr" | "pagebreak":
                return f"<hr{name}>\n" if node.kind == "hr" else '<span class="pagebreak"></span>'
        inner = self._join(notes_last(node) if node.kind.endswith("paragraph") else node.children)
        match node.kind:
            case "paragraph" if '<details class="margin">' in inner:  # which would end a <p>
                return f'<div class="paragraph"{name}>{inner}</div>\n'
            case "group" | "tight_paragraph":
                return f"<span{name}>{inner}</span>" if name else inner
            case "link" | "file":
                address = node.text
                if node.kind == "file" and self.sheet:
                    address, inner = (
                        file_address(self.sheet.name, address),
                        inner or escape(Path(address).name),
                    )
                title = f' title="{escape(self.plain(node.title))}"' if node.title else ""
                return f'<a{name} href="{escape(address)}"{title}>{inner or escape(address)}</a>'
            case "heading":  # the page's own outline is that of its questions
                return f'<p class="heading level{node.form}"{name}>{inner}</p>\n'
            case "list_item":
                marker = f" style='list-style-type: \"{node.text} \"'" if node.text else ""
                return f"<li{marker}>{inner}</li>"
            case "step":
                return f'<li style="--indent: {len(node.text)}">{inner}</li>'
            case "table":
                caption = f"<caption>{self._join(node.title)}</caption>" if node.title else ""
                return f'<div class="wide"{name}><table>{caption}{inner}</table></div>\n'
            case "th" | "td":
                return f'<{node.kind} class="{node.text}">{inner}</{node.kind}>'
            case "picture":
                caption = f"<figcaption>{self._join(node.title)}</figcaption>"
                return f'<figure class="captioned"{name}>{inner}{caption}</figure>\n'
            case "footnote_text":
                return f"<div{name}><sup>{self._join(node.number)}</sup><div>{inner}</div></div>"
        tag, style = _ELEMENTS.get(node.kind, (node.kind, ""))
        style = style and f' class="{style}"'
        return f"<{tag}{style}{name}>{inner}</{tag}>" + "\n" * (tag == "p")

    def _display(self, display: Node) -> str:
        rows = display.children
        names = "".join(f'<span id="{row.anchor}"></span>' for row in rows if row.anchor)
        # math-core takes only plain words as a tag, so each is given a mark and then replaced.
        has_marks = any(row.kind != "row" for row in rows)
        lines = [
            [row.text + (rf"\tag*{{ROW{at}}}" if row.kind != "row" else r"\notag" * has_marks)]
            for at, row in enumerate(rows)
        ]
        if display.text == "equation" and not has_marks:
            # In its environment, it would be laid out as a table of one cell.
            return f'<span class="display">{to_mathml(rows[0].text, display=True)}</span>'
        tex = join(display.text + "*" * (not has_marks), lines, display.form)

        def filled(found: re.Match[str]) -> str:
            row = rows[int(found["row"])]
            if row.kind == "equation":
                return f"{found['start'] or ''}<mtext>{self._join(row.title)}</mtext>"
            words = f'<mtext><span class="intertext">{self._join(row.children)}</span></mtext>'
            columns = 3 + max(one.text.count("&") for one in rows)
            return f'<mtr><mtd class="intertext" columnspan="{columns}">{words}'

        mark = r"(?P<start><mtr>(?:<mtd[^<>]*>(?:</mtd>)?)+)?<mtext>ROW(?P<row>[0-9]+)</mtext>"
        mathml = re.sub(mark, filled, to_mathml(tex, display=True))
        return f'<span class="display">{names}{mathml}</span>'

    def _image(self, node: Node, name: str) -> str:
        assert self.sheet, "a title holds no image"
        file = self.sheet.images[node.text]
        what = "a drawing" if node.kind == "tikz" else node.text
        alt = escape(self.plain(node.children) or Path(what).stem)
        if file.suffix.lower() == ".pdf":
            source = data_address(converted(file, what, node.line), ".svg")
        elif file.suffix.lower() == ".svg":
            source = data_address(visible_svg(file, what, node.line), ".svg")
        else:
            source = data_address(file.read_bytes(), file.suffix)
        title = f' title="{escape(self.plain(node.title))}"' if node.title else ""
        width = f' style="width: {node.form}"' if node.form else ""
        return f'<img class="picture {node.kind}"{name} alt="{alt}"{title}{width} src="{source}">'


def code_lines(code: str, language: str) -> list[Markup]:
    """Each line knows its indentation, so that what wraps can go on further in."""
    lines = []
    for pieces in highlighted(code, language):
        text = "".join(text for _, text in pieces)
        indent = min(len(text) - len(text.lstrip()), 24)
        spans = (f'<span class="{s}">{escape(t)}</span>' if s else escape(t) for s, t in pieces)
        style = f' style="--indent: {indent}"' if indent else ""
        lines.append(Markup(f"<span{style}>{''.join(spans)}\n</span>"))
    return lines


def _keep_together(match: re.Match[str]) -> str:
    return f'<span class="tied">{match[0]}</span>' if match[1] or match[3] else match[0]
