"""Time lemmalab beside its peers, and write results/benchmarks.csv.

python benchmarks/run.py [SUITE ...] [--only REGEX]
"""

import argparse
import csv
import importlib
import multiprocessing
import os
import re
import statistics
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from workload import Job, Prepared, Workload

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


def timed(job: Job | Prepared) -> tuple[float, Any]:
    if isinstance(job, Prepared):
        job.before()
        job = job.run
    time.sleep(0.05)  # JAX's threads go on for a while after it returns, on the same core
    start = time.perf_counter()
    result = job()
    return time.perf_counter() - start, result


def measure(workload: Workload) -> Iterator[tuple[object, ...]]:
    """Check that all compute the same thing, then time them in turn. The medians are compared."""
    ours = {workload.name: workload.ours}
    ours |= {f"{workload.name}, by {way}": job for way, job in workload.ways.items()}
    jobs, times, results = {**ours, **workload.peers}, {}, {}
    for name, job in jobs.items():
        seconds, results[name] = timed(job)
        times[name] = [seconds] * (isinstance(job, Prepared) and job.is_long)
        if name != workload.name and not workload.agree(results[workload.name], results[name]):
            raise SystemExit(f"{workload.name}: lemmalab and {name} disagree")
    for name in [name for name in jobs if not times[name]] * workload.repeats:
        times[name].append(timed(jobs[name])[0])
    medians = {name: statistics.median(own) for name, own in times.items()}
    median = {name: f"{seconds:.4g}" for name, seconds in medians.items()}
    raw = {name: " ".join(f"{seconds:.4g}" for seconds in own) for name, own in times.items()}
    for name in ours:
        if not workload.peers:
            yield name, "", "", "", median[name], "", raw[name], ""
        for peer in workload.peers:
            speedup = round(medians[peer] / medians[name], 3)
            target = (name == workload.name and workload.target) or ""
            yield name, peer, speedup, target, median[name], median[peer], raw[name], raw[peer]


def run_suite(name: str, only: str) -> list[tuple[object, ...]]:
    """In a process of its own, held to its cores before any library counts them."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: CORES[name]])
    rows = []
    for workload in importlib.import_module(name).workloads():
        for row in measure(workload) if re.search(only, workload.name) else ():
            short = "  BELOW TARGET" if row[3] and row[2] < row[3] else ""
            against = f", {row[2]} times as fast as {row[1]} ({row[5]} s)" if row[1] else ""
            print(f"{row[0]}: {row[4]} s{against}{short}", flush=True)
            rows.append(row)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("suites", nargs="*", default=list(CORES), metavar="SUITE")
    parser.add_argument("--only", default="", metavar="REGEX", help="workloads, by their names")
    options = parser.parse_args()
    suites = options.suites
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
                writer.writerows(process.submit(run_suite, name, options.only).result())
            file.flush()


if __name__ == "__main__":
    main()
