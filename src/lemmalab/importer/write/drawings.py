"""A TikZ picture with the styles, colours and libraries that its preamble gave it."""

import re
import textwrap
from collections.abc import Collection, Iterator
from functools import cache
from importlib.resources import files

from lemmalab.documents.maths import commands
from lemmalab.documents.maths.constructs import CONSTRUCTS
from lemmalab.documents.maths.layouts import NAMES
from lemmalab.importer.blocks import Span

_TIKZ = """
    draw node path fill filldraw coordinate foreach clip shade shadedraw pattern matrix graph pic
    useasboundingbox addplot addlegendentry addlegendimage legend closedcycle nextgroupplot arrow ar
    breakforeach def edef xdef gdef let newcommand renewcommand definecolor colorlet usetikzlibrary
    setlength newlength ifnum ifdim ifx ifodd else fi relax the numexpr dimexpr x y n p t textwidth
    linewidth columnwidth textheight baselineskip par centering raggedright raggedleft item
    tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge bfseries itshape em
    sffamily ttfamily rmfamily scshape normalfont selectfont fontsize sc sl text mbox makebox parbox
    scalebox rotatebox resizebox shortstack limits nolimits right middle end hline tick string rule
    textbullet textdegree textbackslash global expandafter textsuperscript fbox""".split()  # noqa: SIM905
_KNOWN = {f"\\{name}" for name in _TIKZ}.union(
    commands.SYMBOLS,
    commands.SPACES,
    commands.STYLES,
    commands.ARGUMENTS,
    commands.TEXT_STYLES,
    CONSTRUCTS,
    commands.FRACTIONS,
) - {"\\ref", "\\eqref", "\\cancel"}
_ENVIRONMENTS = r"tikz(?:picture|cd)|scope|\w*axis|groupplot|pgf\w+|tabular|minipage|itemize|center"
_ENVIRONMENTS += rf"|(?:{'|'.join(NAMES)})\*?"
_FILES = re.compile(r"\b(?:table|file|graphics)\s*(?:\[[^\]]*\])?\s*\{[^\s{}]+\.\w+\}|gnuplot")
_OPTIONS = re.compile(
    r"(?:\bnode|\bedge|\\draw|\\path|\\fill\w*|\{tikzpicture\}|\{scope\})\s*(?:\([^()]*\)\s*)?"
    r"\[([^\[\]$]*)\]"
)
_LIBRARIES = re.compile(
    r"(?:3d|angles|arrows|automata|babel|backgrounds|bending|calc|cd|chains|circuits|decorations|er"
    r"|fadings|fit|graphs|intersections|math|matrix|mindmap|patterns|petri|plotmarks|positioning"
    r"|quotes|scopes|shadings|shadows|shapes|snakes|spy|through|topaths|trees|pgfplots)(?:\.[\w.]+)?"
    r"|colormaps|fillbetween|groupplots|patchplots|polar|statistics"
)
_LOCAL = re.compile(
    r"\\(?:[gex]?def|let|(?:re)?newcommand|newlength|pgf\w+)\*?\s*\{?(\\[A-Za-z]+)"
    r"|\\foreach([^{]*?)\bin\b|(\\[A-Za-z]+) *=|(?:as|variable *=|count *=) *(\\[A-Za-z]+)"
)


def drawing(span: Span, setup: list[str], macros: Collection[str]) -> tuple[str, str]:
    """The text for a fence; and why it would not compile, if that can be seen."""
    first, _, rest = span.text.expandtabs(4).partition("\n")
    lines = [line.rstrip() for line in textwrap.dedent(rest).split("\n") if line.strip()]
    picture = "\n".join([first.rstrip(), *lines])
    if picture.startswith("\\begin{tikzcd}"):
        picture = f"\\begin{{tikzpicture}}\\node{{{picture}}};\\end{{tikzpicture}}"
        setup = [*setup, "\\usetikzlibrary{cd}"]
    text = "\n".join([*_needed(setup, picture + "".join(span.macros.values())), picture])
    whole = text + "".join(span.macros.values())
    own = {
        name
        for found in _LOCAL.findall(whole)
        for name in re.findall(r"\\[A-Za-z]+", "".join(found))
    }
    for name in re.findall(r"\\begin\{([^}]*)\}", whole):
        if not re.fullmatch(_ENVIRONMENTS, name):
            return picture, f"a drawing has only TikZ and pgfplots, and not {name}"
    for name in re.findall(r"\\[A-Za-z]+|\\.", text):
        is_known = name in _KNOWN or name in own or name in macros or not name[1].isalpha()
        if not (is_known or name.startswith(("\\pgf", "\\tikz", "\\usepgf"))):
            return picture, f"a drawing has only TikZ and pgfplots, and not {name}"
    if _FILES.search(text) or "remember picture" in text:
        return picture, "a drawing cannot use other files or its page"
    for style in _unknown_styles(text):
        return picture, f"the style or colour '{style}' is not defined in what could be read"
    return text, ""


def _unknown_styles(text: str) -> Iterator[str]:
    """Options with no value, such as a library that is not at hand would define."""
    defined = re.findall(
        r"([\w -]+?)\s*/\.|(?:tikzstyle|color|colorlet|shape)\s*\{([^{}]*)\}", text
    )
    known = _words() | set(re.findall(r"\w+", " ".join(name for pair in defined for name in pair)))
    for options in _OPTIONS.findall(text):
        for option in re.sub(r"\{[^{}]*\}", "", options).split(","):
            if re.fullmatch(r"[A-Za-z\s]{2,}", option) and not known.issuperset(option.split()):
                yield option.strip()


@cache
def _words() -> set[str]:
    """Those in the names of the styles, shapes and colours of TikZ and its libraries."""
    return set((files(__package__) / "tikz.txt").read_text(encoding="utf-8").split())


def _needed(setup: list[str], picture: str) -> list[str]:
    """In their order: those that set something for all pictures, or define a name in this."""
    kept: set[int] = set()
    text = picture
    while True:
        more = {at for at, line in enumerate(setup) if at not in kept and _is_needed(line, text)}
        if not more:
            return list(dict.fromkeys(filter(None, (_usable(setup[at]) for at in sorted(kept)))))
        kept |= more
        text += "".join(setup[at] for at in more)


def _is_needed(line: str, text: str) -> bool:
    command, _, rest = line.partition("{")
    if "pgfplots" in command and "axis}" not in text:
        return False
    if "library" in command or "layer" in command or command == "\\pgfkeys":
        return "pgfonlayer" in text or "layer" not in command
    if command in ("\\tikzset", "\\pgfplotsset"):
        names = re.findall(r"([\w -]+?)\s*/\.", rest)
        is_general = not names or any(name.strip().startswith("every") for name in names)
        return "external" not in rest and (
            is_general or any(_has(text, name.strip()) for name in names)
        )
    name = rest.partition("}")[0]
    return _has(text, name) and name not in _KNOWN


def _has(text: str, name: str) -> bool:
    return bool(
        re.search(rf"(?<![A-Za-z]){re.escape(name)}(?![A-Za-z])", text)
        or (name[:1] == "\\" and name in text)
    )


def _usable(line: str) -> str:
    command, _, rest = line.partition("{")
    if "library" not in command:
        return line
    names = [name for name in re.findall(r"[\w.]+", rest) if _LIBRARIES.fullmatch(name)]
    return f"{command}{{{', '.join(names)}}}" if names else ""
