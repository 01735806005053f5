"""The usual figure of a claim: the measurement against the bound."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lemmalab.claims import arguments
from lemmalab.claims.claim import Array, Claim
from lemmalab.claims.comparison import as_float
from lemmalab.claims.statistics.histograms import groups
from lemmalab.errors import InputError
from lemmalab.outcome.notation import cell, is_array, key_tex, symbol

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_SERIES = 5
_MARKERS = "os^Dv"
_LINE_FROM = 30  # points, beyond which markers would run together
_ERROR_RATE = 0.05
_RATE = "claimed rate"


def draw(claim: Claim, figure: "Figure", x: str | None = None) -> None:
    """Draw a claim's measurements and its bound against the key `x`, on an empty figure.

    The other keys make up to five series. Sampled values get limits that all hold with a chance
    of 95%. With no `x`, each case is a point of measurement against bound.

    >>> import lemmalab as ll
    >>> from matplotlib.figure import Figure
    >>> cases = pd.DataFrame({"n": [4, 5, 6], "square": [16, 25, 36], "power": [16, 32, 64]})
    >>> figure = Figure()
    >>> draw(ll.inequality("c", "s", cases, "square", "<=", "power"), figure, "n")
    >>> figure.axes[0].get_xlabel()
    '$n$'
    """
    if claim.evidence == "symbolic":
        raise InputError("an identity has nothing to draw")
    with np.errstate(all="ignore"):
        assessed = claim.assess(_ERROR_RATE, 1)
    keys, values = assessed.points or (assessed.keys, assessed.values)
    values, axes = _drawable(values), figure.subplots()
    name = _RATE if assessed.points else "claimed" if claim.relation == "==" else "bound"
    if x is not None:
        _against_key(axes, keys, values, x, name)
    elif len(values) <= 8 and keys.map(lambda key: len(str(key)) < 24).all(axis=None):
        _side_by_side(axes, keys, values, name)
    elif values["bound"].nunique() == 1:
        ranks = pd.DataFrame({"case, by size": values["measured"].rank(method="first")})
        _against_key(axes, ranks.fillna(0).astype(int), values, "case, by size", name)
    else:
        _against_bound(axes, values, name)


def draw_curve(curve: pd.DataFrame, figure: "Figure", x: str) -> None:
    """Both sides of a search, along one variable."""
    values = _drawable(curve[["lhs", "rhs"]]).set_axis(["measured", "bound"], axis=1)
    _against_key(figure.subplots(), curve.drop(columns=["lhs", "rhs"]), values, x, "bound")


def _drawable(values: pd.DataFrame) -> pd.DataFrame:
    """Matplotlib's ticks overflow on an axis that comes near the limits of a float."""
    floats = values.map(as_float).astype(float)
    return floats.where((floats == 0) | ((abs(floats) > 1e-200) & (abs(floats) < 1e200)))


def _against_key(axes: "Axes", keys: pd.DataFrame, values: pd.DataFrame, x: str, name: str) -> None:
    positions, others = arguments.floats(keys, x), keys.drop(columns=x)
    fixed = [key for key in others if others[key].nunique() == 1]
    series = list(groups(values.assign(x=positions).sort_values("x"), others.drop(columns=fixed)))
    chosen = np.unique(np.linspace(0, len(series) - 1, min(len(series), _SERIES)).round()).astype(
        int
    )
    shown = [(series[i][0], series[i][1].sort_values("x")) for i in chosen]
    is_log = _is_wide(
        pd.concat(rows[["measured", "bound"]] for _, rows in shown).to_numpy(),
        1 if name == _RATE else 100,
    )
    is_shared = len({tuple(rows["bound"]) for _, rows in shown}) == 1
    for i, (own, rows) in enumerate(shown):
        _measured(axes, rows["x"], rows, is_log, i, _settings(own) or "measured")
        if i == 0 or not is_shared:
            axes.plot(rows["x"], rows["bound"], "--", color="C6" if is_shared else f"C{i}", lw=1.1)
    axes.plot([], [], "--", color="C6", lw=1.1, label=name)
    if is_log and "low" in values and (values["measured"] == 0).any():
        axes.plot([], [], marker=11, ls="", color="C6", label="no hits: upper limit")
    steps = np.diff(np.unique(positions))
    is_geometric = _is_wide(positions, 8) and (positions > 0).all() and steps[-1] > 3 * steps[0]
    axes.set(xscale="log" if is_geometric else "linear", yscale="log" if is_log else "linear")
    seen = values.get("high", values["measured"])
    if (
        is_log and seen[seen > 0].min() > 1e4 * axes.get_ylim()[0]
    ):  # a bound far below all that is seen
        axes.set_ylim(seen[seen > 0].min() / 1e3, 3 * np.nanmax(values.to_numpy()))
    if keys[x].dtype.kind in "iu" and not is_geometric:
        axes.locator_params(axis="x", integer=True)
    given = _settings(others[fixed].iloc[0].to_dict()) if fixed else ""
    left_out = f"{len(shown)} of {len(series)} series" if len(shown) < len(series) else ""
    axes.set_xlabel(", ".join(filter(None, [_label(x), given and f"at {given}", left_out])))
    axes.legend()


def _measured(axes: "Axes", x: Any, rows: pd.DataFrame, is_log: bool, i: int, label: str) -> None:
    y = rows["measured"].where(rows["measured"] > 0) if is_log else rows["measured"]
    style: dict[str, Any] = {"color": f"C{i}", "label": label}
    if len(rows) < _LINE_FROM:
        style |= {"marker": _MARKERS[i], "linestyle": "" if "low" in rows else "-", "lw": 0.8}
    axes.plot(x, y, **style)
    if "low" in rows:
        axes.vlines(x, rows["low"].where(y.notna()), rows["high"], color=f"C{i}", lw=0.8)
        # An event that was never seen has only an upper limit.
        upper = rows["high"].where(y.isna())
        axes.plot(x, upper, marker=11, ls="", color=f"C{i}", alpha=0.6)


def _side_by_side(axes: "Axes", keys: pd.DataFrame, values: pd.DataFrame, name: str) -> None:
    places, is_log = np.arange(len(values)), _is_wide(values[["measured", "bound"]].to_numpy())
    _measured(
        axes,
        places,
        values.assign(low=values.get("low", np.nan), high=values.get("high", np.nan)),
        is_log,
        0,
        "measured",
    )
    axes.hlines(values["bound"], places - 0.35, places + 0.35, "C6", "--", lw=1.1, label=name)
    varying = [key for key in keys if keys[key].nunique() > 1]
    labels = ["\n".join(_value(keys[key][i]) for key in varying) for i in places]
    axes.set_xticks(places, labels, fontsize="small")
    axes.set(xlabel=", ".join(map(_label, map(str, varying))), yscale="log" if is_log else "linear")
    axes.margins(y=0.5)
    axes.legend()


def _against_bound(axes: "Axes", values: pd.DataFrame, name: str) -> None:
    both = values[["measured", "bound"]].to_numpy()
    both = both[np.isfinite(both).all(axis=1)]
    ends = np.sort(both, axis=None)
    scale = "log" if _is_wide(both) and (both > 0).all() else "linear"
    axes.plot(both[:, 1], both[:, 0], "o", label="cases")
    axes.plot(ends, ends, "--", color="C6", lw=1.1, label="equality")
    axes.set(xlabel=name, ylabel="measured", xscale=scale, yscale=scale)
    axes.legend()


def _is_wide(numbers: Array, ratio: float = 100) -> bool:
    """Whether they call for a logarithmic axis."""
    positive = numbers[np.isfinite(numbers) & (numbers > 0)]
    spread = np.quantile(positive, [0.05, 0.95]) if len(positive) else [1, 1]
    return bool(not (numbers < 0).any() and spread[1] >= ratio * spread[0])


def _settings(keys: Mapping[Any, Any]) -> str:
    short = {name: value for name, value in keys.items() if not is_array(value)}
    return ", ".join(f"{_label(name)} = {_value(value)}" for name, value in short.items())


def _label(name: str) -> str:
    return f"${letter}$" if (letter := symbol(name)) else name.replace("_", " ").replace("$", r"\$")


def _value(value: Any) -> str:
    plain = cell(value.item() if isinstance(value, np.generic) else value)
    shown = None if is_array(plain) else key_tex(plain, exact=False)
    return f"${shown}$" if shown else str(plain).replace("$", r"\$")
