"""Which stored files no kept version, current setting or unfinished run needs."""

from collections.abc import Set
from dataclasses import dataclass
from pathlib import Path

from lemmalab.results import artifacts, atomic, layout
from lemmalab.results.digests import files_at, folder_digests
from lemmalab.results.folders import open_results
from lemmalab.results.versions import history, manifest, unfinished


@dataclass(frozen=True)
class Surplus:
    versions: list[history.Version]
    folders: list[Path]
    logs: list[Path]

    def size(self) -> int:
        files = (file for path in (*self.folders, *self.logs) for file in files_at(str(path)))
        return sum(Path(file).stat().st_size for file in files)

    def delete(self) -> None:
        """Manifests first: a version is never listed without its files."""
        for file in (*(history.path_of(version.id) for version in self.versions), *self.logs):
            file.unlink()
        for folder in self.folders:
            atomic.remove(folder)
        for path in (*self.folders, *self.logs):
            for parent in path.parents[:-2]:
                if parent.is_dir() and not any(parent.iterdir()):
                    parent.rmdir()


def surplus(keep: int, current: Set[str]) -> Surplus:
    """`current` has the folders of the course as it stands. Every job's log goes.

    Raises InputError, and so frees nothing, if a kept manifest cannot be read.
    """
    shown = open_results().listed().items()
    published = manifest.try_read(layout.MANIFEST)
    versions = history.versions()
    old = [v for v in versions[keep:] if not published or v.id != published["id"]]
    for version in old:
        manifest.try_read(history.path_of(version.id))  # refuses one of a newer format
    kept = [manifest.read(history.path_of(v.id)) for v in versions if v not in old]
    needed = {f for one in (*kept, published) if one for f in (*one["artifacts"], *one["batches"])}
    needed |= current | {folder for folders in unfinished.folders().values() for folder in folders}
    for folder in layout.BUILDS.glob("*/questions/*/"):  # the handout is in no manifest
        if any((f"questions/{name}", sha) in shown for name, sha in folder_digests(folder).items()):
            needed.add(str(folder))
    folders = [*artifacts.stored_folders(), *layout.DAMAGED.glob(f"*/*/*/{artifacts.FINGERPRINT}")]
    logs = sorted(layout.LOGS.glob(f"*/*/*-{artifacts.FINGERPRINT}.log"))
    unused = (folder for folder in folders if str(folder) not in needed)
    return Surplus(old, [folder for folder in unused if not artifacts.has_strangers(folder)], logs)
