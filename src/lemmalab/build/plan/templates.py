"""The templates in force: lemmalab's, and the course's in place of those of the same name."""

from pathlib import Path

from lemmalab import locations
from lemmalab.errors import InputError, suggest
from lemmalab.results import layout
from lemmalab.results.digests import own_files
from lemmalab.text import read_text


def find_templates() -> dict[str, str]:
    """The path of each, by name."""
    bundled, own = _files(locations.TEMPLATES), _files(layout.TEMPLATES)
    kinds = {Path(name).suffix for name in bundled if "/" not in name}
    texts = {
        name: read_text(Path(path)) for name, path in own.items() if Path(name).suffix in kinds
    }
    for name in sorted(texts.keys() - bundled):
        if not any(name in texts[other] for other in texts.keys() - {name}):
            hint = suggest(name, (known for known in bundled if "/" not in known))
            raise InputError(f"no template has this name or includes it: {hint}", own[name])
    return bundled | own


def _files(folder: Path) -> dict[str, str]:
    return {name: str(folder / name) for name in own_files(folder)}
