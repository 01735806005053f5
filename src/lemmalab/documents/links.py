"""The course's files that a sheet links to, which are published beside it."""

import shutil
from pathlib import Path
from urllib.parse import quote

from lemmalab.documents.inputs import Sheet


def file_address(sheet: str, path: str) -> str:
    """From the published folder."""
    return quote(_place(sheet, path))


def copy_files(sheet: Sheet, folder: Path) -> None:
    for path, file in sheet.files.items():
        copy = folder / _place(sheet.name, path)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)


def _place(sheet: str, path: str) -> str:
    return f"files/{sheet}/{path}"
