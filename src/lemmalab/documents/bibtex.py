"""Read report/references.bib."""

import re
from typing import Any

from pybtex.database import parse_string
from pybtex.exceptions import PybtexError
from pylatexenc.latex2text import LatexNodes2Text

from lemmalab.documents.inputs import Source, Work
from lemmalab.errors import InputError

_VENUES = ("journal", "journaltitle", "booktitle", "school", "institution", "howpublished")


def read_bibliography(source: Source) -> dict[str, Work]:
    """Its works, by key."""
    try:
        # BibTeX itself would read an entry that a % hides.
        database = parse_string(re.sub(r"(?m)^ *%.*", "", source.text), "bibtex")
        return {key: _work(entry, database) for key, entry in database.entries.items()}
    except PybtexError as error:
        raise InputError(str(error), source.path, getattr(error, "lineno", None)) from None


def _work(entry: Any, database: Any) -> Work:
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
