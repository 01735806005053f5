"""Make tasks, each with the digest of the code and the arguments behind it."""

import importlib
import os
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from lemmalab.build.fingerprint import walk
from lemmalab.build.fingerprint.code import Code
from lemmalab.build.fingerprint.memo import Memo
from lemmalab.build.fingerprint.modules import Modules
from lemmalab.build.plan.templates import find_templates
from lemmalab.build.stages import STAGES
from lemmalab.build.task import Task, variables_of
from lemmalab.build.workers.environment import processor, user_cache
from lemmalab.build.workers.system import is_software
from lemmalab.experiment import libraries, loader
from lemmalab.locations import PACKAGE, TEMPLATES
from lemmalab.results import layout
from lemmalab.results.digests import bytes_digest, digest, package_digest


class Planner:
    """Reads each file once. `earlier` made this process's last plan, and its memo is taken over."""

    def __init__(self, earlier: "Planner | None" = None) -> None:
        version = digest(package_digest(), str(PACKAGE), libraries.PYTHON, libraries.state())
        if earlier:
            loader.source.cache_clear()
            importlib.invalidate_caches()
            earlier.memo.begin_again()
        if earlier and earlier.memo.version == version:
            self.memo: Memo = earlier.memo
            self._of_package: Memo = earlier._of_package
        else:
            self.memo = Memo(layout.CACHE / "planning.pickle", version)
            # What is the same for every course is kept for the installation, as bytecode is.
            installation = digest(str(PACKAGE), sys.prefix)
            self._of_package = Memo(user_cache() / "lemmalab" / f"{installation}.pickle", version)
        self.modules = Modules(self.memo, self._of_package)
        self.tasks: dict[str, Task] = {}  # by name, each after those that it needs
        self.template_folders = [layout.TEMPLATES.absolute(), TEMPLATES]
        self.templates = find_templates()
        self._state = cache(_state)
        self._search_path = os.environ.get("PYTHONPATH", "").split(os.pathsep)
        self._place = digest(str(Path.cwd()), self._search_path, sys.prefix)

    @property
    def inputs(self) -> frozenset[str]:
        """The files that its tasks read, but for write-ups and settings."""
        tasks = self.tasks.values()
        modules = (path for task in tasks if task.script for path in task.script.parts)
        return frozenset(path for task in tasks for path in task.files.values()).union(modules)

    def save(self) -> None:
        self.memo.save()
        with suppress(OSError):  # a home folder may be read-only, as on a cluster's nodes
            self._of_package.save()

    def code(self, script: Path, roots: Sequence[str]) -> Code:
        """What a stage runs of a script, to get these of its names."""
        return self._remembered(
            f"{script} {roots}", lambda: walk.of_script(self.modules, script, roots)
        )

    def engine(self, stage: str) -> Code:
        return self._remembered(
            stage, lambda: walk.of_function(self.modules, STAGES[stage].function)
        )

    def _remembered(self, key: str, find: Callable[[], Code]) -> Code:
        def with_states() -> tuple[Code, dict[str, str]]:
            code = find()
            paths = (*code.files, *code.searched, *self._search_path)
            return code, {p: self._state(p) for p in paths if not p.startswith(str(PACKAGE))}

        def is_current(found: tuple[Code, dict[str, str]]) -> bool:
            return all(self._state(path) == state for path, state in found[1].items())

        return self.memo.get(f"{self._place} {key}", with_states, is_current)[0]

    def task(
        self,
        stage: str,
        subject: str,
        arguments: Mapping[str, Any],
        *,
        identity: object = None,
        script: Code | None = None,
        files: Mapping[str, str] | None = None,
        **fields: Any,
    ) -> Task:
        """`identity` stands for the arguments in the fingerprint, if they cannot themselves."""
        engine = self.engine(stage)
        code = [engine.digest, script and script.digest, variables_of(script), processor()]
        identity = digest(stage, subject, code, arguments if identity is None else identity)
        files = {**(files or {}), **files_of(script)}
        task = Task(
            stage, subject, identity, engine, script, files=files, arguments=arguments, **fields
        )
        return self.tasks.setdefault(task.name, task)


def files_of(script: Code | None) -> dict[str, str]:
    """The data files, programs and loose libraries that a script names."""
    if script is None:
        return {}
    found = {path: path for path in script.named("data")}
    found |= {f"library {Path(path).name}": path for path in script.named("library")}
    for name in script.named("program"):
        if "/" not in name and (path := shutil.which(name)):  # one's own may call its neighbours
            found[f"program {name}"] = path if is_software(path) else str(Path(path).parent)
    if _runs_other_code(script.imports):
        folders = filter(os.path.isdir, os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep))
        found |= {f"libraries {f}": f for f in folders if not is_software(f)}
    return found


@cache  # a preview plans again at each save
def _runs_other_code(imports: frozenset[str]) -> bool:
    return any(name.partition(".")[0] in ("subprocess", "ctypes") for name in imports)


def _state(path: str) -> str:
    """A digest of a module, or of the names in a folder that an import could find."""
    if Path(path).is_file():
        return bytes_digest(loader.source(path))
    names = os.listdir(path or ".") if Path(path).is_dir() else []  # noqa: PTH208
    modules = (name for name in names if name.partition(".")[0].isidentifier())
    return digest(sorted({*modules} - {"__pycache__", layout.RESULTS.name}))
