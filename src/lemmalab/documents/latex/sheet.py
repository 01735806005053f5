"""A sheet as one LaTeX file, which compiles wherever its folder is copied."""

from pathlib import Path

from lemmalab.documents.document import assemble
from lemmalab.documents.evidence.margins import Rendered
from lemmalab.documents.html.prose import HtmlProse
from lemmalab.documents.inputs import Remember, Sheet, afresh
from lemmalab.documents.latex.glyphs import glyph_definitions
from lemmalab.documents.latex.languages import needs_of
from lemmalab.documents.latex.place import place
from lemmalab.documents.latex.prose import LatexProse
from lemmalab.documents.latex.text import escape_bookmark, escape_text
from lemmalab.documents.links import copy_files
from lemmalab.documents.templating import latex_environment, render, write
from lemmalab.documents.tree import Prose


def write_latex(sheet: Sheet, folder: Path, remember: Remember = afresh) -> None:
    """Write <sheet>.tex, the images that it shows in images/<sheet>/, and its linked files."""
    prose = LatexProse(sheet)

    def bookmark(nodes: Prose) -> str:
        return escape_bookmark(HtmlProse().plain(nodes))

    def words(key: str, count: float | None = None, **values: object) -> str:
        return escape_text(document.words(key, count, **values))

    document = assemble(sheet, remember, remember)
    environment = latex_environment(sheet.templates, remember)
    environment.filters |= {"prose": prose.latex, "text": escape_text, "bookmark": bookmark}
    environment.globals |= {"place": place, "words": words}
    for written, margin in document.margins.items():
        parts = (render(environment, "margins.tex", item=margin, part=p) for p in Rendered._fields)
        prose.margins[written] = Rendered(*map(str.strip, parts))
    body = render(environment, "body.tex", document=document)
    values = {"glyphs": glyph_definitions(body), "needs": needs_of(body, document.words.language)}
    text = render(environment, "sheet.tex", document=document, body=body, **values)
    write(folder / f"{sheet.name}.tex", text)
    copy_files(sheet, folder)
    for name, content in prose.images.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
