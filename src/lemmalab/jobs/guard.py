"""Stop a script from reading a file that its fingerprint does not cover."""

import os
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lemmalab.code.libraries import is_installed
from lemmalab.errors import InputError
from lemmalab.locations import PACKAGE
from lemmalab.store.digests import is_clutter
from lemmalab.store.layout import CACHE

_EVENTS = frozenset({"open", "sqlite3.connect", "os.listdir", "os.scandir"})
_IMPORT_SYSTEM = re.compile("importlib|zipfile|zipimport")
# What libraries read on their own account: the system, fonts, and their settings and caches.
_SYSTEM = re.compile(
    r"/(proc|sys|etc|usr/lib(64)?|usr/share|System|Library)(/|$)|/dev/\w+$"
    r"|.*/\.?(matplotlib|fonts)(/|$)"
)


@contextmanager
def only_reading(declared: Iterable[str]) -> Iterator[None]:
    """Refuse other files. An audit hook cannot be removed, so use this in a job's own process."""
    course = f"{Path.cwd()}/"
    allowed = {os.path.realpath(path) for path in declared}
    scratch = {os.path.realpath(CACHE)}
    # A traceback or `inspect` reads the source of the engine that is running the script.
    engine = (module for name, module in sys.modules.items() if name.startswith("lemmalab."))
    allowed |= {module.__file__ or "" for module in (*engine, sys.modules["__main__"])}
    written: set[str] = set()
    refused: list[InputError] = []
    temporary = os.path.realpath(tempfile.gettempdir())
    active = True

    def is_covered(path: str) -> bool:
        if path in written or is_installed(path):
            return True
        for above in map(str, (path, *Path(path).parents)):
            if above in scratch or (above in allowed and not is_clutter(path[len(above) :])):
                return True
        if f"{path}/".startswith((course, f"{PACKAGE}/")):
            return False
        return bool(_SYSTEM.match(path))

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if not active:
            return
        if event == "tempfile.mkdtemp":
            scratch.add(os.path.realpath(arguments[0]))
        if event not in _EVENTS or isinstance(arguments[0], int) or arguments[0] == ":memory:":
            return
        caller = sys._getframe(1).f_code
        if caller.co_name == "_fill_cache" or (
            str(arguments[0]) in sys.path and _IMPORT_SYSTEM.search(caller.co_filename)
        ):
            return  # Python is looking for a module, or for a library's version
        path = os.path.realpath(os.fsdecode(arguments[0] or "."))
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
            if arguments[2] & (os.O_TRUNC | os.O_EXCL) and path != temporary:
                written.add(path)
        elif event == "open" and Path(path).is_dir():
            return
        elif not is_covered(path) and not ("__pycache__" in path and not Path(path).exists()):
            refused.append(InputError(_advice(path.removeprefix(course))))
            raise refused[-1]

    sys.addaudithook(hook)
    try:
        yield
    finally:
        active = False
    if refused:  # the script caught the error, and went on without the file
        raise refused[0]


def _advice(path: str) -> str:
    if path.endswith((".py", ".pyc")):
        return (
            f"loads {path} in a way that the fingerprint cannot follow: use a plain import "
            "statement, with the module beside the script, in scripts/ or in the course folder"
        )
    return (
        f"reads {path}, which is not declared, so a change to it would go unnoticed: "
        f'read the path that ll.data_file("{path}") returns'
    )
