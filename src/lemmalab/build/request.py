"""What a build is asked for, and how `lemmalab` tells that to the Snakefile."""

import json
import os
from dataclasses import asdict, dataclass
from typing import Self

from lemmalab.documents.inputs import Edition

_VARIABLE = "LEMMALAB_REQUEST"


@dataclass(frozen=True)
class Request:
    targets: tuple[str, ...] = ()  # sheets, or SHEET/EXPERIMENT; none means every sheet
    assignments: tuple[str, ...] = ()  # settings, as KEY=VALUE
    editions: tuple[Edition, ...] = ("solutions", "questions")
    export: str = ""  # a folder to publish in, in place of results/
    progress: bool = False
    questions: tuple[str, ...] = ()  # sheets of an export that go without their solutions
    subjects: tuple[str, ...] | None = None  # for a preview: run their tasks, and publish nothing

    def editions_of(self, sheet: str) -> tuple[Edition, ...]:
        """Beside `questions`, a sheet has its solutions shown only if it is named."""
        return ("questions",) if self.questions and sheet not in self.targets else self.editions

    def send(self) -> None:
        os.environ[_VARIABLE] = json.dumps(asdict(self))

    @classmethod
    def receive(cls) -> Self:
        """With plain `snakemake`, that is the whole course."""
        sent = json.loads(os.environ.pop(_VARIABLE, "{}"))
        return cls(**{key: tuple(v) if isinstance(v, list) else v for key, v in sent.items()})  # type: ignore[arg-type]
