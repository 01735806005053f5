"""`lemmalab versions`."""

from lemmalab.results.layout import MANIFEST
from lemmalab.results.versions import history, manifest


def list_versions() -> list[str]:
    """A table with a line for each version; a star marks the published one."""
    published = (manifest.try_read(MANIFEST) or {}).get("id")
    rows = [_row(version, published) for version in history.versions()]
    if not rows:
        return ["No version yet: `lemmalab run` makes one."]
    rows.insert(0, ("  ID", "PUBLISHED", "HOST", "COMMIT", "SHEETS", "CLAIMS", "SETTINGS"))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _row(version: history.Version, published: str | None) -> tuple[str, ...]:
    start = (f"{'*' if version.id == published else ' '} {version.id}", version.time, version.host)
    stored = manifest.try_read(history.path_of(version.id))
    if stored is None:
        return (*start, "", "", "damaged manifest", "")
    claims = manifest.claims(stored).values()
    expected = sum(claim["verdict"] == claim["expected"] for claim in claims)
    sha, dash, modified = (stored.get("commit") or "").partition("-")
    settings = stored["settings"] | manifest.overrides(stored)
    return (
        *start,
        sha[:8] + dash + modified,
        ",".join(stored["sheets"]),
        f"{expected}/{len(claims)} as expected",
        " ".join(f"{key}={value}" for key, value in settings.items()),
    )
