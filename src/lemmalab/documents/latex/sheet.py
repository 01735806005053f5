"""A sheet as one LaTeX file, which compiles wherever its folder is copied."""

import shutil
from pathlib import Path

from lemmalab.documents.document import assemble
from lemmalab.documents.html.prose import HtmlProse
from lemmalab.documents.inputs import Sheet
from lemmalab.documents.latex.prose import LatexProse, place
from lemmalab.documents.latex.text import escape_bookmark, escape_maths, escape_text
from lemmalab.documents.maths.macros import macros_used, read_macros
from lemmalab.documents.templating import latex_environment, render, write
from lemmalab.documents.tree import Prose


def write_latex(sheet: Sheet, folder: Path) -> None:
    """Write <sheet>.tex, and copy the images that it shows to images/<sheet>/."""
    prose = LatexProse(sheet)
    plain = HtmlProse(sheet.macros).plain

    def bookmark(nodes: Prose) -> str:
        return escape_bookmark(plain(nodes))

    environment = latex_environment(sheet.templates)
    environment.filters |= {"prose": prose.latex, "text": escape_text, "bookmark": bookmark}
    environment.globals["place"] = place
    document = assemble(sheet)
    body = render(environment, "body.tex", document=document)
    definitions = "".join(
        place(macro.path, macro.line)
        + rf"\providecommand{{\{macro.name}}}{{}}\renewcommand{{\{macro.name}}}"
        + (f"[{macro.arguments}]" if macro.arguments else "")
        + f"{{{escape_maths(macro.body)}}}\n"
        for macro in macros_used(body, read_macros(sheet.macros))
    )
    text = render(environment, "sheet.tex", document=document, macros=definitions, body=body)
    write(folder / f"{sheet.name}.tex", text)
    for name, file in prose.images.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, folder / name)
