"""A sheet with its results: the current ones, and the last ones marked as out of date."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from lemmalab.build.plan.experiments import ExperimentPlan
from lemmalab.build.plan.sheets import SheetPlan
from lemmalab.build.stages.pages import Deferred, digest_of, with_artifacts
from lemmalab.build.task import Task
from lemmalab.documents.inputs import Experiment, Sheet
from lemmalab.outcome import Outcome
from lemmalab.outcome.printed import Printed
from lemmalab.preview.draft import Draft
from lemmalab.results.artifacts import Artifact
from lemmalab.results.digests import digest
from lemmalab.results.outcomes import read_printed

_BLANK = Path(__file__).with_name("static") / "blank.svg"  # for a picture that is yet to be drawn
_SHOWN_AS = {"compute": "tables", "merge": "tables", "judge": "outcomes", "plot": "figures"}


class Evidence:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._last: dict[tuple[str, str], Artifact] = {}  # by subject and stage
        self._read: dict[tuple[str, str], tuple[str, Experiment]] = {}  # by edition and subject

    def sheet(self, plan: SheetPlan, page: Task) -> Sheet:
        """As the job of this page would get it, but for what is not current."""
        sheet: Sheet = page.arguments["sheet"]
        needs, experiments, digests = set(page.needs), {}, {}
        for name, experiment in sheet.experiments.items():
            tasks = [task for task in plan.experiments[name].results if task in needs]
            found, digests[name] = self._experiment(sheet.edition, experiment, tasks)
            experiments[name] = _with_blanks(found, name, plan.experiments[name], plan)
        verdicts: dict[str, Callable[[], dict[str, Printed]]] = {}
        for name, task in plan.formulas.items() if sheet.edition == "solutions" else ():
            if artifact := self._draft.survey.artifact(task):
                verdicts[name] = partial(read_printed, artifact.folder)
                digests[name] = digest_of([artifact])
            else:
                own, digests[name] = self._draft.steps.verdicts(task.subject)
                verdicts[name] = own.copy
        drawn = (self._draft.survey.artifact(t) for t in page.needs if t.stage == "tikz_drawing")
        files = (Path(one.folder, "drawing.pdf") if one else _BLANK for one in drawn)
        return replace(
            sheet,
            formats=["html"],
            experiments=experiments,
            images={**sheet.images, **dict(zip(page.arguments["drawings"], files, strict=True))},
            formulas=Deferred(verdicts),
            digests=digests,
        )

    def _experiment(
        self, edition: str, experiment: Experiment, tasks: Sequence[Task]
    ) -> tuple[Experiment, str]:
        """With its digest."""
        artifacts, outdated = [], set()
        for task in tasks:
            if found := self._draft.survey.artifact(task):
                self._last[task.subject, task.stage] = found
            else:
                outdated.add(_SHOWN_AS[task.stage])
            last = self._last.get((task.subject, task.stage))
            artifacts += [last] if last and Path(last.folder).is_dir() else []
        place, folders = (edition, experiment.script.path), digest([a.folder for a in artifacts])
        if self._read.get(place, ("",))[0] != folders:
            self._read[place] = folders, with_artifacts(experiment, artifacts)
        sources = {"script": experiment.script, "helpers": experiment.helpers}
        read = replace(self._read[place][1], outdated=frozenset(outdated), **sources)  # type: ignore[arg-type]
        return read, digest(digest_of(artifacts), sorted(outdated)) if outdated else digest_of(
            artifacts
        )


def _with_blanks(
    experiment: Experiment, name: str, own: ExperimentPlan, plan: SheetPlan
) -> Experiment:
    """A place is kept for each check and figure that has never been made."""
    if "outcomes" in experiment.outdated:
        uses = (use for outline in plan.outlines for use in outline.uses)
        claims = (use.name for use in uses if use.kind == "claim" and use.experiment == name)
        blanks = {
            claim: Outcome(
                claim, f"{name}.{claim}", "symbolic", "holds", "inconclusive", "==", {}, []
            )
            for claim in claims
        }
        experiment = replace(experiment, outcomes={**blanks, **experiment.outcomes})
    if "figures" in experiment.outdated and own.plot:
        blank = dict.fromkeys(own.plot.arguments["figures"], _BLANK.with_suffix(""))
        experiment = replace(experiment, figures={**blank, **experiment.figures})
    return experiment
