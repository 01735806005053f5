"""The text that reaches the parser, which is pylatexenc's, and the commands that it may hold."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Any

from pylatexenc.latexwalker import LatexWalker, LatexWalkerParseError
from pylatexenc.macrospec import EnvironmentSpec, LatexContextDb, MacroSpec, SpecialsSpec

from lemmalab.importer.blocks import Place, Span

# With their arguments: a star, an option, a group.
COMMANDS = {
    **dict.fromkeys(("par", "begingroup", "endgroup"), ""),
    **dict.fromkeys(("label", "url", "footnote", "color", "bibitem"), "[{"),
    **dict.fromkeys(("ref", "eqref", "cref", "pageref", "caption", "includegraphics"), "*[{"),
    **dict.fromkeys(("cite", "citet"), "*[[{"),
    **{"\\": "*[", "item": "[", "href": "[{{", "multicolumn": "{{{"},
}
# These and the environments have an @ in `packages/`. Each stands for many of LaTeX's.
OURS = {
    **dict.fromkeys(("style", "space", "rule", "count", "part", "between", "subcaption"), "{"),
    **{"heading": "{{{", "start": "{{{", "step": "{{", "front": "{{", "correct": ""},
}
ENVIRONMENTS = {"list": "{{", "holder": "{{", "statement": "{{", "float": "{", "table": "{"}
SPECIALS = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "~": "\xa0", "&": "&"}
HELD = re.compile(r"\{\\held\{(\d+)\}\}")


@dataclass
class Scanned:
    """A source with its macros expanded, and the file and line from which each piece came."""

    held: list[Span] = field(default_factory=list)  # each is in the text as `HELD`
    _pieces: list[str] = field(default_factory=list)
    _starts: list[int] = field(default_factory=list)
    _places: list[Place] = field(default_factory=list)
    _size: int = 0

    def add(self, text: str, place: Place) -> None:
        if self._places and self._places[-1].file != place.file:
            text = "{}" + text  # so that no run of text lies in two files
        if self._places[-1:] != [place]:
            self._starts.append(self._size)
            self._places.append(place)
        self._pieces.append(text)
        self._size += len(text)

    def hold(self, span: Span) -> None:
        if span.kind != "comment" or re.search(r"[^\W_]", span.text):  # and not only a rule of %
            self.add(f"{{\\held{{{len(self.held)}}}}}", span.place)
            self.held.append(span)

    def place(self, position: int) -> Place:
        return self._places[max(bisect_right(self._starts, position) - 1, 0)]

    def parse(self) -> list[Any]:
        commands = COMMANDS | OURS | {"held": "{"}
        context = LatexContextDb()
        context.add_context_category(
            "ours",
            macros=[MacroSpec(*pair) for pair in commands.items()],
            environments=[EnvironmentSpec(*pair) for pair in ENVIRONMENTS.items()],
            specials=[SpecialsSpec(sign) for sign in SPECIALS],
        )
        context.set_unknown_macro_spec(MacroSpec(""))
        context.set_unknown_environment_spec(EnvironmentSpec(""))
        walker = LatexWalker("".join(self._pieces), latex_context=context, tolerant_parsing=False)
        try:
            nodes: list[Any] = walker.get_latex_nodes()[0]
        except LatexWalkerParseError as error:
            if braces := [at for what, at, _, _ in error.open_contexts if what == "open brace"]:
                raise self.place(braces[0]).error("this { is never closed") from None
            is_brace = "closing brace" in error.msg
            problem = "this } closes nothing" if is_brace else f"this cannot be read: {error.msg}"
            raise self.place(error.pos or self._size).error(problem) from None
        return nodes
