"""Time and peak memory of the bundled course as `scale` grows.

python benchmarks/scale.py [SCALE ...]
"""

import sys
import tempfile
import time
from pathlib import Path

from builds import new_course
from commands import adopt_workers, call


def measure(course: Path, *options: str) -> tuple[float, float]:
    """Seconds, and the megabytes of the largest process: the scheduler or any job."""
    start = time.perf_counter()
    _, megabytes = call(course, "run", "--cores", "2", "--set", "formats=[html]", *options)
    return time.perf_counter() - start, megabytes


def main() -> None:
    adopt_workers()
    with tempfile.TemporaryDirectory() as scratch:
        course = new_course(Path(scratch, "course"))
        measure(course, "--set", "seed=1")  # all that the scale does not affect
        for scale in sys.argv[1:] or ("1", "10", "100"):
            seconds, megabytes = measure(course, "--set", f"scale={scale}")
            print(f"scale {scale}: {seconds:.1f} s, {megabytes:.0f} MB", flush=True)
        seconds, _ = measure(course, "--set", "scale=10000", "--", "--dry-run")
        print(f"a dry run at scale 10000: {seconds:.1f} s")


if __name__ == "__main__":
    main()
