"""Conditionals. One that hangs on a switch has both its branches read, each with its role."""

import operator
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from lemmalab.importer.blocks import Place
from lemmalab.importer.names import Names
from lemmalab.importer.tex.calls import HIDING
from lemmalab.importer.tex.counters import Counters
from lemmalab.importer.tex.definitions import DEFINING, Macro
from lemmalab.importer.tex.tokens import (
    Stream,
    Token,
    Tokens,
    as_comment,
    has_content,
    spell,
    with_role,
)

_FIXED = dict.fromkeys(("true", "pdf", "pdftex", "PDFTeX", "hmode"), True)
_FIXED |= dict.fromkeys(("false", "xetex", "luatex", "XeTeX", "LuaTeX", "vmode", "inner"), False)
_FIXED |= dict.fromkeys(("odd", "eof", "void", "case", "dim", "cat", "tutex", "@twocolumn"), False)
_EMPTY = ("ifblank", "ifstrempty", "IfNoValueTF", "IfNoValueT", "IfNoValueF", "@ifmtarg")
_FILLED = (
    "notblank",
    *(f"If{what}{how}" for what in ("Value", "Boolean") for how in ("TF", "T", "F")),
)
_NAMED = ("iftoggle", "ifbool", "nottoggle", "notbool")
_DEFINED = ("ifdef", "ifcsdef", "ifundef", "ifcsundef", "@ifundefined")
_EQUAL = ("@same", "ifstrequal", "IfStrEq", "IfEq", "ifdefstring")
_FALSE = ("IfFileExists", "@ifpackageloaded", "@ifclassloaded", "iflanguage", "ifcontinuation")
# These take their branches as arguments, and have no \fi.
_WITH_ARGUMENTS = (*_EMPTY, *_FILLED, *_NAMED, *_DEFINED, *_EQUAL, *_FALSE, "ifthenelse")
_WITH_ARGUMENTS += ("@ifstar", "@ifnextchar")
_OPERAND = r"\s*(\\value\{[^}]*\}|\\[A-Za-z@]+|[+-]?[0-9.]+(?:pt|[cm]m|in|e[mx]|\\[a-z]+width)?)\s*"
_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_ENDING = re.compile(r"\\end\s*\{document\}|\\endinput|\\stop\b")
_OFF = ("", "0", "false", "no", "off", "n", "f")


class Test(NamedTuple):
    value: bool
    switch: str = ""  # the name that it hangs on, if the author sets that by hand
    is_on: bool = True  # whether it is true when that switch is on

    def negated(self, negate: bool = True) -> "Test":
        return Test(self.value != negate, self.switch, self.is_on != negate)


@dataclass
class Switches:
    macros: dict[str, Macro]
    counters: Counters
    names: Names
    values: dict[str, bool] = field(default_factory=dict)
    state: set[str] = field(default_factory=set)  # what macros set, and so no author by hand

    def define(self, macro: Macro) -> bool:
        r"""Whether this is a switch that is made by hand, as by \let\ifsol\iftrue."""
        value = spell(macro.body).strip()
        if value not in ("\\iftrue", "\\iffalse"):
            return False
        name = macro.name[1:].removeprefix("if")
        self.values[name] = value == "\\iftrue"
        if not macro.name.startswith("\\if"):
            body = (macro.body[0]._replace(text=f"\\if{name}"),)
            self.macros[macro.name] = Macro(macro.name, body=body, is_own=False)
        return True

    def starts(self, text: str, following: str = "") -> bool:
        return text == "\\unless" or self._takes_arguments(text) or self._has_fi(text, following)

    def _takes_arguments(self, text: str) -> bool:
        return text[1:] in _WITH_ARGUMENTS and text[3:] not in self.values

    def _has_fi(self, text: str, following: str) -> bool:
        r"""Not all that start so do: \iff, \ifoot{...}."""
        is_other = text == "\\iff" or text in self.macros or self._takes_arguments(text)
        if is_other or not text.startswith("\\if"):
            return False
        is_known = text[3:] in (*self.values, *_FIXED, "", "x", "num", "mmode")
        is_named = self.names.shows_solutions(text[3:]) is not None
        return is_known or is_named or following not in ("{", "[")

    def expand(self, token: Token, stream: Stream, in_maths: bool) -> Tokens:
        """What is to be read in its place."""
        is_negated = token.text == "\\unless"
        token = stream.single(token) if is_negated else token
        name = token.text[1:]
        if self._takes_arguments(token.text):
            test = self._test_of_arguments(name, token, stream)
            alone = name[-1] if re.fullmatch(r"If\w+[^T][TF]", name) else ""
            true, false = (stream.group(token) if alone != no else [] for no in "FT")
        else:
            test = Test(in_maths) if name == "ifmmode" else self._test(name[2:], token, stream)
            true, false = self._branches(token, stream)[:: -1 if is_negated else 1]
        shows = self.names.shows_solutions(test.switch) if test.switch else None
        sign = token.text if test.switch in token.text else f"{token.text} {test.switch}"
        if shows is not None:
            private, public = (true, false) if shows == test.is_on else (false, true)
            return _both(private, public, sign, token.place)
        kept, dropped = (true, false) if test.value else (false, true)
        if test.switch and test.switch not in self.state and not self.names.is_public(test.switch):
            return _doubted(kept, dropped, sign, token.place)
        is_of_argument = name in (*_EMPTY, *_FILLED, "@same")
        is_shared = set(kept).issuperset(one for one in dropped if not one.depth)
        return kept if is_of_argument or is_shared else kept + as_comment(dropped)

    def _branches(self, token: Token, stream: Stream) -> tuple[Tokens, Tokens]:
        branches: list[Tokens] = [[]]
        depth, last = 0, ""
        while stream.stack:
            one = stream.stack.pop()
            if one.text == "\\fi" and not depth:
                return branches[0], [one for branch in branches[1:] for one in branch]
            if one.text == "\\else" and not depth:
                branches.append([])
            else:
                is_named = last in ("\\newif", "\\let", "\\ifdefined", "\\ifx")
                is_inner = not is_named and self._has_fi(one.text, stream.peek())
                depth += is_inner - (one.text == "\\fi")
                branches[-1].append(one)
            last = last if one.is_space else one.text
        raise token.place.error(f"{token.text} is never closed by \\fi")

    def _test(self, name: str, token: Token, stream: Stream) -> Test:
        if name in ("num", "dim") and (found := stream.match(f"{_OPERAND}([<=>]){_OPERAND}")):
            return self._compare(*found.groups())
        if name in ("odd", "case", "void", "eof"):
            stream.match(_OPERAND)
        if name == "defined":
            return self._defined(stream.single(token).text)
        if name == "csname":
            return self._defined("\\" + spell(stream.until(["\\endcsname"], token)).strip())
        if name in ("x", "", "cat"):
            if stream.match(r"\s*\\relax\s*\\detokenize\s*(?=\{)"):
                return Test(not stream.word(token))
            first, second = stream.single(token), stream.single(token)
            return self._same(first.text, second.text)
        if name in _FIXED:
            return Test(_FIXED[name])
        return Test(self.values.get(name, False), name)

    def _test_of_arguments(self, name: str, token: Token, stream: Stream) -> Test:
        if name == "@ifstar":
            return Test(bool(stream.accept("*")))
        first = stream.word(token)
        if name == "@ifnextchar":
            true, false = stream.group(token), stream.group(token)
            value = stream.peek() == first
            braces = [token._replace(text=brace) for brace in "{}"]
            stream.push([braces[0], *true, *braces[::-1], *false, braces[1]])
            return Test(value)
        if name in _EMPTY or name in _FILLED:
            return Test(bool(first) == (name in _FILLED))
        if name in _NAMED:
            return Test(self.values.get(first, False), first).negated(name.startswith("not"))
        if name in _DEFINED:
            return self._defined("\\" + first.lstrip("\\")).negated("undef" in name)
        if name in _EQUAL:
            second = stream.word(token)
            return Test(first == second) if name == "@same" else self._equal(first, second)
        return self._condition(first) if name == "ifthenelse" else Test(False)

    def _condition(self, tex: str) -> Test:
        r"""That of \ifthenelse. Of several, one on a switch decides."""
        if len(terms := re.split(r"\\(and|or|AND|OR)(?![A-Za-z])", tex)) > 1:
            tests = [self._condition(term.strip()) for term in terms[::2]]
            value = (all if terms[1].lower() == "and" else any)(test.value for test in tests)
            return next((test for test in tests if test.switch), Test(value))._replace(value=value)
        tex = re.sub(r"\\[()]", "", tex).strip()
        if found := re.match(r"\\(?:not|NOT)(?![A-Za-z])(.*)", tex, re.S):
            return self._condition(found[1].strip().removeprefix("{")).negated()
        if found := re.match(r"\\boolean\s*\{(.*?)\}", tex):
            return Test(
                self.values.get(found[1], found[1] == "true"), found[1] * (found[1] != "true")
            )
        if found := re.match(r"\\isundefined\s*\{?(\\\w+)", tex):
            return self._defined(found[1]).negated()
        if found := re.fullmatch(r"\\isempty\s*\{(.*)\}", tex, re.S):
            return Test(not found[1].strip())
        if found := re.fullmatch(r"\\equal\s*\{(.*)\}\s*\{([^{}]*)\}", tex, re.S):
            return self._equal(found[1].strip(), found[2].strip())
        if found := re.match(f"{_OPERAND}([<=>]){_OPERAND}", tex):
            return self._compare(*found.groups())
        return Test(False, tex)

    def _meaning(self, text: str) -> str:
        macro = self.macros.get(text)
        empty = text in ("\\empty", "\\@empty")
        return spell(macro.body).strip() if macro else "" if empty else text

    def _defined(self, name: str) -> Test:
        return Test(name in self.macros, name)

    def _same(self, first: str, second: str) -> Test:
        for name, other in ((first, second), (second, first)):
            if re.search(r"^\\@*(undefined|relax)", other) and re.match(r"\\\w", name):
                if name == other:
                    return Test(True)
                is_test = "undef" in other or name == first  # and not \ifx\relax#1\relax
                return self._defined(name).negated() if is_test else Test(False)
        return self._equal(first, second)

    def _equal(self, first: str, second: str) -> Test:
        value = self._meaning(first) == self._meaning(second)
        for name, other in ((first, self._meaning(second)), (second, self._meaning(first))):
            if re.fullmatch(r"\\[A-Za-z@]+", name) and (
                name in self.macros or self.names.shows_solutions(name) is not None
            ):
                # As in \equal{\version}{solutions}, the value may be what tells.
                if other and self.names.shows_solutions(other) is not None:
                    return Test(value, other)
                return Test(value, name, other.lower().lstrip("\\") not in _OFF)
        return Test(value)

    def _compare(self, left: str, sign: str, right: str) -> Test:
        sides = [self.counters.number(self._meaning(side)) for side in (left, right)]
        compare = _COMPARISONS[sign]
        for at, side in enumerate((left, right)):
            name = re.sub(r"\\value\{(.*)\}", r"\1", side)
            if name in self.macros or self.names.shows_solutions(name) is not None:
                when_off = compare(*(0 if index == at else n for index, n in enumerate(sides)))
                return Test(compare(*sides), name, not when_off)
        return Test(compare(*sides))


def _is_whole(tokens: Tokens) -> bool:
    """Whether a branch can be read beside the other."""
    texts = [token.text for token in tokens]
    pairs = (("\\begin", "\\end"), ("{", "}"), ("\\begingroup", "\\endgroup"))
    return all(texts.count(start) == texts.count(end) for start, end in pairs)


def _both(private: Tokens, public: Tokens, sign: str, place: Place) -> Tokens:
    solution = with_role("solution", sign, private, place)
    if _ENDING.search(spell(public)):  # students get nothing of what follows
        return solution[:-1]
    # What hides text from students may go on to hide more, and only TeX could say how much.
    is_open = not _is_whole(public) and _is_whole(private)
    is_hiding = HIDING.search(spell(public)) and not DEFINING.search(spell(public))
    if is_open or (is_hiding and not has_content(public)):
        return solution + with_role("doubt", sign, as_comment(public), place)[:-1]
    if not _is_whole(public):
        return solution + as_comment(public)
    return with_role("students", sign, public, place) + solution


def _doubted(kept: Tokens, dropped: Tokens, sign: str, place: Place) -> Tokens:
    """What the author's own PDF has comes last, so that its definitions win."""
    if any(_ENDING.search(spell(branch)) for branch in (kept, dropped)):
        return with_role("doubt", sign, as_comment(kept + dropped), place)[:-1]
    first = dropped if _is_whole(dropped) else as_comment(dropped)
    return with_role("doubt", sign, first + kept, place)
