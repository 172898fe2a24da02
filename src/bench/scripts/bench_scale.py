"""Replays a job's recorded units through the real planners on simulated ranks, as Markdown.

JOURNAL is that of a finished `run` of up to a million attempts, or of a `solve` with rounds of
2.5M evaluations or more. It needs the program `replay`, which launch/test builds.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

# The simulated cluster. These are assumed, not measured.
LATENCY = 500e-6  # Half of the longest time between a rank's polls.
CHUNK_SECONDS = 30e-6
BYTE_SECONDS = 1e-9

HEADINGS = ["Simulated ranks", "Time", "Efficiency", "Rank 0 busy", "Chunks", "Results", "Held"]


def cells_for(arguments: argparse.Namespace, ranks: int) -> list[str]:
    job = [arguments.journal, arguments.tasks, arguments.size]
    words = [arguments.replay.resolve(), *job, ranks, LATENCY, CHUNK_SECONDS, BYTE_SECONDS]
    done = subprocess.run([str(word) for word in words], stdout=subprocess.PIPE)
    if done.returncode != 0:
        sys.exit(done.returncode)
    outcome = json.loads(done.stdout)
    seconds = outcome["seconds"]
    return [
        f"{ranks:,}",
        f"{seconds:,.2f} s",
        f"{outcome['useful'] / (seconds * ranks):.0%}",
        f"{outcome['serving'] / seconds:.1%}",
        f"{outcome['chunks']:,}",
        f"{outcome['result_bytes'] / 1e6:,.0f} MB",
        f"{outcome['held_bytes'] / 1e6:,.0f} MB",
    ]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("journal", metavar="JOURNAL", type=Path)
    parser.add_argument("--tasks", type=int, required=True, metavar="N", help="in the larger job")
    parser.add_argument(
        "--size",
        type=int,
        required=True,
        metavar="N",
        help="for `run` the copies of the battery, and for `solve` the seconds a task",
    )
    parser.add_argument("--ranks", type=int, nargs="+", default=[64, 1024], metavar="N")
    default = Path(__file__).resolve().parents[3] / "build/src/bench/replay"
    parser.add_argument("--replay", type=Path, default=default, metavar="FILE")
    arguments = parser.parse_args()
    for path in (arguments.journal, arguments.replay):
        if not path.is_file():
            parser.error(f"{path} is missing")
    if min(*arguments.ranks, arguments.tasks, arguments.size) < 1:
        parser.error("--ranks, --tasks and --size are at least 1")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    rows = [cells_for(arguments, ranks) for ranks in arguments.ranks]
    for cells in [HEADINGS, ["---:"] * len(HEADINGS), *rows]:
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
