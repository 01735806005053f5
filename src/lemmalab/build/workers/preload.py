"""What a worker imports and sets up once, so that its forks need not."""

import contextlib
import gc
import importlib
import io
import sys
from collections.abc import Callable, Iterable

from lemmalab.experiment.libraries import QUIET


def preload(modules: Iterable[str]) -> None:
    for name in sorted(modules):
        if name.partition(".")[0] not in QUIET:
            continue
        # A name may be a function's, or misspelt: then the task's own import reports it.
        with contextlib.suppress(Exception):
            for warm_up in (_WARM_UPS.pop(key, None) for key in (name, name.partition(".")[0])):
                if warm_up:
                    warm_up()
            if name not in sys.modules:
                importlib.import_module(name)
    gc.freeze()


def _figures() -> None:
    from matplotlib.figure import Figure

    figure = Figure()
    figure.text(0, 0, r"a $\delta^2$")
    figure.savefig(io.BytesIO(), format="svg")
    import matplotlib.backends.backend_pdf  # noqa: F401


def _kernels() -> None:
    from numba.core.registry import cpu_target

    cpu_target.target_context.refresh()


def _algebra() -> None:
    import sympy

    sympy.simplify(sympy.Symbol("warm") ** 2 + 1)


# By the module whose import calls for each.
_WARM_UPS: dict[str, Callable[[], None]] = {
    "lemmalab.build.stages.figures": _figures,
    "numba": _kernels,
    "sympy": _algebra,
}
