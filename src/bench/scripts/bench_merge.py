"""Merges candidates with a stand-in model, and prints a Markdown report.

The model's first attempt is right on a random 40% of the outputs. Its other attempts are the right
output with one to three cells changed to other colours of that output. The best choice is right
wherever any of the candidates or attempts is.
"""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from answers import Grid, add_arguments, load_candidates, load_tasks
from reporting import spread, table


def slightly_wrong(output: Grid, most_cells: int, chance: random.Random) -> Grid:
    grid = [list(row) for row in output]
    places = [(i, j) for i, row in enumerate(grid) for j in range(len(row))]
    colours = {cell for row in grid for cell in row}
    for i, j in chance.sample(places, min(chance.randint(1, most_cells), len(places))):
        others = colours - {grid[i][j]} or set(range(10)) - colours
        grid[i][j] = chance.choice(sorted(others))
    return grid


def stand_in(tasks: dict[str, Any], options: argparse.Namespace, seed: int) -> dict[str, Any]:
    chance = random.Random(seed)

    def attempts(output: Grid) -> dict[str, Grid]:
        first, second = (slightly_wrong(output, options.cells, chance) for _ in range(2))
        draw = chance.random()
        return {
            "attempt_1": output if draw < options.right else first,
            "attempt_2": output if 0 <= draw - options.right < options.second else second,
        }

    return {id: [attempts(pair["output"]) for pair in task["test"]] for id, task in tasks.items()}


def best_score(tasks: dict[str, Any], found: dict[str, Any], model: dict[str, Any]) -> float:
    return sum(
        statistics.fmean(
            pair["output"] in [*(answer["grid"] for answer in answers), *attempts.values()]
            for pair, answers, attempts in zip(task["test"], found[id], model[id], strict=True)
        )
        for id, task in tasks.items()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--right", type=float, default=0.4, help="the model's share right")
    parser.add_argument("--second", type=float, default=0, help="and that of its second attempt")
    parser.add_argument("--cells", type=int, default=3, help="the most that it gets wrong")
    parser.add_argument("--seeds", type=int, default=10)
    options = parser.parse_args()
    tasks = load_tasks(options.arcbatt, options.tasks, options.ids)
    found = load_candidates(options.files, list(tasks))
    tasks = {id: tasks[id] for id in found if tasks[id]["test"]}

    scores: dict[str, list[float]] = {}
    for seed in range(options.seeds):
        model = stand_in(tasks, options, seed)
        with tempfile.TemporaryDirectory() as folder:
            for name, content in (("tasks", tasks), ("found", found), ("model", model)):
                Path(folder, f"{name}.json").write_text(json.dumps(content))
            command = ["merge", "found.json", "model.json", "--tasks", "tasks.json", "--json"]
            merged = json.loads(
                subprocess.check_output([options.arcbatt.resolve(), *command], cwd=folder)
            )
        best = best_score(tasks, found, model)
        for name, score in {
            "arcbatt alone": merged["files"][0]["score"],
            "The model alone": merged["files"][1]["score"],
            "Merged": merged["score"],
            "The best choice": best,
            "Merged, as a percentage of the best": 100 * merged["score"] / best,
        }.items():
            scores.setdefault(name, []).append(score)
    print(f"# Merged with a stand-in model, on {len(tasks)} tasks\n")
    rows = [[name, spread(values)] for name, values in scores.items()]
    print(table(["Answers", f"Score: the median and range of {options.seeds} seeds"], rows))


if __name__ == "__main__":
    main()
