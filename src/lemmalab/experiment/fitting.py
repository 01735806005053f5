"""Make a figure whole and small: nothing cut off or overlapping, and dense data as pixels.

Constrained layout would do the first, at five times the cost. Most figures fit their margins, so
each is measured once, and only one that does not is changed.
"""

import io
import warnings
from itertools import combinations

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.collections import Collection, QuadMesh
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.transforms import Bbox

RASTER_DPI = 200
_MAX_SHAPES = 3000  # in one panel; each adds about 100 bytes to a page
_POINTS_A_SHAPE = 8  # of a curve, which cost as much as one marker
_PAD = 0.03  # inches, which covers the difference between the SVG's and the PDF's text
_GROWTH = (1, 1.25, 1.25, 1.25)  # of a figure whose panels still overlap


def rasterise_dense(figure: Figure) -> None:
    """Axes and text stay sharp. This comes after `fit`, which gives a surface its faces."""
    for axes in figure.axes:
        data: list[Artist] = [*axes.collections, *axes.lines, *axes.patches]
        if sum(map(_shapes, data)) > _MAX_SHAPES:
            for artist in data:
                artist.set_rasterized(True)


def fit(figure: Figure) -> Bbox | None:
    """Part the panels. Returns the area to save, in inches, if anything lies outside the figure."""
    dpi = figure.dpi
    figure.dpi = 72  # as the SVG has it
    renderer = RendererSVG(*figure.bbox.size, io.StringIO())  # type: ignore[no-untyped-call]
    if figure.get_layout_engine() or any(axes.name == "3d" for axes in figure.axes):
        figure.draw_without_rendering()  # their labels have no place before
    for growth in _GROWTH if not figure.get_layout_engine() else ():
        if not _overlaps(figure, renderer):
            break
        figure.set_size_inches(figure.get_size_inches() * growth)
        with warnings.catch_warnings(action="ignore"):  # that it failed, which is seen above
            figure.tight_layout(pad=0.4)
        figure.set_layout_engine(None)
    drawn, whole = figure.get_tightbbox(renderer), figure.bbox_inches.frozen()
    figure.dpi = dpi
    is_inside = whole.contains(*drawn.min) and whole.contains(*drawn.max)
    return None if is_inside else Bbox.union([whole, drawn.padded(_PAD)])


def _overlaps(figure: Figure, renderer: RendererBase) -> bool:
    """Whether the labels of a panel, or a title over all of them, reach into another panel's."""
    # Twins share a place, and an inset is part of its panel.
    panels: dict[object, list[Artist]] = {}
    for axes in (axes for axes in figure.axes if axes.get_subplotspec()):
        panels.setdefault(axes.get_position().bounds, []).append(axes)
    panels |= {text: [text] for text in figure.texts if text.get_text() in _titles(figure)}
    if len(panels) < 2:
        return False
    drawn = (
        [box for one in same if (box := one.get_tightbbox(renderer))] for same in panels.values()
    )
    boxes = [Bbox.union(some).padded(-1) for some in drawn if some]
    return any(one.overlaps(other) for one, other in combinations(boxes, 2))


def _titles(figure: Figure) -> set[str]:
    return {figure.get_suptitle(), figure.get_supxlabel(), figure.get_supylabel()} - {""}


def _shapes(artist: Artist) -> float:
    if isinstance(artist, QuadMesh):
        return np.size(artist.get_coordinates()) / 2
    if isinstance(artist, Line2D):
        has_markers = str(artist.get_marker()).strip().lower() not in ("none", "")
        return len(artist.get_path()) / (1 if has_markers else _POINTS_A_SHAPE)
    if isinstance(artist, Collection):
        paths = artist.get_paths()
        return (
            max(np.size(artist.get_offsets()) / 2, len(paths))
            + sum(map(len, paths)) / _POINTS_A_SHAPE
        )
    return 1 + len(artist.get_path()) / _POINTS_A_SHAPE if isinstance(artist, Patch) else 0
