r"""What LaTeX and common packages define, in terms of the few commands that `prose` converts.

Each line is `NAMES : ARGUMENTS = BODY`, with the arguments in xparse's letters. An environment's
body has ` || ` before its end. Names that start with @ are ours: see `syntax`.
"""

from functools import cache
from importlib.resources import files

from lemmalab.importer.blocks import Place
from lemmalab.importer.tex.definitions import Macro, read_signature
from lemmalab.importer.tex.tokens import Token, tokenise


@cache
def standard(table: str) -> dict[str, Macro]:
    """The macros of one file of `packages/`: its commands, then after a line `---` environments."""
    text = (files(__package__) / "packages" / f"{table}.txt").read_text(encoding="utf-8")
    place, macros = Place(table, 0), {}
    for prefix, part in zip(("\\", ""), text.split("\n---\n"), strict=False):
        for line in part.replace("\n  ", " ").split("\n"):
            if line and not line.startswith("%"):
                head, _, body = line.partition(" =")
                names, _, signature = head.partition(" : ")
                start, _, end = (tuple(tokenise(p.strip(), place)) for p in body.partition("||"))
                parameters = read_signature(signature, Token(names, place))
                for name in names.split():
                    macros[prefix + name] = Macro(prefix + name, parameters, start, end, "", False)
    return macros
