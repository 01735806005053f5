"""report/references.bib, as works that are cited by author and year."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any

from lemmalab.documents.inputs import Source, Work
from lemmalab.documents.tree import Node, Prose, as_prose
from lemmalab.documents.words import Words
from lemmalab.errors import InputError

_VENUES = ("journal", "journaltitle", "booktitle", "school", "institution", "howpublished")


def read_bibliography(source: Source) -> dict[str, Work]:
    """Its works, by key."""
    from pybtex.database import parse_string
    from pybtex.exceptions import PybtexError

    try:
        # BibTeX itself would read an entry that a % hides.
        database = parse_string(re.sub(r"(?m)^ *%.*", "", source.text), "bibtex")
        return {key: _work(entry, database) for key, entry in database.entries.items()}
    except PybtexError as error:
        raise InputError(str(error), source.path, getattr(error, "lineno", None)) from None


def told_apart(works: Mapping[str, Work], words: Words) -> dict[str, Work]:
    """In the order of their authors, with 2013a and 2013b where two would be cited alike."""

    def name(key: str) -> str:
        return cite(works[key], "citation", words).casefold()

    ordered = {}
    for _, alike in groupby(sorted(works, key=lambda key: (name(key), key)), name):
        keys = list(alike)
        for index, key in enumerate(keys):
            letter = chr(ord("a") + index % 26) if len(keys) > 1 else ""
            ordered[key] = replace(works[key], year=works[key].year + letter)
    return ordered


def cite(work: Work, form: str, words: Words) -> str:
    """In brackets, in a sentence (`name`), or by its year alone (`number`)."""
    first, *others = work.surnames
    if others:
        is_pair = len(others) == 1 and others != ["others"]
        first = (
            words("two_authors", first=first, second=others[0])
            if is_pair
            else words("many_authors", first=first)
        )
    year = work.year or words("no_date")
    return {"citation": f"{first}, {year}", "number": year}.get(form, f"{first} ({year})")


def describe_work(work: Work, words: Words) -> Prose:
    """Its line in the list of references."""
    from lemmalab.documents.parse.titles import read_line

    details = f" {work.details}." if work.details else ""
    return (
        *as_prose(f"{work.authors or work.surnames[0]} ({work.year or words('no_date')}). "),
        Node("em", children=read_line(work.title)),
        *read_line(("" if work.title[-1:] in ".?!" else ".") + details),
        *((*as_prose(" "), Node("link", work.address)) if work.address else ()),
    )


def _work(entry: Any, database: Any) -> Work:
    from pylatexenc.latex2text import LatexNodes2Text

    def text(tex: str) -> str:
        # Outside maths, a % or & that BibTeX would print starts no comment and no column.
        tex = re.sub(r"(?<!\\)[%&]", r"\\\g<0>", tex)
        return " ".join(LatexNodes2Text(math_mode="verbatim").latex_to_text(tex).split())

    parent = database.entries.get(entry.fields.get("crossref", ""), entry)
    fields = {key.lower(): value for one in (parent, entry) for key, value in one.fields.items()}
    people = entry.persons.get("author") or entry.persons.get("editor") or []
    surnames = [text(" ".join(one.prelast_names + one.last_names)) for one in people]
    given = [text(" ".join(one.first_names + one.middle_names)) for one in people]
    authors = ", ".join(f"{a} {b}".strip() for a, b in zip(given, surnames, strict=True))
    title = text(fields.get("title", ""))
    volume = fields.get("volume", "") + (f"({fields['number']})" if "number" in fields else "")
    venues = (fields.get(key, "") for key in _VENUES)
    details = (
        *venues,
        volume,
        fields.get("pages", ""),
        fields.get("publisher", ""),
        fields.get("note", ""),
    )
    doi = re.sub(r"^https?://[^/]*/|\\", "", fields.get("doi", ""))
    address = f"https://doi.org/{doi}" if doi else fields.get("url", "").replace("\\", "")
    return Work(
        surnames=tuple(surnames) or (title or entry.key,),
        authors=re.sub(", others$", " et al.", authors),
        year=text(fields.get("year") or fields.get("date", "")[:4]),
        title=title,
        details=", ".join(filter(None, map(text, details))).rstrip("."),
        address=address if address.startswith(("https://", "http://")) else "",
    )
