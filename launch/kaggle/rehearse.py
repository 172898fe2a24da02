"""Runs the notebook's code here, against a mock of Kaggle's folders.

It reads FOLDER/input, where it adds the example tasks as the competition, and
writes FOLDER/working/submission.json. Then it prints how many of the examples' outputs are right.
"""

import argparse
import json
from pathlib import Path
from typing import Any

EXAMPLES = Path(__file__).resolve().parents[2] / "src/io/examples.jsonl"


def add_competition(folder: Path) -> dict[str, list[Any]]:
    """Returns the test outputs, which it withholds."""
    tasks = [json.loads(line) for line in EXAMPLES.read_text(encoding="utf-8").splitlines()]
    solutions = {task["id"]: [pair.pop("output") for pair in task["test"]] for task in tasks}
    folder.mkdir(parents=True, exist_ok=True)
    challenges = {task.pop("id"): task for task in tasks}
    (folder / "arc-agi_test_challenges.json").write_text(json.dumps(challenges))
    return solutions


def run_cells(notebook: Path, settings: dict[str, object]) -> None:
    names: dict[str, object] = {"__name__": "__main__"}
    for cell in json.loads(notebook.read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            exec(compile("".join(cell["source"]), f"cell {cell['id']}", "exec"), names)
        if "parameters" in cell["metadata"].get("tags", []):
            names |= settings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebook", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=float, default=10, help="the notebook's time limits")
    parser.add_argument("--other", type=Path, nargs="+", default=[], help="answers to merge with")
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    solutions = add_competition(folder / "input/competitions/arc-prize")
    submission = folder / "working/submission.json"
    places = {"INPUT": folder / "input", "SUBMISSION": submission, "SCRATCH": folder / "scratch"}
    limits = dict.fromkeys(["SCORED_SECONDS", "TRIAL_SECONDS"], arguments.seconds)
    others = {"OTHER_ANSWERS": {path.resolve(): 1.0 for path in arguments.other}}
    run_cells(arguments.notebook, {**places, **limits, **others})
    answers = json.loads(submission.read_bytes())
    right = [
        output in entry.values()
        for task, outputs in solutions.items()
        for output, entry in zip(outputs, answers[task], strict=True)
    ]
    print(f"{sum(right)} of {len(right)} outputs are right")


if __name__ == "__main__":
    main()
