"""What an export refuses before it builds anything."""

from pathlib import PurePosixPath

from lemmalab.build.plan.course import Plan
from lemmalab.errors import InputError
from lemmalab.results.layout import RESULTS, SCRIPTS


def check_export(plan: Plan) -> None:
    """Each sheet must have the edition asked for, and bring no file of a withheld sheet's."""
    editions = {sheet.name: plan.request.editions_of(sheet.name)[0] for sheet in plan.asked}
    withheld = {name for name in plan.sheets if editions.get(name) != "solutions"}
    for name in (*plan.request.targets, *plan.request.questions):
        if not (sheet := plan.sheets.get(name)) or not sheet.pages[editions[name]]:
            raise InputError(f"sheet '{name}' has no write-up, and so nothing to export")
    for sheet in plan.asked:
        for outline in (one.seen_by(editions[sheet.name]) for one in sheet.outlines):
            for file in (*outline.files, *outline.images):
                if owners := _sheets_named_in(file.path) & (withheld - {sheet.name}):
                    raise InputError(
                        f"this would publish '{file.path}', and the solutions of {min(owners)} "
                        "are not in this export: use a copy beside the write-up",
                        outline.path,
                        file.line,
                    )


def _sheets_named_in(path: str) -> set[str]:
    """The sheets whose script or result it may be."""
    top, *parts = PurePosixPath(path).parts
    if top == SCRIPTS.name:
        return {*parts[:1]}
    return {PurePosixPath(part).stem for part in parts} if top == RESULTS.name else set()
