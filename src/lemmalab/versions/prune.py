"""Which stored files no kept version, current setting or unfinished run needs."""

from dataclasses import dataclass
from pathlib import Path

from lemmalab.course.plan import Request, make_plan
from lemmalab.store import atomic, layout
from lemmalab.store.digests import folder_digests
from lemmalab.versions import history, manifest, unfinished
from lemmalab.versions.verify import question_builds, stored_folders


@dataclass(frozen=True)
class Surplus:
    versions: list[history.Version]
    folders: list[Path]

    def size(self) -> int:
        return sum(f.stat().st_size for top in self.folders for f in top.rglob("*") if f.is_file())

    def delete(self) -> None:
        """Manifests first: a version is never listed without its files."""
        for version in self.versions:
            history.path_of(version.id).unlink()
        for folder in self.folders:
            atomic.remove(folder)
        for root in (layout.ARTIFACTS, layout.BUILDS):
            for parent in (*root.glob("*/*/"), *root.glob("*/")):
                if not any(parent.iterdir()):
                    parent.rmdir()


def surplus(keep: int) -> Surplus:
    """Raises InputError, and so frees nothing, if the course or a kept manifest cannot be read."""
    published = manifest.try_read(layout.MANIFEST)
    versions = history.versions()
    old = [v for v in versions[keep:] if not published or v.id != published["id"]]
    for version in old:
        manifest.try_read(history.path_of(version.id))  # refuses one of a newer format
    kept = [manifest.read(history.path_of(v.id)) for v in versions if v not in old]
    needed = {f for one in (*kept, published) if one for f in (*one["artifacts"], *one["batches"])}
    needed |= make_plan(Request()).planner.tasks.keys()
    needed |= {folder for folders in unfinished.folders().values() for folder in folders}
    needed |= _behind_questions()
    folders = [folder for folder in stored_folders() if str(folder) not in needed]
    return Surplus(old, folders + [layout.DAMAGED] * layout.DAMAGED.exists())


def _behind_questions() -> set[str]:
    shown = folder_digests(layout.QUESTIONS).items()
    return {folder for folder, files in question_builds().items() if files.items() <= shown}
