"""The stage that checks the printed formulas of one write-up."""

import gc
from collections.abc import Iterable, Sequence
from pathlib import Path

from lemmalab.documents.givens import Formula
from lemmalab.results.artifacts import Artifact
from lemmalab.results.excerpts import Rows
from lemmalab.results.outcomes import write_printed


def formulas(folder: Path, needs: Sequence[Artifact], printed: Sequence[Formula]) -> None:
    from lemmalab.formulas.writeups import check_formulas

    gc.set_threshold(50_000)  # a search makes millions of small objects, and few cycles
    write_printed(list(check_formulas(printed, tables_in(needs))), folder)


def tables_in(artifacts: Iterable[Artifact]) -> dict[str, Rows]:
    """By experiment."""
    folders: dict[str, list[str]] = {}
    for artifact in artifacts:
        folders.setdefault(artifact.subject.partition("/")[2], []).append(artifact.folder)
    return {name: Rows(own) for name, own in folders.items()}
