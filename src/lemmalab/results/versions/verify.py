"""`lemmalab verify`: check stored files against their hashes."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from lemmalab.results import artifacts, layout
from lemmalab.results.folders import open_results
from lemmalab.results.versions import history, manifest
from lemmalab.results.versions.stored import in_store


def verify_results() -> tuple[list[str], int]:
    """The faults found, and the number of artifacts checked."""
    published = open_results()
    examined = {f: found for f in artifacts.stored_folders() if (found := artifacts.examine(f))}
    faults = [f"{folder}: {fault}" for folder, (_, wrong) in examined.items() for fault in wrong]
    checksums = {folder: listed for folder, (listed, _) in examined.items()}
    for version in history.versions():
        faults += _version_faults(history.path_of(version.id), checksums)
    listed = published.listed()
    changed = artifacts.mismatches(listed, published.found(listed))
    return faults + [f"{layout.RESULTS}/{fault}" for fault in changed], len(examined)


def _version_faults(path: Path, checksums: Mapping[Path, Mapping[str, str]]) -> Iterator[str]:
    stored = manifest.try_read(path)
    if stored is None:
        yield f"{path}: damaged; delete it to give that version up"
        return
    for folder in stored["artifacts"]:
        if Path(folder) not in checksums:
            yield f"{folder}: missing, and version {stored['id']} has it"
    version = in_store(stored)
    for subject, experiment in stored["experiments"].items():
        for name, sha in experiment["tables"].items():
            file = version.table(subject, name)
            if file and checksums[file.parent].get(file.name, sha) != sha:
                yield (
                    f"{file}: rebuilt with other contents than version {stored['id']} has, so "
                    f"its script does not repeat; delete {path} to give that version up"
                )
