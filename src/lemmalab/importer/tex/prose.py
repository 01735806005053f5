"""The parser's nodes to blocks and spans."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from pylatexenc import latexwalker as latex

from lemmalab.importer.blocks import (
    PRIVATE,
    Block,
    Place,
    Role,
    Span,
    as_spans,
    bold,
    is_blank,
    paragraph,
    plain,
    words,
)
from lemmalab.importer.phrases import as_points, opening_marker
from lemmalab.importer.tex.floats import floats
from lemmalab.importer.tex.lists import Lists
from lemmalab.importer.tex.syntax import COMMANDS, HELD, OURS, SPECIALS, Scanned
from lemmalab.importer.tex.tables import table

_FONTS = frozenset({"strong", "em", "mono", "smallcaps"})


@dataclass
class Converter:
    scanned: Scanned
    blocks: list[Block] = field(default_factory=list)  # those that a paragraph is added to
    front: dict[str, list[Block]] = field(default_factory=dict)  # the title and the like
    works: dict[str, list[Span]] = field(default_factory=dict)  # of thebibliography
    _spans: list[Span] = field(default_factory=list)
    _style: frozenset[str] = frozenset()
    _roles: list[Role] = field(default_factory=list)
    _groups: list[tuple[frozenset[str], list[Block] | None, int]] = field(default_factory=list)
    _lists: Lists = field(default_factory=Lists)
    _steps: tuple[int, int] | None = None  # the indentation of this line, and of the next

    @property
    def role(self) -> Role | None:
        for kinds in (PRIVATE[:2], PRIVATE, ("hint",)):
            if found := next((role for role in self._roles if role.kind in kinds), None):
                return found
        return None

    def collect(self, nodes: Sequence[Any]) -> list[Block]:
        """These nodes by themselves."""
        with self._into([]) as blocks:
            self._convert(nodes)
        return blocks

    @contextmanager
    def _into(self, blocks: list[Block]) -> Iterator[list[Block]]:
        outer = self.blocks, self._spans, self._style
        self.blocks, self._spans = blocks, []
        yield blocks
        self._flush()
        self.blocks, self._spans, self._style = outer

    def _flush(self) -> None:
        for block in paragraph(self._spans):
            if self._steps:
                block.name, block.level = "step", self._steps[0]
                self._steps = self._steps[1], self._steps[1]
            self.blocks.append(block)
        self._spans = []

    def _add(self, block: Block) -> Block:
        self._flush()
        block.role = self.role
        self.blocks.append(block)
        return block

    def _span(self, kind: str, text: str, place: Place, **more: Any) -> None:
        self._spans.append(Span(kind, text, place, self._style, self.role, **more))

    def _convert(self, nodes: Sequence[Any]) -> None:
        for node in nodes:
            place = self.scanned.place(node.pos)
            if isinstance(node, latex.LatexCharsNode):
                self._span("text", node.chars, place)
            elif isinstance(node, latex.LatexSpecialsNode):
                sign = node.specials_chars
                self._span("text", sign if "mono" in self._style else SPECIALS[sign], place)
            elif isinstance(node, latex.LatexGroupNode):
                outer = self._style
                self._convert(node.nodelist)
                self._style = outer
            elif isinstance(node, latex.LatexEnvironmentNode):
                self._environment(node, place)
            elif isinstance(node, latex.LatexMacroNode):
                self._command(node.macroname, _arguments(node), place)

    def _inline(self, argument: Any) -> list[Span]:
        steps, self._steps = self._steps, None
        spans = as_spans(self.collect(_inside(argument)))
        self._steps = steps
        return spans

    def _raw(self, argument: Any) -> str:
        """As it is typed: a name, an address, a length."""

        def text(found: re.Match[str]) -> str:
            span = self.scanned.held[int(found[1])]
            return span.text if span.kind in ("text", "raw") else ""

        typed = "".join(node.latex_verbatim() for node in _inside(argument))
        return HELD.sub(text, typed).strip()

    def _held(self, span: Span) -> None:
        if span.kind == "open":
            self._roles.append(Role(span.form, span.text, span.place))
        elif span.kind == "close":
            del self._roles[-1:]
        elif span.kind == "listing":
            language, _, caption = span.form.partition(" ")
            self._add(Block("code", span.place, text=span.text, name=language))
            self._span("text", caption, span.place)
            self._flush()
        else:
            self._spans.append(replace(span, style=self._style, role=self.role))

    def _command(self, name: str, arguments: list[Any], place: Place) -> None:
        last = arguments[-1] if arguments else None
        match name:
            case _ if len(arguments) < len((COMMANDS | OURS).get(name, "")):
                raise place.error(f"\\{name} lacks an argument")
            case "held":
                self._held(self.scanned.held[int(self._raw(last))])
            case "par" | "\\":
                self._flush()
            case "style" | "color":
                self._style = _restyled(self._style, name, self._raw(last))
            case "begingroup":
                is_fresh = not plain(self._spans).strip()
                self._groups.append(
                    (self._style, self.blocks if is_fresh else None, len(self.blocks))
                )
            case "endgroup" if self._groups:
                self._style, blocks, start = self._groups.pop()
                if blocks is self.blocks and not self.role:
                    self._enclose(start)
            case "label" | "space":
                self._span(name, self._raw(last), place)
            case "rule" if re.search("width|hsize", self._raw(last)):
                self._flush()
            case "rule":
                self._span("text", " " if re.fullmatch(r"0\D*", self._raw(last)) else "____", place)
            case "ref" | "eqref" | "cref":
                self._span("reference", self._raw(last), place, form=name)
            case "pageref":
                self._span(
                    "raw", f"\\pageref{{{self._raw(last)}}}", place, form="there are no pages"
                )
            case "cite" | "citet":
                note = [span for one in arguments[1:3] for span in self._inline(one)]
                self._span("citation", self._raw(last), place, form=name, children=tuple(note))
            case "url":
                self._span("link", self._raw(last), place)
            case "href":
                self._span(
                    "link", self._raw(arguments[1]), place, children=tuple(self._inline(last))
                )
            case "footnote":
                outer, self._style = self._style, frozenset()
                text, self._style = tuple(self._inline(last)), outer
                self._span("footnote", "", place, children=text)
            case "includegraphics":
                self._span("image", self._raw(last), place, form=self._raw(arguments[1]))
            case "multicolumn":
                self._convert([last])
            case "step":
                self._flush()
                own = max((self._steps or (0, 0))[1] + int(self._raw(arguments[0])), 0)
                self._steps = own, own + int(self._raw(last))
            case "front":
                self.front[self._raw(arguments[0])] = self.collect(_inside(last))
            case _ if name in COMMANDS | OURS and name != "endgroup":
                self._block(name, arguments, place)

    def _block(self, name: str, arguments: list[Any], place: Place) -> None:
        last = arguments[-1] if arguments else None
        match name:
            case "heading":
                level, number = int(self._raw(arguments[0])), words(self._inline(arguments[1]))
                self._add(Block("heading", place, self._inline(last), level=level, marker=number))
            case "caption" | "subcaption":
                self._add(Block(name, place, self._inline(last)))
            case "start":
                kind, sign, points = map(self._raw, arguments)
                self._add(Block(kind, place, name=f"\\{sign}", points=as_points(points)))
            case "between":
                self._add(Block("introduction", place, children=self.collect(_inside(last))))
            case "count":
                self._lists.count(int(self._raw(last)))
            case "correct":
                self._lists.mark_correct()
            case "bibitem":
                self._add(Block("bibitem", place, text=self._raw(last)))
            case _ if self._lists.open:
                label, points = (
                    (self._inline(last), "") if name == "item" else ([], self._raw(last))
                )
                self._flush()
                item = Block("item", place, label, role=self.role, points=as_points(points))
                self.blocks = self._lists.add(item, is_counted=name != "item" or last is None)
            case _:
                self._flush()
                self._spans += bold(self._inline(last))
                self._span("text", " ", place)

    def _environment(self, node: Any, place: Place) -> None:
        name, arguments = node.environmentname, _arguments(node)
        first, role = self._raw(arguments[0]) if arguments else "", self.role
        self._flush()
        match name:
            case "box":
                outer = self._style
                self._convert(node.nodelist)
                self._style = outer
                self._flush()
            case "list":
                options = words(self._inline(arguments[1]))
                self._lists.begin(Block("list", place, name=first, role=role), options)
                before = self.collect(node.nodelist)
                self.blocks += before + self._lists.end()
            case "table":
                self.blocks += table(node.nodelist, first, place, role, self.collect)
            case "float" | "steps":
                self._steps = None
                inside = self.collect(node.nodelist)
                self._steps = None
                self.blocks += floats(inside, first, place, role)
            case "panel":
                inside = self.collect(node.nodelist)
                self.blocks += [
                    replace(b, kind="subcaption") if b.kind == "caption" else b for b in inside
                ]
            case "works":
                text: list[Span] = []
                for block in self.collect(node.nodelist):
                    text = (
                        self.works.setdefault(block.text, []) if block.kind == "bibitem" else text
                    )
                    text += as_spans([block])
            case _:
                title = self._inline(arguments[1]) if name == "statement" else []
                sign = f"\\begin{{{self._raw(arguments[1]) if name == 'holder' else first}}}"
                block = self._add(Block(first or name, place, title, name=sign))
                with self._lists.aside(name == "statement"):
                    block.children = self.collect(node.nodelist)

    def _enclose(self, start: int) -> None:
        """An environment that starts with a word such as "Solution:" is one, to its end."""
        inside = self.blocks[start:] + paragraph(self._spans)
        shown = [block for block in inside if not is_blank(block)]
        while shown and shown[0].kind == "quote":
            shown = [block for block in shown[0].children if not is_blank(block)] + shown[1:]
        if not shown or shown[0].kind != "paragraph" or not (end := opening_marker(shown[0].spans)):
            return
        text = plain(shown[0].spans)
        if len(shown) > 1 or re.search(r"\S", text[end:]):
            sign = f"an environment that starts with “{text[:end].strip()}”"
            self.blocks[start:] = [Block("solution", shown[0].place, children=inside, name=sign)]
            self._spans = []


def _arguments(node: Any) -> list[Any]:
    return list(node.nodeargd.argnlist) if node.nodeargd else []


def _inside(argument: Any) -> list[Any]:
    return [] if argument is None else getattr(argument, "nodelist", [argument])


def _restyled(style: frozenset[str], command: str, name: str) -> frozenset[str]:
    if command == "color":
        shade = {"black": set(), "white": {"white"}}.get(name.lower(), {"colour"})
        return style - {"colour", "white"} | shade
    if name == "plain":
        return style - _FONTS
    return style - {name[1:]} if name[0] == "-" else style | {name}
