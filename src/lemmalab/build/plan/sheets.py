"""The tasks that make one sheet's pages, in both editions."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import decode_source
from operator import call
from pathlib import Path

from lemmalab.build.fragments import Fragments
from lemmalab.build.plan.discover import SheetFiles
from lemmalab.build.plan.experiments import ExperimentPlan
from lemmalab.build.plan.formulas import plan_formulas
from lemmalab.build.plan.planner import Planner
from lemmalab.build.settings.model import Settings
from lemmalab.build.task import Task
from lemmalab.documents.faults import each_checked, faults_in
from lemmalab.documents.inputs import Edition, Experiment, Sheet, Source, Work
from lemmalab.documents.maths.macros import read_macros
from lemmalab.documents.outline import Drawing, Outline, check_sheet, language_of
from lemmalab.documents.pictures import CONVERTERS
from lemmalab.documents.sources import bibliographies, macro_sources
from lemmalab.errors import suggest
from lemmalab.experiment import loader
from lemmalab.results.digests import digest
from lemmalab.results.layout import CACHE, SCRIPTS, STYLE
from lemmalab.text import read_text


@dataclass(frozen=True)
class SheetPlan:
    name: str
    outlines: Sequence[Outline]
    macros: Sequence[Source]
    experiments: Mapping[str, ExperimentPlan]
    formulas: Mapping[str, Task]  # by the name of their subject, such as q-2.4
    pages: Mapping[Edition, Sequence[Task]]

    def tasks(self, edition: Edition) -> list[Task]:
        """Those whose results this edition publishes."""
        results = [task for one in self.experiments.values() for task in one.results]
        shown = [*results, *self.formulas.values()] if edition == "solutions" else []
        return [*shown, *self.pages[edition]]


def available_formats(settings: Settings) -> list[str]:
    """A PDF comes with its LaTeX, and only where pdflatex is installed."""
    wanted = {*settings.formats, *(["tex"] if "pdf" in settings.formats else [])}
    if not shutil.which("pdflatex"):
        wanted.discard("pdf")
    return [name for name in ("html", "tex", "pdf") if name in wanted]


def plan_sheet(
    planner: Planner,
    files: SheetFiles,
    experiments: Mapping[str, ExperimentPlan],
    settings: Settings,
    formats: Sequence[str],
) -> SheetPlan:
    macros, works = macro_sources(files.name), _works(planner, files.name)
    read_macros(macros)  # a fault in them is reported once, and not for each write-up
    outlines = each_checked(lambda path: _outline(planner, path, macros), files.writeups)
    checks = [partial(_check_uses, outline, files.name, experiments) for outline in outlines]
    each_checked(call, [partial(check_sheet, outlines, works), *checks])
    formulas = plan_formulas(planner, files.name, outlines, experiments)

    pages: dict[Edition, list[Task]] = {}
    for edition in ("solutions", "questions"):
        if public := edition == "questions":
            used = sorted({use.experiment for one in outlines for use in one.uses if use.public})
            shown = {
                n: Experiment(Source(str(experiments[n].script), ""), {}, {}, {}) for n in used
            }
            needs = [task for name in used for task in experiments[name].tables]
            text = [(outline.path, outline.public_digest) for outline in outlines]
        else:
            shown = {name: _with_sources(one) for name, one in experiments.items()}
            needs = [task for one in experiments.values() for task in one.results]
            needs += formulas.values()
            text = [(o.path, o.digest) for o in outlines]
        seen = [outline.seen_by(edition) for outline in outlines]
        cited = {reference.label for one in seen for reference in one.references}
        sheet = Sheet(
            name=files.name,
            edition=edition,
            writeups=[one.writeup for one in seen],
            macros=macros,
            images={f.path: Path(f.path).absolute() for one in seen for f in one.images},
            experiments=shown,
            templates=planner.template_folders,
            formats=formats,
            error_rate=settings.error_rate,
            language=language_of(outlines, settings.language),
            files={f.path: Path(f.path).absolute() for one in seen for f in one.files},
            works={key: work for key, work in works.items() if key in cited},
        )
        drawings = {d.source: _drawing(planner, files.name, o, d) for o in seen for d in o.drawings}
        wanted = outlines or not public
        pages[edition] = _pages(planner, sheet, needs, drawings, digest(text)) if wanted else []
    return SheetPlan(files.name, outlines, macros, experiments, formulas, pages)


def _outline(planner: Planner, path: Path, macros: Sequence[Source]) -> Outline:
    def parse() -> Outline:
        from lemmalab.documents.parse.outlining import read_outline

        return read_outline(source, macros)

    source = Source(str(path), read_text(path))
    return planner.memo.get(digest(source.path, source.text, [m.text for m in macros]), parse)


def _works(planner: Planner, sheet: str) -> dict[str, Work]:
    def parse() -> dict[str, Work]:
        from lemmalab.documents.bibtex import read_bibliography

        return {key: work for file in files for key, work in read_bibliography(file).items()}

    files = bibliographies(sheet)
    return planner.memo.get(digest("works", [file.text for file in files]), parse) if files else {}


def _check_uses(outline: Outline, sheet: str, experiments: Mapping[str, ExperimentPlan]) -> None:
    with faults_in(outline.path) as faults:
        for use in outline.uses:
            one = experiments.get(use.experiment)
            figures = one.plot.arguments["figures"] if one and one.plot else ()
            if one is None:
                hint = suggest(use.experiment, experiments)
                if (SCRIPTS / sheet / f"{use.experiment}.py").exists():
                    hint = "that file defines no compute, sample or claims"
                faults.add(
                    f"scripts/{sheet} has no experiment '{use.experiment}': {hint}", use.line
                )
            elif use.kind == "figure" and use.name not in figures:
                hint = suggest(use.name, figures)
                faults.add(f"{one.script} draws no figure '{use.name}': {hint}", use.line)
            elif use.kind == "claim" and not one.judge:
                faults.add(f"{one.script} has no function claims()", use.line)
        for what, named in (("image", outline.images), ("file", outline.files)):
            for file in (file for file in named if not Path(file.path).is_file()):
                faults.add(f"there is no {what} {file.path}", file.line)
        for drawing in (one for one in outline.drawings if not shutil.which("pdflatex")):
            remedy = "install TeX Live, or Debian's texlive-pictures"
            faults.add(f"a drawing needs pdflatex with TikZ: {remedy}", drawing.line)


def _drawing(planner: Planner, sheet: str, outline: Outline, drawing: Drawing) -> Task:
    """One task serves both editions, wherever in the sheet the drawing moves."""
    arguments = {"source": drawing.source, "path": outline.path, "line": drawing.line}
    subject, tex = f"{sheet}/all-drawings", _programs("pdflatex")
    return planner.task("tikz_drawing", subject, arguments, identity=drawing.source, files=tex)


def _programs(*names: str) -> dict[str, str]:
    return {name: path for name in names if (path := shutil.which(name))}


def _with_sources(one: ExperimentPlan) -> Experiment:
    """With only its own sheet's modules: one that sheets share may hold another week's answers."""
    tasks = (task for result in one.results for task in (result, *result.needs[:1]))
    loaded = {path for task in tasks if task.script for path in task.script.digests}
    folder = f"{one.script.parent}/"
    helpers = sorted(path for path in loaded - {str(one.script)} if path.startswith(folder))
    script, *others = (
        Source(path, decode_source(loader.source(str(Path(path).absolute()))))
        for path in (str(one.script), *helpers)
    )
    return Experiment(script, {}, {}, {}, others)


def _pages(
    planner: Planner, sheet: Sheet, results: Sequence[Task], drawings: Mapping[str, Task], text: str
) -> list[Task]:
    subject, needs = f"{sheet.name}/{sheet.edition}", (*results, *drawings.values())
    files = {name: path for name, path in planner.templates.items() if name != STYLE}
    scripts = _script_pages(planner, sheet, results, files)
    files = files | {name: str(path) for name, path in {**sheet.images, **sheet.files}.items()}
    suffixes = {Path(name).suffix.lower() for name in sheet.images} | {".pdf" * bool(drawings)}
    converters = _programs(*(CONVERTERS[suffix][0][0] for suffix in suffixes & CONVERTERS.keys()))
    files |= converters
    rate = sheet.error_rate if sheet.edition == "solutions" else None
    macros = [macros.text for macros in sheet.macros]
    fonts = planner.engine("plot").libraries["matplotlib"]  # it has the outlines of rare symbols
    identity = [text, macros, sheet.formats, rate, sheet.language, repr(sheet.works), fonts]
    identity += [one.script.path for one in sheet.experiments.values()]
    kept = Fragments(planner.memo.version, tuple(sorted(converters.values())))
    arguments: dict[str, object] = {"sheet": sheet, "drawings": list(drawings), "fragments": kept}
    tasks = [
        planner.task(stage, subject, arguments, identity=identity, needs=needs, files=files)
        for stage, name in (("html", "html"), ("latex", "tex"))
        if name in sheet.formats
    ]
    if "pdf" in sheet.formats:
        arguments = {"name": sheet.name, "cache": CACHE / "tex" / subject}
        sources = (tasks[-1], *(task for task in needs if task.stage == "plot"))
        tex = _programs("pdflatex", "lualatex")
        tasks.append(planner.task("pdf", subject, arguments, identity=[], needs=sources, files=tex))
    return [*drawings.values(), *scripts, *tasks]


def _script_pages(
    planner: Planner, sheet: Sheet, results: Sequence[Task], files: Mapping[str, str]
) -> list[Task]:
    """The scripts' pages take as long as the sheet's own, and an edit to prose leaves them."""
    if sheet.edition != "solutions" or "html" not in sheet.formats or not sheet.experiments:
        return []
    tables = tuple(task for task in results if task.stage in ("compute", "merge", "judge"))
    subject, identity = f"{sheet.name}/solutions", [repr(sheet.experiments), sheet.language]
    arguments = {"sheet": replace(sheet, writeups=())}
    return [
        planner.task(
            "script_pages", subject, arguments, identity=identity, needs=tables, files=files
        )
    ]
