"""Run pdflatex: confined to a temporary folder, and with the same bytes every time."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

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
_PLACE = re.compile(r"(?<!\\)%: (.+):([0-9]+)$")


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
    options = ["-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error"]
    try:
        run = subprocess.run(
            ["pdflatex", *options, *["-draftmode"] * draft, f"./{name}.tex"],
            cwd=work,
            env=os.environ | _SETTINGS,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_TIMEOUT,
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"pdflatex did not finish in {_TIMEOUT} s", f"{name}.tex") from None
    if run.returncode:
        raise _blame(run.stdout + run.stderr, work / f"{name}.tex")


def _blame(log: str, tex: Path) -> InputError:
    """TeX's first error, at the place that the nearest comment above it names."""
    error = re.search(r"^! ?(.*)(?:\n(?:\(.*?\))? {4,}(\S.*))?", log, re.M)
    reason = " ".join(filter(None, error.groups())) if error else log.strip()[-300:]
    if culprit := re.search(r"^! Undefined control sequence.\n.*(\\\w+) *$", log, re.M):
        reason = f"{culprit[1]} is not known to LaTeX"
    message = f"pdflatex stopped: {reason}"
    lines = tex.read_text("utf-8").split("\n")
    found = re.search(r"^l\.([0-9]+)", log, re.M)
    number = int(found[1]) if found else None
    if image := re.search(r"\(file \./(images/.*?)\)", reason):
        number = next(n for n, line in enumerate(lines, 1) if image[1] in line)
    for distance, line in enumerate(reversed(lines[: number or 0])):
        if place := _PLACE.search(line):
            start = int(place[2])  # 0 for a script, in which a claim has no known line
            return InputError(message, place[1], start and start + max(distance - 1, 0))
    return InputError(message, tex.name, number)
