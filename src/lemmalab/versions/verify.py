"""`lemmalab verify`: check stored files against their hashes."""

from pathlib import Path

from lemmalab.store import artifacts, layout
from lemmalab.store.digests import folder_digests, has_digest
from lemmalab.versions import history, manifest


def stored_folders() -> list[Path]:
    roots = (layout.ARTIFACTS, layout.BUILDS)
    return sorted(folder for root in roots for folder in root.glob("*/*/*") if folder.is_dir())


def question_builds() -> dict[str, dict[str, str]]:
    """The checksums of each stored build of the students' edition, by its folder."""
    seals = layout.BUILDS.glob(f"*/questions/*/*{artifacts.SEAL}")
    return {str(seal.parent): artifacts.checksums(seal) for seal in seals}


def verify_results() -> tuple[list[str], int]:
    """The faults found, and the number of artifacts checked."""
    examined = {str(folder): artifacts.examine(folder) for folder in stored_folders()}
    faults = [f"{folder}: {fault}" for folder, found in examined.items() for fault in found or ()]
    for path in [history.path_of(version.id) for version in history.versions()]:
        stored = manifest.try_read(path)
        if stored is None:
            faults.append(f"{path}: damaged; delete it to give that version up")
            continue
        missing = (folder for folder in stored["artifacts"] if examined.get(folder) is None)
        faults += [f"{folder}: missing, and version {stored['id']} has it" for folder in missing]
    checked = sum(found is not None for found in examined.values())
    return faults + _report_faults() + _question_faults(), checked


def _report_faults() -> list[str]:
    published = manifest.try_read(layout.MANIFEST)
    if published is None:
        unexplained = layout.MANIFEST.exists() or layout.REPORT.exists()
        return [f"{layout.MANIFEST}: missing or damaged"] if unexplained else []
    files = published["files"]
    found = artifacts.mismatches(files, folder_digests(layout.REPORT))
    faults = [f"{layout.REPORT}: {fault}" for fault in found]
    if not has_digest(layout.CLAIMS, files[layout.CLAIMS.name]):
        faults.append(f"{layout.CLAIMS}: missing or changed")
    return faults


def _question_faults() -> list[str]:
    """The students' edition carries no manifest: each file must be one that a build made."""
    made = {pair for files in question_builds().values() for pair in files.items()}
    strangers = sorted(folder_digests(layout.QUESTIONS).items() - made)
    return [f"{layout.QUESTIONS}: {name} is not as it was built" for name, _ in strangers]
