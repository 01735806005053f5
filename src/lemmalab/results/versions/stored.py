"""Open a version by its id, its results folder or its published report."""

from dataclasses import dataclass
from pathlib import Path

from lemmalab.errors import InputError, suggest
from lemmalab.results import layout
from lemmalab.results.versions import history, manifest


@dataclass(frozen=True)
class StoredVersion:
    manifest: manifest.Manifest
    folders: list[Path]  # that may hold an experiment's tables, each ending with its own folder
    report: Path | None

    def table(self, subject: str, name: str) -> Path | None:
        """The file of a table, if it is there."""
        if self.report:
            candidates = [self.report / "data" / subject]
        else:
            candidates = [f for f in self.folders if f.parent.as_posix().endswith(f"/{subject}")]
        files = (folder / f"{name}.csv" for folder in candidates)
        return next((file for file in files if file.is_file()), None)


def open_version(name: str) -> StoredVersion:
    path = Path(name)
    for folder in (path, path / layout.RESULTS) if path.is_dir() else ():
        if (folder / layout.MANIFEST.name).is_file():
            report = folder / layout.REPORT.name
            found = manifest.read(folder / layout.MANIFEST.name)
            return StoredVersion(found, [], report if "artifacts" in found else folder)
    if path.is_dir():
        raise InputError(f"has no {layout.MANIFEST.name}: is it a results or report folder?", name)
    ids = [version.id for version in history.versions()]
    matches = [one for one in ids if one.startswith(name.lower())]
    if len(matches) > 1:
        raise InputError(f"'{name}' could be any of the versions {', '.join(matches)}")
    if not matches:
        raise InputError(f"'{name}' is neither a folder nor a version: {suggest(name, ids)}")
    return in_store(manifest.read(history.path_of(matches[0])))


def in_store(found: manifest.Manifest) -> StoredVersion:
    # A claim's cases may share a table's name, so the verdicts' folders are left out.
    folders = [Path(folder) for folder in found["artifacts"]]
    return StoredVersion(found, [f for f in folders if not (f / "judge.sha256").exists()], None)
