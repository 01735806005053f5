"""Open a version by its id, its results folder or its published report."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lemmalab.errors import InputError, suggest
from lemmalab.results import layout
from lemmalab.results.versions import history, manifest

VERDICTS = "judge.sha256"  # marks a folder of claims' cases, which may have the name of a table


@dataclass(frozen=True)
class StoredVersion:
    manifest: manifest.Manifest
    report: Path | None  # without one, its tables are in the store

    def table(self, subject: str, name: str) -> Path | None:
        """The file of a table, if it is there."""
        if self.report:
            candidates = [self.report / "data" / subject]
        else:
            folders = map(Path, self._folders.get(subject, ()))
            candidates = [folder for folder in folders if not (folder / VERDICTS).exists()]
        files = (folder / f"{name}.csv" for folder in candidates)
        return next((file for file in files if file.is_file()), None)

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        return folders_of(self.manifest)


def open_version(name: str) -> StoredVersion:
    path = Path(name)
    for folder in (path, path / layout.RESULTS) if path.is_dir() else ():
        if (folder / layout.MANIFEST.name).is_file():
            report = folder / layout.REPORT.name
            found = manifest.read(folder / layout.MANIFEST.name)
            return StoredVersion(found, report if "artifacts" in found else folder)
    if path.is_dir():
        raise InputError(f"has no {layout.MANIFEST.name}: is it a results or report folder?", name)
    ids = [version.id for version in history.versions()]
    matches = [one for one in ids if one.startswith(name.lower())]
    if len(matches) > 1:
        raise InputError(f"'{name}' could be any of the versions {', '.join(matches)}")
    if not matches:
        raise InputError(f"'{name}' is neither a folder nor a version: {suggest(name, ids)}")
    return StoredVersion(manifest.read(history.path_of(matches[0])), None)


def folders_of(version: manifest.Manifest) -> dict[str, list[str]]:
    """Its artifacts, by SHEET/EXPERIMENT."""
    folders: dict[str, list[str]] = {}
    for folder in version["artifacts"]:
        folders.setdefault("/".join(folder.split("/")[-3:-1]), []).append(folder)
    return folders
