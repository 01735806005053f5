"""Open the folders that lemmalab publishes in: results/, and that of an export."""

from pathlib import Path

from lemmalab.errors import InputError
from lemmalab.results import artifacts, atomic, layout
from lemmalab.results.digests import format_checksums, read_checksums
from lemmalab.results.owned import OwnedFiles, in_the_way
from lemmalab.results.versions import manifest

_EXPORTED = ".lemmalab-export"
_RECORDS = (layout.HISTORY, layout.MANIFEST, layout.CLAIMS, layout.UNFINISHED, layout.DAMAGED)


def open_results() -> OwnedFiles:
    """The files at the fixed paths, all of one version. The caller holds the course's lock."""
    published = OwnedFiles(layout.PUBLISHED)
    version = manifest.try_read(layout.MANIFEST)  # refuses one of a newer format
    if not layout.PUBLISHED.exists():
        ours = _published_without_listing(version) if version else {}
        if not (ours or artifacts.stored_folders()):
            for path in filter(Path.exists, _RECORDS):
                raise in_the_way(path)
        atomic.write(layout.PUBLISHED, format_checksums(ours | _students_files(published)))
    published.finish()
    return published


def _published_without_listing(version: manifest.Manifest) -> dict[str, str]:
    """The manifest names them too, and is all that the first release's results have."""
    files = {f"{layout.REPORT.name}/{name}": sha for name, sha in version["files"].items()}
    files[layout.CLAIMS.name] = version["files"][layout.CLAIMS.name]
    return files | OwnedFiles(layout.PUBLISHED).found({layout.MANIFEST.name: ""})


def _students_files(published: OwnedFiles) -> dict[str, str]:
    """No manifest names these. They are ours if they are as some build made them."""
    made = {
        (f"{layout.QUESTIONS.name}/{name}", sha)
        for checksums in layout.BUILDS.glob(f"*/questions/*/*{artifacts.CHECKSUMS}")
        for name, sha in read_checksums(checksums).items()
    }
    return dict(sorted(published.found(dict(made)).items() & made))


def open_export(folder: Path) -> OwnedFiles:
    """The files of an earlier export, if any."""
    if folder.exists() and not folder.is_dir():
        raise InputError("is a file: export needs a folder", str(folder))
    for own in (layout.RESULTS, layout.SCRIPTS, layout.WRITEUPS):
        if folder.resolve().is_relative_to(own.resolve()):
            raise InputError(f"is inside the course's {own}/: choose another folder", str(folder))
    exported = OwnedFiles(folder / _EXPORTED)
    exported.finish()
    if not exported.listing.exists():
        if any(folder.glob("[!.]*")):
            raise InputError("is not empty, and is not an earlier export", str(folder))
    elif (text := exported.listing.read_text(encoding="utf-8")) and "  " not in text:
        # The first release wrote names alone, after their files: a newer file has been changed.
        written = exported.listing.stat().st_mtime_ns
        found = exported.found(dict.fromkeys(text.splitlines()))
        # That one stays listed, under no file's digest, so that it is never left behind unnoticed.
        old = {
            name: sha if (folder / name).stat().st_mtime_ns <= written else "0" * len(sha)
            for name, sha in found.items()
        }
        atomic.write(exported.listing, format_checksums(old))
    return exported
