"""The author's macros: which are in force, what each holds, and which a formula may keep."""

import re
from dataclasses import dataclass, field, replace

from lemmalab.documents.maths.tokens import BUILT_IN
from lemmalab.importer.blocks import Place
from lemmalab.importer.names import Names
from lemmalab.importer.tex import calls
from lemmalab.importer.tex.definitions import Macro, Parameter
from lemmalab.importer.tex.standard import standard
from lemmalab.importer.tex.tokens import OPEN, Token, spell, tokenise, with_role

# A source may restyle these, and they still mean what they did.
_KEPT = re.compile(
    r"\\(?:(?:sub)*(?:section|paragraph)|maketitle|(?:sub)?title|author|date|item|caption|label|(?:eq)?ref"
    r"|cite|footnote|begin|end|par|\\|input|include\w*|emph|textbf|url|href|bibliography"
    r"|left|right)"
    r"|document|enumerate|itemize|description|figure|table|tabular|abstract|thebibliography|proof"
    r"|equation\*?|align\*?|algorithm(?:ic)?|quote"
)
_NOT_FOR_FORMULAS = re.compile(
    r"\\(?:if(?!f\b)|If|@|[\[\]]|csname|expandafter|def\b|\w*counter|arabic|the(?!ta)[a-z]|label)"
)
# With these, a \let makes a command that drops its argument, or one that keeps it.
_KERNEL = {
    name: Macro(name, (Parameter("m"),), tuple(tokenise(body, Place("", 0))))
    for name, body in (("\\@gobble", ""), ("\\@firstofone", "#1"))
}
_OTHER_BRANCH = {"students": "solution", "solution": "students", "doubt": "doubt"}


@dataclass
class Macros:
    names: Names
    own: dict[str, Macro] = field(default_factory=_KERNEL.copy)
    kinds: dict[str, str] = field(default_factory=dict)  # where a definition tells more than a name
    is_global: bool = False  # whether the next definition outlasts its group
    _groups: list[dict[str, Macro | None]] = field(default_factory=list)  # what each has replaced
    _switched: dict[str, str] = field(default_factory=dict)  # the branch that defined each
    _needs: dict[str, dict[str, str] | None] = field(default_factory=dict)
    _written: dict[str, str] = field(default_factory=dict)  # as macros.tex has them

    def kind(self, name: str) -> str:
        kind = self.kinds[name] if name in self.kinds else self.names.kind(name)
        return "" if kind == "public" else kind

    def meaning(self, text: str) -> str:
        """With the plain macros in it replaced, as in the name of a file."""

        def body(found: re.Match[str]) -> str:
            macro = self.own.get(found[1])
            return spell(macro.body).strip() if macro and not macro.parameters else found[0]

        return re.sub(r"(\\[A-Za-z@]+)(?: |\{\})?", body, text)

    def define(self, macro: Macro, command: Token, branch: str) -> None:
        """`branch` is the role of the switch's branch that it stands in, if any."""
        name, old = macro.name, self.own.get(macro.name)
        is_internal = "@" in spell(macro.body) or command.place.file.endswith(".cls")
        is_standard = any(name in standard(table) for table in ("text", "preamble", "exam"))
        if _KEPT.fullmatch(name) or (is_standard and is_internal):
            return
        if self.kind(name) in ("question", "part") and "@" in spell(macro.body):
            macro = _as_heading(macro, command.place)
        if old and (branch or name in self._switched):
            macro = self._either(old, macro, branch or self._switched[name], bool(branch))
        elif old and "provide" in command.text.lower():
            return
        if branch:
            self._switched[name] = branch
        if self._groups and not (self.is_global or command.text in ("\\gdef", "\\xdef")):
            self._groups[-1].setdefault(name, old)
        self.own[name], self.is_global = macro, False
        self._needs.clear()

    def begin_group(self) -> None:
        self._groups.append({})

    def end_group(self) -> None:
        # A macro that is new may stay: TeX would refuse any later use of it.
        for name, old in self._groups.pop().items() if self._groups else ():
            self.own[name] = old or self.own[name]
            self._needs.clear()

    def note_comment(self, text: str) -> None:
        """A definition that hides text, and is commented out, is swapped in by hand."""
        hiding = r"(?:command\*?\{?|def)(\\\w+)\}?(?:\[\d\]|#1)\s*\{\s*\}|exclude\w+\{(\w+)\}"
        for names in re.findall(hiding, text):
            self.hide_by("".join(names), "doubt")

    def hide_by(self, name: str, branch: str) -> None:
        """Note that a switch decides whether this command or environment shows its text."""
        if not (self.kind(name) or self.names.is_public(name)):
            self.kinds[name] = "doubt" if branch.startswith("doubt") else "solution"

    def _either(self, old: Macro, new: Macro, branch: str, is_of_new: bool) -> Macro:
        """One macro for two that a switch chooses between. `branch` is that of one of them."""
        kind, _, sign = branch.partition(" ")
        kinds = (_OTHER_BRANCH[kind], kind) if is_of_new else (kind, _OTHER_BRANCH[kind])
        longer = max(new, old, key=lambda macro: len(macro.parameters))
        drops = any(old.uses(at) != new.uses(at) for at in range(len(longer.parameters)))
        if new.name[0] != "\\" or old.parameters != new.parameters:
            hides = drops or calls.is_hiding(old) or calls.is_hiding(new)
            if hides or (kind != "doubt" and spell(old.body) != spell(new.body)):
                self.hide_by(new.name, branch)
            return longer
        if spell(old.body) == spell(new.body) or (kind == "doubt" and not drops):
            return new
        place = (*new.body, *old.body)[0].place
        bodies = (with_role(k, sign, m.body, place) for m, k in zip((old, new), kinds, strict=True))
        return replace(new, body=tuple(token for body in bodies for token in body), written="")

    def needs(self, name: str, seen: tuple[str, ...] = ()) -> dict[str, str] | None:
        """The definitions that a formula needs to keep this macro; None if it must be expanded."""
        if name not in self._needs:
            self._needs[name] = None if name in seen else self._find(name, seen)
        return self._needs[name]

    def _find(self, name: str, seen: tuple[str, ...]) -> dict[str, str] | None:
        macro = self.own[name]
        if not _suits_formulas(macro) or (self.kind(name) in calls.ROLES and macro.parameters):
            return None
        needed: dict[str, str] = {}
        for text in (token.text for token in macro.body if token.text[0] in ("\\", BUILT_IN)):
            if text in self.own:
                if (inner := self.needs(text, (*seen, name))) is None:
                    return None
                needed |= inner
            elif text.lstrip(BUILT_IN) in standard("maths"):
                return None
        # One that changes in mid-sheet has its first meaning in macros.tex, and no other.
        is_first = self._written.setdefault(name, macro.written) == macro.written
        return needed | {name: macro.written} if is_first else None


def _suits_formulas(macro: Macro) -> bool:
    texts = [token.text for token in macro.body]
    is_whole = texts.count("\\begin") == texts.count("\\end") and not texts.count("$") % 2
    is_plain = not (_NOT_FOR_FORMULAS.search(spell(macro.body)) or any(t[0] == OPEN for t in texts))
    uses_all = all(map(macro.uses, range(len(macro.parameters))))
    return bool(macro.written) and is_whole and is_plain and uses_all


def _as_heading(macro: Macro, place: Place) -> Macro:
    """A package's own way to head a question needs all of TeX, and its arguments say enough."""
    arguments = " ".join(f"#{at + 1}" for at in range(len(macro.parameters)))
    return replace(
        macro, body=tuple(tokenise(f"\\@heading{{9}}{{}}{{{arguments}}}", place)), end=()
    )
