"""All the code, data files and libraries that some functions can reach by name."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from lemmalab.code import loader
from lemmalab.code.modules import Module, Modules
from lemmalab.code.statements import Dotted
from lemmalab.store.digests import content_digest, digest
from lemmalab.store.layout import CACHE


@dataclass(frozen=True)
class Reach:
    code: dict[str, str]  # the digest of the statements reached, by module
    files: dict[str, str]  # the SHA-256 of each module that is loaded, by path
    data: dict[str, tuple[str, int]]  # the data files, each with the file and line that declare it
    libraries: frozenset[str]  # the top-level modules computed with
    imports: frozenset[str]  # every module that loading this code loads, by name
    folders: frozenset[str]  # those that were searched for modules

    def __or__(self, other: "Reach") -> "Reach":
        both = {
            name: digest(self.code[name], other.code[name])
            for name in self.code.keys() & other.code
        }
        return Reach(
            dict(sorted((self.code | other.code | both).items())),
            self.files | other.files,
            self.data | other.data,
            self.libraries | other.libraries,
            self.imports | other.imports,
            self.folders | other.folders,
        )


def of_script(modules: Modules, script: Path, names: Iterable[str] | None = None) -> Reach:
    """What these top-level names of a script reach; by default, all of them."""
    return _Walk(modules, loader.search_folders(script)).of(modules.script(script), names)


def of_function(modules: Modules, name: str) -> Reach:
    """What a function of the package reaches, given its full dotted name."""
    walk = _Walk(modules, ())
    walk.follow(tuple(name.split(".")))
    return walk.finish()


def kernel_caches(modules: Modules, script: Path) -> dict[str, str]:
    """For each module that a script loads, a folder for its Numba kernels, if it can have any."""
    folders = loader.search_folders(script)
    whole = _Walk(modules, folders)
    if "numba" not in whole.of(modules.script(script), None).libraries:
        return {}
    caches = {}
    for module in whole.reached:
        is_engine = module.name[0] == "lemmalab" and module.name[1:2] != ("numerics",)
        if is_engine or not module.path:
            continue
        reach = _Walk(modules, folders).of(module, None)
        if "numba" in reach.libraries:
            # A kernel freezes the constants that it reads, and one may come from a data file.
            data = [content_digest(path) for path in reach.data if Path(path).exists()]
            caches[module.path] = str(CACHE.absolute() / "numba" / digest(reach.code, data))
    return caches


class _Walk:
    def __init__(self, modules: Modules, folders: tuple[str, ...]) -> None:
        self.modules, self.folders = modules, folders
        self.reached: dict[Module, set[int]] = {}
        self.pending: list[tuple[Module, int]] = []
        self.followed: set[tuple[Module, Dotted]] = set()
        self.libraries: set[str] = set()
        self.imports: set[str] = set()
        self.dynamic = False

    def of(self, module: Module, names: Iterable[str] | None) -> Reach:
        self.enter(module)
        for path in [()] if names is None else [(name,) for name in names]:
            self.look_up(module, path)
        return self.finish()

    def enter(self, module: Module) -> None:
        """Loading a module runs its imports, and its statements with effects."""
        if module in self.reached:
            return
        self.reached[module] = set()
        if module.path.endswith(".pyi"):
            return
        for index, statement in enumerate(module.statements):
            if statement.is_import:
                self.load(statement.loads[0])
            if statement.has_effects or self.dynamic:
                self.include(module, index)

    def load(self, path: Dotted) -> None:
        module = self.modules.top(path[0], self.folders) if path else None
        if module is None:
            self.imports.add(".".join(path))
        for name in (*path[1:], ""):
            if module is None:
                return
            self.enter(module)
            self.imports.add(".".join(module.name))
            if module.path.endswith(".pyi"):  # `from lemmalab import name` loads its module
                for index in module.bindings.get(name, ()):
                    self.load(module.statements[index].loads[0])
            module = self.submodule(module, name)

    def submodule(self, module: Module, name: str) -> Module | None:
        if not (name and module.folders):
            return None
        return self.modules.child((*module.name, name), module.folders)

    def follow(self, path: Dotted) -> None:
        """Reach what a full dotted name stands for."""
        if module := path and self.modules.top(path[0], self.folders):
            self.enter(module)
            self.look_up(module, path[1:])
        elif path and path[0] not in sys.stdlib_module_names:
            self.libraries.add(path[0])

    def look_up(self, module: Module, path: Dotted) -> None:
        """Reach a dotted name inside a module; the empty name stands for all of it."""
        if (module, path) in self.followed:
            return
        self.followed.add((module, path))
        if not path or path[0] == "__dict__":
            for name in module.bindings:
                self.look_up(module, (name,))
            return
        for index in module.bindings.get(path[0], ()):
            self.include(module, index)
            self.follow_aliases(module, index, path)
        if submodule := self.submodule(module, path[0]):
            self.enter(submodule)
            self.imports.add(".".join(submodule.name))
            self.look_up(submodule, path[1:])
        elif "__getattr__" in module.bindings:
            self.look_up(module, ("__getattr__",))

    def follow_aliases(self, module: Module, index: int, path: Dotted) -> None:
        statement = module.statements[index]
        for (name, target), loaded in zip(statement.aliases, statement.loads, strict=True):
            if name == path[0]:
                self.follow((*target, *path[1:]))
                if len(path) == 1:  # `import a.b`, and then `a` is handed on as a value
                    self.follow(loaded)

    def include(self, module: Module, index: int) -> None:
        if index not in self.reached[module]:
            self.reached[module].add(index)
            self.pending.append((module, index))

    def finish(self) -> Reach:
        while self.pending:
            self.expand(*self.pending.pop())
        included = {
            module: [module.statements[index] for index in sorted(indices)]
            for module, indices in self.reached.items()
            if indices
        }
        code: dict[str, list[str]] = {}
        for module, statements in included.items():
            code.setdefault(module.label, []).extend(s.digest for s in statements)
        own = [module for module in self.reached if module.name[0] != "lemmalab"]
        if any(statement.reads_text for module in own for statement in included.get(module, ())):
            for module in own:
                code.setdefault(module.label, []).append(module.sha)
        return Reach(
            code={label: digest(digests) for label, digests in sorted(code.items())},
            files={module.path: module.sha for module in self.reached if module.path},
            data={
                path: (module.label, line)
                for module, statements in included.items()
                for statement in statements
                for path, line in statement.data
            },
            libraries=frozenset(self.libraries),
            imports=frozenset(self.imports),
            folders=frozenset(self.folders).union(*(module.folders for module in self.reached)),
        )

    def expand(self, module: Module, index: int) -> None:
        statement = module.statements[index]
        for loaded in statement.loads:
            self.load(loaded)
        if "*" in statement.binds or self.dynamic:
            for loaded in statement.loads:
                self.follow(loaded)
        for use in statement.uses:
            if use[0] in module.bindings:
                self.look_up(module, use)
            if statement.aliases:
                self.follow_aliases(module, index, use)
        if statement.dynamic and not self.dynamic and module.name[0] != "lemmalab":
            self.dynamic = True
            self.pending += [(m, i) for m, indices in self.reached.items() for i in indices]
            for loaded_module in list(self.reached):
                if not loaded_module.path.endswith(".pyi"):
                    self.look_up(loaded_module, ())
