"""Time lemmalab beside its peers, and write results/benchmarks.csv.

python benchmarks/run.py [SUITE ...]
"""

import csv
import importlib
import multiprocessing
import os
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from workload import Workload

CORES = {"builds": 2, "sgd": 1, "sampling": 1, "flows": 1}
OUTPUT = Path("results/benchmarks.csv")
COLUMNS = (
    "workload",
    "peer",
    "speedup",
    "target",
    "seconds",
    "peer_seconds",
    "times",
    "peer_times",
)


def timed(job: Callable[[], Any]) -> float:
    time.sleep(0.05)  # JAX's threads go on for a while after it returns, on the same core
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def measure(workload: Workload) -> Iterator[tuple[object, ...]]:
    """Check that all compute the same thing, then time them in turn. The medians are compared."""
    result = workload.ours()
    for name, peer in workload.peers.items():
        if not workload.agree(result, peer()):
            raise SystemExit(f"{workload.name}: lemmalab and {name} disagree")
    jobs = [workload.ours, *workload.peers.values()]
    rounds = [[timed(job) for job in jobs] for _ in range(workload.repeats)]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    raw = [" ".join(f"{t:.4g}" for t in times) for times in zip(*rounds, strict=True)]
    ours = f"{medians[0]:.4g}"
    if not workload.peers:
        yield workload.name, "", "", "", ours, "", raw[0], ""
    for name, median, times in zip(workload.peers, medians[1:], raw[1:], strict=True):
        speedup, target = round(median / medians[0], 3), workload.target or ""
        yield workload.name, name, speedup, target, ours, f"{median:.4g}", raw[0], times


def run_suite(name: str) -> list[tuple[object, ...]]:
    """In a process of its own, held to its cores before any library counts them."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: CORES[name]])
    rows = []
    for workload in importlib.import_module(name).workloads():
        for row in measure(workload):
            short = "  BELOW TARGET" if row[3] and row[2] < row[3] else ""
            against = f", {row[2]} times as fast as {row[1]}" if row[1] else ""
            print(f"{row[0]}: {row[4]} s{against}{short}", flush=True)
            rows.append(row)
    return rows


def main() -> None:
    suites = sys.argv[1:] or list(CORES)
    if unknown := set(suites) - set(CORES):
        sys.exit(f"no suite {', '.join(unknown)}: choose from {', '.join(CORES)}")
    # Installed programs have bytecode, and imports take three times as long without it.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    OUTPUT.parent.mkdir(exist_ok=True)
    with OUTPUT.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        for name in suites:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                writer.writerows(process.submit(run_suite, name).result())
            file.flush()


if __name__ == "__main__":
    main()
