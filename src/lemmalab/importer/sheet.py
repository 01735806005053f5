"""`lemmalab import`."""

import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from lemmalab.documents.sources import BIBLIOGRAPHY, MACROS, macro_sources
from lemmalab.errors import InputError
from lemmalab.importer.blocks import Place
from lemmalab.importer.names import Names
from lemmalab.importer.notes import Notes
from lemmalab.importer.structure.outline import outline
from lemmalab.importer.tex.expander import Expander
from lemmalab.importer.tex.files import Files
from lemmalab.importer.tex.floats import with_captions
from lemmalab.importer.tex.prose import Converter
from lemmalab.importer.tex.scanner import Scanner
from lemmalab.importer.write.attachments import Attachments
from lemmalab.importer.write.files import name_of, writeup
from lemmalab.importer.write.formulas import Formulas
from lemmalab.importer.write.labels import Labels
from lemmalab.importer.write.spans import Sheet
from lemmalab.results.layout import WRITEUPS

NOTES = "_import.txt"


@dataclass(frozen=True)
class Options:
    root: Path | None = None  # the folder under which files may be read
    kinds: Mapping[str, str] = field(default_factory=dict)  # what some commands and so on hold
    all_marked: bool = False  # whether the user vouches that no answer stands in plain text


def import_sheet(source: Path, name: str, course: Path, options: Options) -> Notes:
    """Write the folder of a new sheet, whole or not at all."""
    folder = course / WRITEUPS / name
    if folder.exists() or folder.is_symlink():
        raise InputError("exists already, so nothing was written", str(folder))
    notes = Notes()
    try:
        texts, images = _convert(source, name, course, options, notes)
    except RecursionError:
        raise InputError("its groups or environments nest too deeply", str(source)) from None
    texts[NOTES] = f"Imported from {source.name}\n\n{notes.report()}"
    folder.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as temporary:
        made = Path(temporary, name)
        (made / ("images" if images else "")).mkdir(parents=True)
        for file, text in texts.items():
            (made / file).write_text(text, encoding="utf-8")
        for path, file in images.items():
            shutil.copyfile(path, made / file)
        made.rename(folder)
    notes.written = [*texts, *images.values()]
    return notes


def _convert(
    source: Path, name: str, course: Path, options: Options, notes: Notes
) -> tuple[dict[str, str], dict[Path, str]]:
    """The texts of its files, and its images, each with its name in the sheet."""
    files, names = Files(source, options.root or source.parent), Names(options.kinds)
    reader, start = Expander(files, names, notes), Place(str(source), 1)
    scanned = Scanner(reader).scan(start)
    for unused in sorted(options.kinds.keys() - names.asked):
        raise InputError(f"no command, environment or switch '{unused}' is used", str(source))
    converter = Converter(scanned)
    blocks = with_captions(converter.collect(scanned.parse()))
    drafts = outline(blocks, converter.front, start, notes, options.all_marked)

    formulas = Formulas(macro_sources(name, course), scanned.held)
    labels = Labels(lambda span: not formulas.problem(span))
    sheet = Sheet(formulas, labels, Attachments(files, reader.setup, converter.works, notes), notes)
    for draft in drafts:
        labels.add(draft)
    texts = {}
    for draft in drafts:
        file = name_of(draft)
        texts[file] = writeup(draft, WRITEUPS / name / file, sheet, reader.setup.language)
        notes.withheld += [(file, *draft.doubt)] if draft.doubt else []
    others = {MACROS: formulas.file, BIBLIOGRAPHY: sheet.attachments.bibliography()}
    return texts | {file: text for file, text in others.items() if text}, sheet.attachments.images
