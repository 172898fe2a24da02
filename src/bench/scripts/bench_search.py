"""Scores `arcbatt solve` against its CPU time, on one core, and prints a Markdown report."""

import argparse
import json
import os
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

STAGES = ["battery", "rules", "composition", "enumeration,composition", "views"]
STAGES += ["splits", "repeats", "context", "guide", "ranking"]


@dataclass
class Job:
    report: dict[str, Any]
    seconds_per_task: float
    peak_megabytes: float

    def score(self) -> str:
        return f"{self.report['score']:.1f}"

    def cells(self) -> list[str]:
        fits = [str(self.report[key]) for key in ("fitted", "fitted_wrong")]
        cost = [f"{self.seconds_per_task:.3f} s", f"{self.peak_megabytes:.0f} MB"]
        return [self.score(), *cost, *fits]


def solve(arcbatt: Path, tasks: Path, budget: str, *options: str) -> Job:
    words = [str(arcbatt), "solve", str(tasks), "--evaluations", budget, *options]
    with subprocess.Popen([*words, "--device", "cpu", "--json"], stdout=subprocess.PIPE) as process:
        assert process.stdout
        text = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"bench search: this failed: {shlex.join(words)}")
    report = json.loads(text)
    seconds = usage.ru_utime + usage.ru_stime
    return Job(report, seconds / report["tasks"], usage.ru_maxrss / 1024)


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def start_table(title: str, *headings: str) -> None:
    print(f"\n## {title}\n")
    print_row(*headings)
    print("|---" * len(headings) + "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", metavar="TASKS", nargs="+", type=Path, help="each has solutions")
    parser.add_argument("--evaluations", nargs="+", default=["0", "20k", "60k", "200k"])
    parser.add_argument("--ablate", metavar="N", help="also switch each stage off, at this budget")
    parser.add_argument("--stages", nargs="+", default=STAGES, help="which to switch off")
    parser.add_argument("--arcbatt", type=Path, default=Path(__file__).parents[3] / "build/arcbatt")
    options = parser.parse_args()

    print("# The search's scores")
    columns = [
        "Evaluations",
        "Score",
        "CPU time a task",
        "Peak memory",
        "Fitted",
        "Fitted but wrong",
    ]
    start_table("Score against time", "Set", *columns)
    for tasks in options.sets:
        for budget in options.evaluations:
            job = solve(options.arcbatt, tasks, budget)
            print_row(f"{tasks.name} ({job.report['tasks']})", budget, *job.cells())
    if options.ablate:
        names = [tasks.name for tasks in options.sets]
        start_table(f"Score without a stage, at {options.ablate} evaluations", "Without", *names)
        for stage in options.stages:
            jobs = [
                solve(options.arcbatt, tasks, options.ablate, "--without", stage)
                for tasks in options.sets
            ]
            print_row(stage, *(f"{job.score()} in {job.seconds_per_task:.3f} s" for job in jobs))


if __name__ == "__main__":
    main()
