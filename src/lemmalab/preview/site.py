"""What is at each address: the pages and files that a build would publish, and nothing else."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from lemmalab.build.fragments import Fragments
from lemmalab.build.plan.course import Plan
from lemmalab.build.stages import STAGES
from lemmalab.build.task import Task
from lemmalab.build.version import write_students_index
from lemmalab.documents.html import overview
from lemmalab.documents.html.scripts import write_scripts
from lemmalab.documents.html.sheet import sheet_page
from lemmalab.documents.inputs import Edition, Sheet
from lemmalab.documents.links import linked_files
from lemmalab.errors import InputError, suggest
from lemmalab.preview.draft import Draft
from lemmalab.preview.evidence import Evidence
from lemmalab.preview.page import Page
from lemmalab.results import layout
from lemmalab.results.digests import own_files
from lemmalab.results.outcomes import write_printed

_STUDENTS = f"{layout.QUESTIONS.name}/"


class Address(NamedTuple):
    edition: Edition
    name: str  # in that edition's published folder

    @classmethod
    def of(cls, path: str) -> "Address":
        name = path.removeprefix(_STUDENTS) or layout.INDEX
        return cls("questions" if path.startswith(_STUDENTS) else "solutions", name)

    @property
    def is_page(self) -> bool:
        """A sheet, an index or a script."""
        return self.name.endswith(".html") and not self.name.startswith("files/")

    @property
    def sheet(self) -> str:
        """That which it belongs to, or "" if it is about them all."""
        top, *rest = self.name.split("/")
        return (
            rest[0]
            if rest
            else top.removesuffix(".html") * (top.endswith(".html") and top != layout.INDEX)
        )


class Missing(InputError):
    """Nothing is at this address."""


class Site:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._evidence = draft, Evidence(draft)
        self._fragments: dict[str, Fragments] = {}  # by the subject of their page

    def page(self, address: Address) -> Page:
        """Raises InputError for a fault in what it is made from."""
        if address.name == layout.INDEX:
            return Page(self._index(address.edition).decode())
        task, sheet = self._sheet(address)
        if "/" in address.name:
            scripts = {n: e for n, e in sheet.experiments.items() if n == Path(address.name).stem}
            write = partial(write_scripts, sheet.name, scripts, sheet.language, sheet.templates)
            if address.edition == "questions":
                raise Missing("students get no scripts")
            return Page(_written(write, address.name).decode())
        linked_files(sheet)  # which refuses some
        if self._fragments.get(task.subject) != task.arguments["fragments"]:
            self._fragments[task.subject] = task.arguments["fragments"]
        fragments, page = self._fragments[task.subject], Page()
        with fragments.of(sheet, "html") as remember:
            page.frame = sheet_page(sheet, remember, partial(page.place, fragments.memo.version))
        return page

    def file(self, address: Address) -> Path | bytes:
        """Only a current one."""
        if address == ("solutions", layout.CLAIMS.name):
            sheets, name = self._summaries(), address.name
            return _written(lambda folder: overview.write_claims_csv(sheets, folder / name), name)
        if not address.sheet:
            raise Missing(f"the preview has no {address.name}")
        page, sheet = self._sheet(address)
        if file := linked_files(sheet).get(address.name):
            return file
        for task in page.needs if address.edition == "solutions" else ():
            stage = STAGES[task.stage]
            place = stage.published_in.format(sheet=sheet.name, subject=task.subject)
            name = address.name.removeprefix(place)
            if name == address.name or not name.endswith(stage.suffixes):
                continue
            if (found := self._draft.survey.artifact(task)) and name in found.files:
                return Path(found.folder, name)
            if task.stage == "formulas":
                verdicts = [*sheet.formulas[task.subject.partition("/")[2]].values()]
                return _written(partial(write_printed, verdicts), name)
        raise Missing(f"there is no {address.name}, or it is out of date")

    @property
    def _plan(self) -> Plan:
        if self._draft.error or not self._draft.plan:
            raise InputError(self._draft.error)
        return self._draft.plan

    def _sheet(self, address: Address) -> tuple[Task, Sheet]:
        """With the task of its page."""
        plan, name = self._plan, address.sheet
        if name in plan.errors:
            raise InputError(str(plan.errors[name]))
        if not (sheet := plan.sheets.get(name)):
            raise Missing(f"there is no sheet '{name}': {suggest(name, plan.sheets)}")
        for task in sheet.pages[address.edition]:
            if task.stage == "html":
                return task, self._evidence.sheet(sheet, task)
        raise Missing(f"sheet '{name}' has no write-up, and so nothing for students")

    def _summaries(self) -> list[overview.SheetSummary]:
        """With the verdicts that are current."""
        summaries = []
        for plan in filter(None, self._plan.sheets.values()):
            _, sheet = self._sheet(Address("solutions", f"{plan.name}.html"))
            own = sheet.experiments.items()
            outcomes = {name: one.outcomes for name, one in own if "outcomes" not in one.outdated}
            summaries.append(
                overview.SheetSummary(
                    plan.name,
                    plan.outlines,
                    outcomes,
                    ["html"],
                    (),
                    plan.macros,
                    dict(sheet.formulas),
                )
            )
        return summaries

    def _index(self, edition: Edition) -> bytes:
        plan = self._plan
        if edition == "questions":
            sheets = [sheet for sheet in plan.sheets.values() if sheet and sheet.pages[edition]]
            shown = replace(plan, formats=["html"])
            return _written(
                lambda top: write_students_index(shown, sheets, top / layout.INDEX), layout.INDEX
            )
        settings = plan.settings
        page = overview.Overview(
            self._summaries(),
            sorted(plan.errors),
            "preview",
            settings.seed,
            settings.scale,
            settings.error_rate,
            "lemmalab run",
            plan.planner.template_folders,
            settings.language,
        )
        return _written(
            partial(overview.write_overview, page, remember=plan.planner.memo.get), layout.INDEX
        )


def _written(write: Callable[[Path], None], name: str) -> bytes:
    """One of the files that a function writes in a folder."""
    with TemporaryDirectory(prefix="lemmalab-") as folder:
        write(Path(folder))
        if name not in own_files(folder):
            raise Missing(f"there is no {name}")
        return Path(folder, name).read_bytes()
