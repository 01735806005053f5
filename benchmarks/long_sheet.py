"""A course of one sheet, with as many questions as are wanted."""

import shutil
from pathlib import Path

from lemmalab.locations import BUNDLED

_SCRIPT = r"""import pandas as pd

import lemmalab as ll


def compute(params):
    x = pd.Series([0.5, 1, 2, 4])
    return {"values": pd.DataFrame({"x": x, "twice": 2 * x, "bound": x**2 + 1})}


def claims(tables):
    yield ll.inequality("bound", r"$2x \le x^2 + 1$", tables["values"], "twice", "<=", "bound")


def plot(tables, figure):
    tables["values"].plot(x="x", ax=figure.subplots())
"""
_QUESTION = r"""---
label: LABEL
title: Weighted means, with $k = NUMBER$
points: 2
---
::: given
$a > 0$, $b > 0$ and $k := NUMBER$.
:::

::: question
Let $k = NUMBER$. Show that for all positive $a$ and $b$,
$$2kab \le a^2 + k^2 b^2 , \label{eq:meansNUMBER}$$
and say when the two sides are equal.
:::

::: hint
Move everything to one side, and look for a square.
:::

::: solution
**Idea.** A square is never negative, and the gap between the two sides is a square.

As in [](#PREVIOUS), we subtract the left side of \eqref{eq:meansNUMBER} from the right:
$$
\begin{aligned}
a^2 + k^2 b^2 - 2kab &= (a - NUMBER b)^2 \\
&\ge 0 .
\end{aligned}
$$
The square vanishes only at $a = kb$, so that is the one case of equality. Nothing here needs $a$
and $b$ to be positive, but the usual form does: with $\sqrt{a}$ and $\sqrt{b}$ in their places, it
says that a geometric mean is at most an arithmetic one.
EVIDENCE:::
"""
_EVIDENCE = """
At $x = 2$ the bound is << means.values.bound(x=2) >>.

::: check means.bound
:::

::: figure means
The two sides.
:::
"""


def write_course(folder: Path, questions: int) -> Path:
    """Each has checked steps, an equation and a reference; each tenth has a check and a figure."""
    files = {"scripts/long/means.py": _SCRIPT, "config/config.yaml": "formats: [html]\n"}
    files["report/long/sheet.md"] = "---\ntitle: A long sheet\n---\n"
    files["report/macros.tex"] = (BUNDLED / "report/macros.tex").read_text()
    for number in range(1, questions + 1):
        text = _QUESTION.replace("EVIDENCE", _EVIDENCE * (number % 10 == 0))
        text = text.replace("LABEL", str(number)).replace("PREVIOUS", str(max(number - 1, 1)))
        files[f"report/long/{number}.md"] = text.replace("NUMBER", str(number + 1))
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    shutil.copy(BUNDLED / "Snakefile", folder)
    return folder
