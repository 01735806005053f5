"""Follow names and imports, to find the code that a stage runs."""

import ast
import sys
from collections.abc import Sequence
from pathlib import Path

from lemmalab.build.fingerprint.code import Code, Part
from lemmalab.build.fingerprint.modules import Module, Modules
from lemmalab.build.fingerprint.statements import Dotted
from lemmalab.experiment import libraries, loader
from lemmalab.results.digests import digest

_QUIET = libraries.QUIET | sys.stdlib_module_names


def of_script(modules: Modules, script: Path, roots: Sequence[str]) -> Code:
    walk, module = _Walk(modules, loader.search_folders(script)), modules.script(script)
    walk.enter(module, is_script=True)
    for root in roots:
        walk.look_up(module, (root,))
    return walk.finish(module.path, roots)


def of_function(modules: Modules, name: str) -> Code:
    """For a function of the package, given its full dotted name."""
    walk = _Walk(modules, ())
    walk.follow(tuple(name.split(".")))
    return walk.finish("", ())


class _Walk:
    def __init__(self, modules: Modules, folders: tuple[str, ...]) -> None:
        self.modules, self.folders = modules, folders
        self.kept: dict[Module, set[int]] = {}
        self.loaded: dict[Module, dict[int, str]] = {}  # imports of the course's modules
        self.labels: dict[Dotted, str] = {}  # of the imports that have been loaded
        self.pending: list[tuple[Module, int]] = []
        self.followed: set[tuple[Module, Dotted]] = set()
        self.named: set[tuple[Dotted, Dotted]] = set()  # the imports that have been followed
        self.libraries: set[str] = set()
        self.imports: set[str] = set()
        self.dynamic = False  # then all of the course's code counts

    def enter(self, module: Module, is_script: bool = False) -> None:
        """What counts as soon as a module is loaded."""
        if module in self.kept:
            return
        self.kept[module], self.loaded[module] = set(), {}
        used = {use[0] for one in module.statements for use in one.uses} if is_script else ()
        for index, statement in enumerate(module.statements if module.path[-1:] != "i" else ()):
            counts = not statement.only_binds or module.home == "loose"
            if statement.kind in (ast.Import, ast.ImportFrom):
                name, _, path = statement.imports[0]
                target = self.modules.top(path[0], self.folders) if path else None
                is_own = target is not None and target.home == "course"
                if is_own or module.home == "package":
                    self.loaded[module][index] = self.load(path)
                # A library may do anything as it loads. An unused name may be there for a pickle.
                is_quiet = {*path[:1]} <= _QUIET
                counts |= is_script and name not in used if is_own else not is_quiet
                if counts:
                    self.follow(path)
            if counts:
                self.keep(module, index)

    def load(self, path: Dotted) -> str:
        """Enter each module that an import loads, and name the last."""
        if path in self.labels:
            return self.labels[path]
        module, label = self.modules.top(path[0], self.folders) if path else None, ""
        if module is None:
            self.imports.add(".".join(path))
        for name in (*path[1:], ""):
            if module is None:
                break
            self.enter(module)
            self.imports.add(".".join(module.name))
            label, module = module.label, self.submodule(module, name)
        self.labels[path] = label
        return label

    def submodule(self, module: Module, name: str) -> Module | None:
        if not (name and module.folders):
            return None
        return self.modules.child((*module.name, name), module.home, module.folders)

    def follow(self, path: Dotted, attributes: Dotted = ()) -> None:
        """Keep what an import's dotted name stands for, or these attributes of it.

        Only its last name can be a variable, as in Python: after `from .f import f`, `.f` is still
        the module. So a name never grows on its way through imports, and every search ends.
        """
        if (path, attributes) in self.named:
            return
        self.named.add((path, attributes))
        if module := path and self.modules.top(path[0], self.folders):
            self.enter(module)
            for name in path[1:-1]:
                if not (submodule := self.submodule(module, name)):
                    return self.look_up(module, ())  # it may make that module up as it runs
                self.load(submodule.name)
                module = submodule
            self.look_up(module, (*path[1:][-1:], *attributes))
        elif path and path[0] not in sys.stdlib_module_names:
            self.libraries.add(path[0])

    def look_up(self, module: Module, path: Dotted) -> None:
        """Keep a dotted name inside a module; the empty name stands for all of it."""
        if (module, path) in self.followed:
            return
        self.followed.add((module, path))
        if not path or path[0] == "__dict__":
            for name in module.bindings:
                self.look_up(module, (name,))
            return
        for index in module.bindings.get(path[0], ()):
            self.keep(module, index)
            self.follow_imports(module, index, path)
        if submodule := self.submodule(module, path[0]):
            self.load(submodule.name)
            self.look_up(submodule, path[1:])
        elif "__getattr__" in module.bindings:
            self.look_up(module, ("__getattr__",))

    def follow_imports(self, module: Module, index: int, path: Dotted) -> None:
        for name, target, loaded in module.statements[index].imports:
            if name == path[0]:
                self.follow(target, path[1:])
                if len(path) == 1:  # `import a.b`, and then `a` is handed on as a value
                    self.follow(loaded)

    def keep(self, module: Module, index: int) -> None:
        if index not in self.kept[module]:
            self.kept[module].add(index)
            self.pending.append((module, index))

    def expand(self, module: Module, index: int) -> None:
        statement = module.statements[index]
        for name, _, loaded in statement.imports:
            self.load(loaded)
            if name == "*" or (self.dynamic and module.home == "course"):
                self.follow(loaded)
        for use in statement.uses:
            if use[0] in module.bindings:
                self.look_up(module, use)
            self.follow_imports(module, index, use)
        self.dynamic |= module.home == "course" and (statement.dynamic or statement.reads_text)

    def finish(self, path: str, roots: Sequence[str]) -> Code:
        while self.pending:
            self.expand(*self.pending.pop())
            if self.dynamic and not self.pending:
                for module in [module for module in self.kept if module.home == "course"]:
                    self.look_up(module, ())
        statements = {m: [m.statements[i] for i in sorted(kept)] for m, kept in self.kept.items()}
        own = [module for module in self.kept if module.home == "course" and module.sha]
        is_whole = any(statement.reads_text for m in own for statement in statements[m])
        digests = {m.label: digest([s.digest for s in ss]) for m, ss in statements.items() if ss}
        for module in own:
            order = [*dict.fromkeys(self.loaded[module].values())]
            counted = digests.get(module.label), order
            digests[module.label] = digest(module.sha if is_whole else counted)
        outside = {
            (kind, name): (module.label, line)
            for module, found in statements.items()
            for statement in (found if module.home != "package" else ())
            for kind, name, line in statement.names
        }
        for module in self.kept:
            if module.home == "loose" and len(module.name) == 1:
                outside |= {
                    ("library", p): (module.label, 0) for p in module.folders or [module.path]
                }
            elif module.home == "course" and module.path and not module.sha:  # it is compiled
                outside["data", module.label] = module.label, 0
        versions, checksums = self.distributions("subprocess" in self.imports and bool(path))
        return Code(
            path=path,
            roots=tuple(roots),
            digest=digest(digests, libraries.PYTHON, checksums),
            digests=dict(sorted(digests.items())),
            parts={module.path: self.part(module, is_whole) for module in own},
            files={module.path: module.sha for module in self.kept if module.sha},
            outside=outside,
            libraries={"python": libraries.PYTHON} | versions,
            imports=frozenset(self.imports),
            searched=frozenset(self.folders).union(*(module.folders for module in self.kept)),
        )

    def part(self, module: Module, is_whole: bool) -> Part:
        kept = self.kept[module]
        left_out = (name for name, at in module.bindings.items() if kept.isdisjoint(at))
        return Part(
            None if is_whole else frozenset(kept),
            frozenset(self.loaded[module]),
            frozenset(left_out),
        )

    def distributions(self, starts_programs: bool) -> tuple[dict[str, str], list[str]]:
        """The versions of those that it needs, and the checksums of all that it might use."""
        known = self.modules.installed
        direct = [name for module in self.libraries for name in self.modules.providers(module)]
        optional = known if starts_programs else [n for d in direct for n in known[d].may_use]
        return (
            {name: known[name].version for name in libraries.with_requirements(direct, known)},
            [
                known[name].files
                for name in libraries.with_requirements([*direct, *optional], known)
            ],
        )
