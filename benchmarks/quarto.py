"""A course as a Quarto project: the same text, with cells that do the same work (cells.py)."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import cells
import yaml

from lemmalab.build.plan.discover import SheetFiles, discover
from lemmalab.documents.givens import formulas_of
from lemmalab.documents.tree import Writeup

PREFIX = Path(sys.prefix, "quarto")
LAYOUTS = ("sheet", "question")  # what a document holds
_OPERATOR = r"\\DeclareMathOperator(\*?)(\{.*?\})(\{.*\})"  # LaTeX has it only in a preamble
# `freeze` skips a document that has not changed. `cache` keeps the output of its cells when only
# prose has. It also lets the PDF use the HTML's output, if their `fig-` settings agree.
_SETTINGS = {
    "execute": {"freeze": "auto", "cache": True, "echo": False, "output": "asis"},
    **{"fig-format": "png", "fig-width": 7, "fig-height": 5, "fig-dpi": 96},
    "toc": True,
    "format": {
        "html": {"default-image-extension": "svg"},
        "pdf": {
            "default-image-extension": "pdf",
            "documentclass": "article",
            "pdf-engine": "pdflatex",
            "latex-auto-install": False,
            "highlight-style": "none",  # which would need more of TeX Live than lemmalab does
        },
    },
}


def command() -> list[str]:
    """Quarto from the PATH, or else from conda-forge, installed inside this environment."""
    if found := shutil.which("quarto"):
        return [found]
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if conda is None:
        sys.exit("The build benchmarks need quarto, or micromamba or conda to install it with.")
    if not PREFIX.exists():
        options = ["--yes", "--quiet", "--prefix", str(PREFIX), "--channel", "conda-forge"]
        subprocess.run([conda, "create", *options, "quarto"], check=True)
    # The environment's activation only sets variables; doing it once keeps it out of the times.
    listing = subprocess.check_output([conda, "run", "--prefix", str(PREFIX), "env"], text=True)
    variables = [line for line in listing.splitlines() if line.startswith(("QUARTO_", "DENO_"))]
    return ["env", *variables, str(PREFIX / "bin" / "quarto")]


def write_project(course: Path, layout: str = "sheet") -> dict[str, str]:
    """Write SHEET.qmd or SHEET-WRITEUP.qmd, if it has changed. Gives each write-up's document."""
    documents: dict[str, str] = {}
    places = {}
    with chdir(course):
        macros = Path("report/macros.tex").read_text()
        macros = re.sub(_OPERATOR, r"\\newcommand\2{\\operatorname\1\3}", macros)
        for sheet in discover().values():
            for path, text in _parts(sheet).items():
                name = sheet.name if layout == "sheet" else f"{sheet.name}-{Path(path).stem}"
                places[path] = document = f"{name}.qmd"
                documents.setdefault(document, f"---\ntitle: {name}\n---\n\n{macros}\n")
                documents[document] += text
        settings = yaml.safe_dump({"project": {"render": list(documents)}} | _SETTINGS)
        own = {"_quarto.yml": settings, "cells.py": Path(cells.__file__).read_text()}
        for name, text in (own | documents).items():
            if not Path(name).exists() or Path(name).read_text() != text:
                Path(name).write_text(text)
    return places


def _parts(sheet: SheetFiles) -> dict[str, str]:
    """By write-up. An experiment runs once, in the first that uses it."""
    writeups, waiting, parts = cells.writeups_of(sheet.name), dict(sheet.scripts), {}
    for writeup in writeups:
        text = Path(writeup.path).read_text()
        used = re.findall(r"(?:^::: *(?:check|figure|table)|<<) *(\w+)", text, re.MULTILINE)
        part = _prose(writeup, text)
        for name in list(waiting) if writeup is writeups[-1] else used:
            if script := waiting.pop(name, None):
                part += _cell("experiment", script, script.read_text())
        if printed := [one.identity for one in formulas_of(writeup, writeups) if one.written.name]:
            part += _cell("formulas", writeup.path, repr(printed))
        parts[writeup.path] = part
    return parts


def _prose(writeup: Writeup, text: str) -> str:
    body = re.sub(r"\A---\n.*?^---\n", "", text, flags=re.DOTALL | re.MULTILINE)
    body = re.sub(r"^::: *given\n.*?^:::$", "", body, flags=re.DOTALL | re.MULTILINE)
    body = re.sub(r"^::: *(\w+).*", r"\n::: \1", re.sub(r"<<.*?>>", "1", body), flags=re.MULTILINE)
    body = re.sub(r"(?<=\$) *\{(check|false|given|unchecked)\b(\$.*?\$|[^}$])*\}", "", body)
    # Pandoc shows an environment in the HTML only as part of a formula.
    body = re.sub(r"\\(begin|end)\{equation\}", "$$", body)
    body = body.replace(r"\begin{align}", r"$$\begin{aligned}")
    body = body.replace(r"\end{align}", r"\end{aligned}$$")
    body = re.sub(r"\\(label|tag)\{[^}]*\}\s*|\\notag", "", body)
    return f"\n## {writeup.header.label} {writeup.header.title}\n\n{body}"


def _cell(function: str, path: Path | str, source: str) -> str:
    """Quarto runs a cell again only when its text changes, so it has a digest of what it reads."""
    digest = hashlib.sha256(source.encode()).hexdigest()
    return f'\n\n```{{python}}\nimport cells  # {digest}\ncells.{function}("{path}")\n```\n'


def render(quarto: list[str], course: Path, *arguments: str) -> None:
    environment = os.environ | {"QUARTO_PYTHON": sys.executable}
    done = subprocess.run(
        [*quarto, "render", *arguments], cwd=course, env=environment, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(done.stderr)


def verdicts(course: Path) -> dict[str, str]:
    """Those that the pages show."""
    pages = "".join(page.read_text() for page in course.glob("*.html"))
    return dict(re.findall(r"^(?:<pre><code>)?VERDICT (\S+) (\w+)", pages, re.MULTILINE))
