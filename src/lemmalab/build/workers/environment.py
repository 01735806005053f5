"""The environment variables of a job: the same for everyone, but for where things are installed."""

import os
import re
from pathlib import Path

from lemmalab.results.layout import SCRIPTS

_PLACES = re.compile(
    r"HOME|PATH|TMPDIR|PYTHON(HOME|USERBASE|NOUSERSITE|PYCACHEPREFIX)|(DY)?LD_\w+|XDG_\w+_HOME"
    r"|NUMBA_CACHE_DIR|CUDA_(HOME|VISIBLE_DEVICES)|TEX\w+"
)
_THREADS = ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "NUMBA_NUM", "VECLIB_MAXIMUM")
_FIXED = {
    # glibc then reuses the memory of NumPy's temporaries, and does not fault it in again each time.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(128 << 20),
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONUNBUFFERED": "1",
    "MPLBACKEND": "agg",
    "TZ": "UTC",
}


def processor() -> dict[str, str]:
    """Those that make a library compute as on another processor. Every fingerprint has them."""
    names = ("NUMBA_CPU_NAME", "OPENBLAS_CORETYPE", "NPY_DISABLE_CPU_FEATURES")
    return {name: os.environ[name] for name in names if name in os.environ}


def user_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")


def of_worker(threads: int) -> dict[str, str]:
    found = {name: value for name, value in os.environ.items() if _PLACES.fullmatch(name)}
    folders = map(Path, filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)))
    own = (Path.cwd(), SCRIPTS.absolute())  # a job has its own copy of the course's modules
    others = (str(f.absolute()) for f in folders if f.absolute() not in own)
    counts = {f"{name}_THREADS": str(threads) for name in _THREADS}
    found["PYTHONPATH"] = os.pathsep.join(others)
    found["MPLCONFIGDIR"] = str(
        user_cache() / "lemmalab"
    )  # its list of fonts, and no user's styles
    return found | processor() | counts | _FIXED
