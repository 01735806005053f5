"""The tasks that make one sheet's pages, in both editions."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path

from lemmalab.build.plan.discover import SheetFiles
from lemmalab.build.plan.experiments import ExperimentPlan
from lemmalab.build.plan.planner import Planner
from lemmalab.build.settings.model import Settings
from lemmalab.build.task import Task
from lemmalab.documents.inputs import Edition, Experiment, Sheet, Source
from lemmalab.documents.outline import Outline, check_sheet
from lemmalab.errors import InputError, suggest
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
    pages: Mapping[Edition, Sequence[Task]]

    def tasks(self, edition: Edition) -> list[Task]:
        """Those whose results this edition publishes."""
        shown = self.experiments.values() if edition == "solutions" else ()
        return [*(task for one in shown for task in one.results), *self.pages[edition]]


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
    macros = [Source(str(path), read_text(path)) for path in files.macros]
    writeups = [Source(str(path), read_text(path)) for path in files.writeups]
    outlines = [_outline(planner, source, macros) for source in writeups]
    check_sheet(outlines)
    for outline in outlines:
        _check_uses(outline, files.name, experiments)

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
            scripts = (s for one in shown.values() for s in (one.script, *one.helpers))
            text = [(source.path, source.text) for source in (*writeups, *scripts)]
        images = [i.path for o in outlines for i in o.images if i.public or not public]
        sheet = Sheet(
            name=files.name,
            edition=edition,
            writeups=[outline.writeup for outline in outlines],
            macros=macros,
            images={path: Path(path).absolute() for path in images},
            experiments=shown,
            templates=planner.template_folders,
            formats=formats,
            error_rate=settings.error_rate,
        )
        pages[edition] = (
            _pages(planner, sheet, needs, digest(text)) if outlines or not public else []
        )
    return SheetPlan(files.name, outlines, macros, experiments, pages)


def _outline(planner: Planner, source: Source, macros: Sequence[Source]) -> Outline:
    def parse() -> Outline:
        from lemmalab.documents.parse.outlining import read_outline

        return read_outline(source, macros)

    return planner.memo.get(digest(source.path, source.text, [m.text for m in macros]), parse)


def _check_uses(outline: Outline, sheet: str, experiments: Mapping[str, ExperimentPlan]) -> None:
    for use in outline.uses:
        one, problem = experiments.get(use.experiment), ""
        figures = one.plot.arguments["figures"] if one and one.plot else ()
        if one is None:
            hint = suggest(use.experiment, experiments)
            if (SCRIPTS / sheet / f"{use.experiment}.py").exists():
                hint = "that file defines no compute, sample or claims"
            problem = f"scripts/{sheet} has no experiment '{use.experiment}': {hint}"
        elif use.kind == "figure" and use.name not in figures:
            problem = f"{one.script} draws no figure '{use.name}': {suggest(use.name, figures)}"
        elif use.kind == "claim" and not one.judge:
            problem = f"{one.script} has no function claims()"
        if problem:
            raise InputError(problem, outline.path, use.line)
    for image in outline.images:
        if not Path(image.path).is_file():
            raise InputError(f"there is no image {image.path}", outline.path, image.line)


def _with_sources(one: ExperimentPlan) -> Experiment:
    """With only its own sheet's modules: one that sheets share may hold another week's answers."""
    tasks = (task for result in one.results for task in (result, *result.needs[:1]))
    loaded = {path for task in tasks if task.script for path in task.script.digests}
    helpers = sorted(p for p in loaded - {str(one.script)} if p.startswith(f"{one.script.parent}/"))
    script, *others = (
        Source(path, decode_source(loader.source(str(Path(path).absolute()))))
        for path in (str(one.script), *helpers)
    )
    return Experiment(script, {}, {}, {}, others)


def _pages(planner: Planner, sheet: Sheet, needs: Sequence[Task], text: str) -> list[Task]:
    subject = f"{sheet.name}/{sheet.edition}"
    files = {name: path for name, path in planner.templates.items() if name != STYLE}
    files |= {name: str(path) for name, path in sheet.images.items()}
    rate = sheet.error_rate if sheet.edition == "solutions" else None
    identity = [text, [macros.text for macros in sheet.macros], sheet.formats, rate]
    tasks = [
        planner.task(
            stage, subject, {"sheet": sheet}, identity=identity, needs=(*needs,), files=files
        )
        for stage, name in (("html", "html"), ("latex", "tex"))
        if name in sheet.formats
    ]
    if "pdf" in sheet.formats:
        arguments = {"name": sheet.name, "cache": CACHE / "tex" / subject}
        sources = (tasks[-1], *(task for task in needs if task.stage == "plot"))
        tex = {"pdflatex": shutil.which("pdflatex") or ""}
        tasks.append(planner.task("pdf", subject, arguments, identity=[], needs=sources, files=tex))
    return tasks
