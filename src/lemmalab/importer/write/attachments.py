"""The images and the works that a source names, to be copied beside its write-ups."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from lemmalab.documents.bibtex import read_bibliography
from lemmalab.documents.faults import Fault
from lemmalab.documents.inputs import Source
from lemmalab.documents.parse.addresses import IMAGES
from lemmalab.documents.pictures import check_one_page
from lemmalab.errors import InputError
from lemmalab.importer.blocks import Span, words
from lemmalab.importer.notes import Notes
from lemmalab.importer.tex.declarations import Setup
from lemmalab.importer.tex.files import Files, Unavailable
from lemmalab.text import read_text

_SUFFIXES = (".pdf", ".png", ".jpg", ".jpeg", ".svg", "-eps-converted-to.pdf", ".eps")


@dataclass
class Attachments:
    files: Files
    setup: Setup
    listed: dict[str, list[Span]]  # the entries of thebibliography
    notes: Notes
    images: dict[Path, str] = field(default_factory=dict)  # with the name of each in the sheet
    cited: dict[str, str] = field(default_factory=dict)  # entries by key

    def image(self, span: Span) -> str:
        """Its path from a write-up."""
        named = re.search(r"\b(?:file|figure) *= *([^,]+)", span.form)
        name = re.sub(r"[{}\\]|\.e?ps$", "", span.text or (named[1] if named else ""))
        names = [
            f"{folder.rstrip('/')}/{name}" if folder else name
            for folder in self.setup.picture_folders
        ]
        suffixes = () if name.lower().endswith(IMAGES) else _SUFFIXES
        path = self.files.find(names, suffixes, span.place)
        if path.suffix.lower() not in IMAGES:
            raise Unavailable("an image must be PNG, JPEG, SVG or PDF")
        if path not in self.images:
            if path.suffix.lower() == ".pdf":
                try:
                    check_one_page(path, path.name, 0)
                except Fault as fault:
                    raise Unavailable(str(fault)) from None
            stem = re.sub(r"[^\w-]+", "-", path.stem.removesuffix("-eps-converted-to"), flags=re.A)
            stem = stem.strip("-_") or "image"
            taken = {Path(one).stem.lower() for one in self.images.values()}
            stem += f"-{len(taken) + 1}" * (stem.lower() in taken)
            self.images[path] = f"images/{stem}{path.suffix.lower()}"
        return self.images[path]

    def cite(self, key: str) -> bool:
        """Whether there is such a work."""
        entry = self._entries.get(key, "")
        try:
            if key not in self.cited and key in read_bibliography(
                Source("", self._strings + entry)
            ):
                self.cited[key] = entry
        except InputError:
            return False
        return key in self.cited

    def bibliography(self) -> str:
        for key, spans in self.listed.items():
            if key not in self.cited:
                self.notes.leave_out(spans[0].place, "a work that is not cited", words(spans))
        return self._strings + "\n".join(self.cited.values()) if self.cited else ""

    @cached_property
    def _texts(self) -> list[str]:
        texts = []
        for name, place in self.setup.bibliographies:
            try:
                text = read_text(self.files.find([name], (".bib",), place))
                texts += re.split(r"(?m)^[ \t]*(?=@)", re.sub(r"(?m)^ *%.*", "", text))
            except (Unavailable, InputError) as error:
                self.notes.fail(place, str(error), f"\\bibliography{{{name}}}")
        return [text.strip() + "\n" for text in texts]

    @cached_property
    def _strings(self) -> str:
        return "".join(dict.fromkeys(text for text in self._texts if text[:7].lower() == "@string"))

    @cached_property
    def _entries(self) -> dict[str, str]:
        keys = (re.match(r"@\w+\s*[{(]\s*([^\s,]+)\s*,", text) for text in self._texts)
        entries = {key[1]: key.string for key in keys if key}
        return entries | {key: _entry(key, spans) for key, spans in self.listed.items() if spans}


def _entry(key: str, spans: list[Span]) -> str:
    """A line of thebibliography, whose authors end at its first full stop after a whole word."""
    links = [span.text for span in spans if span.kind == "link"]
    shown = [one for span in spans for one in (span.children if span.kind == "link" else [span])]
    text = re.sub(r"[{}]", "", words(shown))
    title = next((words([span]) for span in shown if "em" in span.style), "\0")
    authors = re.match(
        rf"(.{{2,120}}?[^\W\d]{{2}})(?:[.:]| \(|, (?:[“‘]|{re.escape(title)}))", text
    )
    year = re.search(r"\b(?:1[6-9]|20)\d\d\b", text)
    fields = {
        "author": f"{{{authors[1]}}}" if authors else "",
        "title": text[authors.end(1) :].lstrip(".:, ") if authors else text,
        "year": year[0] if year else "",
        "url": "".join(links[:1]),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@misc{{{key},\n{lines}}}\n"
