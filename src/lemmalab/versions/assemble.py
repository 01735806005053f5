"""Gather built sheets into a folder that can be published as it is."""

import json
import os
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from lemmalab.course.plan import Plan
from lemmalab.course.sheets import SheetPlan
from lemmalab.documents.inputs import Edition
from lemmalab.errors import InputError
from lemmalab.jobs.task import Task
from lemmalab.store import artifacts
from lemmalab.store.digests import bytes_digest, file_digest, folder_digests
from lemmalab.store.layout import CLAIMS, MANIFEST
from lemmalab.store.outcomes import read_outcomes
from lemmalab.versions import manifest

Files = dict[str, tuple[str, str]]  # the stored path and SHA-256 of each, by its published path


def stored_files(sheets: Sequence[SheetPlan], edition: Edition) -> Files:
    """What an edition of these sheets takes from the artifacts."""
    return {
        f"{place}{name}": (f"{task.folder}/{name}", sha)
        for sheet in sheets
        for task, place, suffix in _sources(sheet, edition)
        for name, sha in artifacts.checksums(task.seal).items()
        if name.endswith(suffix)
    }


def _sources(sheet: SheetPlan, edition: Edition) -> Iterator[tuple[Task, str, str]]:
    yield from ((task, "", "") for task in sheet.pages[edition])
    for name, one in sheet.experiments.items() if edition == "solutions" else ():
        yield from ((task, f"data/{sheet.name}/{name}/", ".csv") for task in one.tables)
        if one.judge:
            yield one.judge, f"data/{sheet.name}/{name}/claims/", ".csv"
        if one.plot:
            yield one.plot, f"figures/{sheet.name}/", ""


def copy(files: Files, folder: Path, earlier: Path | None = None) -> dict[str, str]:
    """Copy each file, checking the very bytes copied, and return their digests.

    One that is the same in `earlier`, the folder that this will replace, is linked instead.
    """
    same = folder_digests(earlier) if earlier else {}
    for parent in {name.rpartition("/")[0] for name in files} | {""}:
        (folder / parent).mkdir(parents=True, exist_ok=True)
    for name, (source, sha) in files.items():
        with suppress(OSError):  # not every file system has links
            if same.get(name) == sha:
                os.link(f"{earlier}/{name}", f"{folder}/{name}")
                continue
        content = Path(source).read_bytes()
        if bytes_digest(content) != sha:
            raise InputError("was damaged during the run: run again to rebuild it", source)
        (folder / name).write_bytes(content)
    return {name: sha for name, (_, sha) in files.items()}


def write_solutions(
    plan: Plan,
    sheets: Sequence[SheetPlan],
    not_built: Sequence[str],
    folder: Path,
    earlier: Path | None = None,
) -> tuple[manifest.Manifest, dict[str, str]]:
    """Returns the manifest that the folder carries, and the digest of each of its files."""
    from lemmalab.documents.html.overview import (
        Overview,
        SheetSummary,
        write_claims_csv,
        write_overview,
    )

    digests = copy(stored_files(sheets, "solutions"), folder, earlier)
    version = manifest.describe(sheets, plan.settings)
    (folder / MANIFEST.name).write_bytes(manifest.encode(version))
    summaries = [
        SheetSummary(
            sheet.name,
            sheet.outlines,
            {n: read_outcomes(e.verdicts) for n, e in sheet.experiments.items()},
            plan.formats,
            [name for name in ("html", "tex", "pdf") if name not in plan.formats],
            sheet.macros,
        )
        for sheet in sheets
    ]
    write_claims_csv(summaries, folder / CLAIMS.name)
    overview = Overview(
        summaries,
        not_built,
        version["id"],
        **version["settings"],
        command=_command(version),
        templates=plan.planner.template_folders,
    )
    write_overview(overview, folder)
    made = (MANIFEST.name, CLAIMS.name, "index.html")
    return version, digests | {name: file_digest(folder / name) for name in made}


def _command(version: manifest.Manifest) -> str:
    """The command that gives this version, whatever config.yaml says about these settings."""
    values = version["settings"] | manifest.overrides(version)
    options = (f"--set {shlex.quote(f'{key}={json.dumps(v)}')}" for key, v in values.items())
    return " ".join(["lemmalab run", *version["sheets"], *options])
