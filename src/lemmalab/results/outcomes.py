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


def read_outcomes(folder: str) -> dict[str, Outcome]:
    """By claim."""
    stored = json.loads(Path(folder, _FILE).read_bytes())
    return {fields["name"]: Outcome.from_dict(fields) for fields in stored}
