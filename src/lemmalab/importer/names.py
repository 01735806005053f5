"""What the name of a command, an environment, a switch or a file says that it holds."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

_WORD = (
    r"solution|solucion|soluzion|answer|l(?:oe|ö|o)sung|antwort|corrig|correction|r[eé]ponse"
    r"|resposta|respuesta|uitwerking|explanation"
)
# The short ones are also parts of other words, as in \solid and \trans.
_SOLUTION = (
    rf"{_WORD}|(?<![a-z])sol(?!id|v|ar|e)|(?<!con)soln?s?(?![a-z])|^ans(?!atz|i)"
    r"|(?:(?<![a-z])|my|show|hide|print|with|no)ans(?![a-z])|^(?:show|print)?key$"
)
_RUBRIC = r"rubric|grading|grader|mark(?:ing|scheme)|teacher|instructor|tutor(?!ial)|staff|secret"
_QUESTION = (
    r"prob(?:lema?)?|exer(?:cise|cice|cizio|cicio)?|exo|ques(?:tion)?|task|practice|aufgabe"
    r"|[uü]e?bung|ejercicio|esercizio|opgave"
)
_KINDS = {
    "": r"^no ?(?:sol|ans)",  # what students get in place of a solution
    "solution": _SOLUTION,
    "rubric": rf"{_RUBRIC}|private|^tanote|^hidden|^todo",
    "hint": r"^(?:my)?(?:hints?|hinweis|indication|tipp?)(?:box|env)?$",
    "part": rf"^(?:(?:sub|teil)+(?:{_QUESTION}|q|part)|(?:{_QUESTION}|[pq]|hw)part)$"
    "|^homeworksection$",
    "question": rf"^(?:homework|hw|my|new|bonus|written|coding)?(?:{_QUESTION})(?:env|box)?$",
}
# The whole name of a switch, without its spaces. With any other word, it could mean either.
_SHOWN = rf"(?:(?:{_WORD})[a-z]?[a-z]?|soln?s?|ans|key|(?:{_RUBRIC})s?)"
_AFTER = r"(?:key|on|mode|version|copy|sheet|shown|visible|flag|switch|bool|toggle|only)*"
_ON = (
    rf"(?:show|print|with|include|display|enable|reveal|is|has|use|do|my|mit|avec|muster)*{_SHOWN}"
)
_OFF = rf"(?:hide|no|without|omit|exclude|skip|suppress|strip|remove|mask|ohne|sans){_SHOWN}"
_OFF += rf"|{_SHOWN}(?:off|hidden)|(?:is|for)?(?:students?|handout|blank)|(?:{_QUESTION})s?only"


def _plain(name: str) -> str:
    """In lower case, with a space where two words join."""
    return re.sub(r"(?<=[a-z])(?=(?:Ans|Sol)(?![a-z]))|[_@*\\/-]+", " ", name).strip().lower()


def says_solutions(text: str) -> bool:
    """Whether a title or a file's name has a word for solutions."""
    return bool(re.search(rf"{_SOLUTION}|\bkey\b", _plain(text)))


@dataclass(frozen=True)
class Names:
    """`given` has what the user says of some: "public", or a kind of block."""

    given: Mapping[str, str] = field(default_factory=dict)
    asked: set[str] = field(default_factory=set)  # those that the source has been found to use

    def kind(self, name: str) -> str:
        r"""What it holds, or "" if its name does not tell.

        >>> [Names().kind(name) for name in (r"\mysol", "homeworkProblem", "subprob", r"\trans")]
        ['solution', 'question', 'part', '']
        """
        plain = _plain(name)
        found = (kind for kind, pattern in _KINDS.items() if re.search(pattern, plain))
        return self._given(name) or next(found, "")

    def shows_solutions(self, switch: str) -> bool | None:
        """Whether a switch is on or off with the solutions; None if its name does not tell.

        >>> [Names().shows_solutions(s) for s in ("printanswers", "hideSols", "answerspace")]
        [True, False, None]
        """
        if given := self._given(switch):
            return True if given == "solution" else None
        plain = _plain(switch).replace(" ", "")
        meanings = {True: _ON, False: _OFF}
        return next(
            (on for on, words in meanings.items() if re.fullmatch(f"(?:{words}){_AFTER}", plain)),
            None,
        )

    def is_public(self, name: str) -> bool:
        return self._given(name) == "public"

    def _given(self, name: str) -> str:
        bare = name.strip("\\*")
        self.asked.update((bare, f"if{bare}"))
        return self.given.get(bare) or self.given.get(f"if{bare}", "")
