"""The stages that turn write-ups and results into HTML, LaTeX and PDF."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lemmalab.documents.inputs import Sheet
from lemmalab.results.artifacts import Artifact
from lemmalab.results.excerpts import Rows
from lemmalab.results.outcomes import read_outcomes, read_printed


def tikz_drawing(
    folder: Path, needs: Sequence[Artifact], source: str, path: str, line: int
) -> None:
    from lemmalab.documents.latex.pdf import write_drawing

    write_drawing(source, path, line, folder)


def script_pages(folder: Path, needs: Sequence[Artifact], sheet: Sheet) -> None:
    from lemmalab.documents.html.scripts import write_scripts

    experiments = _with_results(sheet, needs, ()).experiments
    write_scripts(sheet.name, experiments, sheet.language, sheet.templates, folder)


def html(folder: Path, needs: Sequence[Artifact], sheet: Sheet, drawings: Sequence[str]) -> None:
    from lemmalab.documents.html.sheet import write_html

    write_html(_with_results(sheet, needs, drawings), folder)


def latex(folder: Path, needs: Sequence[Artifact], sheet: Sheet, drawings: Sequence[str]) -> None:
    from lemmalab.documents.latex.sheet import write_latex

    write_latex(_with_results(sheet, needs, drawings), folder)


def pdf(folder: Path, needs: Sequence[Artifact], name: str, cache: Path) -> None:
    from lemmalab.documents.latex.pdf import write_pdf

    source, *plots = needs
    figures = {figure: Path(f"{path}.pdf") for figure, path in figures_in(plots).items()}
    write_pdf(name, Path(source.folder), figures, folder, cache)


def figures_in(plots: Sequence[Artifact]) -> dict[str, Path]:
    """Each figure's path, less its extension."""
    files = (Path(plot.folder, name) for plot in plots for name in plot.files)
    return {f.stem: f.with_suffix("") for f in files if f.suffix in (".svg", ".pdf")}


def _with_results(sheet: Sheet, needs: Sequence[Artifact], drawings: Sequence[str]) -> Sheet:
    """`drawings` has the source of each `tikz_drawing` among the needs, in order."""
    experiments = {}
    for name, experiment in sheet.experiments.items():
        own = {need.stage: need for need in needs if need.subject == f"{sheet.name}/{name}"}
        verdicts, plot = own.pop("judge", None), own.pop("plot", None)
        experiments[name] = replace(
            experiment,
            tables=Rows(tables.folder for tables in own.values()),
            outcomes=read_outcomes(verdicts.folder) if verdicts else {},
            cases=Rows([verdicts.folder] if verdicts else []),
            figures=figures_in([plot] if plot else []),
        )
    drawn = (Path(need.folder, "drawing.pdf") for need in needs if need.stage == "tikz_drawing")
    images = {**sheet.images, **dict(zip(drawings, drawn, strict=True))}
    formulas = {
        need.subject.partition("/")[2]: read_printed(need.folder)
        for need in needs
        if need.stage == "formulas"
    }
    return replace(sheet, experiments=experiments, images=images, formulas=formulas)
