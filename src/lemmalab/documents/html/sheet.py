"""A sheet as one HTML file that needs nothing else."""

import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from markupsafe import Markup

from lemmalab.documents.document import assemble
from lemmalab.documents.entry import Entry
from lemmalab.documents.evidence.checks import Figure
from lemmalab.documents.evidence.margins import Rendered
from lemmalab.documents.html.prose import HtmlProse
from lemmalab.documents.inputs import Remember, Sheet, afresh
from lemmalab.documents.links import copy_files
from lemmalab.documents.templating import data_address, html_environment, render, write
from lemmalab.documents.tree import Written

_PIXELS_PER_POINT = 4 / 3


def write_html(sheet: Sheet, folder: Path, remember: Remember = afresh) -> None:
    """Write <sheet>.html and its linked files."""
    page = sheet_page(sheet, remember)
    copy_files(sheet, folder)
    write(folder / f"{sheet.name}.html", page)


def sheet_page(
    sheet: Sheet, remember: Remember, place: Callable[[Entry, str], str] = lambda _, html: html
) -> str:
    """`place` says what stands in the page for an entry, given its HTML.

    `remember` is as for `assemble`, and must serve one set of templates too.
    """
    document = assemble(sheet, remember)
    owners = {entry.path: entry for entry in (document.top, *document.entries)}

    @cache
    def margin(written: Written) -> Rendered:
        owner = owners.get(written.path)
        if not (item := owner and owner.margins.get(written)):
            return Rendered()
        parts = (render(environment, "margins.html", item=item, part=p) for p in Rendered._fields)
        return Rendered(*map(str.strip, parts))

    def rendered(entry: Entry) -> Markup:
        fill = partial(render, environment, "entry.html", entry=entry, solutions=document.solutions)
        return Markup(place(entry, remember(f"html {entry.identity}", fill)))

    prose = HtmlProse(sheet, margin)
    environment = html_environment(sheet.templates, remember)
    environment.filters |= {
        "prose": prose.html,
        "plain": prose.plain,
        "first_sentence": prose.first_sentence,
        "picture": _picture,
        "rendered": rendered,
    }
    environment.globals["words"] = document.words
    return render(environment, "sheet.html", document=document)


def _picture(figure: Figure) -> dict[str, str | int]:
    """The attributes of a figure's <img>. With its size given, the page never jumps."""
    path = Path(f"{figure.file}.svg")
    attributes: dict[str, str | int] = {"src": data_address(path.read_bytes(), ".svg")}
    with path.open(encoding="utf-8") as file:
        for side, points in re.findall(r' (width|height)="([0-9.]+)pt"', file.read(1000)):
            attributes[side] = round(float(points) * _PIXELS_PER_POINT)
    return attributes
