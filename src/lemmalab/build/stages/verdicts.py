"""The stage that turns tables into verdicts."""

from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from lemmalab.experiment.calls import together
from lemmalab.experiment.tables import tidy
from lemmalab.experiment.verdicts import judge_all
from lemmalab.results.artifacts import Artifact
from lemmalab.results.frames import read_tables, write_tables
from lemmalab.results.outcomes import write_outcomes


def judge(
    folder: Path, needs: Sequence[Artifact], script: ModuleType, error_rate: float, scale: int
) -> None:
    judged = judge_all(script, together(read_tables(n.folder) for n in needs), error_rate, scale)
    write_outcomes((outcome for outcome, _ in judged.values()), folder)
    write_tables({name: tidy(cases, name) for name, (_, cases) in judged.items()}, folder)
