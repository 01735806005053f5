"""Symbols that TeX's usual fonts lack, such as 𝟙, ✓ and ├, drawn from their outlines.

The outlines are those of the STIX and DejaVu fonts that come with Matplotlib, so a PDF needs no
further font or package, and its LaTeX compiles anywhere.
"""

import re
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_FONTS = ("STIXGeneral", "STIXGeneralItalic", "STIXGeneralBol", "STIXGeneralBolIta", "DejaVuSans")
_TYPEWRITER = 0.525  # the width of a character of code, in ems


def can_draw(character: str) -> bool:
    return _font_of(character) is not None


def glyph_definitions(tex: str) -> str:
    r"""A line for each \glyph that this LaTeX uses."""
    codes = sorted(set(re.findall(r"\\glyph\{([0-9A-F]+)\}", tex)))
    return "".join(_definition(code) for code in codes)


def _definition(code: str) -> str:
    from fontTools.pens.basePen import BasePen

    character = chr(int(code, 16))
    font = _font_of(character)
    glyphs, em = font.getGlyphSet(), font["head"].unitsPerEm
    glyph = glyphs[font.getBestCmap()[ord(character)]]
    path: list[str] = []
    heights = [0.0]

    def step(operator: str, *points: tuple[float, float]) -> None:
        path.extend((*(f"{x:.0f} {y:.0f}" for x, y in points), operator))
        heights.extend(y for _, y in points if not _is_box(character))

    # The pen turns TrueType's curves into the cubic ones of PDF.
    pen = BasePen(glyphs)
    pen._moveTo, pen._lineTo, pen._curveToOne = (partial(step, name) for name in "mlc")
    glyph.draw(pen)
    width = _TYPEWRITER if _is_box(character) else glyph.width / em
    scale = f"{width / max(glyph.width, 1):.6f} 0 0 {1 / em:.6f} 0 0 cm"
    text = character.encode("utf-16-be").hex()
    sizes = f"{{{width:.3f}}}{{{max(heights) / em:.3f}}}{{{abs(min(heights)) / em:.3f}}}"
    return f"\\newglyph{{{code}}}{{{text}}}{sizes}{{{scale} {' '.join(path)}}}\n"


def _is_box(character: str) -> bool:
    return "\u2500" <= character <= "\u259f"


def _font_of(character: str) -> Any:
    fonts = map(_font, ("DejaVuSansMono",) if _is_box(character) else _FONTS)
    return next((font for font in fonts if ord(character) in font.getBestCmap()), None)


@cache
def _font(name: str) -> Any:
    from fontTools.ttLib import TTFont

    # Importing Matplotlib to ask it would take longer than the rest of the sheet.
    package = find_spec("matplotlib")
    assert package and package.origin
    return TTFont(Path(package.origin).parent / f"mpl-data/fonts/ttf/{name}.ttf", lazy=True)
