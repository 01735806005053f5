"""Put a finished build at the fixed paths of results/, or in the folder of an export."""

from collections.abc import Sequence
from pathlib import Path

from lemmalab.build.plan.course import Plan
from lemmalab.build.plan.sheets import SheetPlan
from lemmalab.build.stages import STAGES
from lemmalab.build.survey import Survey
from lemmalab.build.task import Task
from lemmalab.build.version import write_students_index, write_version
from lemmalab.documents.inputs import Edition
from lemmalab.results import atomic, layout
from lemmalab.results.digests import bytes_digest, digest, folder_digests, package_digest
from lemmalab.results.owned import Files, OwnedFiles
from lemmalab.results.versions import history, manifest

_REPORT, _QUESTIONS = f"{layout.REPORT.name}/", f"{layout.QUESTIONS.name}/"


class Publication:
    """Both editions of every sheet that is built and current, so that all is of one version.

    An export has only the sheets that it names, each in one edition.
    """

    def __init__(self, plan: Plan, survey: Survey) -> None:
        self.plan, self._survey = plan, survey
        self.solutions, self.questions = self._sheets("solutions"), self._sheets("questions")
        shown = {sheet.name for sheet in self.solutions}
        self.not_built = [] if plan.request.export else sorted(plan.sheets.keys() - shown)
        self.withdrawn: list[str] = []

    def _sheets(self, edition: Edition) -> list[SheetPlan]:
        plan, request = self.plan, self.plan.request
        if request.export:
            return [sheet for sheet in plan.asked if edition in request.editions_of(sheet.name)]
        sheets = (sheet for sheet in plan.sheets.values() if sheet and sheet.pages[edition])
        return [sheet for sheet in sheets if not self._survey.missing(sheet.tasks(edition))]

    def is_published(self, published: OwnedFiles) -> bool:
        listed = published.listed()
        if "solutions" in self.plan.request.editions:
            # The fingerprint covers the students' edition too.
            version = manifest.try_read(layout.MANIFEST) or {}
            is_current = version.get("publication") == self._fingerprint() and history.has(version)
        else:  # the solutions that are there may stay with this very handout
            with atomic.scratch() as scratch:
                handout = {_QUESTIONS + n: sha for n, (_, sha) in self._handout(scratch).items()}
            is_current = handout == {n: s for n, s in listed.items() if n.startswith(_QUESTIONS)}
        return is_current and published.found(listed) == listed

    def publish(self, published: OwnedFiles) -> None:
        with atomic.scratch() as for_students, atomic.scratch() as scratch:
            if not self.plan.request.export:
                files = {_QUESTIONS + n: file for n, file in self._handout(for_students).items()}
                before = (manifest.try_read(layout.MANIFEST) or {}).get("sheets", ())
                self.withdrawn = [name for name in self.not_built if name in before]
                files |= self._recorded(scratch) if self.solutions else {}
            elif self.solutions:
                files = self._files(self.questions, "questions")
                files |= self._report(scratch, self.questions)[1]
            else:
                files = self._handout(for_students)
            published.replace(files)

    def _handout(self, scratch: Path) -> Files:
        if self.questions:
            write_students_index(self.plan, self.questions, scratch / layout.INDEX)
        return self._files(self.questions, "questions") | _files_in(scratch)

    def _report(
        self, scratch: Path, handouts: Sequence[SheetPlan] = ()
    ) -> tuple[manifest.Manifest, Files]:
        version = write_version(
            self.plan, self.solutions, handouts, self.not_built, self._survey, scratch
        )
        return version, self._files(self.solutions, "solutions") | _files_in(scratch)

    def _recorded(self, scratch: Path) -> Files:
        """The report and its records, with its version added to the history."""
        version, report = self._report(scratch)
        digests = {name: sha for name, (_, sha) in report.items()}
        content = manifest.encode(version | self._provenance(version) | {"files": digests})
        record = scratch / history.path_of(version["id"]).name
        record.write_bytes(content)
        history.record(version["id"], content)
        return {_REPORT + name: file for name, file in report.items()} | {
            layout.CLAIMS.name: report[layout.CLAIMS.name],
            layout.MANIFEST.name: (str(record), bytes_digest(content)),
        }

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
        settings = vars(self.plan.settings)
        return digest(results, self.not_built, manifest.commit(), settings, package_digest())

    def _provenance(self, version: manifest.Manifest) -> manifest.Manifest:
        """What the published copy of the manifest leaves out, since it affects no result."""
        tasks = self._tasks()
        parts = [part for task in tasks if task.folds for part in task.needs]
        batches = {found.folder for part in parts if (found := self._survey.artifact(part))}
        codes = (code for task in (*tasks, *parts) for code in (task.engine, task.script) if code)
        return {
            "commit": manifest.commit(),
            "config": vars(self.plan.settings) | manifest.overrides(version),
            "libraries": dict(sorted({pair for code in codes for pair in code.libraries.items()})),
            "artifacts": [self._survey.result(task).folder for task in tasks],
            "batches": sorted(batches | history.batches_of(version["id"])),
            "publication": self._fingerprint(),
        }


def _files_in(folder: Path) -> Files:
    return {name: (f"{folder}/{name}", sha) for name, sha in folder_digests(folder).items()}
