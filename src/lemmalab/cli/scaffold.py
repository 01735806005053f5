"""`lemmalab init` and `lemmalab new`. Neither ever overwrites a file."""

import json
import os
import re
import shutil
from importlib.metadata import distribution
from pathlib import Path

from lemmalab.build.plan.discover import EXPERIMENT_NAME, EXPERIMENT_RULE, SHEET_NAME, SHEET_RULE
from lemmalab.errors import InputError
from lemmalab.locations import BUNDLED, PACKAGE
from lemmalab.results.digests import is_clutter, own_files
from lemmalab.results.layout import SCRIPTS, TEMPLATES, WRITEUPS

_STARTER = PACKAGE / "starter"
_WORKFLOW = ".github/workflows/course.yml"
_ALWAYS = ("Snakefile", "config", "workflow/profiles", "report/macros.tex")


def init_course(folder: Path, blank: bool) -> None:
    """The templates are not copied: a course that has none follows lemmalab's as they improve."""
    sources = [BUNDLED / name for name in (*_ALWAYS, *(() if blank else (SCRIPTS, WRITEUPS)))]
    files = {
        folder / file.relative_to(BUNDLED): file
        for source in sources
        for file in (source, *source.rglob("*"))
        if file.is_file()
        and not file.is_relative_to(BUNDLED / TEMPLATES)
        and not is_clutter(str(file.relative_to(BUNDLED)))
    }
    if folder.exists() and not folder.is_dir():
        raise InputError("is a file: a course needs a folder", str(folder))
    _refuse_existing([*files, folder / SCRIPTS, folder / WRITEUPS])
    for target, source in files.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    _write_for_git(folder)
    if blank:
        new_question(folder, "sheet1/coin", script=True)
    print(f"Started a course in {folder}. Go there, and build it with `lemmalab run`.")


def _write_for_git(folder: Path) -> None:
    """A repository that was made first may have these files already."""
    ignore, workflow, source = folder / ".gitignore", folder / _WORKFLOW, _installed_from()
    if os.path.lexists(ignore):
        print(f"Kept {ignore}. It should list results/ and .snakemake/, which hold solutions.")
    else:
        shutil.copyfile(_STARTER / "gitignore", ignore)
    if os.path.lexists(workflow):
        print(f"Kept {workflow}.")
        return
    text = (_STARTER / workflow.name).read_text(encoding="utf-8")
    workflow.parent.mkdir(parents=True, exist_ok=True)
    workflow.write_text(text.replace('SOURCE: ""', f"SOURCE: {json.dumps(source)}"), "utf-8")
    if not source:
        print(f"Before you push it to GitHub, set LEMMALAB_SOURCE in {workflow}.")


def _installed_from() -> str:
    """The commit that pip has on record, if another machine could fetch it too."""
    record = json.loads(distribution("lemmalab").read_text("direct_url.json") or "{}")
    if (vcs := record.get("vcs_info")) and record["url"].startswith("https://"):
        return f"{vcs['vcs']}+{record['url']}@{vcs['commit_id']}"
    return ""


def new_question(course: Path, target: str, script: bool) -> list[Path]:
    """A checked proof; or a script, with a write-up that shows it unless there is one."""
    sheet, slash, name = target.partition("/")
    if not slash:
        raise InputError(f"'{target}' must be SHEET/NAME, such as week1/markov")
    if not SHEET_NAME.fullmatch(sheet):
        raise InputError(f"'{sheet}' will not do: {SHEET_RULE}")
    if not EXPERIMENT_NAME.fullmatch(name):
        raise InputError(f"'{name}' will not do: {EXPERIMENT_RULE}")
    writeups = course / WRITEUPS / sheet
    writeup = writeups / f"{name}.md"
    files = {course / SCRIPTS / sheet / f"{name}.py": "script.py"} if script else {}
    if not (script and writeup.is_file()):
        files[writeup] = "question.md" if script else "proof.md"
    if name.lower() == "sheet":
        raise InputError("'sheet' will not do: sheet.md holds the sheet's title")
    _refuse_existing(list(files))
    if not writeups.exists():
        files[writeups / "sheet.md"] = "sheet.md"
    title = {
        "TITLE": _title(name),
        "SHEET": _title(sheet),
        "NAME": name,
        "LABEL": _next_label(writeups),
    }
    for path, template in files.items():
        text = (_STARTER / template).read_text(encoding="utf-8")
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(re.sub("|".join(title), lambda match: title[match[0]], text))
    return list(files)


def _refuse_existing(paths: list[Path]) -> None:
    for path in paths:
        if path.exists() or path.is_symlink():
            raise InputError("exists already, so nothing was written", str(path))


def _title(name: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=\d)|[_-]+", " ", name)
    return words[0].upper() + words[1:]


def _next_label(writeups: Path) -> str:
    """One more than the first number of any label. A write-up with an error has its say too."""
    texts = ((writeups / name).read_bytes() for name in own_files(writeups))
    pattern = re.compile(rb"^(?:label|section)\s*:\W*(\d{1,9})", re.IGNORECASE | re.MULTILINE)
    return str(1 + max((int(n) for text in texts for n in pattern.findall(text)), default=0))
