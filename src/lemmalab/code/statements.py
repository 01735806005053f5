"""A module as its top-level statements: what each defines, and what it refers to."""

import ast
import re
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from lemmalab.errors import InputError
from lemmalab.store.digests import digest

Dotted = tuple[str, ...]

# Calls, decorators and base classes that change nothing outside the value that they make. Any
# other one may, so its statement counts for every stage.
_HARMLESS = frozenset(
    """data_file Tolerance reals integers Params Field ConfigDict dict range frozenset float int
    Fraction array arange linspace geomspace logspace sqrt log exp symbols Symbol compile TypeVar
    dataclass field property staticmethod classmethod cache lru_cache cached_property
    contextmanager njit jit vectorize NamedTuple TypedDict Protocol Enum StrEnum Exception
    """.split()  # noqa: SIM905
)
# With these a name can be reached without being written down.
_DYNAMIC = frozenset({"globals", "eval", "exec", "__import__", "import_module"})
_TEXT = frozenset({"__doc__", "getdoc", "getsource"})
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Statement(NamedTuple):
    digest: str  # of the code, without comments, docstrings or layout
    binds: tuple[str, ...]
    uses: tuple[Dotted, ...]
    aliases: tuple[tuple[str, Dotted], ...]  # each name that it imports, with what that stands for
    loads: tuple[Dotted, ...]  # what it imports
    data: tuple[tuple[str, int], ...]  # the files that it declares, with their lines
    is_import: bool
    is_function: bool
    has_effects: bool
    dynamic: bool
    reads_text: bool  # it looks at docstrings or source, which the digests leave out


def parse(source: bytes, file: str, package: Dotted) -> tuple[Statement, ...]:
    """The statements of a module. `package` is what its relative imports start from."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
            compile(tree, file, "exec", dont_inherit=True)  # some syntax errors show only here
    except SyntaxError as error:
        raise InputError(f"syntax error: {error.msg}", file, error.lineno) from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"cannot be read as Python: {error}", file) from None
    for node in ast.walk(tree):
        if isinstance(node, (ast.Module, *_DEFINITIONS)):
            node.body = [child for child in node.body if not _is_text(child)]
    own = {node.name for node in tree.body if isinstance(node, _DEFINITIONS)}
    nodes = (part for node in tree.body if not _is_main(node) for part in _split(node))
    return tuple(_summarise(node, file, package, _HARMLESS - own) for node in nodes)


def _is_text(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_main(node: ast.stmt) -> bool:
    is_plain_if = isinstance(node, ast.If) and not node.orelse
    return is_plain_if and ast.unparse(node).startswith("if __name__ == '__main__':")


def _split(node: ast.stmt) -> list[ast.stmt]:
    """One import for each name, so that importing one more for a plot changes no other stage."""
    if isinstance(node, ast.Import):
        return [ast.Import([name]) for name in node.names]
    if isinstance(node, ast.ImportFrom):
        return [ast.ImportFrom(node.module, [name], node.level) for name in node.names]
    return [node]


def _summarise(node: ast.stmt, file: str, package: Dotted, harmless: frozenset[str]) -> Statement:
    parts = list(ast.walk(node))
    imports = [found for part in parts for found in _imports(part, package)]
    uses = dict.fromkeys(_uses(node))
    if isinstance(node, _DEFINITIONS):
        binds = [node.name]
    else:
        binds = [p.id for p in parts if isinstance(p, ast.Name) and isinstance(p.ctx, ast.Store)]
        binds += [name for name, _, _ in imports]
    names = {name for use in uses for name in (use[0], use[-1])}
    return Statement(
        digest=digest(_plain(node)),
        binds=tuple(binds),
        uses=tuple(uses),
        aliases=tuple((name, target) for name, target, _ in imports),
        loads=tuple(loaded for _, _, loaded in imports),
        data=tuple(_data(part, file) for part in parts if _called(part) == "data_file"),
        is_import=isinstance(node, ast.Import | ast.ImportFrom),
        is_function=isinstance(node, ast.FunctionDef),
        reads_text=any(_last_name(part) in _TEXT for part in parts),
        has_effects="*" in binds or _has_effects(node, harmless),
        dynamic=bool(names & _DYNAMIC) or any(use[:2] == ("sys", "modules") for use in uses),
    )


def _plain(node: object) -> object:
    """The syntax tree as data that, unlike `ast.dump`, is the same in each version of Python."""
    if isinstance(node, list):
        return [_plain(item) for item in node]
    if not isinstance(node, ast.AST):
        return repr(node)
    fields = ((name, value) for name, value in ast.iter_fields(node) if value not in (None, []))
    return [type(node).__name__, {name: _plain(value) for name, value in fields}]


def _imports(node: ast.AST, package: Dotted) -> Iterator[tuple[str, Dotted, Dotted]]:
    """The name bound, what it stands for, and what is loaded to get it."""
    if isinstance(node, ast.Import):
        for alias in node.names:
            path = tuple(alias.name.split("."))
            yield (alias.asname, path, path) if alias.asname else (path[0], path[:1], path)
    elif isinstance(node, ast.ImportFrom):
        start = package[: len(package) - node.level + 1] if node.level else ()
        module = (*start, *(node.module.split(".") if node.module else ()))
        for alias in node.names:
            path = module if alias.name == "*" else (*module, alias.name)
            yield alias.asname or alias.name, path, path


def _uses(node: ast.AST) -> Iterator[Dotted]:
    pending = [node]
    while pending:
        part = pending.pop()
        attributes: Dotted = ()
        while isinstance(part, ast.Attribute):
            attributes, part = (part.attr, *attributes), part.value
        if isinstance(part, ast.Name):
            yield (part.id, *attributes)
        elif isinstance(part, ast.Constant) and isinstance(part.value, str):
            # DataFrame.query("x > @LIMIT") reads a variable from inside a string.
            yield from (tuple(name.split(".")) for name in re.findall(r"@([\w.]+)", part.value))
        pending.extend(ast.iter_child_nodes(part))


def _last_name(node: ast.AST) -> str:
    while isinstance(node, ast.Call | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def _called(node: ast.AST) -> str | None:
    return _last_name(node.func) if isinstance(node, ast.Call) else None


def _data(call: ast.AST, file: str) -> tuple[str, int]:
    assert isinstance(call, ast.Call)
    match [*call.args, *(keyword.value for keyword in call.keywords)]:
        case [ast.Constant(value=str(path))]:
            return path, call.lineno
    raise InputError(
        'data_file() takes a plain string, such as data_file("data/points.csv"); to choose '
        'among files, declare their folder: data_file("data") / name',
        file,
        call.lineno,
    )


def _has_effects(node: ast.AST, harmless: frozenset[str]) -> bool:
    """Can running this statement do more than bind its names?"""
    if isinstance(node, ast.Import | ast.ImportFrom | ast.Pass):
        return False
    if isinstance(node, _DEFINITIONS):
        if isinstance(node, ast.ClassDef):
            applied = [*node.decorator_list, *node.bases, *(k.value for k in node.keywords)]
            inside = any(_has_effects(child, harmless) for child in node.body)
        else:
            applied, inside = node.decorator_list, _calls_out(node.args, harmless)
        return inside or any(_last_name(one) not in harmless for one in applied)
    if isinstance(node, ast.Assign | ast.AnnAssign):
        into_object = any(
            isinstance(part, ast.Attribute | ast.Subscript) and isinstance(part.ctx, ast.Store)
            for part in ast.walk(node)
        )
        return into_object or _calls_out(node, harmless)
    return True


def _calls_out(node: ast.AST, harmless: frozenset[str]) -> bool:
    if isinstance(node, ast.Lambda):
        return _calls_out(node.args, harmless)
    if isinstance(node, ast.Call) and _called(node) not in harmless:
        return True
    return any(_calls_out(child, harmless) for child in ast.iter_child_nodes(node))
