"""The course's files that a sheet links to, which are published beside it."""

import shutil
from pathlib import Path
from urllib.parse import quote

from lemmalab.documents.inputs import Sheet
from lemmalab.documents.parse.markers import marked_line
from lemmalab.errors import InputError


def file_address(sheet: str, path: str) -> str:
    """From the published folder."""
    return quote(_place(sheet, path))


def linked_files(sheet: Sheet) -> dict[str, Path]:
    """By their places in the published folder."""
    for path, file in sheet.files.items():
        if sheet.edition == "questions" and (line := marked_line(file.read_bytes())):
            message = "this marks a solution, and a question links to this file"
            raise InputError(f"{message}; link to a copy without it", path, line)
    return {_place(sheet.name, path): file for path, file in sheet.files.items()}


def copy_files(sheet: Sheet, folder: Path) -> None:
    for place, file in linked_files(sheet).items():
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, folder / place)


def _place(sheet: str, path: str) -> str:
    return f"files/{sheet}/{path}"
