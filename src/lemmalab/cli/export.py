"""`lemmalab export`: a folder to publish, with some sheets and nothing of the others."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lemmalab.cli.run import built
from lemmalab.course.discover import discover
from lemmalab.course.plan import Request
from lemmalab.driver.summary import summarise
from lemmalab.errors import InputError
from lemmalab.store import atomic, layout
from lemmalab.versions.assemble import write_solutions

_LISTING = ".lemmalab-export"  # the files that the last export wrote, which the next may replace


def export_sheets(folder: Path, sheets: Sequence[str], settings: Sequence[str]) -> int:
    _check_place(folder)
    if named := [sheet for sheet in sheets if "/" in sheet.strip("/")]:
        raise InputError(f"export takes whole sheets, and '{named[0]}' is not one")
    request = replace(Request.of(sheets, settings, ("solutions",)), publish=False)
    with built(request) as (build, _), atomic.scratch() as draft:
        status = summarise(build)
        if build.is_complete:
            plan = build.plan
            chosen = [sheet for name in plan.asked if (sheet := plan.sheets[name])]
            _, files = write_solutions(plan, chosen, [], draft)
            _replace(folder, draft, list(files))
            print(f"Exported {', '.join(plan.asked)}: {folder / 'index.html'}")
    return status


def _check_place(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError("is a file: export needs a folder", str(folder))
    if folder.as_posix() in discover():
        raise InputError(
            f"'{folder}' is a sheet: the folder comes first, as in `export site {folder}`"
        )
    for own in (layout.RESULTS, layout.SCRIPTS, layout.WRITEUPS):
        if folder.resolve().is_relative_to(own.resolve()):
            raise InputError(f"is inside the course's {own}/: choose another folder", str(folder))
    visible = [path for path in folder.glob("*") if not path.name.startswith(".")]
    if visible and not (folder / _LISTING).exists():
        raise InputError("is not empty, and is not an earlier export", str(folder))


def _replace(folder: Path, draft: Path, files: list[str]) -> None:
    listing = folder / _LISTING
    lines = listing.read_text(encoding="utf-8").splitlines() if listing.exists() else []
    earlier = {name for name in lines if (folder / name).resolve().is_relative_to(folder.resolve())}
    for name in files:
        if name not in earlier and (folder / name).exists():
            raise InputError("is in the way, and no export wrote it", str(folder / name))
    # Listed before they are written, so that an export that is cut short can be done again.
    atomic.write(listing, "\n".join(sorted({*earlier, *files})).encode())
    for name in earlier - {*files}:
        (folder / name).unlink(missing_ok=True)
        for parent in Path(name).parents[:-1]:
            if (folder / parent).is_dir() and not any((folder / parent).iterdir()):
                (folder / parent).rmdir()
    shutil.copytree(draft, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    atomic.write(listing, "\n".join(sorted(files)).encode())
