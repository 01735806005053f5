"""A process that imports the libraries and sets them up, and is forked for each worker.

Imports cost a second or two and a fork a few milliseconds. Each worker's socket comes over stdin,
and on it a line with the modules that the worker needs.
"""

import contextlib
import gc
import importlib
import io
import os
import socket
import sys
from collections.abc import Callable, Iterable

from lemmalab.build.workers.worker import serve
from lemmalab.experiment import loader


def main() -> None:
    os.dup2(2, 1)
    sys.set_int_max_str_digits(0)  # an exact fraction in a table can be very long
    gc.disable()  # what is imported here stays, and collecting would copy it into every fork
    control = socket.socket(fileno=os.dup(0))
    with loader.from_source(), contextlib.suppress(EOFError, ConnectionError):
        while received := socket.recv_fds(control, 1, 1)[1]:
            with os.fdopen(received[0], "rb", buffering=0) as connection:
                _preload(connection.readline().decode().split())
                if os.fork() == 0:
                    control.close()
                    os.dup2(connection.fileno(), 0)
                    connection.close()
                    serve()
                    break
    os._exit(0)


def _preload(modules: Iterable[str]) -> None:
    for name in sorted(modules):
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
    figure.subplots().loglog([1, 2], label=r"a $\delta^2$")
    figure.legend()
    for kind in ("svg", "pdf"):
        figure.savefig(io.BytesIO(), format=kind)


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

if __name__ == "__main__":
    main()
