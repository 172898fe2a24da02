"""Times `arcbatt solve` as one process and on several ranks, and prints a Markdown report.

The budget grows until one process needs --seconds. Times are of whole commands, with mpirun's start
and the output files. The machine must be idle. The status is 1 if the digests differ.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
LEAST_EFFICIENCY = 0.9
FIRST_BUDGET = 2000


@dataclass
class Timing:
    seconds: float
    digest: str
    busy: float


def solve(arguments: argparse.Namespace, budget: int, ranks: int) -> Timing:
    with tempfile.TemporaryDirectory() as scratch:
        # One process goes without mpirun, as a user would run it, which is the harder baseline.
        words = [
            arguments.arcbatt if ranks == 1 else ROOT / "launch/local",
            "solve",
            *arguments.tasks,
        ]
        words += ["--evaluations", budget, "--device", "cpu", "--json", "-o", f"{scratch}/solve.h5"]
        command = [str(word) for word in words]
        settings = {"ARCBATT": str(arguments.arcbatt), "RANKS": str(ranks)}
        start = time.perf_counter()
        done = subprocess.run(command, env=os.environ | settings, stdout=subprocess.PIPE)
        seconds = time.perf_counter() - start
    if done.returncode != 0:
        sys.exit(f"bench ranks: this failed: {shlex.join(command)}")
    report = json.loads(done.stdout)
    work = sum(rank["work_seconds"] for rank in report["ranks"])
    return Timing(seconds, report["digest"], work / (seconds * ranks))


def find_budget(arguments: argparse.Namespace) -> int:
    budget = FIRST_BUDGET
    while (timing := solve(arguments, budget, 1)).seconds < 1.1 * arguments.seconds:
        if budget > 10**9:
            sys.exit("bench ranks: the search ends too soon on these tasks, whatever its budget")
        budget = round(budget * min(1.4 * arguments.seconds / timing.seconds, 5))
    return budget


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", metavar="TASKS", nargs="+", type=Path)
    parser.add_argument("--ranks", type=int, default=2, metavar="N", help="default: 2")
    parser.add_argument("--seconds", type=float, default=10, metavar="S", help="default: 10")
    parser.add_argument("--repeat", type=int, default=3, metavar="N", help="default: 3")
    parser.add_argument("--arcbatt", type=Path, default=ROOT / "build/arcbatt")
    arguments = parser.parse_args()
    if arguments.ranks < 2 or arguments.repeat < 1:
        parser.error("--ranks is at least 2, and --repeat at least 1")
    if not arguments.arcbatt.is_file():
        parser.error(f"{arguments.arcbatt} is missing: launch/quickstart builds it")
    arguments.arcbatt = arguments.arcbatt.resolve()
    return arguments


def main() -> None:
    arguments = parse_arguments()
    budget = find_budget(arguments)
    runs: dict[int, list[Timing]] = {1: [], arguments.ranks: []}
    # In turns, so that a change in the machine's speed meets both.
    for _ in range(arguments.repeat):
        for ranks, timings in runs.items():
            timings.append(solve(arguments, budget, ranks))
    if len({timing.digest for timings in runs.values() for timing in timings}) != 1:
        sys.exit("bench ranks: the digests differ")

    names = " ".join(path.name for path in arguments.tasks)
    print(f"`arcbatt solve {names} --evaluations {budget} -o solve.h5`, with one digest.\n")
    print("| Ranks | Median | Least | Greatest | At work |\n|---:|---:|---:|---:|---:|")
    for ranks, timings in runs.items():
        seconds = [timing.seconds for timing in timings]
        cells = [f"{pick(seconds):.2f} s" for pick in (statistics.median, min, max)]
        busy = statistics.median(timing.busy for timing in timings)
        print(f"| {ranks} | {' | '.join(cells)} | {busy:.0%} |")
    ratios = [one.seconds / many.seconds for one, many in zip(*runs.values(), strict=True)]
    ratio, target = statistics.median(ratios), LEAST_EFFICIENCY * arguments.ranks
    print(
        f"\n{arguments.ranks} ranks are **{ratio:.2f}** times as fast in the median of"
        f" {arguments.repeat} turns ({min(ratios):.2f} to {max(ratios):.2f})."
        f" The target, {target:.1f}, is {'met' if ratio >= target else 'MISSED'}."
    )


if __name__ == "__main__":
    main()
