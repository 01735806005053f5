"""Run a script among only the things that its fingerprint covers.

Its working folder is a copy of the course with the code that counts, links to its data, and
nothing else. The copy keeps the course's whole path below a temporary folder, so `..` and
`__file__` lead nowhere else either.
"""

import ast
import os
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


@contextmanager
def sandboxed(job: Job, scratch: Path, draft: Path) -> Iterator[tuple[ModuleType, dict[str, str]]]:
    """The script, and what it has learnt of files that it does not read. There is no way back."""
    code, course = job.task.script, Path.cwd()
    assert code
    root = f"{scratch}/root"
    needs = (need.folder for need in job.needs)
    files = [f for path in (*job.task.files.values(), *needs) for f in files_at(path)]
    compiled = _fill(root, job, [os.path.abspath(file) for file in files])  # noqa: PTH100
    programs = [Path(path).parent for n, path in job.task.files.items() if n.startswith("program ")]
    (scratch / "tmp").mkdir()
    os.environ["PATH"] = os.pathsep.join(
        map(str, (*programs, Path(sys.executable).parent, os.defpath))
    )
    os.environ["TMPDIR"] = tempfile.tempdir = f"{scratch}/tmp"
    os.environ.update(job.variables)
    kernels = course / layout.CACHE / "numba"
    kernels.mkdir(parents=True, exist_ok=True)
    folders = [scratch, draft, kernels, *code.named("library"), *programs]
    script = Path(root + code.path)
    guard = Guard(root, code, [*files, *code.files], folders)
    with (
        chdir(f"{root}{course}"),
        guard.watching(),
        loader.imported(script, str(kernels / job.kernel_cache), compiled) as module,
    ):
        yield module, guard.observed


def _fill(root: str, job: Job, files: list[str]) -> dict[str, CodeType]:
    """Returns the modules compiled, with the names and lines of the author's own files."""
    code, compiled = job.task.script, {}
    assert code
    script = Path(code.path)
    # Under this name another process, such as one of joblib's, finds the script's functions.
    links = {str(script.with_stem(loader.module_name(script))): script.name}
    links |= {file: file for file in files}
    for path in (*links, *code.parts):
        Path(root + path).parent.mkdir(parents=True, exist_ok=True)
    for path, target in links.items():
        Path(root + path).symlink_to(target)
    for path, part in code.parts.items():
        source, copy = job.sources[path], Path(root + path)
        tree = part.tree(source)
        compiled[str(copy)] = compile(tree, path, "exec", dont_inherit=True)
        if path not in links:
            copy.write_bytes(source if part.kept is None else ast.unparse(tree).encode())
    Path(f"{root}{layout.SNAKEFILE.absolute()}").touch()  # by which `data_file` knows the top
    return compiled
