"""A sheet's scripts as highlighted pages, which its checks link to."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from lemmalab.documents.evidence.checks import source_page
from lemmalab.documents.html.prose import listing
from lemmalab.documents.inputs import Experiment
from lemmalab.documents.templating import html_environment, render, write
from lemmalab.documents.words import read_words


def write_scripts(
    sheet: str,
    experiments: Mapping[str, Experiment],
    language: str,
    templates: Sequence[Path],
    folder: Path,
) -> None:
    environment = html_environment(templates)
    environment.filters["highlight"] = cache(lambda code: listing(code.rstrip("\n"), "python"))
    environment.globals["words"] = read_words(language, templates)
    for name, experiment in experiments.items():
        page = render(environment, "source.html", sheet=sheet, name=name, experiment=experiment)
        write(folder / source_page(sheet, name), page)
