"""Works, cited and listed by author and year."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby

from lemmalab.documents.inputs import Work
from lemmalab.documents.parse.titles import read_line
from lemmalab.documents.tree import Node, Prose, as_prose
from lemmalab.documents.words import Words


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
    details = f" {work.details}." if work.details else ""
    return (
        *as_prose(f"{work.authors or work.surnames[0]} ({work.year or words('no_date')}). "),
        Node("em", children=read_line(work.title)),
        *read_line(("" if work.title[-1:] in ".?!" else ".") + details),
        *((*as_prose(" "), Node("link", work.address)) if work.address else ()),
    )
