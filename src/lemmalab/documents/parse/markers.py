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
    rf"|^ *(?:```|~~~|(?::|# ?\| *)?(?:tags|class(?:es)?):).*\b{_EITHER}\b",
    re.I,
)
_WHICH = r"(?: (?:to|of|for) [^.:]{1,40}| ?\(?[0-9a-z][0-9.]{0,5}[a-z]?\)?)?"
_HEADING = re.compile(
    rf"(?:^[\s>+(\[-]*(?=(?-i:[A-Z]))|^[\s>]*(?:#+|[!?]{{3}}\+?|\[!)[ *_]*|(?<![\w*])[*_]{{1,3}}"
    rf"|<(?:b|strong|em|i|u)>|\\(?:text..|emph|underline)\{{)"
    rf"(?:(?:model |sample |worked )?{_EITHER}(?![a-z]){_WHICH}(?:[*_}}\]]|</\w+>)* ?"
    rf"(?:[.:](?![\s*]*[_.…]{{3}})|$)"
    rf"|(?-i:Solution|SOLUTION)(?:[*_}}]|</))",
    re.I,
)
# A callout that is folded, and the ticked one among several choices.
_HIDING = re.compile(r"^[\s>]*(?:\[!\w+\]-|(?:[-+*]|\(?\w{1,4}[.)]) +\[[xX]\] )")
# A starter file may well say "# Answer:" above a gap, so only what tools cut out counts.
_IN_FILE = re.compile(
    rb"(?i:\bbegin[ _{]?(?:solution|hidden tests)|:::+ *\{?\.?solution)\b|# *SOLUTION\b"
)
_TITLE = re.compile(rf"\b{_EITHER}\W*$|^\W*{_EITHER}\b", re.I)


def marks_solution(written: str, prose: str = "") -> bool:
    """Whether a line starts or ends a solution. `prose` is the line without comments or code."""
    return bool(_FENCED.search(written) or _HEADING.search(prose) or _HIDING.match(prose))


def names_solution(title: str) -> bool:
    return bool(_TITLE.search(title))


def marked_line(content: bytes) -> int:
    """The line of a file at which a solution starts, or 0."""
    found = _IN_FILE.search(content)
    return content.count(b"\n", 0, found.start()) + 1 if found else 0
