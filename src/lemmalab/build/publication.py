"""Put a finished build at the fixed paths of results/, or in the folder of an export."""

from collections.abc import Sequence
from pathlib import Path

from lemmalab.build.plan.course import Plan
from lemmalab.build.plan.sheets import SheetPlan
from lemmalab.build.stages import STAGES
from lemmalab.build.survey import Survey
from lemmalab.build.task import Task
from lemmalab.build.version import write_version
from lemmalab.documents.inputs import Edition
from lemmalab.results import atomic, layout
from lemmalab.results.digests import digest, file_digest, folder_digests
from lemmalab.results.owned import Files, OwnedFiles
from lemmalab.results.versions import history, manifest

_REPORT, _QUESTIONS = f"{layout.REPORT.name}/", f"{layout.QUESTIONS.name}/"


class Publication:
    """Both editions of every sheet that is built and current, so that all is of one version."""

    def __init__(self, plan: Plan, survey: Survey) -> None:
        self.plan, self._survey = plan, survey
        is_export = bool(plan.request.export)
        sheets = plan.asked if is_export else [*filter(None, plan.sheets.values())]
        self.solutions, self.questions = (
            [sheet for sheet in sheets if not survey.missing(sheet.tasks(edition))]
            for edition in ("solutions", "questions")
        )
        shown = {sheet.name for sheet in self.solutions}
        self.not_built = [] if is_export else sorted(plan.sheets.keys() - shown)
        self.withdrawn: list[str] = []

    def is_published(self, published: OwnedFiles) -> bool:
        listed = published.listed()
        handout = {name: sha for name, (_, sha) in self._handout().items()}
        if handout != {name: sha for name, sha in listed.items() if name.startswith(_QUESTIONS)}:
            return False
        if published.found(listed) != listed:
            return False
        if "solutions" not in self.plan.request.editions:
            return True  # the solutions that are there go with this very handout
        version = manifest.try_read(layout.MANIFEST) or {}
        return version.get("publication") == self._fingerprint() and history.has(version)

    def publish(self, published: OwnedFiles) -> None:
        if self.plan.request.export:
            with atomic.scratch() as scratch:
                return published.replace(self._report(scratch)[1])
        files = self._handout()
        before = (manifest.try_read(layout.MANIFEST) or {}).get("sheets", ())
        self.withdrawn = [name for name in self.not_built if name in before]
        with atomic.scratch() as scratch:
            if self.solutions:
                version, report = self._report(scratch)
                digests = {name: sha for name, (_, sha) in report.items()}
                content = manifest.encode(version | self._provenance(version) | {"files": digests})
                record = history.path_of(version["id"])
                (scratch / record.name).write_bytes(content)
                files |= {_REPORT + name: file for name, file in report.items()}
                files[layout.CLAIMS.name] = report[layout.CLAIMS.name]
                files[layout.MANIFEST.name] = (
                    f"{scratch}/{record.name}",
                    file_digest(scratch / record.name),
                )
                history.record(version["id"], content)
            published.replace(files)

    def _handout(self) -> Files:
        return {
            _QUESTIONS + n: file for n, file in self._files(self.questions, "questions").items()
        }

    def _report(self, scratch: Path) -> tuple[manifest.Manifest, Files]:
        version = write_version(self.plan, self.solutions, self.not_built, self._survey, scratch)
        written = {n: (f"{scratch}/{n}", sha) for n, sha in folder_digests(scratch).items()}
        return version, self._files(self.solutions, "solutions") | written

    def _files(self, sheets: Sequence[SheetPlan], edition: Edition) -> Files:
        files: Files = {}
        for sheet in sheets:
            for artifact in map(self._survey.result, sheet.tasks(edition)):
                stage = STAGES[artifact.stage]
                place = stage.published_in.format(sheet=sheet.name, subject=artifact.subject)
                for name, sha in artifact.files.items():
                    if name.endswith(stage.suffixes):
                        files[place + name] = f"{artifact.folder}/{name}", sha
        return files

    def _tasks(self) -> list[Task]:
        solutions = (task for sheet in self.solutions for task in sheet.tasks("solutions"))
        return [
            *solutions,
            *(task for sheet in self.questions for task in sheet.tasks("questions")),
        ]

    def _fingerprint(self) -> str:
        results = [(found.folder, found.files) for found in map(self._survey.result, self._tasks())]
        settings = self.plan.settings.model_dump()
        return digest(
            results, self.not_built, manifest.commit(), settings, self.plan.planner.package
        )

    def _provenance(self, version: manifest.Manifest) -> manifest.Manifest:
        """What the published copy of the manifest leaves out, since it affects no result."""
        tasks = self._tasks()
        parts = [part for task in tasks if task.folds for part in task.needs]
        batches = {found.folder for part in parts if (found := self._survey.artifact(part))}
        codes = (code for task in (*tasks, *parts) for code in (task.engine, task.script) if code)
        return {
            "commit": manifest.commit(),
            "config": self.plan.settings.model_dump() | manifest.overrides(version),
            "libraries": dict(sorted({pair for code in codes for pair in code.libraries.items()})),
            "artifacts": [self._survey.result(task).folder for task in tasks],
            "batches": sorted(batches | history.batches_of(version["id"])),
            "publication": self._fingerprint(),
        }
