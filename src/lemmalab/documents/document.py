"""One edition of a sheet, laid out for the templates of both formats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from lemmalab.documents.evidence.checks import Check, Figure, make_check, make_figure
from lemmalab.documents.evidence.verdicts import Tally, error_statement, tally
from lemmalab.documents.inputs import Sheet
from lemmalab.documents.outline import APPENDIX, anchor, label_order
from lemmalab.documents.parse.blocks import read_writeup
from lemmalab.documents.parse.spans import read_line
from lemmalab.documents.resolve import resolve
from lemmalab.documents.tree import EVIDENCE, Block, Header, Node, Prose, Writeup, faults_in


@dataclass(frozen=True)
class Row:
    """A block of prose, and the evidence beside it. With no prose its kind is `evidence`."""

    kind: str
    title: Prose
    body: Prose
    line: int = 0
    anchor: str = ""
    evidence: list[Check | Figure] = field(default_factory=list)


@dataclass(frozen=True)
class Entry:
    """A question, a section, the top of the sheet, or its closing `appendix`."""

    kind: str
    path: str
    line: int
    label: str
    anchor: str
    title: Prose
    depth: int  # how many sections it is in
    points: float | None
    statement: list[Row]  # what students see
    answer: list[Row]
    tally: Tally

    @property
    def has_erratum(self) -> bool:
        return any(row.kind == "erratum" for row in self.answer)


@dataclass(frozen=True)
class Document:
    name: str
    solutions: bool
    formats: Sequence[str]
    subtitle: Prose
    credit: Prose
    top: Entry
    entries: list[Entry]
    tally: Tally
    error_statement: Prose

    @property
    def questions(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind == "question"]


def assemble(sheet: Sheet) -> Document:
    """Parse the write-ups and join them with the results."""
    solutions = sheet.edition == "solutions"
    writeups = [read_writeup(source) for source in sheet.writeups]
    if not any(writeup.header.kind == "sheet" for writeup in writeups):
        writeups.append(Writeup("", Header("sheet", "", "", "", "", None, {}), ()))
    writeups.sort(key=lambda writeup: (label_order(writeup.header.label), writeup.header.label))
    if not solutions:
        writeups = [replace(w, blocks=tuple(b for b in w.blocks if b.public)) for w in writeups]
    headers = [writeup.header for writeup in writeups]
    figures = count(1)
    top, *entries = (
        _entry(writeup, headers, sheet, figures) for writeup in resolve(writeups, sheet.experiments)
    )
    experiments = sheet.experiments.values() if solutions else ()
    outcomes = [outcome for experiment in experiments for outcome in experiment.outcomes.values()]
    if solutions and (appendix := _appendix(writeups, sheet, figures)):
        entries.append(appendix)
    return Document(
        name=sheet.name,
        solutions=solutions,
        formats=sheet.formats,
        subtitle=read_line(headers[0].subtitle),
        credit=read_line(headers[0].credit),
        top=replace(top, title=top.title or read_line(sheet.name)),
        entries=entries,
        tally=tally(outcomes),
        error_statement=read_line(error_statement(outcomes, sheet.error_rate)),
    )


def _entry(writeup: Writeup, headers: list[Header], sheet: Sheet, figures: Iterator[int]) -> Entry:
    header = writeup.header
    statement: list[Row] = []
    answer: list[Row] = []
    errata = count(1)
    with faults_in(writeup.path):
        for block in writeup.blocks:
            if block.kind in EVIDENCE:
                answer = answer or [Row("evidence", (), ())]
                answer[-1].evidence.append(_evidence(block, sheet, figures))
                continue
            name = anchor(header.label, next(errata)) if block.kind == "erratum" else ""
            row = Row(block.kind, read_line(block.argument), block.body, block.line, name)
            (statement if block.public else answer).append(row)
    inside = [other.points for other in headers if other.points and _contains(header, other)]
    return Entry(
        kind=header.kind,
        path=writeup.path,
        line=header.lines.get("title", 1),
        label=header.label,
        anchor=anchor(header.label),
        title=read_line(header.title),
        depth=sum(other.kind == "section" and _contains(other, header) for other in headers),
        points=sum(inside) if inside else header.points,
        statement=statement,
        answer=answer,
        tally=_tally(answer),
    )


def _appendix(writeups: list[Writeup], sheet: Sheet, figures: Iterator[int]) -> Entry | None:
    """The claims that no write-up places, with the figures of experiments that none mentions."""
    placed = {(b.kind, b.argument) for w in writeups for b in w.blocks if b.kind in EVIDENCE}
    mentioned = {argument.partition(".")[0] for _, argument in placed}
    rows = []
    for name, experiment in sorted(sheet.experiments.items()):
        blocks = [Block("check", f"{name}.{claim}", 0, ()) for claim in experiment.outcomes]
        if name not in mentioned:
            caption = (Node("paragraph", children=(Node("text", f"Drawn by {name}.py."),)),)
            blocks += [Block("figure", figure, 0, caption) for figure in sorted(experiment.figures)]
        if left := [block for block in blocks if (block.kind, block.argument) not in placed]:
            evidence = [_evidence(block, sheet, figures) for block in left]
            rows.append(Row("evidence", (), (), evidence=evidence))
    title = read_line("Further checks")
    entry = Entry("appendix", "", 0, "", APPENDIX, title, 0, None, [], rows, _tally(rows))
    return entry if rows else None


def _evidence(block: Block, sheet: Sheet, figures: Iterator[int]) -> Check | Figure:
    if block.kind == "check":
        return make_check(block, sheet)
    return make_figure(block, next(figures), sheet)


def _tally(rows: list[Row]) -> Tally:
    checks = [item for row in rows for item in row.evidence if isinstance(item, Check)]
    return tally({check.name: check.outcome for check in checks}.values())


def _contains(outer: Header, inner: Header) -> bool:
    if outer.kind == "question" or outer is inner:
        return False
    prefix = label_order(outer.label)
    return label_order(inner.label)[: len(prefix)] == prefix
