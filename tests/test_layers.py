"""Imports run one way."""

import ast

from lemmalab.locations import PACKAGE

LAYERS = [
    {"errors", "outcome", "locations"},
    {"results", "text", "claims"},
    {"documents"},
    {"formulas", "importer"},
    {"experiment"},
    {"build"},
    {"preview"},
    {"cli"},
    {"__main__"},
]


def test_each_part_imports_only_from_the_layers_below_it():
    allowed = {"numerics": set(), "starter": set(), "__init__": set()}
    for depth, layer in enumerate(LAYERS):
        allowed |= dict.fromkeys(layer, set().union(*LAYERS[:depth]))
    wrong = []
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("lemmalab"):
                for alias in node.names:
                    if f"{node.module}.{alias.name}".split(".")[1] not in {part, *allowed[part]}:
                        wrong.append(f"{path.relative_to(PACKAGE)} imports {node.module}")
    assert not wrong
