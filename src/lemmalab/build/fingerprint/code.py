"""The part of a script that a stage runs.

That is everything in it and in the course's modules that it imports, less the statements that only
bind a name which the rest does not use. A job runs this part alone, so a result cannot depend on
what its fingerprint leaves out.
"""

import ast
from collections.abc import Mapping
from dataclasses import dataclass

from lemmalab.build.fingerprint.statements import split


@dataclass(frozen=True)
class Part:
    """Of one module of the course, by the numbers of its statements."""

    kept: frozenset[int] | None  # None for the whole text, with its comments
    loaded: frozenset[int]  # imports whose name goes unused, but whose module of the course loads
    left_out: frozenset[str]

    def tree(self, source: bytes) -> ast.Module:
        if self.kept is None:
            return ast.parse(source)
        nodes = enumerate(split(source))
        wanted = ((i, node) for i, node in nodes if i in self.kept or i in self.loaded)
        return ast.Module([node if i in self.kept else _load(node) for i, node in wanted], [])


@dataclass(frozen=True)
class Code:
    path: str  # of the script; empty for a function of the package
    roots: tuple[str, ...]  # the names that the stage asks for
    digest: str  # of `digests`, and of the libraries' files
    digests: Mapping[str, str]  # of the statements that count, by module
    parts: Mapping[str, Part]  # the course's modules, by path
    files: Mapping[str, str]  # the SHA-256 of every module, by path
    # Its "data", "variable", "program" and "library" by name, each with its file and line.
    outside: Mapping[tuple[str, str], tuple[str, int]]
    libraries: Mapping[str, str]  # their versions
    imports: frozenset[str]  # the modules that it loads, by name
    searched: frozenset[str]  # the folders where a new file could answer an import

    def named(self, kind: str) -> list[str]:
        return sorted(name for one, name in self.outside if one == kind)


def _load(node: ast.stmt) -> ast.stmt:
    """An import that binds no name, and so does not miss one that was left out."""
    if isinstance(node, ast.ImportFrom):
        module, names = node.module or "", [node.names[0].name]
        call = f"__import__({module!r}, globals(), None, {names}, {node.level})"
    else:
        assert isinstance(node, ast.Import)
        call = f"__import__({node.names[0].name!r})"
    return ast.increment_lineno(ast.parse(call).body[0], node.lineno - 1)
