"""The templates in force: lemmalab's, and the course's in place of those of the same name."""

from pathlib import Path

from lemmalab import locations
from lemmalab.errors import InputError, suggest
from lemmalab.store import layout
from lemmalab.store.digests import own_files


def find_templates() -> dict[str, str]:
    """The path of each, by name."""
    bundled, own = _files(locations.TEMPLATES), _files(layout.TEMPLATES)
    kinds = {Path(name).suffix for name in bundled if "/" not in name}
    for name in sorted(own.keys() - bundled):
        included = (name.encode() in Path(own[other]).read_bytes() for other in own.keys() - {name})
        if Path(name).suffix in kinds and not any(included):
            hint = suggest(name, (known for known in bundled if "/" not in known))
            raise InputError(f"no template has this name or includes it: {hint}", own[name])
    return bundled | own


def _files(folder: Path) -> dict[str, str]:
    return {name: str(folder / name) for name in own_files(folder)}
