"""`lemmalab verify`: check stored files against their hashes."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from lemmalab.results import artifacts, layout
from lemmalab.results.folders import open_results
from lemmalab.results.versions import history, manifest
from lemmalab.results.versions.stored import VERDICTS, folders_of


def verify_results() -> tuple[list[str], int]:
    """The faults found, and the number of artifacts checked."""
    published = open_results()
    examined = {f: found for f in artifacts.stored_folders() if (found := artifacts.examine(f))}
    faults = [f"{folder}: {fault}" for folder, (_, wrong) in examined.items() for fault in wrong]
    tables = {
        str(folder): {} if (folder / VERDICTS).exists() else listed
        for folder, (listed, _) in examined.items()
    }
    for version in history.versions():
        faults += _version_faults(history.path_of(version.id), tables)
    listed = published.listed()
    changed = artifacts.mismatches(listed, published.found(listed))
    return faults + [f"{layout.RESULTS}/{fault}" for fault in changed], len(examined)


def _version_faults(path: Path, tables: Mapping[str, Mapping[str, str]]) -> Iterator[str]:
    """`tables` has every stored folder, with the checksums of the files that may be tables."""
    stored = manifest.try_read(path)
    if stored is None:
        yield f"{path}: damaged; delete it to give that version up"
        return
    for folder in stored["artifacts"]:
        if folder not in tables:
            yield f"{folder}: missing, and version {stored['id']} has it"
    folders = folders_of(stored)
    for subject, experiment in stored["experiments"].items():
        for name, sha in experiment["tables"].items():
            for folder in folders.get(subject, ()):
                if tables.get(folder, {}).get(f"{name}.csv", sha) != sha:
                    yield (
                        f"{folder}/{name}.csv: rebuilt with other contents than version "
                        f"{stored['id']} has, so its script does not repeat; delete {path} to "
                        "give that version up"
                    )
