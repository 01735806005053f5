"""A course as a Quarto project: the same text, and cells that call the same experiments."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from lemmalab.documents.outline import label_order

PREFIX = Path(sys.prefix, "quarto")
_CELL = """
```{{python}}
# {digest}: Quarto runs a cell again only when its text changes.
show("{script}", {figures})
```
"""
_HEADER = """---
title: {sheet}
toc: true
execute: {{echo: false}}
---

{macros}

```{{python}}
import io
import pandas as pd
from IPython.display import SVG, display
import lemmalab as ll

def show(script, figures):
    result = ll.run(script)
    for name, outcome in result.outcomes.items():
        print(f"VERDICT {{script}} {{name}} {{outcome.verdict}}", outcome.finding)
        rows = [c.keys | {{"measured": c.measured, "bound": c.bound}} for c in outcome.tightest]
        display(pd.DataFrame(rows))
    for name in figures:
        result.figure(name).savefig(svg := io.StringIO(), format="svg")
        display(SVG(svg.getvalue()))
```
"""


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


def write_project(course: Path) -> None:
    """One document a sheet, as lemmalab has one page a sheet."""
    (course / "_quarto.yml").write_text("project: {render: ['*.qmd']}\nexecute: {freeze: auto}\n")
    macros = (course / "report/macros.tex").read_text()
    for scripts in sorted((course / "scripts").iterdir()):
        sheet, parts = scripts.name, []
        for path in (course / "report" / sheet).glob("*.md"):
            _, front, body = path.read_text().split("---\n", 2)
            fields = dict(re.findall(r"^(\w+): *(.*)", front, re.MULTILINE))
            label = fields.get("label", fields.get("section", ""))
            body = re.sub(r"^::: *(\w+).*", r"\n::: \1", re.sub(r"<<.*?>>", "1", body), flags=re.M)
            parts.append((label_order(label), f"\n## {label} {fields.get('title', '')}\n\n{body}"))
        text = _HEADER.format(sheet=sheet, macros=macros) + "".join(
            part for _, part in sorted(parts)
        )
        for script in sorted(scripts.glob("[!_]*.py")):
            source = script.read_text()
            text += _CELL.format(
                digest=hashlib.sha256(source.encode()).hexdigest(),
                script=script.relative_to(course),
                figures=re.findall(r"^def plot_?(\w*)\(", source, re.MULTILINE),
            )
        document = course / f"{sheet}.qmd"
        if not document.exists() or document.read_text() != text:
            document.write_text(text)


def render(quarto: list[str], course: Path, *arguments: str) -> dict[str, str]:
    """Render, and return the verdicts that the pages show."""
    environment = os.environ | {"QUARTO_PYTHON": sys.executable}
    done = subprocess.run(
        [*quarto, "render", *arguments], cwd=course, env=environment, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(done.stderr)
    pages = "".join(page.read_text() for page in course.glob("*.html"))
    found = re.findall(r"VERDICT scripts/(\S+)\.py (\w+) (\w+)", pages)
    return {f"{experiment}.{claim}": verdict for experiment, claim, verdict in found}
