"""Sheets made in memory, and the tools that read what is rendered from them."""

import html
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from matplotlib.figure import Figure

from lemmalab.documents.bibtex import read_bibliography
from lemmalab.documents.html.prose import HtmlProse
from lemmalab.documents.html.sheet import write_html
from lemmalab.documents.inputs import Experiment, Sheet, Source
from lemmalab.documents.latex.pdf import write_pdf
from lemmalab.documents.latex.sheet import write_latex
from lemmalab.documents.outline import check_sheet, language_of
from lemmalab.documents.parse.outlining import read_outline
from lemmalab.locations import BUNDLED, TEMPLATES
from lemmalab.outcome import Case, Outcome

MACROS = Source("report/macros.tex", (BUNDLED / "report/macros.tex").read_text("utf-8"))
TABLES = {
    "summary": [{"optimum": 0.123456789, "steps": 20000, "law": "a_b & 5%", "tiny": 2.5e-12}],
    "tails": [
        {"law": "Gaussian", "delta": 0.05, "p": 0.0066},
        {"law": "Gaussian", "delta": 0.1 + 0.2, "p": 0.05},
        {"law": "Pareto", "delta": 0.05, "p": 0.02},
    ],
}


def _outcome(name, expected="holds", verdict="holds", **fields):
    cases = [Case({"law": "Gaussian", "delta": d}, d / 3, d, verdict) for d in (0.5, 1e-12)]
    usual = Outcome(
        name=name,
        statement=rf"The {name} claim: $p \le \delta$.",
        evidence="exact",
        expected=expected,
        verdict=verdict,
        relation="<=",
        finding="Tightest at $\\delta = 0.5$.",
        method="Compared exactly.",
        counts={verdict: 2},
        tightest=cases,
    )
    return replace(usual, **fields)


@pytest.fixture(scope="session")
def outcome():
    return _outcome


@pytest.fixture(scope="session")
def drawn(tmp_path_factory):
    """A figure's path without its suffix, and beside it an image, picture.png."""
    folder = tmp_path_factory.mktemp("figures")
    figure = Figure(figsize=(4.2, 3))
    figure.subplots().plot([0, 1])
    for name in ("demo.svg", "demo.pdf", "picture.png"):
        figure.savefig(folder / name)
    return folder / "demo"


@pytest.fixture(scope="session")
def question():
    """The text of a write-up whose question starts on line 6."""

    def make(asked="Why?", rest="", label="1", title="A title"):
        return f"---\nlabel: {label}\ntitle: {title}\n---\n::: question\n{asked}\n:::\n{rest}"

    return make


@pytest.fixture(scope="session")
def sheet(drawn):
    """A checked sheet of write-ups named 1.md, 2.md, ..., with the experiment `demo`."""

    def make(*texts, top=None, outcomes=(), macros="", bibliography="", **fields):
        sources = [Source(f"report/week/{n}.md", text) for n, text in enumerate(texts, 1)]
        sources += [Source("report/week/sheet.md", top)] if top else []
        defined = [MACROS, Source("report/week/macros.tex", macros)]
        outlines = [read_outline(source, defined) for source in sources]
        works = bibliography and read_bibliography(Source("report/references.bib", bibliography))
        check_sheet(outlines, works or ())
        script = Source("scripts/week/demo.py", "def plot():\n    return '<b>' # SCRIPT\n")
        demo = Experiment(script, TABLES, {o.name: o for o in outcomes}, {"demo": drawn})
        usual = Sheet(
            name="week",
            edition="solutions",
            writeups=[outline.writeup for outline in outlines],
            macros=defined,
            images={i.path: drawn.with_name("picture.png") for o in outlines for i in o.images},
            experiments={"demo": demo},
            templates=[TEMPLATES],
            formats=["html", "tex", "pdf"],
            error_rate=1e-6,
            works=works or {},
            language=language_of(outlines, fields.pop("language", "en")),
        )
        return replace(usual, **fields)

    return make


@pytest.fixture
def page(tmp_path):
    """The <main> element of a sheet's page."""

    def render(sheet):
        write_html(sheet, tmp_path / "html")
        return re.search("<main.*</main>", (tmp_path / "html/week.html").read_text("utf-8"), re.S)[
            0
        ]

    return render


@pytest.fixture
def words(page):
    """The text of a sheet's page."""
    return lambda sheet: " ".join(html.unescape(re.sub("<[^>]*>", "", page(sheet))).split())


@pytest.fixture(scope="session")
def prose(question):
    """The HTML of a question's Markdown, with no page around it."""

    def render(asked, macros=""):
        defined = [MACROS, Source("report/week/macros.tex", macros)]
        writeup = read_outline(Source("report/week/1.md", question(asked)), defined).writeup
        return str(HtmlProse().html(writeup.blocks[0].children)).replace(">\n", ">").strip()

    return render


@pytest.fixture
def tex(tmp_path):
    def render(sheet):
        write_latex(sheet, tmp_path / "latex")
        return (tmp_path / "latex/week.tex").read_text("utf-8")

    return render


@pytest.fixture(scope="session")
def tex_tools():
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        pytest.skip("needs pdflatex and pdftotext")


@pytest.fixture
def pdf(tex_tools, tex, drawn, tmp_path):
    """The path of a sheet's PDF."""

    def build(sheet, cache="cache"):
        tex(sheet)
        figures = {"demo": drawn.with_suffix(".pdf")}
        write_pdf("week", tmp_path / "latex", figures, tmp_path / "pdf", tmp_path / cache)
        return tmp_path / "pdf/week.pdf"

    return build


@pytest.fixture(scope="session")
def pdf_text(tex_tools):
    def read(path):
        run = subprocess.run(["pdftotext", "-raw", path, "-"], capture_output=True, check=True)
        return " ".join(run.stdout.decode().split())

    return read


@pytest.fixture(scope="session")
def typesetting_faults(tex_tools):
    """What pdflatex complains of when a .tex file is compiled by hand in its own folder."""

    def compile_twice(file: Path):
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", file.name]
        for _ in range(2):
            subprocess.run(command, cwd=file.parent, capture_output=True, check=True)
        log = file.with_suffix(".log").read_text("latin-1")
        overfull = re.finditer(r"Overfull \\[hv]box \(([0-9.]+)pt.*", log)
        warnings = r".*(?:undefined|Missing character|multiply defined|Rerun to|pdfTeX warning).*"
        return [box[0] for box in overfull if float(box[1]) > 1] + re.findall(warnings, log)

    return compile_twice
