"""Read a course's text files."""

from pathlib import Path

from lemmalab.errors import InputError, describe

MAX_BYTES = 5_000_000


def read_text(path: Path) -> str:
    """UTF-8, with or without a byte-order mark, and with any line ends."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"is larger than the limit of {MAX_BYTES:,} bytes", str(path))
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError("is not UTF-8 text: save it as UTF-8", str(path), line) from None
    except OSError as error:
        raise InputError(describe(error)) from None
