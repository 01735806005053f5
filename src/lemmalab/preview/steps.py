"""The verdicts on a write-up that has changed, formula by formula.

The workflow checks a write-up's formulas together, which may take many seconds. Here each keeps its
verdict while all that this depends on is the same, and the newest edit is checked first.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from lemmalab.build.stages.pages import digest_of
from lemmalab.build.survey import Survey
from lemmalab.build.task import Task
from lemmalab.documents.evidence.margins import PENDING
from lemmalab.documents.givens import Formula
from lemmalab.outcome.printed import Printed
from lemmalab.preview.checker import Answer, Checker
from lemmalab.results.artifacts import Artifact
from lemmalab.results.digests import digest
from lemmalab.results.outcomes import read_printed


class _Question(NamedTuple):
    key: str  # of all that the answer depends on; empty while a table is out of date
    formula: Formula
    tables: list[Artifact]


class Steps:
    """`tell` is as for a `Checker`, and must lead to a call of `answered`."""

    def __init__(self, tell: Callable[[str, Answer], None]) -> None:
        self._checker = Checker(tell)
        self._answers: dict[str, Answer] = {}
        self._open: dict[str, list[_Question]] = {}  # by subject, of the tasks with no result
        self._stored: dict[str, tuple[Task, list[Artifact | None], str]] = {}  # the last result
        self._first_seen: dict[str, int] = {}
        self._queue: list[_Question] = []
        self._asked = ""

    def update(self, tasks: Iterable[Task], survey: Survey, elsewhere: set[str]) -> None:
        """Take in the course's tasks as they are now. The workflow has the subjects `elsewhere`."""
        self._open, now = {}, len(self._first_seen)
        for task in tasks:
            tables = [survey.artifact(need) for need in task.needs]
            if found := survey.artifact(task):
                self._stored[task.subject] = task, tables, found.folder
                continue
            if task.subject in self._stored:
                self._learn(*self._stored.pop(task.subject))
            self._open[task.subject] = list(_questions(task, tables))
            for question in self._open[task.subject]:
                self._first_seen.setdefault(question.key, now)
        own = (q for subject in self._open if subject not in elsewhere for q in self._open[subject])
        self._queue = sorted(own, key=lambda question: -self._first_seen[question.key])
        self._ask()

    def answered(self, key: str, answer: Answer) -> None:
        self._answers[key] = answer
        self._asked = "" if key == self._asked else self._asked
        self._ask()

    def forget_errors(self) -> None:
        """An error has a line, which any save may move."""
        self._answers = {key: a for key, a in self._answers.items() if isinstance(a, Printed)}

    def verdicts(self, subject: str) -> tuple[dict[str, Printed], str]:
        """Those of a task with no result, and their digest."""
        verdicts, keys = {}, []
        for key, formula, _ in self._open[subject]:
            name, answer = formula.written.name, self._answers.get(key)
            known = answer if isinstance(answer, Printed) else Printed(name, PENDING, [])
            verdicts[name] = replace(known, name=name)
            keys.append((name, key if known is answer else None))
        return verdicts, digest(keys)

    def errors(self, sheet: str) -> list[str]:
        return [answer for answer in self._answers_in(sheet) if isinstance(answer, str)]

    def waiting(self, sheet: str) -> int:
        """How many formulas have no answer yet."""
        return sum(answer is None for answer in self._answers_in(sheet))

    def close(self) -> None:
        self._checker.close()

    def _answers_in(self, sheet: str) -> Iterator[Answer | None]:
        for subject, questions in self._open.items():
            if subject.partition("/")[0] == sheet:
                yield from (self._answers.get(question.key) for question in questions)

    def _learn(self, task: Task, tables: list[Artifact | None], folder: str) -> None:
        try:
            verdicts = read_printed(folder)
        except FileNotFoundError:  # pruned
            return
        for key, formula, _ in _questions(task, tables):
            self._answers[key] = verdicts[formula.written.name]

    def _ask(self) -> None:
        first = next((q for q in self._queue if q.key and q.key not in self._answers), None)
        if first and first.key != self._asked:
            self._asked = first.key
            self._checker.ask(*first)


def _questions(task: Task, tables: list[Artifact | None]) -> Iterator[_Question]:
    """A formula's name is left out of its key, since a new one above it changes that."""
    for formula in task.arguments["printed"]:
        read = {placeholder.experiment for placeholder, _ in formula.placeholders}
        pairs = zip(task.needs, tables, strict=True)
        own = [found for need, found in pairs if need.subject.partition("/")[2] in read]
        current = [*filter(None, own)]
        nameless = replace(formula, written=formula.written._replace(name=""))
        key = digest(task.engine.digest, nameless.identity, digest_of(current))
        yield _Question(key if current == own else "", formula, current)
