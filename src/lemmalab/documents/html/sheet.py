"""A sheet as one HTML file that needs nothing else, and its scripts as highlighted pages."""

import re
from functools import cache
from pathlib import Path

from lemmalab.documents.document import assemble
from lemmalab.documents.evidence.checks import Figure, source_page
from lemmalab.documents.html.prose import HtmlProse, listing
from lemmalab.documents.inputs import Sheet
from lemmalab.documents.links import copy_files
from lemmalab.documents.templating import data_address, html_environment, render, write

_PIXELS_PER_POINT = 4 / 3


def write_html(sheet: Sheet, folder: Path) -> None:
    """Write <sheet>.html, its linked files and, for the solutions, a page for each script."""
    prose = HtmlProse(sheet)
    environment = html_environment(sheet.templates)
    environment.filters |= {
        "prose": prose.html,
        "plain": prose.plain,
        "first_sentence": prose.first_sentence,
        "picture": _picture,
        "highlight": cache(lambda code: listing(code.rstrip("\n"), "python")),
    }
    document = assemble(sheet)
    environment.globals["words"] = document.words
    copy_files(sheet, folder)
    write(folder / f"{sheet.name}.html", render(environment, "sheet.html", document=document))
    if document.solutions:
        for name, experiment in sheet.experiments.items():
            values = {"name": name, "experiment": experiment, "document": document}
            write(
                folder / source_page(sheet.name, name), render(environment, "source.html", **values)
            )


def _picture(figure: Figure) -> dict[str, str | int]:
    """The attributes of a figure's <img>. With its size given, the page never jumps."""
    path = Path(f"{figure.file}.svg")
    attributes: dict[str, str | int] = {"src": data_address(path.read_bytes(), ".svg")}
    with path.open(encoding="utf-8") as file:
        for side, points in re.findall(r' (width|height)="([0-9.]+)pt"', file.read(1000)):
            attributes[side] = round(float(points) * _PIXELS_PER_POINT)
    return attributes
