"""Times batch kernels beside a tuned flood fill and memcpy, and prints a Markdown report."""

import argparse
import os
import statistics
import subprocess
import sys
from pathlib import Path

from reporting import hardware, spread, table

BUILD = Path(__file__).resolve().parents[3] / "build"
Times = dict[str, list[float]]


def objects_table(times: Times) -> str:
    peer = list(map(min, times["flood_by_cells"], times["flood_by_runs"]))
    labels = {
        "flood_by_cells": "Flood fill, cell by cell",
        "flood_by_runs": "Flood fill, run by run",
        "o_g": "The kernel, on boards",
        "o_g_with_packing": "The kernel, packing each grid first",
    }
    rows = []
    for name, label in labels.items():
        ratios = [slow / fast for slow, fast in zip(peer, times[name], strict=True)]
        speed = spread(ratios, 2) if name.startswith("o_g") else ""
        rows.append([label, f"{statistics.median(times[name]):,.0f}", speed])
    return table(["", "ns a grid and mode", "Speed over the faster fill"], rows)


def copies_table(times: Times) -> str:
    rows = [["`memcpy`", f"{statistics.median(times['memcpy']):,.0f}", ""]]
    for name in ("flips", "rotations", "comparison"):
        ratios = [own / copy for own, copy in zip(times[name], times["memcpy"], strict=True)]
        rows.append([name.title(), f"{statistics.median(times[name]):,.0f}", spread(ratios, 2)])
    return table(["", "ns a board", "Time over `memcpy`"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path, help="their demos are the grids")
    parser.add_argument("--repeat", type=int, default=9, metavar="N", help="default: 9")
    parser.add_argument("--batch", type=int, default=200_000, metavar="N", help="default: 200000")
    parser.add_argument("--arcbatt", type=Path, default=BUILD / "arcbatt", metavar="FILE")
    parser.add_argument("--peers", type=Path, default=BUILD / "src/bench/peers", metavar="FILE")
    options = parser.parse_args()
    if not options.peers.is_file():
        parser.error(f"{options.peers} is missing: launch/test builds it")
    if min(options.repeat, options.batch) < 1:
        parser.error("--repeat and --batch are at least 1")
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    words = [options.peers, options.tasks, str(options.repeat), str(options.batch)]
    done = subprocess.run(words, stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        sys.exit(done.returncode)
    lines = map(str.split, done.stdout.splitlines())
    times = {name: list(map(float, numbers)) for name, *numbers in lines}
    parts = [
        "# The kernels beside their peers",
        f"    launch/bench kernels {options.tasks.name} --repeat {options.repeat}",
        f"{hardware(options.arcbatt)}. Times are CPU time."
        " A ratio is the median of the turns, with their range.",
        "## `o_g`",
        "Each demo's input, in all eight modes. The fills and the kernel find the same objects.",
        objects_table(times),
        "## Turning and comparing",
        f"One batch of {options.batch:,} boards. A turn reads a board and writes one, as `memcpy`"
        " does, and a comparison reads two.",
        copies_table(times),
    ]
    print("\n\n".join(parts))


if __name__ == "__main__":
    main()
