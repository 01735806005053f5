"""The words that lemmalab puts on a page, in its language.

They are in the templates' words/en.toml, words/fr.toml and so on. A course's own file replaces only
the words that it has, and English stands in for any that a language lacks.
"""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lemmalab.errors import InputError, suggest
from lemmalab.outcome.english import ENGLISH
from lemmalab.outcome.phrases import Phrase, say

LANGUAGE = r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{2,8}){0,2}"
LANGUAGE_RULE = "must be a code such as en, fr or de-CH"

_BLANK = re.compile(r"\{(\w+)\}")
_SINGULAR_BELOW_TWO = ("fr", "pt")


@dataclass(frozen=True)
class Words:
    language: str
    phrases: Mapping[str, str | list[str]]  # a list has the singular and the plural
    findings: Mapping[str, str]  # the table that words a verdict's sentences

    def __call__(self, key: str, count: float | None = None, **values: object) -> str:
        """A phrase with its blanks filled."""
        phrase = self.phrases[key]
        if count is not None:
            values["count"] = f"{count:.12g}".replace(".", self("decimal_mark"))
        if isinstance(phrase, list):
            is_lenient = self.language.lower().partition("-")[0] in _SINGULAR_BELOW_TWO
            phrase = phrase[not (count == 1 or (is_lenient and (count or 0) < 2))]
        return _BLANK.sub(lambda blank: str(values[blank[1]]), phrase)

    def say(self, sentences: Iterable[Phrase]) -> str:
        return self.grouped(say(sentences, self.findings))

    def grouped(self, text: str) -> str:
        """Thousands set off by a space, for readers to whom 10,000 would mean ten."""
        if self.phrases["decimal_mark"] != ",":
            return text
        return re.sub(r"(?<=[0-9]),(?=[0-9]{3})", "\u202f", text.replace("{,}", r"\,"))


def read_words(language: str, folders: Sequence[Path]) -> Words:
    """`folders` are those of the templates, the course's first."""
    english = _read(folders[-1] / "words/en.toml")
    phrases, findings = dict(english), dict(ENGLISH)
    for name in dict.fromkeys(("en", language.lower().partition("-")[0], language.lower())):
        for folder in reversed(folders):
            if (file := folder / f"words/{name}.toml").is_file():
                own = _read(file)
                if isinstance(own.get("findings"), dict):
                    findings |= _checked(own.pop("findings"), ENGLISH, file)
                phrases |= _checked(own, english, file)
    return Words(language, phrases, findings)


def _read(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(str(error), f"report/templates/words/{file.name}") from None


def _checked(phrases: dict[str, Any], english: Mapping[str, Any], file: Path) -> dict[str, Any]:
    for key, phrase in phrases.items():
        is_pair = isinstance(phrase, list) and len(phrase) == 2 and english is not ENGLISH
        if key not in english:
            problem = f"there is no word '{key}'; {suggest(key, english)}"
        elif not all(isinstance(form, str) for form in (phrase if is_pair else [phrase])):
            problem = f"'{key}' must be text in quotes, or [singular, plural] outside [findings]"
        elif extra := blanks(phrase) - blanks(english[key]):
            problem = f"'{key}' has nothing to put in {min(extra)}"
        else:
            continue
        rows = enumerate(file.read_text("utf-8-sig").split("\n"), 1)
        line = next((n for n, row in rows if row.partition("=")[0].strip(' "') == key), None)
        raise InputError(problem, f"report/templates/words/{file.name}", line)
    return phrases


def blanks(phrase: str | list[str]) -> set[str]:
    """What is filled in, and how; but not the nouns of a count. A stray brace is one too.

    >>> sorted(blanks("{n:case|cases} at {place}"))
    ['{n:|}', '{place}']
    """
    plain = re.sub(r":[^{}]*\|[^{}]*\}", ":|}", "".join(phrase))
    return set(re.findall(r"\{[^{}]*\}|[{}]", plain))
