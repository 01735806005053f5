"""The stages that turn write-ups and results into HTML, LaTeX and PDF."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from lemmalab.build.fragments import Fragments
from lemmalab.documents.inputs import Experiment, Remember, Sheet
from lemmalab.outcome.printed import Printed
from lemmalab.results.artifacts import Artifact
from lemmalab.results.digests import digest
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


def html(
    folder: Path,
    needs: Sequence[Artifact],
    sheet: Sheet,
    drawings: Sequence[str],
    fragments: Fragments,
) -> None:
    from lemmalab.documents.html.sheet import write_html

    _write(write_html, "html", _with_results(sheet, needs, drawings), folder, fragments)


def latex(
    folder: Path,
    needs: Sequence[Artifact],
    sheet: Sheet,
    drawings: Sequence[str],
    fragments: Fragments,
) -> None:
    from lemmalab.documents.latex.sheet import write_latex

    _write(write_latex, "tex", _with_results(sheet, needs, drawings), folder, fragments)


def _write(
    write: Callable[[Sheet, Path, Remember], None],
    kind: str,
    sheet: Sheet,
    folder: Path,
    fragments: Fragments,
) -> None:
    with fragments.of(sheet, kind) as remember:
        write(sheet, folder, remember)
    fragments.memo.save()


def pdf(folder: Path, needs: Sequence[Artifact], name: str, cache: Path) -> None:
    from lemmalab.documents.latex.pdf import write_pdf

    source, *plots = needs
    figures = {figure: Path(f"{path}.pdf") for figure, path in figures_in(plots).items()}
    write_pdf(name, Path(source.folder), figures, folder, cache)


def figures_in(plots: Sequence[Artifact]) -> dict[str, Path]:
    """Each figure's path, less its extension."""
    files = (Path(plot.folder, name) for plot in plots for name in plot.files)
    return {f.stem: f.with_suffix("") for f in files if f.suffix in (".svg", ".pdf")}


def with_artifacts(experiment: Experiment, artifacts: Sequence[Artifact]) -> Experiment:
    own = {artifact.stage: artifact for artifact in artifacts}
    verdicts, plot = own.pop("judge", None), own.pop("plot", None)
    return replace(
        experiment,
        tables=Rows(tables.folder for tables in own.values()),
        outcomes=read_outcomes(verdicts.folder) if verdicts else {},
        cases=Rows([verdicts.folder] if verdicts else []),
        figures=figures_in([plot] if plot else []),
    )


def digest_of(artifacts: Sequence[Artifact]) -> str:
    """Of all that a page can show of them."""
    return digest([(one.subject, one.stage, one.contents) for one in artifacts])


def _with_results(sheet: Sheet, needs: Sequence[Artifact], drawings: Sequence[str]) -> Sheet:
    """`drawings` has the source of each `tikz_drawing` among the needs, in order."""
    own: dict[str, list[Artifact]] = {}
    for need in needs:
        own.setdefault(need.subject.partition("/")[2], []).append(need)
    checked = {name: one.folder for name, (one, *_) in own.items() if one.stage == "formulas"}
    drawn = (Path(need.folder, "drawing.pdf") for need in needs if need.stage == "tikz_drawing")
    return replace(
        sheet,
        experiments={n: with_artifacts(e, own.get(n, ())) for n, e in sheet.experiments.items()},
        images={**sheet.images, **dict(zip(drawings, drawn, strict=True))},
        formulas=Deferred(
            {name: partial(read_printed, folder) for name, folder in checked.items()}
        ),
        digests={name: digest_of(artifacts) for name, artifacts in own.items()},
    )


class Deferred(Mapping[str, Mapping[str, Printed]]):
    """The verdicts on a sheet's formulas. A write-up's are read only if it is rendered."""

    def __init__(self, readers: Mapping[str, Callable[[], Mapping[str, Printed]]]) -> None:
        self._readers = readers

    def __getitem__(self, subject: str) -> Mapping[str, Printed]:
        return self._readers[subject]()

    def __iter__(self) -> Iterator[str]:
        return iter(self._readers)

    def __len__(self) -> int:
        return len(self._readers)
