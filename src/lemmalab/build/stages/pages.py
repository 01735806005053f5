"""The stages that turn write-ups and results into HTML, LaTeX and PDF."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lemmalab.documents.inputs import Sheet
from lemmalab.results.artifacts import Artifact
from lemmalab.results.outcomes import read_outcomes
from lemmalab.results.rows import Rows


def html(folder: Path, needs: Sequence[Artifact], sheet: Sheet) -> None:
    from lemmalab.documents.html.sheet import write_html

    write_html(_with_results(sheet, needs), folder)


def latex(folder: Path, needs: Sequence[Artifact], sheet: Sheet) -> None:
    from lemmalab.documents.latex.sheet import write_latex

    write_latex(_with_results(sheet, needs), folder)


def pdf(folder: Path, needs: Sequence[Artifact], name: str, cache: Path) -> None:
    from lemmalab.documents.latex.pdf import write_pdf

    source, *plots = needs
    figures = {figure: Path(f"{path}.pdf") for figure, path in figures_in(plots).items()}
    write_pdf(name, Path(source.folder), figures, folder, cache)


def figures_in(plots: Sequence[Artifact]) -> dict[str, Path]:
    """Each figure's path, less its extension."""
    files = (Path(plot.folder, name) for plot in plots for name in plot.files)
    return {f.stem: f.with_suffix("") for f in files if f.suffix in (".svg", ".pdf")}


def _with_results(sheet: Sheet, needs: Sequence[Artifact]) -> Sheet:
    experiments = {}
    for name, experiment in sheet.experiments.items():
        own = {need.stage: need for need in needs if need.subject == f"{sheet.name}/{name}"}
        verdicts, plot = own.pop("judge", None), own.pop("plot", None)
        experiments[name] = replace(
            experiment,
            tables=Rows(tables.folder for tables in own.values()),
            outcomes=read_outcomes(verdicts.folder) if verdicts else {},
            figures=figures_in([plot] if plot else []),
        )
    return replace(sheet, experiments=experiments)
