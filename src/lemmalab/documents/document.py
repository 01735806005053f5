"""One edition of a sheet, laid out for the templates of both formats."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from operator import call
from pathlib import Path

from lemmalab.documents.bibliography import describe_work
from lemmalab.documents.entry import Entry
from lemmalab.documents.evidence.checks import Check
from lemmalab.documents.evidence.margins import Margin
from lemmalab.documents.evidence.verdicts import Tally, error_statement, tally
from lemmalab.documents.faults import each_checked, faults_in
from lemmalab.documents.inputs import Remember, Sheet, afresh
from lemmalab.documents.maths.macros import read_macros
from lemmalab.documents.outline import label_order
from lemmalab.documents.parse.titles import read_line
from lemmalab.documents.surroundings import Neighbours, summary_of
from lemmalab.documents.tree import Header, Node, Prose, Writeup, Written, as_prose
from lemmalab.documents.words import Words, read_words


@dataclass(frozen=True)
class Document:
    name: str
    solutions: bool
    formats: Sequence[str]
    words: Words
    subtitle: Prose
    credit: Prose
    due: Prose
    top: Entry
    entries: list[Entry]
    works: dict[str, Prose]  # those cited, by anchor
    tally: Tally
    error_statement: Prose

    @property
    def margins(self) -> dict[Written, Margin]:
        entries = (self.top, *self.entries)
        return {written: margin for entry in entries for written, margin in entry.margins.items()}

    @property
    def has_sketch(self) -> bool:
        return any(entry.facts.has_sketch for entry in (self.top, *self.entries))

    @property
    def key(self) -> list[tuple[str, str, str]]:
        """Each sign that it shows, with its name and what it means."""
        shown = {sign for entry in (self.top, *self.entries) for sign in entry.facts.signs}
        names: dict[str, str] = dict(self.tally.phrases(self.words))
        names |= {s: self.words(f"step_{s}") for s in ("assumed", "omitted") if s in shown}
        names.pop("unexpected", None)
        helps = {"holds": "holds_help", "refuted": "refuted_help"}
        return [(s, name, self.words(helps.get(s, f"{s}_key"))) for s, name in names.items()]

    @property
    def checks(self) -> list[Check]:
        return [check for entry in (self.top, *self.entries) for check in entry.checks]

    @property
    def questions(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind == "question"]


def assemble(
    sheet: Sheet, remember: Remember = afresh, remember_rows: Remember = afresh
) -> Document:
    """Join the write-ups with the results.

    `remember` must serve one edition of one sheet, with one language and one set of macros.
    So must `remember_rows`, which is for a format whose template takes all the entries at once.
    """
    solutions = sheet.edition == "solutions"
    writeups = list(sheet.writeups)
    if not any(writeup.header.kind == "sheet" for writeup in writeups):
        writeups.append(Writeup("", Header("sheet"), ()))
    writeups.sort(key=lambda writeup: (label_order(writeup.header.label), writeup.header.label))
    header, words = writeups[0].header, read_words(sheet.language, sheet.templates)
    summaries = [(writeup, summary_of(writeup, sheet.edition, remember)) for writeup in writeups]
    placed = {item for _, summary in summaries for item in summary.evidence}
    if solutions and (left := _unplaced(placed, sheet, words)):
        appendix = Writeup("", Header("appendix", title=words("further_checks")), left)
        summaries.append((appendix, summary_of(appendix, sheet.edition, remember)))
    neighbours = Neighbours(summaries, sheet, words, remember)
    makers = (
        partial(Entry, writeup, summary, around, sheet, words, remember, remember_rows)
        for (writeup, summary), around in zip(summaries, neighbours.surroundings(), strict=True)
    )
    entries: list[Entry] = each_checked(call, makers)
    current = (one for one in sheet.experiments.values() if "outcomes" not in one.outdated)
    outcomes = [outcome for one in current for outcome in one.outcomes.values() if solutions]
    macros = read_macros(sheet.macros)
    with faults_in("report/references.bib"):
        cited = {place: describe_work(work, words) for work, place in neighbours.works.values()}
    return Document(
        name=sheet.name,
        solutions=solutions,
        formats=sheet.formats,
        words=words,
        subtitle=read_line(header.subtitle, macros),
        credit=read_line(header.credit, macros),
        due=read_line(header.due and words("due", date=header.due), macros),
        top=entries[0],
        entries=entries[1:],
        works=cited,
        tally=sum((entry.facts.steps for entry in entries), tally(outcomes)),
        error_statement=read_line(error_statement(outcomes, sheet.error_rate, words)),
    )


def _unplaced(placed: set[tuple[str, str]], sheet: Sheet, words: Words) -> Prose:
    """The claims that no write-up places, with the figures of experiments that none mentions."""
    mentioned = {name.partition(".")[0] for _, name in placed}
    blocks = []
    for name, experiment in sorted(sheet.experiments.items()):
        blocks += [Node("check", f"{name}.{claim}") for claim in experiment.outcomes]
        if name not in mentioned:
            caption = Node("paragraph", children=as_prose(words("drawn_by", script=f"{name}.py")))
            blocks += [
                Node("figure", figure, (caption,)) for figure in _distinct(experiment.figures)
            ]
    return tuple(block for block in blocks if (block.kind, block.text) not in placed)


def _distinct(figures: Mapping[str, Path]) -> list[str]:
    """The figure named after a script may be that of its first claim again."""

    def content(name: str) -> tuple[bytes, ...]:
        files = (Path(f"{figures[name]}.{kind}") for kind in ("svg", "pdf"))
        return tuple(file.read_bytes() for file in files if file.exists())

    return sorted({content(name): name for name in sorted(figures)}.values())
