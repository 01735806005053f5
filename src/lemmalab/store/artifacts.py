"""An artifact is a folder, written once, with a seal that lists the SHA-256 of its files.

The seal is `<rule>.sha256`, in the format of `sha256sum`. It is the output that Snakemake sees.
"""

from pathlib import Path

from lemmalab.store import atomic
from lemmalab.store.digests import folder_digests
from lemmalab.store.layout import DAMAGED, RESULTS

SEAL = ".sha256"


def store(draft: Path, seal: Path) -> None:
    """Seal a finished folder and move it to where its seal belongs."""
    lines = (f"{sha}  {name}\n" for name, sha in folder_digests(draft).items())
    (draft / seal.name).write_text("".join(lines), encoding="utf-8")
    atomic.swap(draft, seal.parent)


def checksums(seal: str | Path) -> dict[str, str]:
    """The digest of each file, as it was stored."""
    lines = Path(seal).read_text(encoding="utf-8", errors="replace").splitlines()
    return {line[66:]: line[:64] for line in lines}


def examine(folder: str | Path) -> list[str] | None:
    """What is wrong with a stored artifact: nothing if it is whole, None if there is none."""
    found = folder_digests(folder)
    if not found:
        return None
    seal = next((name for name in found if name.endswith(SEAL)), None)
    if seal is None:
        return ["its checksums are missing"]
    del found[seal]
    return mismatches(checksums(f"{folder}/{seal}"), found)


def mismatches(listed: dict[str, str], found: dict[str, str]) -> list[str]:
    """How the files found differ from those listed. A file manager's hidden files do not count."""
    faults = [
        f"{name} {'has changed' if name in found else 'is missing'}"
        for name, sha in listed.items()
        if found.get(name) != sha
    ]
    extra = (name for name in found.keys() - listed if not Path(name).name.startswith("."))
    return faults + [f"{name} does not belong there" for name in sorted(extra)]


def set_aside(folder: Path) -> Path:
    """Move a damaged artifact out of use, keeping it for whoever wants to look."""
    place = DAMAGED / folder.relative_to(RESULTS)
    atomic.swap(folder, place)
    return place
