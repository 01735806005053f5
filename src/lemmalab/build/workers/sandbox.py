"""Run a script among only the things that its fingerprint covers.

Its working folder is a copy of the course with the code that counts, its data, and
nothing else. The copy keeps the course's whole path below a temporary folder, so `..` and
`__file__` lead nowhere else either.
"""

import ast
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from types import CodeType, ModuleType

from lemmalab.build.task import Job
from lemmalab.build.workers.guard import Guard
from lemmalab.experiment import loader
from lemmalab.results import layout
from lemmalab.results.digests import files_at

_MAX_COPIED = 100_000_000  # bytes of a job's data; the rest is linked


@contextmanager
def sandboxed(job: Job, scratch: Path, draft: Path) -> Iterator[tuple[ModuleType, Guard]]:
    """The script, and the record of what it asks for. There is no way back."""
    code, course = job.task.script, Path.cwd()
    assert code
    root = f"{scratch}/root"
    needs = (need.folder for need in job.needs)
    files = [f for path in (*job.task.files.values(), *needs) for f in files_at(path)]
    compiled = _write_code(root, job)
    _bring(root, [file for file in files if not os.path.isabs(file)])  # noqa: PTH117
    programs = [Path(found).parent for n in code.named("program") if (found := shutil.which(n))]
    (scratch / "tmp").mkdir()
    os.environ["PATH"] = os.pathsep.join(
        map(str, (*programs, Path(sys.executable).parent, os.defpath))
    )
    os.environ["TMPDIR"] = tempfile.tempdir = f"{scratch}/tmp"
    os.environ.update(job.variables)
    kernels = course / layout.CACHE / "numba"
    kernels.mkdir(parents=True, exist_ok=True)
    folders = [scratch, draft, kernels, *code.named("library")]
    script = Path(root + code.path)
    guard = Guard(root, code, [*files, *code.files], folders)
    with (
        chdir(f"{root}{course}"),
        guard.watching(),
        loader.imported(script, str(kernels / job.kernel_cache), compiled) as module,
    ):
        yield module, guard


def _write_code(root: str, job: Job) -> dict[str, CodeType]:
    """Returns the modules compiled, with the names and lines of the author's own files."""
    compiled = {}
    for path, part in job.task.script.parts.items() if job.task.script else ():
        source, copy = job.sources[path], Path(root + path)
        tree = part.tree(source)
        compiled[str(copy)] = compile(tree, path, "exec", dont_inherit=True)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(source if part.kept is None else ast.unparse(tree).encode())
    Path(f"{root}{layout.SNAKEFILE.absolute()}").touch()  # by which `data_file` knows the top
    return compiled


def _bring(root: str, files: list[str]) -> None:
    """Copies are safe from the script, and SQLite can put its journal beside them."""
    room = _MAX_COPIED
    for file in map(os.path.abspath, dict.fromkeys(files)):
        copy, size = Path(root + file), Path(file).stat().st_size
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.unlink(missing_ok=True)
        if size > room:
            copy.symlink_to(file)
        else:
            shutil.copy(file, copy)
            room -= size
