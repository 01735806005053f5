"""`lemmalab check` on small and large inputs: processor time, and peak memory.

python benchmarks/checks.py
"""

import os
import statistics
import tempfile
from pathlib import Path

from commands import call

QUESTION = (
    "---\nlabel: {}\n---\n::: given\n$x > 0$\n:::\n::: question\nWhy?\n:::\n::: solution\n{}:::\n"
)


def write(course: Path, sheet: str, files: int, steps: int) -> list[str]:
    """No two steps are the same. Each is quick to prove, so that what else it costs shows."""
    (course / "report" / sheet).mkdir()
    names = [f"report/{sheet}/{label}.md" for label in range(1, files + 1)]
    for label, name in enumerate(names, 1):
        displays = (f"$$(x + {label})^2 + {step} > x$$\n\n" for step in range(steps))
        (course / name).write_text(QUESTION.format(label, "".join(displays)))
    return names


def main() -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # installed programs have bytecode
    with tempfile.TemporaryDirectory() as scratch:
        call(Path(scratch), "init", "--blank", "course")
        course = Path(scratch, "course")
        many = write(course, "many", 300, 1)
        cases = [
            ("one formula", 1, [r"e^x \ge 1 + x", "--given", r"x \in \R"]),
            ("one file", 1, write(course, "one", 1, 1)),
            ("one file of 300", 1, many[:1]),
            ("30 files", 30, write(course, "few", 30, 1)),
            ("300 files", 300, many),
            ("a file of 100 steps", 100, write(course, "short", 1, 100)),
            ("a file of 1,000 steps", 1000, write(course, "long", 1, 1000)),
        ]
        for name, steps, arguments in cases:
            rounds = [call(course, "check", *arguments) for _ in range(3 if steps < 100 else 1)]
            seconds, megabytes = map(statistics.median, zip(*rounds, strict=True))
            each = f"{1000 * seconds / steps:6.0f} ms a step" * (steps > 1)
            print(f"{name:22}{seconds:7.2f} s{megabytes:5.0f} MB{each}", flush=True)


if __name__ == "__main__":
    main()
