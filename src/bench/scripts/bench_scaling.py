"""Measures what ten times the tasks, the solvers or the pairs costs, and prints a Markdown report.

The exit status is 1 if that is over twelve times the CPU time or the peak memory. It needs GNU
time, as a child of Python would inherit Python's own peak.
"""

import argparse
import itertools
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
GROWTH, ALLOWED = 10, 12
FILES = ["-o", "out.h5", "--submission", "submission.json"]
COMMANDS = {
    "run": ["run", *FILES],
    "run --all": ["run", "--all", *FILES],
    "solve": ["solve", "--evaluations", "5k", "--programs", "out.py", *FILES],
    "evolve": ["evolve", "--generations", "1", "--library", "library", *FILES],
}


@dataclass(frozen=True)
class Size:
    tasks: int = 1
    solvers: int = 1
    pairs: int = 1


# What grows, in which command, and from what. The largest tasks have the most pairs allowed.
CASES = [
    ("tasks", "run", Size(4000, 100, 3)),
    ("tasks", "run --all", Size(3000, 100, 3)),
    ("tasks", "solve", Size(100, 20, 3)),
    ("tasks", "evolve", Size(100, 20, 3)),
    ("solvers", "run", Size(5, 20_000, 3)),
    ("solvers", "run --all", Size(5, 20_000, 3)),
    ("solvers", "solve", Size(5, 20_000, 3)),
    ("solvers", "evolve", Size(5, 20_000, 3)),
    ("pairs", "run", Size(30, 100, 1000)),
    ("pairs", "run --all", Size(14, 100, 1000)),
    ("pairs", "solve", Size(20, 100, 1000)),
    ("pairs", "evolve", Size(2, 10, 500)),
]


def solvers_text(count: int) -> str:
    """All differ, and only the last fits, so each is tried and the last sees every pair."""
    turns = ["rot90", "rot180", "hmirror", "dmirror"]
    choices = list(itertools.product(turns, range(10), range(10), range(23), range(23)))
    random.Random(0).shuffle(choices)
    return (
        "".join(
            f"def solve_{n}(I):\n"
            f"    x1 = shift(ofcolor({turn}(I), {found}), ({down - 11}, {right - 11}))\n"
            f"    return fill({turn}(I), {ink}, x1)\n\n"
            for n, (turn, found, ink, down, right) in enumerate(choices[: count - 1])
        )
        + "def solve_last(I):\n    return vmirror(I)\n"
    )


def tasks_text(size: Size) -> str:
    """Every other task is a mirror. The rest have no rule, so that they are searched."""
    draw = random.Random(0)
    rows = [draw.choices(range(10), [20] + [1] * 9, k=10) for _ in range(1000)]
    both_ways = [(json.dumps(row), json.dumps(row[::-1])) for row in rows]

    def pair(task: int) -> str:
        left, right = map(list, zip(*draw.choices(both_ways, k=10), strict=True))
        if task % 2 == 1:
            draw.shuffle(right)
        return f'{{"input":[{",".join(left)}],"output":[{",".join(right)}]}}'

    return "".join(
        f'{{"train":[{",".join(pair(n) for _ in range(size.pairs))}],"test":[{pair(n)}]}}\n'
        for n in range(size.tasks)
    )


def run(arcbatt: Path, command: str, size: Size, inputs: Path) -> tuple[float, float]:
    """CPU seconds and peak MB."""
    name, *rest = COMMANDS[command]
    line: list[str | Path] = ["time", "-f", "%M", "-o", "peak", arcbatt, name, "../t.jsonl"]
    line += [*rest, "--solvers", "../s.py", "--device", "cpu", "--json"]
    with tempfile.TemporaryDirectory(dir=inputs) as folder:
        with subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
            output = process.stdout.read() if process.stdout else ""
            _, status, usage = os.wait4(process.pid, 0)
        if status != 0 or json.loads(output)["tasks_right"] != (size.tasks + 1) // 2:
            sys.exit(f"{command} did not solve the mirrors of {size}")
        return usage.ru_utime + usage.ru_stime, int(Path(folder, "peak").read_text()) * 1024 / 1e6


def measure(
    options: argparse.Namespace, command: str, small: Size, large: Size
) -> list[list[float]]:
    """The mean CPU seconds of the least job, the small and the large one, and their mean peaks."""
    samples: dict[Size, list[tuple[float, float]]] = {Size(): [], small: [], large: []}
    # Both sizes take as long, and in turns, so that a change in the machine's speed meets both.
    half = [small] * (GROWTH // 2)
    with tempfile.TemporaryDirectory() as scratch:
        inputs = {size: Path(tempfile.mkdtemp(dir=scratch)) for size in samples}
        for size, folder in inputs.items():
            (folder / "t.jsonl").write_text(tasks_text(size))
            (folder / "s.py").write_text(solvers_text(size.solvers))
        for size in [Size(), *half, large, *half] * options.repeat:
            # A virtual machine pays its host for pages that it has not used of late. The small
            # jobs reuse each other's, so the large one gets a run that is not counted.
            if size == large:
                run(options.arcbatt.resolve(), command, size, inputs[size])
            samples[size].append(run(options.arcbatt.resolve(), command, size, inputs[size]))
    return [
        [statistics.mean(cost[n] for cost in runs) for runs in samples.values()] for n in (0, 1)
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arcbatt", type=Path, default=ROOT / "build/arcbatt")
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("--grow", nargs="+", choices=["tasks", "solvers", "pairs"])
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=list(COMMANDS))
    options = parser.parse_args()
    if not shutil.which("time"):
        parser.error("GNU time is not installed; Debian's package is `time`")

    print("# Ten times the input\n")
    print(f"Means of {options.repeat} turns, each of {GROWTH} small jobs and a large one.")
    print("Each ratio is taken after subtracting the cost of one solver on one task of one pair.\n")
    print("| Grows | Command | Tasks, solvers, pairs | CPU s | At 10x | Ratio ", end="")
    print("| Peak MB | At 10x | Ratio |\n|---|---|---|--:|--:|--:|--:|--:|--:|")
    worst = 0.0
    for grows, command, small in CASES:
        if command not in options.commands or grows not in (options.grow or [grows]):
            continue
        large = replace(small, **{grows: GROWTH * getattr(small, grows)})
        costs = measure(options, command, small, large)
        cells = [grows, f"`{command}`", f"{small.tasks:,} / {small.solvers:,} / {small.pairs:,}"]
        for (start, before, after), digits in zip(costs, (2, 0), strict=True):
            ratio = (after - start) / (before - start)
            worst = max(worst, ratio)
            cells += [f"{before:.{digits}f}", f"{after:.{digits}f}", f"{ratio:.1f}"]
        print("|", " | ".join(cells), "|", flush=True)
    return 0 if worst <= ALLOWED else 1


if __name__ == "__main__":
    sys.exit(main())
