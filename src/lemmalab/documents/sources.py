"""The files of a course that serve a whole sheet."""

from pathlib import Path

from lemmalab.documents.inputs import Source
from lemmalab.results.layout import WRITEUPS
from lemmalab.text import read_text

BIBLIOGRAPHY = WRITEUPS / "references.bib"


def macro_sources(sheet: str, course: Path = Path()) -> list[Source]:
    """The course's macros, then the sheet's."""
    files = (folder / "macros.tex" for folder in (WRITEUPS, WRITEUPS / sheet))
    return [Source(str(f), read_text(course / f)) for f in files if (course / f).is_file()]
