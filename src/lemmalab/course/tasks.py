"""Give each task its fingerprint: the digest of all that its result depends on."""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from lemmalab.code import libraries, loader, reach
from lemmalab.code.modules import Modules
from lemmalab.course.templates import find_templates
from lemmalab.errors import InputError
from lemmalab.jobs.task import FUNCTIONS, Code, Task
from lemmalab.locations import PACKAGE, TEMPLATES
from lemmalab.store import layout
from lemmalab.store.digests import bytes_digest, content_digest, digest, folder_digests
from lemmalab.store.memo import Memo


@dataclass(frozen=True)
class _Traced:
    """A rule's code without its data, and what must be unchanged for that to be current."""

    code: Code
    declared: Mapping[str, tuple[str, int]]  # data files, with where they are declared
    own_files: Mapping[str, str]  # the modules outside the package, with their SHA-256
    listings: Mapping[str, str]  # the folders where a new file could answer an import


class Planner:
    """Makes tasks, reading each file once."""

    def __init__(self) -> None:
        self.package = digest(folder_digests(PACKAGE, (".py", ".pyi")))
        version = digest(self.package, str(PACKAGE), libraries.PYTHON, libraries.state())
        self.memo = Memo(layout.CACHE / "planning.pickle", version)
        self.modules = Modules(self.memo)
        self.tasks: dict[str, Task] = {}  # by folder, each after those that it needs
        self.template_folders = [layout.TEMPLATES.absolute(), TEMPLATES]
        self.templates = find_templates()
        self.digest_of = cache(content_digest)
        self.kernel_caches = cache(lambda script: reach.kernel_caches(self.modules, Path(script)))
        self._of_rule = cache(lambda rule: reach.of_function(self.modules, FUNCTIONS[rule]))
        self._whole = cache(lambda script: reach.of_script(self.modules, script))
        self._listing = cache(_listing)
        self._source_digest = cache(_source_digest)
        self._search_path = [entry for entry in sys.path if not libraries.is_installed(entry)]
        self._place = digest(str(Path.cwd()), self._search_path)

    def code(self, rule: str, script: Path | None = None, roots: Sequence[str] = ()) -> Code:
        """The code of a rule, with these functions of a script."""
        key = f"{self._place} {rule} {script} {roots}"
        traced = self.memo.get(key, lambda: self._trace(rule, script, roots), self._is_current)
        for path, (file, line) in traced.declared.items():
            if not Path(path).exists():
                raise InputError(f"there is no file '{path}' in the course folder", file, line)
        data = {path: self.digest_of(path) for path in sorted(traced.declared)}
        return replace(traced.code, data=data) if data else traced.code

    def _trace(self, rule: str, script: Path | None, roots: Sequence[str]) -> _Traced:
        reached = loadable = self._of_rule(rule)
        if script:
            reached |= reach.of_script(self.modules, script, roots)
            loadable |= self._whole(script)
        versions = {"python": libraries.PYTHON}
        for library in reached.libraries:
            versions |= self.modules.versions(library)
        versions = dict(sorted(versions.items()))
        code = Code(
            script=str(script) if script else None,
            roots=tuple(roots),
            digest=digest(reached.code, versions),
            digests=reached.code,
            data={},
            files=loadable.files,
            libraries=versions,
            imports=reached.imports,
        )
        package = f"{PACKAGE}/"  # which the memo's version covers
        folders = (f for f in (*loadable.folders, *self._search_path) if not f.startswith(package))
        return _Traced(
            code,
            reached.data,
            {path: sha for path, sha in code.files.items() if not path.startswith(package)},
            {folder: self._listing(folder) for folder in folders},
        )

    def _is_current(self, traced: _Traced) -> bool:
        return all(self._listing(folder) == one for folder, one in traced.listings.items()) and all(
            self._source_digest(path) == sha for path, sha in traced.own_files.items()
        )

    def task(
        self,
        rule: str,
        subject: str,
        code: Code,
        arguments: Mapping[str, Any],
        *,
        identity: object = None,
        needs: Sequence[str] = (),
        reads: Mapping[str, str] | None = None,
        detail: str = "",
    ) -> Task:
        """`identity` stands for the arguments in the fingerprint, if they cannot themselves.

        `reads` gives the path of each further file, by a name that is the same on any machine.
        """
        files = {path: self.digest_of(path) for path in (reads or {}).values()}
        fingerprint = digest(
            [rule, subject, code.digest, code.data],
            arguments if identity is None else identity,
            {name: files[path] for name, path in (reads or {}).items()},
        )
        root = layout.BUILDS if rule in ("html", "latex", "pdf") else layout.ARTIFACTS
        folder = f"{root}/{subject}/{fingerprint}"
        files |= code.data
        self.tasks[folder] = Task(rule, subject, folder, code, (*needs,), files, arguments, detail)
        return self.tasks[folder]


def _listing(folder: str) -> str:
    """A digest of the names in a folder that an import could find."""
    names = os.listdir(folder or ".") if Path(folder).is_dir() else []  # noqa: PTH208
    modules = (name for name in names if name.removesuffix(".py").isidentifier())
    return digest(sorted({*modules} - {"__pycache__", layout.RESULTS.name}))


def _source_digest(path: str) -> str | None:
    return bytes_digest(loader.source(path)) if Path(path).is_file() else None
