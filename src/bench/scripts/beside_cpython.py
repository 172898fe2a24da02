"""Runs arcbatt and CPython as processes on one core, with the solvers of an arc-dsl checkout."""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from reporting import hardware

ROOT = Path(__file__).resolve().parents[3]


@dataclass
class Process:
    report: dict[str, Any]
    seconds: float
    peak_bytes: int


@dataclass
class Bench:
    arcbatt: Path
    checkout: Path
    tasks: Path
    repeats: int
    scratch: Path
    release: Path | None

    def of_release(self) -> "Bench | None":
        return replace(self, arcbatt=self.release) if self.release else None

    def version(self) -> str:
        return subprocess.check_output([self.arcbatt, "--version"], text=True).split()[1]

    def engine(self, command: str, solvers: Path, *options: object) -> Process:
        words = [self.arcbatt, command, self.tasks, "--solvers", solvers, *options]
        # `check` exits with 1 if a solver fails, which the report then says.
        return run([*words, "--device", "cpu", "--json"], {}, (0, 1))

    def cpython(self, mode: str, solvers: Path, number: int, *more: object) -> Process:
        # Byte code is cached as usual, but outside the checkout.
        settings = {
            "PYTHONPATH": str(self.checkout),
            "PYTHONPYCACHEPREFIX": str(self.scratch),
            "PYTHONDONTWRITEBYTECODE": "",
        }
        words = [
            sys.executable,
            Path(__file__).with_name("cpython_loop.py"),
            mode,
            solvers,
            self.tasks,
            number,
        ]
        return run([*words, *more], settings, (0,))

    def heading(self, title: str, *options: object) -> list[str]:
        words = ["launch/bench", Path(sys.argv[0]).stem[6:], self.checkout.name, self.tasks.name]
        if release := self.of_release():
            options = (*options, "--release", f"arcbatt-{release.version()}")
        return [
            f"# {title}",
            "    " + " ".join(map(str, [*words, "--repeat", self.repeats, *options])),
            f"{hardware(self.arcbatt)},"
            f" {platform.python_implementation()} {platform.python_version()}.",
        ]


def run(words: list[object], settings: dict[str, str], statuses: tuple[int, ...]) -> Process:
    command = [str(word) for word in words]
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, env=os.environ | settings)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read()
    if process.returncode not in statuses or not text:
        sys.exit(f"{Path(sys.argv[0]).name}: status {process.returncode} from: {' '.join(command)}")
    return Process(json.loads(text), seconds, usage.ru_maxrss * 1024)


def parse_arguments(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """Adds the options that these benchmarks share."""
    parser.add_argument("checkout", type=Path, help="a checkout of michaelhodel/arc-dsl")
    parser.add_argument("tasks", type=Path, help="a folder with a file ID.json for each task")
    parser.add_argument("--repeat", type=int, default=5, metavar="N", help="default: 5")
    parser.add_argument("--core", type=int, metavar="N", help="default: the last one allowed")
    parser.add_argument(
        "--arcbatt",
        type=Path,
        default=ROOT / "build" / "arcbatt",
        metavar="FILE",
        help="default: build/arcbatt",
    )
    parser.add_argument(
        "--release", type=Path, metavar="FILE", help="an earlier arcbatt, to run in turns with it"
    )
    arguments = parser.parse_args()
    for name in ("dsl.py", "solvers.py"):
        if not (arguments.checkout / name).is_file():
            parser.error(f"{arguments.checkout} is no checkout of arc-dsl: it has no {name}")
    if not any(arguments.tasks.glob("*.json")):
        parser.error(f"{arguments.tasks} is no folder of task files")
    if not arguments.arcbatt.is_file():
        parser.error(f"{arguments.arcbatt} is missing: launch/quickstart builds it")
    if arguments.release and not arguments.release.is_file():
        parser.error(f"{arguments.release} is missing")
    if arguments.repeat < 1:
        parser.error("--repeat is at least 1")
    if arguments.core not in (None, *os.sched_getaffinity(0)):
        parser.error(f"this process may not use core {arguments.core}")
    return arguments


@contextmanager
def pinned_bench(arguments: argparse.Namespace) -> Iterator[Bench]:
    core = max(os.sched_getaffinity(0)) if arguments.core is None else arguments.core
    os.sched_setaffinity(0, {core})
    paths = [path.resolve() for path in (arguments.arcbatt, arguments.checkout, arguments.tasks)]
    release = arguments.release and arguments.release.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        yield Bench(paths[0], paths[1], paths[2], arguments.repeat, Path(scratch), release)
