"""`lemmalab check`: one formula, or those of some write-ups, with no build."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir
from functools import cache, partial
from pathlib import Path

from lemmalab.build.plan.discover import course_of, discover
from lemmalab.documents.faults import each_checked
from lemmalab.documents.givens import Formula, formulas_of
from lemmalab.documents.inputs import Source
from lemmalab.documents.maths.macros import read_macros
from lemmalab.documents.placeholders import Tables
from lemmalab.documents.sources import macro_sources
from lemmalab.documents.tree import Writeup, walk
from lemmalab.errors import InputError, suggest
from lemmalab.formulas.read.declarations import declare
from lemmalab.formulas.read.scope import Scope
from lemmalab.formulas.writeups import check_formulas, problems_in, refuse
from lemmalab.locations import BUNDLED
from lemmalab.outcome.printed import Printed, StepClaim
from lemmalab.outcome.steps import Step
from lemmalab.outcome.terminal import plain
from lemmalab.results.layout import WRITEUPS
from lemmalab.text import read_text

_WRITEUP = re.compile(r".*\.(?:md|markdown)", re.I)
_RELATION = re.compile(r"[=<>\\\u2190-\u2aff]")  # a sign, a command, or a sign of Unicode's
_Read = tuple[Writeup, list[Formula], Tables]


def check(targets: Sequence[str], givens: Sequence[str]) -> bool:
    """Print the verdicts. Is each as expected?"""
    files = [target for target in targets if _is_file_name(target)]
    if not files and len(targets) > 1:
        raise InputError("check takes one formula at a time: put it in single quotes")
    if not files:
        return _check_formula(targets[0], givens)
    each_checked(_require_writeup, targets)
    if givens:
        raise InputError("--given goes with a formula: a write-up has its own `::: given` block")
    return _check_files([Path(file) for file in dict.fromkeys(files)])


def suggest_givens(targets: Sequence[str], givens: Sequence[str]) -> None:
    """Print a draft for each write-up. Nothing is written, and nothing is judged."""
    from lemmalab.formulas.suggest import draft_givens

    if givens:
        raise InputError("--suggest drafts the givens, and takes none")
    each_checked(_require_writeup, targets)
    files = [Path(file) for file in dict.fromkeys(targets)]
    for file, (writeup, formulas, _) in zip(
        files, each_checked(partial(_read, sheets=cache(_Sheet)), files), strict=True
    ):
        macros = read_macros(_macros(*_place(file.parent.resolve())))
        draft = draft_givens(writeup, read_text(file), macros, formulas)
        print(f"{file}: a draft, to read and then paste below the front matter\n\n::: given")
        print(*(f"${tex}$ <!-- line {line} -->\n" for tex, line in draft.givens), ":::\n", sep="")
        for tex, line in draft.definitions:
            print(f"{file}:{line}: put {{given}} after this definition: {tex[:70]}")
        if draft.missing:
            left = ", ".join(f"${name}$ (line {line})" for name, line in draft.missing.items())
            print(f"Symbols left: {left}")
        for reason, line in draft.unreadable:
            print(f"{file}:{line}: {reason}")
        print(f"With the draft, {draft.readable} of {draft.displays} displays can be read.\n")


def _is_file_name(target: str) -> bool:
    return bool(_WRITEUP.fullmatch(target) or not _RELATION.search(target))


def _require_writeup(target: str) -> None:
    if os.path.isdir(target):  # noqa: PTH112
        raise InputError(f"is a folder: name its write-ups, as in {Path(target, '*.md')}", target)
    if not os.path.isfile(target):  # noqa: PTH113
        nearby = [str(path) for path in Path(target[:200]).parent.glob("*.md")]
        hint = f"; {suggest(target, nearby)}" if nearby else ""
        if _WRITEUP.fullmatch(target) or _RELATION.search(target):
            raise InputError(f"there is no file '{target}'{hint}")
        raise InputError(f"'{target}' is no file, nor a formula with a relation, in quotes{hint}")
    if not _WRITEUP.fullmatch(target):
        raise InputError("is no write-up, whose name would end in .md", target)


def _check_formula(formula: str, givens: Sequence[str]) -> bool:
    from lemmalab.formulas.check import check_in

    course, sheet = _place(Path.cwd())
    scope = Scope(read_macros(_macros(course, sheet)))
    for given in givens:
        scope = declare(scope, _bare(given))
    steps = check_in(scope, _bare(formula)).steps
    for step in steps:
        print(f"{_verdict(step)}: {' '.join(step.formula.split())}")
        print(f"  Read as {step.reading}")
        for text in filter(None, (step.finding, step.method)):
            print(f"  {plain(text)}")
    return all(step.verdict == "holds" for step in steps)


def _bare(tex: str) -> str:
    """Without the dollar signs that were copied with it."""
    found = re.fullmatch(r"\s*(\$\$?)([^$]+)\1\s*", tex)
    return found[2] if found else tex


def _verdict(step: Step) -> str:
    if step.verdict != "holds":
        return step.verdict
    return "assumed" if step.assumed else f"holds ({step.evidence})"


class _Sheet:
    """Each write-up is read once, however many are checked. Use it in its course's folder."""

    def __init__(self, course: Path, name: str) -> None:
        self._macros, self._tables = _macros(course, name), cache(partial(_tables, name))
        self._writeups: dict[Path, Writeup] = {}
        self._shared_faults: list[InputError] = []
        for path in found.writeups if (found := discover().get(name)) else ():
            try:
                self._writeups[path] = _parse(path, self._macros)
            except InputError as error:  # one question's fault is not another's
                if re.search(rb"(?im)^section\s*:", path.read_bytes()) or path.stem == "sheet":
                    self._shared_faults.append(error)

    def read(self, path: Path) -> _Read:
        writeup = self._writeups.get(path) or _parse(path, self._macros)
        if self._shared_faults:
            raise self._shared_faults[0]
        formulas = formulas_of(writeup, [*({path: writeup} | self._writeups).values()])
        names = {wanted.experiment for one in formulas for wanted, _ in one.placeholders}
        return writeup, formulas, self._tables(tuple(sorted(names))) if names else {}


def _check_files(files: Sequence[Path]) -> bool:
    read = each_checked(partial(_read, sheets=cache(_Sheet)), files)
    refuse(problem for _, formulas, _ in read for problem in problems_in(formulas))
    claims: list[StepClaim] = []
    for writeup, formulas, tables in read:
        verdicts = {printed.name: printed for printed in check_formulas(formulas, tables)}
        for line, text in list(_lines(writeup, verdicts)) or [(1, "no formula is checked")]:
            print(f"{writeup.path}:{line}: {text}")
        if writeup.header.kind == "question" and not formulas:
            print("  A `::: given` block, even an empty one, has every display checked.")
        claims += [claim for printed in verdicts.values() for claim in printed.claims.values()]
    counts = Counter(c.evidence if c.verdict == "holds" else c.verdict for c in claims)
    kinds = ("proved", "searched", "refuted", "inconclusive")
    unexpected = sum(not claim.as_expected for claim in claims)
    if claims:
        print(
            f"{len(claims)} step{'s' * (len(claims) != 1)}: "
            f"{', '.join(f'{counts[kind]} {kind}' for kind in kinds)}; "
            + (f"{unexpected} NOT as expected." if unexpected else "all as expected.")
        )
    return not unexpected


def _lines(writeup: Writeup, verdicts: dict[str, Printed]) -> Iterator[tuple[int, str]]:
    marked = (node.written for node, _ in walk(writeup.blocks) if node.written)
    for written in dict.fromkeys(one for one in marked if one.name):
        printed = verdicts.get(written.name, Printed(written.name, "not checked", []))
        if not printed.steps:
            yield written.line, f"{printed.mark}: {' '.join(written.tex.split())}"
        for at, step in enumerate(printed.steps):
            verdict, claim = _verdict(step), printed.claims.get(printed.step_name(at))
            if claim and not claim.as_expected:
                verdict = f"UNEXPECTED {verdict}, expected {claim.expected}"
            elif step.verdict == "refuted":
                verdict += ", as expected"
            why = f"\n  {plain(step.finding)}" if step.verdict != "holds" else ""
            yield written.line + step.line, f"{verdict}: {' '.join(step.formula.split())}{why}"


def _read(file: Path, sheets: Callable[[Path, str], _Sheet]) -> _Read:
    """A write-up, its formulas, and the tables that they read."""
    whole = file.parent.resolve() / file.name
    course, name = _place(whole.parent)
    if not (course and name):
        writeup = _parse(file, _macros(course, name))
        return writeup, formulas_of(writeup, [writeup]), {}
    with chdir(course):
        return sheets(course, name).read(whole.relative_to(course))


def _parse(path: Path, macros: Sequence[Source]) -> Writeup:
    from lemmalab.documents.parse.writeup import read_writeup

    return read_writeup(Source(str(path), read_text(path)), macros)


def _place(folder: Path) -> tuple[Path | None, str]:
    """The course that a folder is in, and the sheet whose write-ups it holds, if any."""
    course = course_of(folder)
    parts = folder.relative_to(course).parts if course else ()
    return course, parts[1] if len(parts) > 1 and parts[0] == WRITEUPS.name else ""


def _macros(course: Path | None, sheet: str) -> list[Source]:
    return list(dict.fromkeys(macro_sources(sheet, course or BUNDLED)))


def _tables(sheet: str, experiments: Sequence[str]) -> Tables:
    """As the last run left them, if they are current."""
    from lemmalab.build.build import Build
    from lemmalab.build.request import Request
    from lemmalab.build.settings.sources import in_force
    from lemmalab.build.stages.formulas import tables_in

    build = Build(Request(tuple(f"{sheet}/{name}" for name in experiments)), in_force(()), dry=True)
    for name, one in build.plan.experiments.items():
        if build.survey.missing(one.tables):
            raise InputError(
                f"the formulas read tables of {name}: `lemmalab run {name}` makes them"
            )
    found = (build.survey.result(t) for one in build.plan.experiments.values() for t in one.tables)
    return {name: dict(rows) for name, rows in tables_in(found).items()}
