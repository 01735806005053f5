"""`lemmalab export`: which sheets go out, and in which edition."""

from collections.abc import Sequence
from pathlib import Path

from lemmalab.build.plan.discover import discover
from lemmalab.build.request import Request
from lemmalab.build.settings.model import resolve
from lemmalab.build.settings.publish import Listed, read_list
from lemmalab.build.settings.sources import in_force
from lemmalab.cli.run import run
from lemmalab.errors import InputError
from lemmalab.results import layout
from lemmalab.results.folders import open_export


def export_sheets(
    folder: Path,
    sheets: Sequence[str],
    questions: Sequence[str],
    follows_list: bool,
    settings: tuple[str, ...],
) -> int:
    """The exit status."""
    found, written = discover(), in_force(settings)
    if folder.as_posix() in found:
        raise InputError(
            f"'{folder}' is a sheet: the folder comes first, as in `export site {folder}`"
        )
    resolve(written, {name: files.scripts for name, files in found.items()})  # a misspelt `publish`
    named, listed = Listed(_whole(sheets), _whole(questions)), read_list(written, found)
    if both := set(named.solutions) & set(named.questions):
        raise InputError(f"'{min(both)}' is named with its solutions and without: name it once")
    if follows_list and any(named):
        raise InputError(f"--listed takes its sheets from {layout.CONFIG}: name none beside it")
    if any(listed) and not (follows_list or any(named)):
        raise InputError(
            f"this would export every sheet's solutions, whatever {layout.CONFIG} lists under "
            "`publish`: add --listed, or name the sheets"
        )
    if follows_list and not any(listed):
        _withdraw(folder)
        return 0
    solutions, handouts = listed if follows_list else named
    return run(Request(solutions, settings, ("solutions",), str(folder), questions=handouts))


def _whole(names: Sequence[str]) -> tuple[str, ...]:
    for name in names:
        if "/" in name.rstrip("/"):
            raise InputError(f"export takes whole sheets, and '{name}' is not one")
    return tuple(name.rstrip("/") for name in names)


def _withdraw(folder: Path) -> None:
    print(f"Nothing to export: {layout.CONFIG} lists no sheet under `publish`.")
    if (earlier := open_export(folder)).listed():
        earlier.replace({})
        print(f"Took the earlier export out of {folder}.")
