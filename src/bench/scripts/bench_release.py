"""Builds release 0.1.0 beside this tree, runs `solve` with both, and prints a Markdown report.

It has the scores, the CPU times, the tasks won and lost, and how many right answers each primitive,
mode, rule and view has a part in.
"""

import argparse
import re
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np

ROOT = Path(__file__).resolve().parents[3]
RELEASE = "e6ff22f"
# Only its totals may be read, so that it stays a fair check.
HELD_OUT = "arc1-dev"
USES = {
    "Primitives": re.compile(r"= (\w+)\("),
    "Modes": re.compile(r"\b([A-Z][A-Z_]{2,})\b"),
    "Rules and stages": re.compile(r"Found by (\w+)"),
    "Views": re.compile(r", view (\w+)"),
}


@dataclass
class Job:
    scores: dict[str, float]
    seconds: float
    right_programs: list[str]


def build(source: Path, folder: Path) -> Path:
    options = ["-DARCBATT_TESTS=OFF", "-DARCBATT_CUDA=OFF", "-DARCBATT_PCH=ON"]
    for words in (
        ["-S", source, "-B", folder, "--log-level=WARNING", "-DARCBATT_UNITY=ON", *options],
        ["--build", folder, "--target", "arcbatt", "--parallel", "2"],
    ):
        subprocess.run(["cmake", *map(str, words)], check=True, stdout=sys.stderr)
    return folder / "arcbatt"


def build_release() -> Path:
    source = ROOT / "build" / RELEASE
    if not source.is_dir():
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE])
        source.mkdir(parents=True)
        subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
    return build(source, source / "build")


def read_right_programs(file: h5py.File) -> list[str]:
    """The program of the first right answer to each test input."""

    def grid(row: np.void, cells: np.ndarray) -> list[list[int]]:
        height, width = int(row["height"]), int(row["width"])
        return cells[row["offset"] :][: height * width].reshape(height, width).tolist()

    grid_cells, answer_cells = file["grid_cells"][:], file["answer_cells"][:]
    outputs = {
        (row["task"], row["pair"]): grid(row, grid_cells)
        for row in file["grids"][:]
        if row["role"] == b"test_output"
    }
    sources = file["sources"].asstr()[:]
    right: dict[tuple[int, int], str] = {}
    for row in file["answers"][:]:
        test = (row["task"], row["test"])
        if row["program"] >= 0 and outputs.get(test) == grid(row, answer_cells):
            right.setdefault(test, sources[row["program"]])
    return list(right.values())


def solve(arcbatt: Path, tasks: Path, budget: str) -> Job:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    with tempfile.TemporaryDirectory() as scratch:
        results = Path(scratch, "solve.h5")
        words = [arcbatt, "solve", tasks, "--evaluations", budget, "--device", "cpu", "-o", results]
        before = spent()
        subprocess.run([*map(str, words), "--json"], check=True, stdout=subprocess.DEVNULL)
        seconds = spent() - before
        with h5py.File(results) as file:
            scores = {row["id"].decode(): float(row["score"]) for row in file["tasks"][:]}
            return Job(scores, seconds, read_right_programs(file))


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def gains(job: Job, other: Job) -> list[str]:
    return [task for task, score in job.scores.items() if score > other.scores[task]]


def print_uses(title: str, programs: list[str]) -> None:
    print(f"\n## Right answers of {title}, by what their programs use")
    for kind, pattern in USES.items():
        counts = Counter(name for text in programs for name in sorted(set(pattern.findall(text))))
        if counts:
            print(f"\n{kind}:", ", ".join(f"`{name}` {n}" for name, n in counts.most_common()))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", metavar="TASKS", nargs="+", type=Path, help="each has solutions")
    parser.add_argument("--evaluations", nargs="+", default=["200k"], help="this tree's budgets")
    parser.add_argument("--release-evaluations", default="200k", metavar="N")
    parser.add_argument("--arcbatt", type=Path, help="a built command, in place of this tree's")
    parser.add_argument("--release", type=Path, help="a built command, in place of the release")
    parser.add_argument("--details", action="store_true", help="list the tasks and the uses")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    release = options.release or build_release()
    arcbatt = options.arcbatt or build(ROOT, ROOT / "build" / "bench")
    print("# `solve` beside release 0.1.0\n")
    columns = ["Set", "Build", "Evaluations", "Score", "CPU time a task", "Times as fast"]
    print_row(*columns, "Won", "Lost")
    print("|---" * (len(columns) + 2) + "|")
    studied = []
    for tasks in options.sets:
        old = solve(release, tasks, options.release_evaluations)
        jobs = [("0.1.0", options.release_evaluations, old)]
        jobs += [("This tree", n, solve(arcbatt, tasks, n)) for n in options.evaluations]
        for name, budget, job in jobs:
            score = f"{sum(job.scores.values()):.1f}"
            times = [f"{job.seconds / len(job.scores):.3f} s", f"{old.seconds / job.seconds:.2f}"]
            changes = [len(gains(job, old)), len(gains(old, job))]
            print_row(tasks.name, name, budget, score, *times, *changes)
        if HELD_OUT not in tasks.resolve().parts:
            studied.append((tasks.name, old, jobs[-1][2]))
    if not options.details:
        return
    for name, old, new in studied:
        print(f"\n## {name}, at {options.evaluations[-1]}\n")
        print("Won:", *gains(new, old), "\n\nLost:", *gains(old, new))
    print_uses("0.1.0", [text for _, old, _ in studied for text in old.right_programs])
    print_uses("this tree", [text for _, _, new in studied for text in new.right_programs])


if __name__ == "__main__":
    main()
