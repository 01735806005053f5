"""Pictures in the form that each format needs, and TikZ as a document that draws one."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from lemmalab.documents.faults import Fault
from lemmalab.documents.maths.macros import macros_used
from lemmalab.documents.maths.tokens import Macros, spell

# By the suffix of what each converts: its command, and the Debian package that has it.
CONVERTERS = {
    ".svg": (("rsvg-convert", "--format=pdf"), "librsvg2-bin"),
    ".pdf": (("pdftocairo", "-svg", "-f", "1", "-l", "1", "-", "-"), "poppler-utils"),
}

_LIBRARIES = "arrows,arrows.meta,automata,calc,decorations.pathreplacing,fit,matrix,patterns"
_LIBRARIES += ",positioning,shapes"
# Each "%:" gets the picture's place in its write-up. The preamble is one line, to stay there.
_DRAWING = (
    "%:\n"
    r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage[dvipsnames]{xcolor}"
    r"\usepackage{lmodern,mathtools,amssymb,tikz}\usetikzlibrary{LIBRARIES}PLOTS"
    r"\pdftrailerid{}\pdfinfoomitdate=1 \pdfsuppressptexinfo=-1 \hoffset=-1in \voffset=-1in "
    r"\begin{document}MACROS\setbox0=\hbox{%:"
    "\nPICTURE}"
    r"\setbox0=\vbox{\kern2pt\hbox{\kern2pt\box0\kern2pt}\kern2pt}"
    r"\pdfpagewidth=\wd0 \pdfpageheight=\ht0 \shipout\box0 \end{document}"
)


def drawing_source(tikz: str, macros: Macros) -> str:
    """A LaTeX document whose one page is this picture."""
    body = re.sub(r"(\\.)|%.*", lambda found: found[1] or "%", tikz)
    if "\\begin{tikzpicture}" not in body:
        body = f"\\begin{{tikzpicture}}{body}\n\\end{{tikzpicture}}"
    definitions = ""
    for name, macro in macros_used(body, macros).items():
        # LaTeX's own commands stay as they are, unless the course redefines them.
        clear = f"\\let{name}\\relax" if macro.place else ""
        count = f"[{macro.arguments}]" * bool(macro.arguments)
        default = "" if macro.default is None else f"[{spell(macro.default)}]"
        if macro.paired:
            count, default = f"[{macro.arguments - 2}]", ""
        sizes = {"#1": "\\left ", "#2": "\\right "} | {f"#{n + 2}": f"#{n}" for n in range(1, 8)}
        tokens = [sizes.get(token, token) for token in macro.body] if macro.paired else macro.body
        definitions += f"{clear}\\providecommand{{{name}}}{count}{default}{{{spell(tokens)}}}"
    parts = {
        "LIBRARIES": _LIBRARIES,
        "PLOTS": r"\usepackage{pgfplots}\pgfplotsset{compat=1.16}" * ("axis}" in body),
        "MACROS": definitions,
        "PICTURE": f"{body}%\n",
    }
    return re.sub("|".join(parts), lambda name: parts[name[0]], _DRAWING)


def converted(file: Path, name: str, line: int) -> bytes:
    """An SVG as a PDF, or the first page of a PDF as an SVG."""
    command, package = CONVERTERS[file.suffix.lower()]
    if not shutil.which(command[0]):
        raise Fault(f"{name} needs the program {command[0]}: install {package}", line)
    # Given as input, an SVG cannot bring in other files.
    run = subprocess.run(
        command,
        input=file.read_bytes(),
        capture_output=True,
        env=os.environ | {"SOURCE_DATE_EPOCH": "0"},
    )
    if run.returncode:
        reason = run.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise Fault(f"{name} cannot be read: {reason}", line)
    return run.stdout
