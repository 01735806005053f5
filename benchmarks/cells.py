"""What the cells of a Quarto project call, in the course's folder. They print Markdown."""

import pickle
import shutil
from pathlib import Path

import lemmalab as ll
from lemmalab.build.plan.discover import discover
from lemmalab.documents.givens import formulas_of, subject_of
from lemmalab.documents.inputs import Source
from lemmalab.documents.outline import label_order
from lemmalab.documents.parse.writeup import read_writeup
from lemmalab.documents.sources import macro_sources

TABLES, FIGURES = Path("_tables"), Path("figures")
_parsed = {}


def writeups_of(sheet):
    """In the order of the page. Each text is parsed once."""
    macros = macro_sources(sheet)
    sources = [Source(str(path), path.read_text()) for path in discover()[sheet].writeups]
    for source in sources:
        if source not in _parsed:
            _parsed[source] = read_writeup(source, macros)
    return sorted(map(_parsed.get, sources), key=lambda one: label_order(one.header.label))


def experiment(path):
    """Run it, keep its tables for the formulas, and show its verdicts and its figures."""
    from lemmalab.experiment.notebook import _imported

    result, name = ll.run(path), Path(path).relative_to("scripts").with_suffix("")
    for folder in (TABLES, FIGURES):
        (folder / name.parent).mkdir(parents=True, exist_ok=True)
    (TABLES / name).write_bytes(pickle.dumps(dict(result.tables)))
    _show(name, result.outcomes)
    with _imported(result.script) as script:
        plots = {key: one for key, one in vars(script).items() if key.partition("_")[0] == "plot"}
    drawn = {}
    for key, plot in sorted(plots.items()):
        file = f"{FIGURES / name}{key.removeprefix('plot').replace('_', '.', 1)}"
        if drawn.setdefault(plot, file) == file:
            figure = result.figure(key.removeprefix("plot").removeprefix("_"))
            print(f"![]({file.replace('.', '-')})\n")
        for kind in ("svg", "pdf"):
            own, first = (f"{one.replace('.', '-')}.{kind}" for one in (file, drawn[plot]))
            figure.savefig(own) if own == first else shutil.copyfile(first, own)


def formulas(path):
    """Check those of one write-up."""
    from lemmalab.formulas.writeups import check_formulas
    from lemmalab.outcome.printed import claims_in

    sheet = Path(path).parts[1]
    writeups = writeups_of(sheet)
    writeup = next(one for one in writeups if one.path == path)
    found, tables = formulas_of(writeup, writeups), {}
    for wanted, _ in (pair for one in found for pair in one.placeholders):
        if wanted.table not in (own := tables.setdefault(wanted.experiment, {})):
            frames = pickle.loads((TABLES / sheet / wanted.experiment).read_bytes())
            own[wanted.table] = frames[wanted.table].to_dict("records")
    printed = {one.name: one for one in check_formulas(found, tables)}
    _show(f"{sheet}/{subject_of(writeup.header.label)}", claims_in(printed))


def _show(subject, claims):
    lines = (f"VERDICT {subject}.{n} {one.verdict} {one.finding!a}" for n, one in claims.items())
    print("```", *lines, "```\n", sep="\n")
