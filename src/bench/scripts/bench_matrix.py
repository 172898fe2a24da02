"""Times `run --all` of arc-dsl's solvers on every task, beside CPython on a sample of the tasks.

It prints a Markdown report, and needs h5py.
"""

import argparse
import json
import sys
from dataclasses import dataclass

import h5py
from beside_cpython import Bench, Process, parse_arguments, pinned_bench
from reporting import duration, spread, table

Attempt = tuple[str, str]  # A task's ID, and a solver's name.


@dataclass
class Matrix:
    process: Process
    seconds: dict[Attempt, float]
    unfinished: set[Attempt]

    def share_of_process(self, attempts: set[Attempt]) -> float:
        """Their seconds, with their share of start-up, lowering and files."""
        own = sum(self.seconds[attempt] for attempt in attempts)
        return self.process.seconds * own / sum(self.seconds.values())


def run_all(bench: Bench) -> Matrix:
    path = bench.scratch / f"all-{bench.version()}.h5"
    process = bench.engine("run", bench.checkout / "solvers.py", "--all", "-o", path)
    with h5py.File(path) as file:
        tasks, solvers, outcomes = (
            [name.decode() for name in file[name][column]]
            for name, column in (("tasks", "id"), ("solvers", "name"), ("outcomes", "name"))
        )
        attempts = file["attempts"].fields(["task", "solver", "seconds"])[:].tolist()
        cells = file["matrix"][:]
        over = cells[cells["outcome"] == outcomes.index("over_budget")]
    return Matrix(
        process,
        {(tasks[task], solvers[solver]): seconds for task, solver, seconds in attempts},
        {(tasks[cell["task"]], solvers[cell["solver"]]) for cell in over},
    )


def time_cpython(bench: Bench, attempts: list[Attempt], patience: int) -> dict[Attempt, float]:
    """The seconds of those that it finishes."""
    path = bench.scratch / "attempts.json"
    path.write_text(json.dumps(attempts))
    report = bench.cpython("attempts", bench.checkout / "solvers.py", patience, path).report
    timed = zip(attempts, report["seconds"], strict=True)
    return {attempt: seconds for attempt, seconds in timed if seconds is not None}


def slowest_solvers(matrix: Matrix) -> str:
    seconds: dict[str, float] = {}
    for (_, solver), spent in matrix.seconds.items():
        seconds[solver] = seconds.get(solver, 0) + spent
    total = sum(seconds.values())
    slowest = sorted(seconds, key=seconds.__getitem__, reverse=True)[:5]
    return table(
        ["Slowest solvers", "Share"], [[name, f"{seconds[name] / total:.0%}"] for name in slowest]
    )


def beside_release(release: Bench, earlier: list[Matrix], matrices: list[Matrix]) -> str:
    seconds = [matrix.process.seconds for matrix in earlier]
    ratios = [old / new.process.seconds for old, new in zip(seconds, matrices, strict=True)]
    return (
        f"Release {release.version()}, run in turns with it, takes {spread(seconds)} s, and fits"
        f" {earlier[0].process.report['fitted']} tasks to this build's"
        f" {matrices[0].process.report['fitted']}.\n"
        f"This build is {spread(ratios, 2)} times as fast."
    )


def report(bench: Bench, stride: int, patience: int) -> list[str]:
    release = bench.of_release()
    matrices, earlier = [], []
    for _ in range(bench.repeats):
        matrices.append(run_all(bench))
        if release:
            earlier.append(run_all(release))
    first = matrices[0]
    sampled = set(sorted({task for task, _ in first.seconds})[::stride])
    sample = [attempt for attempt in first.seconds if attempt[0] in sampled]
    wanted = [attempt for attempt in sample if attempt not in first.unfinished]
    python = time_cpython(bench, wanted, patience)
    if not python:
        sys.exit("bench matrix: no attempt finishes in both CPython and arcbatt")
    ratios = [sum(python.values()) / matrix.share_of_process(set(python)) for matrix in matrices]
    totals = first.process.report
    spent = totals["ranks"][0]["statistics"]
    return [
        f"arcbatt runs {totals['solvers']} solvers on the demos of {totals['tasks']} tasks,"
        f" which is {totals['evaluations']:,} evaluations, in"
        f" {spread([matrix.process.seconds for matrix in matrices])} s as a whole process.\n"
        "The interpreter and the reruns as ordinary Python have"
        f" {spent['interpreter_seconds'] / first.process.seconds:.0%} of that."
        f" {len(first.unfinished)} attempts pass their budget, and take"
        f" {first.share_of_process(first.unfinished) / first.process.seconds:.0%}.",
        *([beside_release(release, earlier, matrices)] if release else []),
        f"The sample is one task in {stride}, by ID: {len(sample):,} attempts, of which both finish"
        f" {len(python):,}. An exception counts as finishing.\nOf the rest,"
        f" {len(sample) - len(wanted)} pass arcbatt's budget, and {len(wanted) - len(python)} take"
        f" CPython over {patience} s.\nCPython runs them once, in {duration(sum(python.values()))}"
        " inside solvers. arcbatt's time is their share of its whole process.",
        f"arcbatt is {spread(ratios)} times as fast as CPython.",
        slowest_solvers(first),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stride", type=int, default=20, metavar="N", help="default: 20")
    parser.add_argument("--patience", type=int, default=60, metavar="SECONDS", help="default: 60")
    arguments = parse_arguments(parser)
    if min(arguments.stride, arguments.patience) < 1:
        parser.error("--stride and --patience are at least 1")
    with pinned_bench(arguments) as bench:
        heading = bench.heading("Every solver on every task", "--stride", arguments.stride)
        print("\n\n".join([*heading, *report(bench, arguments.stride, arguments.patience)]))


if __name__ == "__main__":
    main()
