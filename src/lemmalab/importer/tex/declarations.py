"""Commands that print nothing, and change how the rest is read or what goes with it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from lemmalab.documents.kinds import BLOCKS
from lemmalab.importer.blocks import Place
from lemmalab.importer.tex.counters import STYLES, numeral
from lemmalab.importer.tex.definitions import DEFINING, Macro, Parameter
from lemmalab.importer.tex.tokens import Token, Tokens, as_comment, spell, tokenise, with_role

if TYPE_CHECKING:
    from lemmalab.importer.tex.expander import Expander

_LANGUAGES = {"de": "n?german|austrian", "fr": "french|francais", "es": "spanish", "it": "italian"}
_LANGUAGES |= {"pt": "portug|brazil", "nl": "dutch", "ru": "russian", "pl": "polish"}
_THEOREMS = {"thm": "theorem", "lem": "lemma", "prop": "proposition", "cor": "corollary"}
_THEOREMS |= {"defn": "definition", "remark": "aside", "satz": "theorem", "théorème": "theorem"}
_THEOREMS |= {kind: kind for kind, block in BLOCKS.items() if block.numbered}
_VERBATIM = dict.fromkeys(("python", "pycode", "pyblock", "sageblock", "sagesilent"), "python")
_VERBATIM |= dict.fromkeys(("alltt", "verbatimtab", "spverbatim", "Sinput", "Soutput"), "text")
_DRAWING = {"tikzset": 1, "pgfplotsset": 1, "pgfkeys": 1, "usetikzlibrary": 1, "definecolor": 3}
_DRAWING |= {"usepgfplotslibrary": 1, "colorlet": 2, "pgfdeclarelayer": 1, "pgfsetlayers": 1}
_DRAWING |= {"newlength": 1, "setlength": 2, "pgfmathsetmacro": 2, "pgfmathdeclarefunction": 3}


@dataclass
class Setup:
    """What a source says of its sheet as a whole."""

    top: dict[str, Tokens] = field(default_factory=dict)  # its title, subtitle, credit and date
    language: str = ""
    packages: set[str] = field(default_factory=set)  # with its class
    picture_folders: list[str] = field(default_factory=lambda: [""])
    bibliographies: list[tuple[str, Place]] = field(default_factory=list)
    drawing: list[str] = field(default_factory=list)  # commands that its drawings may need
    switched: dict[str, str] = field(default_factory=dict)  # its styles and colours, by a branch
    verbatim: dict[str, str] = field(
        default_factory=lambda: dict(_VERBATIM)
    )  # environments, with their language
    optional: dict[str, bool] = field(default_factory=dict)  # environments, and whether shown

    def switch_in(self, tex: str) -> str:
        """The branch that defines a style or a colour which this names, or ""."""
        named = (
            b for name, b in self.switched.items() if re.search(rf"\b{re.escape(name)}\b", tex)
        )
        return next(named, "")


def theorem(name: str, title: str, counter: str) -> Macro:
    """An environment as amsthm makes it."""
    kind = _THEOREMS.get(title.lower().strip(" .:"))
    start = f"{{{kind}}}{{#1}}" if kind else f"{{note}}{{{title}\\@same{{#1}}{{}}{{}}{{ (#1)}}}}"
    step = f"\\stepcounter{{{counter}}}" * bool(counter)
    texts = f"{step}\\begin{{@statement}}{start}", "\\end{@statement}"
    body, end = (tuple(tokenise(tex, Place(name, 0))) for tex in texts)
    return Macro(name, (Parameter("o"),), body, end)


def usual_theorem(name: str) -> Macro | None:
    """For a class or a package that is not at hand."""
    is_usual = name.rstrip("*") in (*_THEOREMS, "claim", "fact", "note", "observation")
    return theorem(name, name.rstrip("*").capitalize(), "") if is_usual else None


def _new_theorem(reader: "Expander", token: Token) -> Tokens:
    stream = reader.stream
    star, name, shared = stream.accept("*"), stream.word(token), spell(stream.optional() or [])
    title, parent = stream.word(token), spell(stream.optional() or [])
    counter = "" if star else shared or name
    reader.counters.values.setdefault(counter, 0)
    reader.counters.parents |= {counter: parent} if parent else {}
    word = re.sub(r"\\[A-Za-z]+|[\W\d]", "", title)
    kind = reader.names.kind(word) or reader.names.kind(name) * (word.lower() not in _THEOREMS)
    reader.macros.own[name] = theorem(name, title, counter)
    reader.macros.kinds[name] = reader.names.given.get(name, kind)
    if reader.macros.kinds[name] in ("question", "part"):
        number = f"\\stepcounter{{{counter}}}\\the{counter}" * counter.isalpha()
        body = tokenise(f"\\@heading{{9}}{{{number}}}{{#1}}", token.place)
        reader.macros.own[name] = replace(reader.macros.own[name], body=tuple(body), end=())
    return []


def _boxed(reader: "Expander", token: Token) -> Tokens:
    name, count, default, options = (reader.stream.word(token) for _ in range(4))
    first = (
        f"[{default}]" if count and (default or re.search(r"(^|,)\s*#1\s*(,|$)", options)) else ""
    )
    start = f"\\begin{{tcolorbox}}[{{{options}}}]"
    tex = f"\\newenvironment{{{name}}}[{count}]{first}{{{start}}}{{\\end{{tcolorbox}}}}"
    return tokenise(tex, token.place, token.depth)


def _titled(reader: "Expander", token: Token) -> Tokens:
    """The title among a box's options."""
    value = r"(\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|[^,{}])+"
    found = re.search(rf"\b(?:frame)?title\s*=({value})", reader.stream.word(token))
    return tokenise(f"\\textbf{{{found[1]}}}\\par ", token.place, token.depth) if found else []


def _package(reader: "Expander", token: Token) -> Tokens:
    options = spell(reader.stream.optional() or [])
    names = re.findall(r"[^\s,]+", reader.stream.word(token))
    if token.text == "\\documentclass":
        reader.in_preamble = True
    if "babel" in names or token.text == "\\documentclass":
        last = options.rpartition(",")[2].strip()
        known = (code for code, pattern in _LANGUAGES.items() if re.match(pattern, last))
        reader.setup.language = next(known, reader.setup.language)
    for name in (name for name in names if name not in reader.setup.packages):
        reader.setup.packages.add(name)
        reader.load(name, token)
    return []


def _for_drawings(reader: "Expander", token: Token) -> Tokens:
    stream = reader.stream
    if token.text == "\\tikzstyle":
        name, _ = stream.word(token), stream.match(r"\s*\+?=?")
        tex = f"\\tikzset{{{name}/.style={{{spell(stream.optional() or [])}}}}}"
    else:
        brackets = stream.optional()
        groups = [stream.word(token) for _ in range(0 if brackets else _DRAWING[token.text[1:]])]
        tex = token.text + "".join(f"{{{one}}}" for one in groups or [spell(brackets or [])])
    if reader.branch:
        names = re.findall(r"(\w[\w -]*?)\s*/\.style", tex) or re.findall(
            r"color(?:let)?\{(\w+)", tex
        )
        reader.setup.switched |= dict.fromkeys(names, reader.branch)
    reader.setup.drawing.append(" ".join(tex.split()))
    return []


def _count(reader: "Expander", token: Token) -> Tokens:
    counters, name = reader.counters, reader.stream.word(token)
    if token.text == "\\newcounter":
        counters.values[name] = 0
        counters.parents |= {name: spell(parent)} if (parent := reader.stream.optional()) else {}
        return []
    value = counters.number(reader.macros.meaning(reader.stream.word(token)))
    if name.startswith("enum"):
        return tokenise(f"\\@count{{{value}}}", token.place, 1) * (token.text == "\\setcounter")
    counters.add(name, value - counters.value(name) * (token.text == "\\setcounter"))
    return []


def _numeral(reader: "Expander", token: Token) -> Tokens:
    value = reader.counters.value(reader.stream.word(token))
    return tokenise(numeral(value, token.text[1:]), token.place, token.depth)


def _new_switch(reader: "Expander", token: Token) -> Tokens:
    name = reader.stream.single(token).text.removeprefix("\\if")
    reader.switches.values[name] = False
    for value in ("true", "false"):
        body = tuple(tokenise(f"\\@set{{{name}}}{{{value}}}", token.place))
        reader.macros.own[f"\\{name}{value}"] = Macro(f"\\{name}{value}", body=body, is_own=False)
    return []


def _set_switch(reader: "Expander", token: Token) -> Tokens:
    name, value = reader.stream.word(token), reader.stream.word(token)
    reader.switches.values[name] = value.lower() == "true"
    if token.depth > 1 and not reader.in_preamble:
        reader.switches.state.add(name)
    return []


def _setting(reader: "Expander", token: Token) -> Tokens:
    setup, stream = reader.setup, reader.stream
    first = stream.word(token)
    match token.text[1:]:
        case "graphicspath":
            setup.picture_folders += re.findall(r"\{([^{}]*)\}", first) or [first]
        case "bibliography":
            setup.bibliographies += [(name.strip(), token.place) for name in first.split(",")]
        case "@furniture":
            reader.notes.leave_out(token.place, "the head or foot of a page", first)
        case "@top":
            text = stream.group(token)
            before = setup.top.get(first, []) if first == "credit" else []
            setup.top[first] = before + tokenise("\\par ", token.place) + text
        case "@verbatim":
            language = re.search(r"language *= *(\w+)", stream.word(token))
            setup.verbatim[first] = language[1] if language else first
        case "@optional":
            setup.optional[first] = bool(stream.word(token))
            if reader.branch:
                reader.macros.hide_by(first, reader.branch)
    return []


def _solution(reader: "Expander", token: Token) -> Tokens:
    sign, text = reader.stream.word(token), reader.stream.group(token)
    return with_role("solution", f"\\{sign}", text, token.place) if text else []


def _hidden(reader: "Expander", token: Token) -> Tokens:
    text = reader.stream.group(token)
    return tokenise("~", token.place) + as_comment(text)


def _global(reader: "Expander", token: Token) -> Tokens:
    reader.macros.is_global = bool(DEFINING.fullmatch(reader.stream.peek()))
    return []


def _command_name(reader: "Expander", token: Token) -> Tokens:
    name = "".join(
        reader.macros.meaning(t.text) for t in reader.stream.until(["\\endcsname"], token)
    )
    return [token._replace(text="\\" + (name.strip() or "relax"))]


def _expand_after(reader: "Expander", token: Token) -> Tokens:
    first = reader.stream.single(token)
    second = reader.stream.accept("\\csname")
    return [first, *(_command_name(reader, second) if second else ())]


DECLARATIONS: dict[str, Callable[["Expander", Token], Tokens]] = {
    "newtheorem": _new_theorem,
    "@boxed": _boxed,
    "@titled": _titled,
    "newif": _new_switch,
    "@set": _set_switch,
    "@solution": _solution,
    "@hidden": _hidden,
    "global": _global,
    "csname": _command_name,
    "expandafter": _expand_after,
    **dict.fromkeys(("documentclass", "usepackage"), _package),
    **dict.fromkeys((*_DRAWING, "tikzstyle"), _for_drawings),
    **dict.fromkeys(("newcounter", "setcounter", "addtocounter"), _count),
    **dict.fromkeys(STYLES, _numeral),
    **dict.fromkeys(
        ("graphicspath", "bibliography", "@furniture", "@top", "@verbatim", "@optional"), _setting
    ),
}
