"""Times the Python package beside the command, on distinct program strings and one task.

Both are whole processes that read the programs from a file, and the figure is their CPU time. It
prints a Markdown report. Python must be able to import arcbatt.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

# G is an earlier grid, C a colour and N a small number.
STEPS = """rot90(G); hmirror(G); dmirror(G); compress(G); trim(G); replace(G, C, C); switch(G, C, C)
hconcat(G, G); upscale(G, N); crop(G, (N, N), (N, N)); cellwise(G, G, C); fill(G, C, ofcolor(G, C))
subgrid(argmax(objects(G, T, F, T), size), G); underfill(G, C, mapply(outbox, objects(G, T, T, T)))
paint(G, shift(merge(colorfilter(objects(G, T, F, F), C)), (N, N)))
fill(G, C, delta(ofcolor(G, C)))
fill(G, leastcolor(G), mapply(neighbors, ofcolor(G, C))); cover(G, argmin(partition(G), size))"""

JOB = """
import collections, json, sys, arcbatt
with open(sys.argv[1]) as lines:
    programs = [json.loads(line)["program"] for line in lines]
task = arcbatt.load_tasks(sys.argv[4:] or None)[sys.argv[2]]
attempts = arcbatt.evaluate(programs, task, stop_early=sys.argv[3] == "early", device="cpu")
assert len(attempts.reasons) == len(programs)
counts = collections.Counter(attempts.outcomes.tolist())
print(json.dumps({
    "attempts": len(programs) - counts[arcbatt.Outcome.INVALID],
    "failed_attempts": counts[arcbatt.Outcome.FAILED],
    "over_budget_attempts": counts[arcbatt.Outcome.OVER_BUDGET],
}))
"""


def draw_program(draw: random.Random) -> str:
    steps = re.split(r"; |\n", STEPS)
    names = ["I"]

    def fill_in(hole: re.Match[str]) -> str:
        if hole[0] == "G":
            return names[-1] if draw.random() < 0.8 else draw.choice(names)
        return str(draw.randrange(10) if hole[0] == "C" else draw.randint(1, 3))

    lines = ["def solve(I):"]
    for n in range(1, draw.randint(4, 9)):
        lines.append(f"    x{n} = " + re.sub(r"\b[GCN]\b", fill_in, draw.choice(steps)))
        names.append(f"x{n}")
    return "\n".join([*lines, f"    return {names[-1]}\n"])


def spoil(program: str, draw: random.Random) -> str:
    """With a name that does not exist, a built-in outside the language, or its end cut off."""
    body = program.rsplit("    return", 1)[0]
    endings = ["    return flip_vertically(x3)\n", "    return open(x3)\n", "    O = rot90(x3"]
    return body + draw.choice(endings)


def draw_programs(count: int, broken: float) -> list[str]:
    draw = random.Random(0)
    programs: dict[str, None] = {}
    while len(programs) < count:
        program = draw_program(draw)
        programs[spoil(program, draw) if draw.random() < broken else program] = None
    return list(programs)


def measure(command: list[str]) -> tuple[float, float, dict[str, int]]:
    """CPU seconds, peak megabytes, and the JSON that it printed."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        output.seek(0)
        errors.seek(0)
        if status != 0:
            sys.exit(f"{command[0]} failed:\n{errors.read().decode()}")
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, json.load(output)


def compare(options: argparse.Namespace, file: Path, early: bool) -> str:
    ours = [sys.executable, "-c", JOB, str(file), options.id, "early" if early else "all"]
    ours += options.tasks
    theirs = [options.arcbatt, "run", *options.tasks, "-i", options.id, "--solvers", str(file)]
    theirs += ["--device", "cpu", "--json", *([] if early else ["--all"])]
    runs = [(measure(theirs), measure(ours)) for _ in range(options.repeat)]
    (_, _, expected), (_, _, found) = runs[0]
    if any(expected[key] != count for key, count in found.items()):
        # Without --all the command stops at a program that fits.
        sys.exit(
            f"they did different work: {found}, and { ({key: expected[key] for key in found}) }"
        )
    cells = []
    for side in zip(*runs, strict=True):
        seconds, megabytes, _ = zip(*side, strict=True)
        cells.append(f"{statistics.median(seconds):.2f} s, {max(megabytes):.0f} MB")
    ratios = [python[0] / command[0] for command, python in runs]
    spread = f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
    return " | ".join([*cells, spread])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", metavar="TASKS", nargs="*", help="default: the embedded examples")
    parser.add_argument("-i", dest="id", default="mend_the_rug", help="the task")
    parser.add_argument("--arcbatt", default=str(Path(__file__).parents[3] / "build/arcbatt"))
    parser.add_argument("--programs", type=int, default=100_000)
    parser.add_argument("--repeat", type=int, default=3)
    options = parser.parse_args()
    if min(options.programs, options.repeat) < 1:
        parser.error("--programs and --repeat must be positive")
    print(
        f"{options.programs:,} distinct programs on `{options.id}`; medians of {options.repeat}.\n"
    )
    print("| Invalid | Demos | Command | Python | Python over command |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "programs.jsonl")
        for broken, early in [(0.0, False), (0.0, True), (0.3, False)]:
            programs = draw_programs(options.programs, broken)
            file.write_text("".join(json.dumps({"program": text}) + "\n" for text in programs))
            demos = "Up to the first bad one" if early else "All"
            print(f"| {broken:.0%} | {demos} | {compare(options, file, early)} |", flush=True)


if __name__ == "__main__":
    main()
