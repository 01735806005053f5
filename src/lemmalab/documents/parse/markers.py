"""The ways in which other tools, and people, mark a solution inside a question.

Such text would go out to students, so it is refused wherever they would see it.
"""

import re

REMEDY = "this marks a solution, and students would see it: put it in a '::: solution' block"

_SOLUTION = "solutions?|soln?|lösung(?:en)?|musterlösung|corrigé|rubric|mark(?:ing)? scheme"
_ANSWER = "answers?(?: key)?|ans|antwort|réponses?"
_EITHER = f"(?:{_SOLUTION}|{_ANSWER}|hidden tests)"
_FENCED = re.compile(
    rf"(?:^|<!--|#|//|%)[\W_]{{0,20}}(?:(?:begin|start|end)[\W_]*{_EITHER}"
    rf"|{_EITHER}[\W_]*(?:begin|start|end)s?)[\W_]*(?:$|-->)"
    rf"|<!--\W{{0,20}}{_EITHER}\W*-->|(?-i:# *SOLUTION\b)|^[#/]+\|? *{_EITHER} *(?::|$)"
    rf"|^ *(?:```|~~~).*\b{_EITHER}\b",
    re.I,
)
_WHICH = r"(?: (?:to|of|for) [^.:]{1,40}| ?\(?[0-9a-z][0-9.]{0,5}[a-z]?\)?)?"
_HEADING = re.compile(
    rf"(?:^[\s>+(\[-]*(?=(?-i:[A-Z]))|^[\s>]*(?:#+|[!?]{{3}}\+?|\[!)[ *_]*|(?<![\w*])[*_]{{1,3}}"
    rf"|<(?:b|strong|em|i|u)>|\\(?:text..|emph|underline)\{{)"
    rf"(?:(?:model |sample |worked )?{_EITHER}{_WHICH}(?:[*_}}\]]|</\w+>)* ?"
    rf"(?:[.:](?![\s*]*[_.…]{{3}})|$)"
    rf"|(?-i:Solution|SOLUTION)(?:[*_}}]|</))",
    re.I,
)
_TITLE = re.compile(rf"\b{_EITHER}\W*$|^\W*{_EITHER}\b", re.I)


def marks_solution(written: str, prose: str = "") -> bool:
    """Whether a line starts or ends a solution. `prose` is the line without comments or code."""
    return bool(_FENCED.search(written) or _HEADING.search(prose))


def names_solution(title: str) -> bool:
    return bool(_TITLE.search(title))
