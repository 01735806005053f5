"""The rules that turn write-ups and results into HTML, LaTeX and PDF."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lemmalab.documents.inputs import Experiment, Sheet, Source
from lemmalab.store.outcomes import read_outcomes
from lemmalab.store.rows import Rows


@dataclass(frozen=True)
class Stored:
    """Where an experiment's results are, or will be."""

    script: Source
    tables: Sequence[str]
    verdicts: str | None
    figures: Mapping[str, Path]
    helpers: Sequence[Source] = ()


def html(folder: Path, sheet: Sheet, results: Mapping[str, Stored]) -> None:
    from lemmalab.documents.html.sheet import write_html

    write_html(_with_results(sheet, results), folder)


def latex(folder: Path, sheet: Sheet, results: Mapping[str, Stored]) -> None:
    from lemmalab.documents.latex.sheet import write_latex

    write_latex(_with_results(sheet, results), folder)


def pdf(folder: Path, name: str, source: str, figures: Mapping[str, Path], cache: Path) -> None:
    from lemmalab.documents.latex.pdf import write_pdf

    write_pdf(name, Path(source), figures, folder, cache)


def _with_results(sheet: Sheet, results: Mapping[str, Stored]) -> Sheet:
    experiments = {
        name: Experiment(
            one.script, Rows(one.tables), read_outcomes(one.verdicts), one.figures, one.helpers
        )
        for name, one in results.items()
    }
    return replace(sheet, experiments=experiments)
