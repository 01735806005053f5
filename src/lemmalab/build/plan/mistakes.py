"""Slips in a script that Python accepts, and that would lose a check or fail only later."""

import ast
from difflib import get_close_matches

from lemmalab.build.fingerprint.statements import ENTRY_POINT, is_claim
from lemmalab.errors import InputError

_ARGUMENTS = {
    "compute": ("params",),
    "sample": ("params", "rng"),
    "claims": ("tables",),
    "plot": ("tables", "figure"),
}
_CLAIMS = "inequality equality identity probability expectation distribution rate quantile_rate"
_CONSTRUCTORS = {f"{package}.{name}" for package in ("ll", "lemmalab") for name in _CLAIMS.split()}


def check_script(source: bytes, file: str) -> None:
    tree = ast.parse(source)
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    defined = [getattr(node, "name", "") for node in tree.body]
    claims = list(filter(is_claim, tree.body))
    for node in ast.walk(tree):
        problem = None
        if isinstance(node, ast.FunctionDef) and node in claims:
            is_taken = ENTRY_POINT.fullmatch(node.name) or defined.count(node.name) > 1
            problem = f"the name '{node.name}' is taken: rename this claim" if is_taken else None
        elif isinstance(node, ast.Attribute) and ast.unparse(node) in (
            "ll.claim",
            "lemmalab.claim",
        ):
            is_lost = not any(node in ast.walk(one.decorator_list[0]) for one in claims)
            problem = "put @ll.claim first, on a function at the top level" if is_lost else None
        elif isinstance(node, ast.FunctionDef | ast.ClassDef) and node in tree.body:
            problem = _misspelt(node.name, set(defined), used) or _misdeclared(node)
        elif isinstance(node, ast.ImportFrom) and node.level:
            problem = "a script is in no package: import the module without the leading dot"
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            dropped = ast.unparse(node.value.func) in _CONSTRUCTORS
            problem = "this claim would be dropped: put `yield` before it" if dropped else None
        if problem:
            raise InputError(problem, file, getattr(node, "lineno", None))


def _misspelt(name: str, defined: set[str], used: set[str]) -> str | None:
    missing = {stage.lower(): stage for stage in {*_ARGUMENTS, "Params"} - defined}
    meant = get_close_matches(name.lower(), missing, n=1, cutoff=0.85)
    if not meant or name in used or name.startswith(("_", "plot_")):
        return None
    return f"nothing uses '{name}': did you mean '{missing[meant[0]]}'?"


def _misdeclared(node: ast.FunctionDef | ast.ClassDef) -> str | None:
    if isinstance(node, ast.ClassDef):
        plain = [ast.unparse(line.targets[0]) for line in node.body if isinstance(line, ast.Assign)]
        untyped = [name for name in plain if name != "model_config" and not name.startswith("_")]
        if node.name == "Params" and untyped:
            return f"a parameter needs its type, as in `{untyped[0]}: int = ...`"
        return None
    is_figure = node.name.startswith("plot_")
    wanted = _ARGUMENTS.get("plot" if is_figure else node.name)
    most = len(node.args.posonlyargs) + len(node.args.args)
    if not wanted or node.decorator_list or node.args.vararg:
        return None
    if most - len(node.args.defaults) <= len(wanted) <= most:
        return None
    advice = "; to use a parameter, put it in a table" if "tables" in wanted else ""
    if is_figure:
        advice = ", or start its name with _ if it is only a helper"
    return f"write it as {node.name}({', '.join(wanted)}){advice}"
