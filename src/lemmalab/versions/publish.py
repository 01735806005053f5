"""Swap a finished build into the fixed paths of results/, and record its version."""

from lemmalab.course.plan import Plan
from lemmalab.course.sheets import SheetPlan
from lemmalab.documents.inputs import Edition
from lemmalab.store import atomic, layout
from lemmalab.store.digests import digest, file_digest, folder_digests, has_digest
from lemmalab.versions import assemble, history, manifest


class Publication:
    """The sheets that were asked for, and every other one that is built and current."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.sheets = {edition: self._sheets(edition) for edition in plan.editions}
        solutions = self.sheets.get("solutions", [])
        self.not_built = sorted(plan.sheets.keys() - {sheet.name for sheet in solutions})
        self.commit = manifest.commit()
        self.artifacts = [
            task.folder
            for edition, sheets in self.sheets.items()
            for sheet in sheets
            for task in sheet.tasks(edition)
        ]
        self.fingerprint = digest(
            self.artifacts,
            self.not_built,
            self.commit,
            plan.settings.model_dump(),
            plan.planner.package,
        )

    def _sheets(self, edition: Edition) -> list[SheetPlan]:
        plan = self.plan
        return [
            sheet
            for sheet in plan.sheets.values()
            if sheet and (sheet.name in plan.asked or not plan.survey(sheet.tasks(edition))[0])
        ]

    def is_published(self, current: manifest.Manifest) -> bool:
        """For a build with no task left: are the fixed paths as `publish` would leave them?

        `current` is the published manifest, or empty if there is none.
        """
        if "questions" in self.sheets and not self._questions_are_current():
            return False
        if "solutions" not in self.sheets:
            return True
        return (
            current.get("publication") == self.fingerprint
            and folder_digests(layout.REPORT) == current["files"]
            and has_digest(layout.CLAIMS, current["files"][layout.CLAIMS.name])
            and has_digest(history.path_of(current["id"]), file_digest(layout.MANIFEST))
        )

    def publish(self) -> None:
        """The manifest is written last, so that an interrupted publication is done again."""
        with atomic.scratch() as scratch:
            if "questions" in self.sheets and not self._questions_are_current():
                assemble.copy(self._questions(), scratch / "questions")
                atomic.swap(scratch / "questions", layout.QUESTIONS)
            if "solutions" not in self.sheets:
                return
            draft = scratch / "report"
            sheets = self.sheets["solutions"]
            version, files = assemble.write_solutions(
                self.plan, sheets, self.not_built, draft, layout.REPORT
            )
            content = manifest.encode(version | self._provenance(version) | {"files": files})
            claims = (draft / layout.CLAIMS.name).read_bytes()
            history.record(version["id"], content)
            atomic.swap(draft, layout.REPORT)
            atomic.write(layout.CLAIMS, claims)
            atomic.write(layout.MANIFEST, content)

    def _provenance(self, version: manifest.Manifest) -> manifest.Manifest:
        """What the published copy of the manifest leaves out, since it affects no result."""
        tasks = self.plan.planner.tasks
        batches = {
            folder
            for built in self.artifacts
            if tasks[built].rule == "merge"
            for folder in tasks[built].needs
        }
        used = (tasks[folder].code for folder in (*self.artifacts, *batches))
        return {
            "commit": self.commit,
            "config": self.plan.settings.model_dump() | manifest.overrides(version),
            "libraries": dict(sorted({pair for code in used for pair in code.libraries.items()})),
            "artifacts": self.artifacts,
            "batches": sorted(batches | history.batches_of(version["id"])),
            "publication": self.fingerprint,
        }

    def _questions(self) -> assemble.Files:
        return assemble.stored_files(self.sheets["questions"], "questions")

    def _questions_are_current(self) -> bool:
        wanted = {name: sha for name, (_, sha) in self._questions().items()}
        return folder_digests(layout.QUESTIONS) == wanted
