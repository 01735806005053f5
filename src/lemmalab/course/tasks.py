"""Give each task its fingerprint: the digest of all that its result depends on."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lemmalab.code import libraries, reach
from lemmalab.code.modules import Modules
from lemmalab.errors import InputError
from lemmalab.jobs.task import FUNCTIONS, Code, Task
from lemmalab.locations import PACKAGE, TEMPLATES
from lemmalab.store import layout
from lemmalab.store.digests import content_digest, digest, folder_digests
from lemmalab.store.memo import Memo


class Planner:
    """Makes tasks, reading each file once."""

    def __init__(self) -> None:
        self.package = digest(folder_digests(PACKAGE, ".py"))
        version = digest(self.package, libraries.PYTHON, libraries.state())
        self.memo = Memo(layout.CACHE / "planning.pickle", version)
        self.modules = Modules(self.memo)
        self.tasks: dict[str, Task] = {}  # by folder, each after those that it needs
        self._rules: dict[str, reach.Reach] = {}
        self._digests: dict[str, str] = {}
        self._kernel_caches: dict[str, dict[str, str]] = {}
        self.template_folders = [layout.TEMPLATES.absolute(), TEMPLATES]
        self.templates = {
            name: str(folder / name)
            for folder in reversed(self.template_folders)
            for name in folder_digests(folder)
            if not Path(name).name.startswith(".") and not name.endswith("~")
        }

    def digest_of(self, path: str) -> str:
        if path not in self._digests:
            self._digests[path] = content_digest(path)
        return self._digests[path]

    def kernel_caches(self, script: str) -> dict[str, str]:
        if script not in self._kernel_caches:
            self._kernel_caches[script] = reach.kernel_caches(self.modules, Path(script))
        return self._kernel_caches[script]

    def code(
        self,
        rule: str,
        script: Path | None = None,
        roots: Sequence[str] = (),
        whole: reach.Reach | None = None,
    ) -> Code:
        """The code of a rule, with these functions of a script; `whole` is all the script's."""
        if rule not in self._rules:
            self._rules[rule] = reach.of_function(self.modules, FUNCTIONS[rule])
        reached = self._rules[rule]
        if script:
            reached |= reach.of_script(self.modules, script, roots)
        for path, (file, line) in reached.data.items():
            if not Path(path).exists():
                raise InputError(f"there is no file '{path}' in the course folder", file, line)
        versions = {"python": libraries.PYTHON}
        for library in reached.libraries:
            versions |= self.modules.versions(library)
        return Code(
            script=str(script) if script else None,
            roots=tuple(roots),
            digests=reached.code,
            data={path: self.digest_of(path) for path in sorted(reached.data)},
            files=reached.files | (whole.files if whole else {}),
            libraries=dict(sorted(versions.items())),
            imports=reached.imports,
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
        """`identity` stands for the arguments in the fingerprint; by default they stand for
        themselves. `reads` gives the path of each further file by a name that is portable."""
        files = {path: self.digest_of(path) for path in (reads or {}).values()}
        fingerprint = digest(
            [rule, subject, code.digests, code.data, code.libraries],
            arguments if identity is None else identity,
            {name: files[path] for name, path in (reads or {}).items()},
        )
        root = layout.BUILDS if rule in ("html", "latex", "pdf") else layout.ARTIFACTS
        folder = f"{root}/{subject}/{fingerprint}"
        task = Task(
            rule, subject, folder, code, tuple(needs), {**files, **code.data}, arguments, detail
        )
        self.tasks[folder] = task
        return task
