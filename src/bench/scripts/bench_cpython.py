"""Times arc-dsl's solvers in arcbatt and in CPython, on one core, and prints a Markdown report."""

import argparse
import re
import statistics
import sys
from pathlib import Path
from typing import Any

from beside_cpython import Bench, Process, parse_arguments, pinned_bench
from reporting import duration, spread, table

EXECUTORS = {"auto": "default", "interpreter": "`--executor interpreter`"}
STRIDE = 12
BATTERY_SOLVERS = 32
BATTERY_TASKS = 100

Seconds = dict[str, float]  # By task.


def mean_time(turns: list[Seconds], tasks: list[str]) -> str:
    means = [statistics.geometric_mean(turn[task] for task in tasks) for turn in turns]
    return duration(statistics.median(means))


def ratio_cells(python: list[Seconds], engine: list[Seconds], tasks: list[str]) -> list[str]:
    turns = [
        {task: slow[task] / fast[task] for task in tasks}
        for slow, fast in zip(python, engine, strict=True)
    ]
    ratios = {task: statistics.median(turn[task] for turn in turns) for task in tasks}
    ranked = sorted(ratios, key=ratios.__getitem__)
    return [
        mean_time(engine, tasks),
        spread([statistics.geometric_mean(turn.values()) for turn in turns]),
        f"{statistics.median(ratios.values()):,.1f}",
        *(f"{ratios[task]:,.1f} ({task})" for task in (ranked[0], ranked[-1])),
    ]


def tapes_text(report: dict[str, Any]) -> str:
    lowered = report["lowering"]["lowered"]
    solvers = lowered + sum(report["lowering"]["refused"].values())
    on_tapes = report["statistics"]["cpu_tape_evaluations"]
    share = on_tapes / (on_tapes + report["statistics"]["interpreted_evaluations"])
    return (
        f"{lowered} of {solvers} solvers lower to tapes, and {share:.1%} of all evaluations finish"
        f" there.\nLowering them all took {duration(report['statistics']['lowering_seconds'])}."
    )


def own_tasks(bench: Bench) -> list[str]:
    solvers = bench.checkout / "solvers.py"
    sides = {f"arcbatt, {label}": (bench, name) for name, label in EXECUTORS.items()}
    if release := bench.of_release():
        sides[f"release {release.version()}"] = (release, "auto")
    checks: dict[str, list[dict[str, Any]]] = {label: [] for label in sides}
    python = []
    # In turns: arcbatt's side is over in a moment, so one turn meets only one state of the machine.
    for _ in range(bench.repeats):
        for label, (side, executor) in sides.items():
            options = ["--repeat", bench.repeats, "--executor", executor]
            checks[label].append(side.engine("check", solvers, *options).report)
        python.append(bench.cpython("own", solvers, bench.repeats).report)
    # The time of a wrong answer says nothing.
    failed = {task for turn in python for task, seconds in turn.items() if seconds is None}
    failed.update(*(report["failed"] for reports in checks.values() for report in reports))
    tasks = [task for task in python[0] if task not in failed]
    if not tasks:
        sys.exit("bench cpython: no solver passes its own task in both CPython and arcbatt")
    rows = [["CPython", mean_time(python, tasks), "", "", "", ""]]
    for label, reports in checks.items():
        engine = [report["solver_seconds"] for report in reports]
        rows.append([label, *ratio_cells(python, engine, tasks)])
    left_out = f"\nLeft out, as failing in either: {', '.join(sorted(failed))}." if failed else ""
    return [
        "## Each solver on its own task",
        f"{len(tasks)} solvers, each on every pair, best of {bench.repeats} in each of"
        f" {bench.repeats} turns. Neither side counts loading, compiling or lowering.\nA ratio is"
        " CPython's time over arcbatt's for one solver, and means are geometric. A figure is the"
        f" median of the turns.{left_out}",
        table(["", "Mean time", "Mean ratio", "Median", "Least", "Greatest"], rows),
        tapes_text(checks["arcbatt, default"][0]),
    ]


def instruction_sets(bench: Bench) -> list[str]:
    def check(isa: str) -> dict[str, Any]:
        options = ["--repeat", bench.repeats, "--isa", isa]
        return bench.engine("check", bench.checkout / "solvers.py", *options).report

    def mean_seconds(isa: str) -> float:
        return statistics.geometric_mean(check(isa)["solver_seconds"].values())

    if check("auto")["isa"] != "avx512":
        return ["AVX2 beside AVX-512 was not measured: this processor has no AVX-512."]
    ratios = [mean_seconds("avx2") / mean_seconds("avx512") for _ in range(bench.repeats)]
    return [f"On AVX2 the mean time is {spread(ratios, 2)} times that on AVX-512, run in turns."]


def write_battery(bench: Bench) -> Path:
    """The checkout's solvers.py without the solvers that the battery leaves out."""
    # Parsing it would triple this process's memory, below which no child's can be measured.
    parts = re.split(rb"(?m)^(?=def )", (bench.checkout / "solvers.py").read_bytes())
    solvers = [part for part in parts if part.startswith(b"def solve_")]
    left_out = set(solvers) - set(solvers[::STRIDE][:BATTERY_SOLVERS])
    path = bench.scratch / "battery.py"
    path.write_bytes(b"".join(part for part in parts if part not in left_out))
    return path


def process_cells(processes: list[Process]) -> list[str]:
    seconds = [process.seconds for process in processes]
    return [
        f"{processes[0].report['evaluations']:,}",
        f"{processes[0].report['fitted']:,}",
        *(duration(pick(seconds)) for pick in (statistics.median, min, max)),
        f"{max(process.peak_bytes for process in processes) / 1e6:.0f} MB",
    ]


def milliseconds_outside_solvers(process: Process) -> float:
    spent = process.report["ranks"][0]["statistics"]
    inside = sum(spent[f"{part}_seconds"] for part in ("tape", "interpreter", "kernel"))
    return 1e3 * (process.seconds - inside)


def whole_processes(bench: Bench) -> list[str]:
    solvers = write_battery(bench)
    options = ["-c", BATTERY_TASKS, "--all", "-o", bench.scratch / "run.h5"]
    python, engine = [], []
    # In turns, so that a change in the machine's load meets both.
    for _ in range(bench.repeats):
        python.append(bench.cpython("battery", solvers, BATTERY_TASKS))
        engine.append(bench.engine("run", solvers, *options))
    ratios = [slow.seconds / fast.seconds for slow, fast in zip(python, engine, strict=True)]
    report = engine[0].report
    return [
        "## A battery, as whole processes",
        f"Every {STRIDE}th solver ({report['solvers']} of them) on the demos of the first"
        f" {report['tasks']} tasks, run in turns, {bench.repeats} each.\narcbatt also answers"
        " the test inputs where a solver fits, and writes the HDF5 file.",
        table(
            ["", "Evaluations", "Tasks fitted", "Median", "Least", "Greatest", "Peak memory"],
            [
                ["A plain CPython loop", *process_cells(python)],
                [f"`arcbatt run -c {BATTERY_TASKS} --all -o run.h5`", *process_cells(engine)],
            ],
        ),
        f"In the median turn arcbatt is {spread(ratios)} times as fast, and spends"
        f" {spread(list(map(milliseconds_outside_solvers, engine)))} ms outside solvers.\n"
        "Peak memory is an upper bound: Linux counts this script's own memory, at the fork, as the"
        " child's.",
    ]


def main() -> None:
    with pinned_bench(parse_arguments(argparse.ArgumentParser(description=__doc__))) as bench:
        parts = [*own_tasks(bench), *instruction_sets(bench), *whole_processes(bench)]
        print("\n\n".join([*bench.heading("arcbatt beside CPython"), *parts]))


if __name__ == "__main__":
    main()
