"""Run LaTeX: confined to a temporary folder, and with the same bytes every time."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from lemmalab.documents.latex.place import PLACE, place
from lemmalab.errors import InputError

_MAX_PASSES = 5
_TIMEOUT = 600  # seconds a pass; a template or macro can make TeX loop for ever
_SETTINGS = {
    "SOURCE_DATE_EPOCH": "0",
    "FORCE_SOURCE_DATE": "1",
    # No file is read or written outside the folder, other than TeX's own.
    "openin_any": "p",
    "openout_any": "p",
    "max_print_line": "10000",
}
# Debian's packages, for the files that its smaller TeX installations lack.
_PACKAGES = {
    "tikz|pgf": "texlive-pictures",
    "lua|fontspec": "texlive-luatex",
    "lmodern": "lmodern",
    "mathtools|xcolor|booktabs|bookmark": "texlive-latex-recommended",
}


def write_pdf(
    name: str, latex: Path, figures: Mapping[str, Path], folder: Path, cache: Path
) -> None:
    """Compile `latex`/<name>.tex to `folder`/<name>.pdf.

    `cache` keeps the page numbers of the last build; while they stay true, one pass is enough.
    """
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        shutil.copyfile(latex / f"{name}.tex", work / f"{name}.tex")
        files = {f"figures/{name}/{figure}.pdf": file for figure, file in figures.items()}
        files |= {str(file.relative_to(latex)): file for file in latex.glob("images/*/*")}
        for relative, file in files.items():
            (work / relative).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, work / relative)
        kept = cache / f"{name}.aux"
        try:
            aux = _settle(work, name, kept.read_bytes() if kept.is_file() else b"")
        except InputError:
            if not kept.is_file():
                raise
            aux = _settle(work, name, b"")  # the fault may have been the cache's
        for made in (folder, cache):
            made.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(aux)
        shutil.copyfile(work / f"{name}.pdf", folder / f"{name}.pdf")


def write_drawing(source: str, path: str, line: int, folder: Path) -> None:
    """Compile a drawing that starts at this line of a write-up to `folder`/drawing.pdf."""
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        (work / "drawing.tex").write_text(source.replace("%:\n", place(path, line)), "utf-8")
        _compile(work, "drawing", draft=False)
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(work / "drawing.pdf", folder / "drawing.pdf")


def _settle(work: Path, name: str, aux: bytes) -> bytes:
    """Compile until the .aux file that TeX writes is the one that it read, and return that."""
    file = work / f"{name}.aux"
    file.write_bytes(aux)
    for _ in range(_MAX_PASSES):
        _compile(work, name, draft=not aux)
        before, aux = aux, file.read_bytes()
        if aux == before:
            return aux
    raise InputError(f"the page numbers still change after {_MAX_PASSES} passes", f"{name}.tex")


def _compile(work: Path, name: str, draft: bool) -> None:
    tex = work / f"{name}.tex"
    program = (
        "lualatex" if tex.read_bytes().startswith(b"% !TeX program = lualatex") else "pdflatex"
    )
    if not shutil.which(program):
        package = "texlive-luatex" if program == "lualatex" else "texlive-latex-recommended"
        raise InputError(f"this needs {program}: install TeX Live, or Debian's {package}", tex.name)
    options = ["-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error"]
    try:
        run = subprocess.run(
            [program, *options, *["-draftmode"] * draft, f"./{name}.tex"],
            cwd=work,
            env=os.environ | _SETTINGS,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_TIMEOUT,
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"{program} did not finish in {_TIMEOUT} s", tex.name) from None
    if run.returncode:
        raise _located(f"{program} stopped: {_reason(run.stdout + run.stderr)}", run.stdout, tex)


def _reason(log: str) -> str:
    """TeX's first error, with a remedy where one is known."""
    error = re.search(r"^! ?(.*)(?:\n(?:\(.*?\))? {4,}(\S.*))?", log, re.M)
    reason = " ".join(filter(None, error.groups())) if error else log.strip()[-300:]
    if culprit := re.search(r"^! Undefined control sequence.\n.*(\\\w+) *$", log, re.M):
        return f"{culprit[1]} is not known to LaTeX"
    if missing := re.search(r"File `([\w-]+)\.(sty|cls)' not found", reason):
        known = (name for files, name in _PACKAGES.items() if re.match(files, missing[1]))
        debian = next(known, f"the package that `apt-file search {missing[1]}.{missing[2]}` names")
        tlmgr = f"tlmgr install {missing[1].replace('tikz', 'pgf')}"
        return (
            f"the TeX package {missing[1]} is missing: run `{tlmgr}`, or on Debian install {debian}"
        )
    if lost := re.search(r"(?:There is no|Unicode character) (\S+ \(U\+\w+\))", log):
        return f"the PDF has no font for {lost[1]}: remove it, or leave pdf out of the formats"
    if reason.startswith("Dimension too large"):
        return "this is taller or wider than TeX can hold: split it into several blocks"
    return reason


def _located(message: str, log: str, tex: Path) -> InputError:
    """An error at the place that the nearest comment above TeX's line names."""
    lines = tex.read_text("utf-8").split("\n")
    found = re.search(r"^l\.([0-9]+)", log, re.M)
    number = int(found[1]) if found else None
    # TeX tells of these two only when it ends a page.
    if late := re.search(r"\(file \./(images/.*?)\)|no font for (\S+)", message):
        number = next(
            (n for n, line in enumerate(lines, 1) if (late[1] or late[2]) in line), number
        )
    for distance, line in enumerate(reversed(lines[: number or 0])):
        if named := PLACE.search(line):
            start = int(named[2])  # 0 for a script, in which a claim has no known line
            return InputError(message, named[1], start and start + max(distance - 1, 0))
    return InputError(message, tex.name, number)
