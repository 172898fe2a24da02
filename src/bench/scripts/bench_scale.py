"""Replays a job's recorded task times through the scheduler on simulated ranks, as Markdown.

RESULTS is the HDF5 file of `run` or `solve`, made by one process. It needs h5py, and the program
`replay`, which launch/test builds.
"""

import argparse
import json
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import h5py

# The simulated cluster. These are assumed, not measured.
LATENCY = 500e-6  # Half of the longest time between a rank's polls.
CHUNK_SECONDS = 30e-6
BYTE_SECONDS = 1e-9

# Sizes between ranks.
RECORD_BYTES = 96
ATTEMPT_BYTES = 36
CELL_BYTES = 8
PROGRAMS_BYTES = 8192  # A task's best programs, with their answers.


@dataclass
class Unit:
    cost: int
    evaluations: int
    seconds: float
    order_bytes: int
    result_bytes: int


@dataclass
class Round:
    units: list[Unit]
    reserve: bool


def battery_estimates(file: h5py.File, every_demo: bool) -> list[tuple[int, int]]:
    """For each task, the cells and the number of the grids that most attempts run on."""
    estimates = [(0, 0)] * len(file["tasks"])
    for grid in file["grids"][:]:
        if grid["role"] == b"demo_input" and (every_demo or grid["pair"] == 0):
            cells, grids = estimates[grid["task"]]
            estimates[grid["task"]] = cells + int(grid["height"]) * int(grid["width"]), grids + 1
    return estimates


def rounds_of_run(file: h5py.File, more_work: int) -> list[Round]:
    every_demo = len(file["matrix"]) > 0
    kept = [0] * len(file["tasks"])
    # With --keep-attempts, a larger battery leaves no more rows.
    is_trimmed = len(file["attempts"]) < file["tasks"]["attempts"].sum()
    for task in file["attempts"]["task"].tolist():
        kept[task] += 1 if is_trimmed else more_work
    solvers = len(file["solvers"]) * more_work
    units = []
    estimates = battery_estimates(file, every_demo)
    for task, attempts, (cells, grids) in zip(file["tasks"][:], kept, estimates, strict=True):
        size = RECORD_BYTES + attempts * (ATTEMPT_BYTES + every_demo * grids * CELL_BYTES)
        units.append(Unit(cells, solvers * grids, float(task["seconds"]) * more_work, 4, size))
    return [Round(units, reserve=True)]


def rounds_of_solve(file: h5py.File, more_work: int) -> list[Round]:
    """The rounds of search. The timeline has their units in the order in which they were dealt."""
    work = [row for row in file["timeline"][:] if row["phase"] == b"work"]
    rounds: list[Any] = []
    for count in file["rounds"]["tasks"][:0:-1].tolist():
        work, own = work[:-count], work[-count:]
        if len(own) != count or any(row["tasks"] != 1 for row in own):
            sys.exit("bench scale: the timeline has joined some units: record fewer tasks")
        times = [float(row["busy_seconds"]) * more_work for row in own]
        # The forecasts were not recorded. These have their order, right or wrong.
        costs = sorted((round(seconds * 1e6) for seconds in times), reverse=True)
        units = [
            Unit(cost, cost // 2, seconds, PROGRAMS_BYTES, PROGRAMS_BYTES)
            for cost, seconds in zip(costs, times, strict=True)
        ]
        rounds.insert(0, Round(units, reserve=False))
    return rounds


def simulate(replay: Path, rounds: list[Round], ranks: int) -> dict[str, Any]:
    lines = [f"{ranks} {LATENCY} {CHUNK_SECONDS} {BYTE_SECONDS}"]
    for each in rounds:
        lines.append(f"{len(each.units)} {int(each.reserve)}")
        lines += [" ".join(map(str, vars(unit).values())) for unit in each.units]
    text = subprocess.check_output([replay], input="\n".join(lines), text=True)
    outcome: dict[str, Any] = json.loads(text)
    return outcome


def first_limit(outcome: dict[str, Any], efficiency: float) -> str:
    if efficiency >= 0.9:
        return "None"
    seconds, limit = max(
        (outcome["longest_units"], "The longest task"), (outcome["serving"], "**Rank 0**")
    )
    return limit if seconds > outcome["seconds"] / 2 else "An uneven finish"


def cells_of(outcome: dict[str, Any], ranks: int) -> list[str]:
    seconds = outcome["seconds"]
    efficiency = outcome["work"] / (seconds * ranks)
    return [
        f"{ranks:,}",
        f"{seconds:,.2f} s",
        f"{efficiency:.0%}",
        f"{outcome['serving'] / seconds:.1%}",
        f"{outcome['messages'] / seconds:,.0f}",
        f"{outcome['result_bytes'] / 1e6:,.0f} MB",
        first_limit(outcome, efficiency),
    ]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", metavar="RESULTS", type=Path)
    parser.add_argument("--ranks", type=int, nargs="+", default=[64, 1024], metavar="N")
    parser.add_argument(
        "--copies", type=int, nargs="+", default=[1, 25], metavar="N", help="of each task"
    )
    parser.add_argument(
        "--more-work", type=int, default=1, metavar="N", help="multiplies the battery or the budget"
    )
    default = Path(__file__).resolve().parents[3] / "build/src/bench/replay"
    parser.add_argument("--replay", type=Path, default=default, metavar="FILE")
    arguments = parser.parse_args()
    for path in (arguments.results, arguments.replay):
        if not path.is_file():
            parser.error(f"{path} is missing")
    if min(*arguments.ranks, *arguments.copies, arguments.more_work) < 1:
        parser.error("--ranks, --copies and --more-work are at least 1")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    with h5py.File(arguments.results) as file:
        read = {"run": rounds_of_run, "solve": rounds_of_solve}.get(file.attrs["kind"])
        if not read or len(file["ranks"]) != 1:
            sys.exit("bench scale: RESULTS must come from `run` or `solve`, on one process")
        rounds = read(file, arguments.more_work)
        tasks = len(file["tasks"])
    if not rounds:
        sys.exit("bench scale: the job had no round of search")
    print("| Tasks | Simulated ranks | Time | Efficiency | Rank 0 busy | Messages a second", end="")
    print(" | Results | First limit |\n" + "|---:" * 7 + "|---|")
    for copies in arguments.copies:
        grown = [
            replace(each, units=[unit for unit in each.units for _ in range(copies)])
            for each in rounds
        ]
        for ranks in arguments.ranks:
            cells = cells_of(simulate(arguments.replay, grown, ranks), ranks)
            print(f"| {tasks * copies:,} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
