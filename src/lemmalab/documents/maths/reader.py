"""Read TeX as people write it, and write it again with only what both formats know.

Every argument comes out in braces and every macro expanded, so the two cannot read it differently.
"""

import re
import unicodedata
from collections.abc import MutableMapping
from dataclasses import dataclass, field

from lemmalab.documents.maths import characters, commands, layouts
from lemmalab.documents.maths.constructs import CONSTRUCTS
from lemmalab.documents.maths.macros import DEFINING, define
from lemmalab.documents.maths.text import as_formula, read_text
from lemmalab.documents.maths.tokens import Macro, Tokens, spell, tokenise
from lemmalab.documents.placeholders import read_placeholder
from lemmalab.documents.tree import SLOT, Node, Prose

MAX_DEPTH = 30

_PLAIN = {*commands.SYMBOLS, *commands.SPACES, *commands.STYLES, *"+-=<>,.;:!?*@"}
_PLAIN |= {character for character in map(chr, range(128)) if character.isalnum()}
_ENDS = {"", "}", "&", "\\\\", "\\end", "\\right", "\\middle", "$", "\\)", "\\intertext"}
_SCRIPTS = {"^", "_", "'", "\\limits", "\\nolimits"}
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")


@dataclass
class FormulaRow:
    """A row of a display, or a whole formula: its cells, and what was found in them."""

    line: int
    cells: list[str] = field(default_factory=list)
    slots: list[Node] = field(default_factory=list)
    label: str = ""
    tag: Prose | None = None
    bare_tag: bool = False  # \tag*
    notag: bool = False
    intertext: Prose = ()  # before it


class Reader:
    """One formula. Each method takes what it names from the tokens, and returns its TeX."""

    def __init__(self, node: Node, path: str, macros: MutableMapping[str, Macro]) -> None:
        self.tokens = Tokens(node.text, node.line, macros)
        self.path, self.macros = path, macros
        self.is_display = node.kind == "display"
        self.row = FormulaRow(node.line)
        self.font = ""
        self._depth = 0
        self._floor = 0  # the tokens that will be left when the innermost sequence ends

    def cells(self) -> list[str]:
        cells = [self.sequence()]
        while self.tokens.accept("&"):
            cells.append(self.sequence())
        return cells

    def row_ends(self) -> bool:
        r"""Take a \\, if one comes next, and the extra space that it asks for."""
        found = self.tokens.accept("\\\\")
        if found and re.match(r"\[[ 0-9.+-]+[a-z]{2} ?\]", spell(self.tokens.stack[:-12:-1])):
            self.tokens.optional("\\\\")
        return found

    def lines(self) -> str:
        """A sequence in which a line break is kept, as KaTeX keeps it."""
        lines = [self.sequence()]
        while self.row_ends():
            lines.append(self.sequence())
        rows = [[line] for line in lines if line]
        return layouts.join("gathered", rows) if len(rows) > 1 else "".join(lines)

    def close(self, end: str, opener: str) -> None:
        if (found := self.tokens.take()) == end:
            return
        if found == "&":
            raise self.tokens.fault(rf"& cannot stand in {opener}; for the sign write \&")
        if found and not end:
            raise self.tokens.fault(f"{found} is out of place, or closes nothing")
        raise self.tokens.fault(f"{opener} is never closed by {end}")

    def sequence(self, floor: int = 0) -> str:
        """Symbols with their scripts, to the end of a group or cell, or till `floor` are left."""
        tokens, tex, outer = self.tokens, "", self._floor
        self._floor = floor
        while len(tokens.stack) > floor and (token := tokens.peek()) not in _ENDS:
            space, tokens.spaced = tokens.spaced, False
            if token in commands.FRACTIONS:
                tokens.take()
                tex = f"{commands.FRACTIONS[token]}{{{tex}}}{{{self.rest()}}}"
                continue
            piece = "{}" if token in _SCRIPTS else self.atom()
            if self._script_follows():
                piece = self._scripted(piece)
            if (
                tex
                and piece
                and (
                    space
                    or ((piece[0].isalpha() or piece[0] == "*") and _ENDS_IN_COMMAND.search(tex))
                )
            ):
                tex += " "
            tex += piece
        self._floor = outer
        return tex

    def rest(self) -> str:
        r"""What a switch such as \bf acts on."""
        self._descend()
        tex = self.sequence(self._floor)
        self._depth -= 1
        return tex

    def argument(self, owner: str) -> str:
        tokens = self.tokens
        self._descend()
        if tokens.written() in self.macros:
            # All that a macro gives is one argument, as its author expects.
            tex = self.sequence(tokens.expand())
        elif (token := tokens.peek()) in _ENDS or token in ("^", "_"):
            raise tokens.fault(f"{owner} lacks an argument")
        elif tokens.accept("{"):
            tex = self.lines()
            self.close("}", "{")
        else:
            tex = "\\prime" if tokens.accept("'") else self.atom()
        self._depth -= 1
        return tex

    def text(self) -> Prose:
        def maths(end: str) -> Node:
            outer = self.row.slots, self.font
            self.row.slots, self.font = [], ""
            self._descend()
            tex = self.lines() if end else self.argument("\\text")
            if end:
                self.close(end, "the maths in this text")
            self._depth -= 1
            node = Node("math", tex or "{}", tuple(self.row.slots), self.tokens.line)
            self.row.slots, self.font = outer
            return node.children[0] if tex == f"{{{SLOT}}}" else node

        return read_text(self.tokens, maths)

    def slot(self, node: Node) -> str:
        self.row.slots.append(node)
        return f"{{{SLOT}}}"

    def atom(self) -> str:
        """One symbol, group or command with its arguments."""
        token = self.tokens.take()
        if token in _PLAIN:
            return characters.in_font(token, self.font) if self.font else token
        self._descend()
        if token == "{":
            self.tokens.push(["{"])
            tex = f"{{{self.argument(token)}}}"
        else:
            tex = self._command(token) if token[:1] == "\\" else self._character(token)
        self._depth -= 1
        return tex

    def _command(self, token: str) -> str:
        tokens = self.tokens
        if token in commands.ARGUMENTS:
            return token + "".join(self._argument(token, t) for t in commands.ARGUMENTS[token])
        if token in CONSTRUCTS:
            return CONSTRUCTS[token](self, token)
        if token == "\\text" or token in commands.TEXT_STYLES:
            style = commands.TEXT_STYLES.get(token)
            formula = as_formula((Node(style, children=self.text()),) if style else self.text())
            self.row.slots += formula.children
            return formula.text
        if token in DEFINING:
            define(token, tokens, self.path, self.macros)
            return ""
        if character := characters.character_of(token):
            return self._character(character[0])
        if character := characters.character_of(f"\\text{{{token}}}"):
            return f"\\text{{{character}}}"
        if not token[1:].strip() or token == "\\*":  # the star is escaped for Markdown's sake
            return token[1:].strip() or "\\ "
        raise tokens.fault(f"{token} is not known; define it in report/macros.tex")

    def _argument(self, owner: str, kind: str) -> str:
        if kind == "m":
            return f"{{{self.argument(owner)}}}"
        if (optional := self.tokens.optional(owner)) is None:
            return ""
        self.tokens.push(["{", *optional, "}"])
        return f"[{{{self.argument(owner)}}}]"

    def _character(self, token: str) -> str:
        tokens = self.tokens
        if token.startswith("<<"):
            read_placeholder(token, tokens.line)
            return self.slot(Node("placeholder", token, line=tokens.line))
        if known := characters.command_for(token):
            tokens.push(tokenise(known))
            return "" if known[0] == "'" else self.atom()
        if token.isascii():
            raise tokens.fault(f"{token} cannot stand here; for the sign write \\{token[:1]}")
        if characters.script_of(token):
            tokens.push([token])
            return self._scripted("{}")
        if unicodedata.combining(token):
            raise tokens.fault(f"write the accent U+{ord(token):04X} as a command, such as \\hat x")
        is_word = token.isalpha() and not unicodedata.decomposition(token).startswith("<")
        return f"\\text{{{token}}}" if is_word else token

    def _script_follows(self) -> bool:
        tokens = self.tokens
        token = tokens.peek() if len(tokens.stack) > self._floor else ""
        if not token.isascii() and (first := characters.script_of(token[0])):
            run = ""
            while (script := characters.script_of(tokens.written()[:1])) and script[0] == first[0]:
                run += script[1]
                tokens.stack.pop()
            tokens.push([token := first[0], "{", *run, "}"])
        return token in _SCRIPTS

    def _scripted(self, base: str) -> str:
        tokens = self.tokens
        scripts: dict[str, str] = {}
        primes = limits = ""
        while self._script_follows():
            token = tokens.take()
            if token == "'":
                primes += token
            elif token[0] == "\\":
                limits = token
            elif token in scripts:
                raise tokens.fault(f"{token} comes twice on one symbol; put the first in braces")
            else:
                # Slots are filled in the order in which they were read.
                scripts[token] = self.argument(token)
            tokens.spaced = False
        if primes and "^" in scripts:
            scripts["^"], primes = "\\prime " * len(primes) + scripts["^"], ""
        written = primes + "".join(f"{sign}{{{tex}}}" for sign, tex in scripts.items())
        if base in commands.OPERATORS or base.startswith("\\operatorname"):
            return base + limits + written
        if not base.startswith("\\mathop{") and limits != "\\limits":
            is_bare = not base or base in commands.SPACES or base in commands.STYLES
            return base + "{}" * is_bare + written
        # math-core knows no limits on a \mathop.
        base = base.removeprefix("\\mathop")
        if limits == "\\nolimits" or not (limits or self.is_display) or primes:
            return f"\\mathop{{{base}{written}}}"
        if SLOT in written:
            raise tokens.fault("a placeholder or a reference cannot be a limit of \\mathop")
        for sign, tex in scripts.items():
            base = f"\\{'over' if sign == '^' else 'under'}set{{{tex}}}{{{base}}}"
        return f"\\mathop{{{base}}}"

    def _descend(self) -> None:
        # A command and its argument are a level each.
        self._depth += 1
        if self._depth > 2 * MAX_DEPTH:
            raise self.tokens.fault(f"a formula may nest at most {MAX_DEPTH} deep")
