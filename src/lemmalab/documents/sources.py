"""The files of a course that serve a whole sheet."""

from pathlib import Path

from lemmalab.documents.inputs import Source
from lemmalab.results.layout import WRITEUPS
from lemmalab.text import read_text

MACROS, BIBLIOGRAPHY = "macros.tex", "references.bib"


def macro_sources(sheet: str, course: Path = Path()) -> list[Source]:
    return _sources(MACROS, sheet, course)


def bibliographies(sheet: str) -> list[Source]:
    return _sources(BIBLIOGRAPHY, sheet, Path())


def _sources(name: str, sheet: str, course: Path) -> list[Source]:
    """The course's, then the sheet's."""
    files = (folder / name for folder in (WRITEUPS, WRITEUPS / sheet))
    return [Source(str(f), read_text(course / f)) for f in files if (course / f).is_file()]
