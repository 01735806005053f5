"""The files of a sheet. Each write-up is read back as a build would, and mended where refused."""

import re
import unicodedata
from pathlib import Path

from lemmalab.documents.inputs import Source
from lemmalab.documents.parse.markers import REMEDY
from lemmalab.documents.parse.writeup import read_writeup
from lemmalab.errors import InputError
from lemmalab.importer.blocks import Block, words
from lemmalab.importer.structure.drafts import Draft
from lemmalab.importer.write.markdown import markdown
from lemmalab.importer.write.prose import ProseWriter
from lemmalab.importer.write.spans import Sheet, SpanWriter

_ROUNDS = 6  # a reading reports a limited number of faults, and one may hide another


def name_of(draft: Draft) -> str:
    """Names sort as labels do, up to 99."""
    if draft.kind == "sheet":
        return "sheet.md"
    number = re.sub(r"\d+", lambda digits: digits[0].zfill(2), draft.label)
    title = unicodedata.normalize(
        "NFKD", words(s for s in draft.titles["title"] if s.kind == "text")
    )
    slug = re.findall(r"[a-z0-9]+", title.encode("ascii", "ignore").decode().lower())[:4]
    is_named = draft.kind == "section" or not draft.doubt
    return (
        "-".join([number, *["section"] * (draft.kind == "section"), *slug * is_named])[:60] + ".md"
    )


def writeup(draft: Draft, path: Path, sheet: Sheet, language: str) -> str:
    refused: dict[Block, str] = {}
    for _ in range(_ROUNDS):
        writer = ProseWriter(SpanWriter(sheet, draft), refused)
        text = re.sub("[\0-\x08\v-\x1f\x7f\ufdd0-\ufdef]", "", markdown(writer, language))
        try:
            read_writeup(Source(str(path), text), sheet.formulas.sources)
            return text
        except InputError as error:
            faults = re.findall(rf"(?m)^{re.escape(str(path))}:(\d+): (.*)", str(error))
        lines = text.split("\n")
        for number, message in faults:
            line = lines[int(number) - 1].strip("> ")
            holders = (
                block
                for chunk, block in writer.written
                if line[2:].strip() in chunk and block not in refused
            )
            block = next(holders, None)
            if message == REMEDY:
                draft.doubt = draft.doubt or (
                    (block or draft).place,
                    f"“{line[:40]}” may mark a solution",
                )
            elif block:
                refused[block] = message
    raise draft.place.error(f"this cannot be written as a write-up: {faults[0][1]}")
