"""The words that lemmalab puts on a page, in its language.

They are in the templates' words/en.toml, words/fr.toml and so on. A course's own file replaces only
the words that it has, and English stands in for any that a language lacks.
"""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lemmalab.errors import InputError, suggest

LANGUAGE = r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{2,8}){0,2}"
LANGUAGE_RULE = "must be a code such as en, fr or de-CH"

_BLANK = re.compile(r"\{(\w+)\}")
_SINGULAR_BELOW_TWO = ("fr", "pt")


@dataclass(frozen=True)
class Words:
    language: str
    phrases: Mapping[str, str | list[str]]  # a list has the singular and the plural

    def __call__(self, key: str, count: float | None = None, **values: object) -> str:
        """A phrase with its blanks filled."""
        phrase = self.phrases[key]
        if count is not None:
            values["count"] = f"{count:.12g}".replace(".", self("decimal_mark"))
        if isinstance(phrase, list):
            is_lenient = self.language.lower().partition("-")[0] in _SINGULAR_BELOW_TWO
            phrase = phrase[not (count == 1 or (is_lenient and (count or 0) < 2))]
        return _BLANK.sub(lambda blank: str(values[blank[1]]), phrase)


def read_words(language: str, folders: Sequence[Path]) -> Words:
    """`folders` are those of the templates, the course's first."""
    english = _read(folders[-1] / "words/en.toml")
    phrases = dict(english)
    for name in dict.fromkeys(("en", language.lower().partition("-")[0], language.lower())):
        for folder in reversed(folders):
            if (file := folder / f"words/{name}.toml").is_file():
                phrases |= _checked(file, english)
    return Words(language, phrases)


def _read(file: Path) -> dict[str, str | list[str]]:
    try:
        return tomllib.loads(file.read_text("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(str(error), f"report/templates/words/{file.name}") from None


def _checked(file: Path, english: Mapping[str, str | list[str]]) -> dict[str, str | list[str]]:
    phrases = _read(file)
    for key, phrase in phrases.items():
        forms = phrase if isinstance(phrase, list) and len(phrase) == 2 else [phrase]
        if key not in english:
            problem = f"there is no word '{key}'; {suggest(key, english)}"
        elif not all(isinstance(form, str) for form in forms):
            problem = f"'{key}' must be text in quotes, or [singular, plural]"
        elif extra := {*_BLANK.findall(str(phrase))} - {*_BLANK.findall(str(english[key]))}:
            problem = f"'{key}' has nothing to put in {{{min(extra)}}}"
        else:
            continue
        rows = enumerate(file.read_text("utf-8-sig").split("\n"), 1)
        line = next((number for number, row in rows if row.partition("=")[0].strip() == key), None)
        raise InputError(problem, f"report/templates/words/{file.name}", line)
    return phrases
