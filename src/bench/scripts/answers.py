"""What the benchmarks of answers share: files of candidates, and the outputs that they are for."""

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

Grid = list[list[int]]
BUILD = Path(__file__).parents[3] / "build"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", metavar="CANDIDATES", nargs="+", type=Path, help="of one budget")
    parser.add_argument("--tasks", nargs="+", type=Path, required=True, help="with solutions")
    parser.add_argument("--ids", nargs="+", default=[], help="only these tasks")
    parser.add_argument("--arcbatt", type=Path, default=BUILD / "arcbatt")


def load_tasks(arcbatt: Path, paths: list[Path], ids: list[str]) -> dict[str, dict[str, list[Any]]]:
    """By ID, as ARC-AGI writes them. The command reads them, so any layout will do."""
    shown = subprocess.check_output(
        [arcbatt.resolve(), "show", *paths, "--json", *(["-i", *ids] if ids else [])]
    )
    return {
        task["id"]: {
            part: [
                {side: pair[side] for side in ("input", "output")}
                for pair in task["pairs"]
                if pair["kind"] == kind
            ]
            for part, kind in (("train", "demo"), ("test", "test"))
        }
        for task in json.loads(shown)["tasks"]
    }


def load_candidates(paths: list[Path], ids: list[str]) -> dict[str, list[list[dict[str, Any]]]]:
    """Of the tasks that were searched. One that a job left out has a grid without a program."""
    found = {
        task: tests
        for path in paths
        for task, tests in json.loads(path.read_bytes()).items()
        if task in ids and any(answers[0]["program"] for answers in tests)
    }
    if not found:
        raise SystemExit("bench: the files have candidates for none of the tasks")
    return found
