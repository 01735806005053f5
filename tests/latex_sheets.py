"""Import a LaTeX source, and read the result back as a build does."""

import tempfile
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

from lemmalab.documents.bibtex import read_bibliography
from lemmalab.documents.inputs import Source
from lemmalab.documents.outline import check_sheet, label_order
from lemmalab.documents.parse.outlining import read_outline
from lemmalab.documents.sources import bibliographies, macro_sources
from lemmalab.documents.tree import walk
from lemmalab.importer.notes import Notes
from lemmalab.importer.sheet import Options, import_sheet


@dataclass
class Imported:
    files: dict
    outlines: list
    notes: Notes

    @property
    def questions(self):
        found = [one for one in self.outlines if one.kind == "question"]
        return sorted(found, key=lambda one: label_order(one.label))

    @property
    def markdown(self):
        return "\n".join(text for name, text in self.files.items() if name.endswith(".md"))

    @property
    def public(self):
        """All that students get."""
        headers = [one.writeup.header for one in self.outlines]
        return " ".join(f"{h.title} {h.subtitle} {h.credit}" for h in headers) + self.text(True)

    def nodes(self, *kinds):
        nodes = (node for one in self.outlines for node, _ in walk(one.writeup.blocks))
        return [node for node in nodes if node.kind in kinds]

    def text(self, public):
        nodes = (pair for one in self.outlines for pair in walk(one.writeup.blocks))
        return "".join(
            node.text if node.kind == "text" else f" {node.text} "
            for node, shown in nodes
            if shown == public
        )


def document(body, preamble="", kind="article"):
    return (
        f"\\documentclass{{{kind}}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
    )


def imported(source, files=None, name="sheet.tex", root=None, all_marked=False, **kinds):
    """`files` are beside the source, and `kinds` are the options, as name=kind."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for path, content in {name: source, **(files or {})}.items():
            file = Path("source", path)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        notes = import_sheet(Path("source", name), "s", Path(), Options(root, kinds, all_marked))
        written = [path for path in sorted(Path("report/s").rglob("*")) if path.is_file()]
        texts = {str(p.relative_to("report/s")): p.read_text(errors="replace") for p in written}
        outlines = [
            read_outline(Source(f"report/s/{name}", text), macro_sources("s"))
            for name, text in texts.items()
            if name.endswith(".md")
        ]
        check_sheet(
            outlines, {key for bib in bibliographies("s") for key in read_bibliography(bib)}
        )
    return Imported(texts, outlines, notes)


def exercise(text, preamble="", **more):
    """One question that has this text, and a solution."""
    body = (
        f"\\begin{{exercise}}\n{text}\n\\end{{exercise}}\\begin{{solution}}Done.\\end{{solution}}"
    )
    return imported(document(body, preamble), **more)


def two(template):
    """Two questions, from a template with ASK and SAY in it."""
    texts = (("Show ASKa.", "SAYa."), ("Find ASKb.", "SAYb."))
    return "\n\n".join(
        template.replace("ASK", "\0").replace("SAY", say).replace("\0", ask).replace("NUM", str(n))
        for n, (ask, say) in enumerate(texts, 1)
    )


def listed(template, name="enumerate"):
    return f"\\begin{{{name}}}{two(template)}\\end{{{name}}}"


EXERCISE = r"\begin{exercise}ASK\end{exercise}"
