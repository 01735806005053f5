"""The tasks that make one sheet's pages, in both editions."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lemmalab.course.discover import SheetFiles
from lemmalab.course.experiments import ExperimentPlan
from lemmalab.course.settings import Settings
from lemmalab.course.tasks import Planner
from lemmalab.course.text import read_script, read_text
from lemmalab.documents.inputs import Edition, Sheet, Source
from lemmalab.documents.outline import Outline, check_sheet
from lemmalab.errors import InputError, suggest
from lemmalab.jobs.render import Stored
from lemmalab.jobs.task import Task
from lemmalab.store.digests import digest
from lemmalab.store.layout import CACHE, SCRIPTS, STYLE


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
        public = edition == "questions"
        images = [i.path for o in outlines for i in o.images if i.public or not public]
        sheet = Sheet(
            name=files.name,
            edition=edition,
            writeups=writeups,
            macros=macros,
            images={path: Path(path).absolute() for path in images},
            experiments={},
            templates=planner.template_folders,
            formats=formats,
            error_rate=settings.error_rate,
        )
        if public:
            used = {use.experiment for outline in outlines for use in outline.uses if use.public}
            results = {name: _tables_only(experiments[name]) for name in sorted(used)}
            text = [(outline.path, outline.public_digest) for outline in outlines]
        else:
            results = {name: _everything(one) for name, one in experiments.items()}
            scripts = (s for one in results.values() for s in (one.script, *one.helpers))
            text = [(source.path, source.text) for source in (*writeups, *scripts)]
        wanted = outlines or not public
        pages[edition] = _pages(planner, sheet, results, digest(text)) if wanted else []
    return SheetPlan(files.name, outlines, macros, experiments, pages)


def _outline(planner: Planner, source: Source, macros: Sequence[Source]) -> Outline:
    def parse() -> Outline:
        from lemmalab.documents.parse.outlining import read_outline

        return read_outline(source, macros)

    return planner.memo.get(digest(source.path, source.text, [m.text for m in macros]), parse)


def _check_uses(outline: Outline, sheet: str, experiments: Mapping[str, ExperimentPlan]) -> None:
    for use in outline.uses:
        one, problem = experiments.get(use.experiment), ""
        if one is None:
            hint = suggest(use.experiment, experiments)
            if (SCRIPTS / sheet / f"{use.experiment}.py").exists():
                hint = "that file defines no compute, sample or claims"
            problem = f"scripts/{sheet} has no experiment '{use.experiment}': {hint}"
        elif use.kind == "figure" and use.name not in one.figures:
            problem = f"{one.script} draws no figure '{use.name}': {suggest(use.name, one.figures)}"
        elif use.kind == "claim" and not one.judge:
            problem = f"{one.script} has no function claims()"
        if problem:
            raise InputError(problem, outline.path, use.line)
    for image in outline.images:
        if not Path(image.path).is_file():
            raise InputError(f"there is no image {image.path}", outline.path, image.line)


def _tables_only(one: ExperimentPlan) -> Stored:
    return Stored(Source(str(one.script), ""), [task.folder for task in one.tables], None, {})


def _everything(one: ExperimentPlan) -> Stored:
    script = Source(str(one.script), read_script(one.script))
    # Only this sheet's own: a module that sheets share may hold another week's answers.
    folder = f"{one.script.parent}/"
    loaded = {path for task in (*one.batches[:1], *one.results) for path in task.code.digests}
    paths = sorted(path for path in loaded - {script.path} if path.startswith(folder))
    helpers = [Source(path, read_script(Path(path))) for path in paths]
    return Stored(script, [task.folder for task in one.tables], one.verdicts, one.figures, helpers)


def _pages(planner: Planner, sheet: Sheet, results: Mapping[str, Stored], text: str) -> list[Task]:
    subject = f"{sheet.name}/{sheet.edition}"
    figures = {name: path for one in results.values() for name, path in one.figures.items()}
    drawn = sorted({str(path.parent) for path in figures.values()})
    needs = [folder for one in results.values() for folder in (*one.tables, one.verdicts) if folder]
    reads = {name: path for name, path in planner.templates.items() if name != STYLE}
    reads |= {name: str(path) for name, path in sheet.images.items()}
    rate = sheet.error_rate if sheet.edition == "solutions" else None
    identity = [text, [m.text for m in sheet.macros], sheet.formats, rate, needs, drawn]

    def render(rule: str) -> Task:
        arguments = {"sheet": sheet, "results": results}
        code = planner.code(rule)
        return planner.task(
            rule, subject, code, arguments, identity=identity, needs=needs + drawn, reads=reads
        )

    tasks = [render("html")] if "html" in sheet.formats else []
    if "tex" in sheet.formats:
        tasks.append(render("latex"))
    if "pdf" in sheet.formats:
        source = tasks[-1].folder
        arguments = {
            "name": sheet.name,
            "source": source,
            "figures": {name: Path(f"{path}.pdf") for name, path in figures.items()},
            "cache": CACHE / "tex" / subject,
        }
        tex = planner.digest_of(shutil.which("pdflatex") or "")
        code = planner.code("pdf")
        tasks.append(
            planner.task(
                "pdf", subject, code, arguments, identity=[source, tex], needs=[source, *drawn]
            )
        )
    return tasks
