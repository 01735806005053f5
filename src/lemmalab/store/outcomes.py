"""An experiment's outcomes in its folder of verdicts."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from lemmalab.outcome import Outcome

_FILE = "outcomes.json"


def write_outcomes(outcomes: Iterable[Outcome], folder: Path) -> None:
    text = json.dumps([asdict(outcome) for outcome in outcomes], indent=1)
    (folder / _FILE).write_text(text, encoding="utf-8")


def read_outcomes(folder: str | None) -> dict[str, Outcome]:
    """By claim. An experiment with no claims has no such folder."""
    stored = json.loads(Path(folder, _FILE).read_bytes()) if folder else []
    return {fields["name"]: Outcome.from_dict(fields) for fields in stored}
