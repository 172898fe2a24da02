"""The steps of the Kaggle notebook: build the bundle for this machine, solve in time, and merge."""

import hashlib
import json
import os
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BAD_INPUT = 2
MOST_STARTS = 12
# What is not the ranks' is for the notebook, the cards' driver and the page cache.
MEMORY_SHARE = 0.6
MOST_MIB_A_RANK = 8192


def card_architectures() -> list[str]:
    """Such as 75 for a T4. Without a card there are none."""
    if not shutil.which("nvidia-smi"):
        return []
    query = ["nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"]
    done = subprocess.run(query, capture_output=True, text=True)
    return sorted(set(done.stdout.replace(".", "").split())) if done.returncode == 0 else []


def processors() -> int:
    return len(os.sched_getaffinity(0))


def discard_other_build(folder: Path) -> None:
    """A newer bundle's files can be older than the last build, which make would then keep."""
    digest = hashlib.sha256((SOURCE / "CMakeLists.txt").read_bytes())
    for part in ("kernels", "src", "third_party"):
        for path in sorted(filter(Path.is_file, (SOURCE / part).rglob("*"))):
            digest.update(path.read_bytes())
    stamp = folder / f"sources-{digest.hexdigest()}"
    if folder.exists() and not stamp.exists():
        shutil.rmtree(folder)
    stamp.mkdir(parents=True, exist_ok=True)


def compile_in(folder: Path, *options: str) -> Path:
    discard_other_build(folder)
    configure = ["cmake", "-S", str(SOURCE), "-B", str(folder), *options]
    configure += [f"-DCMAKE_PREFIX_PATH={SOURCE / 'third_party'}"]
    configure += ["-DARCBATT_TESTS=OFF", "-DARCBATT_PCH=ON"]
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(processors()))
    make = ["cmake", "--build", str(folder), "--target", "arcbatt", "--parallel", jobs]
    for command in (configure, make):
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode != 0:
            raise RuntimeError(f"the build failed:\n{done.stdout[-2000:]}{done.stderr[-20000:]}")
    return folder / "arcbatt"


def build(scratch: Path) -> Path:
    """Returns the program. Only this machine's cards are compiled for, which saves minutes."""
    if architectures := card_architectures():
        targets = ";".join(f"{architecture}-real" for architecture in architectures)
        print(f"Building with CUDA, for {targets}", flush=True)
        try:
            options = ["-DARCBATT_CUDA=ON", f"-DCMAKE_CUDA_ARCHITECTURES={targets}"]
            return compile_in(scratch / "cuda", *options)
        except RuntimeError as error:
            print(f"Warning: the cards will not be used, as {error}")
    print("Building for the CPU", flush=True)
    return compile_in(scratch / "cpu", "-DARCBATT_CUDA=OFF")


@dataclass
class Deadline:
    """A monotonic time, which another thread can bring forward."""

    time: float
    is_cut: threading.Event = field(default_factory=threading.Event)

    def left(self) -> float:
        return 0 if self.is_cut.is_set() else self.time - time.monotonic()


def run_until(command: list[str], environment: dict[str, str], deadline: Deadline) -> int:
    """At the deadline it asks the job to write its files and stop, and then insists."""
    # A notebook shows only what Python itself prints.
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        job = subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
        try:
            while job.poll() is None and deadline.left() > 0:
                time.sleep(0.1)
        finally:
            # This also ends the ranks when the user interrupts the cell.
            for request in (signal.SIGUSR1, signal.SIGTERM, signal.SIGKILL):
                job.send_signal(request)
                try:
                    job.wait(10)
                    break
                except subprocess.TimeoutExpired:
                    continue
        log.seek(0)
        print(log.read(), flush=True)
    return job.returncode


def search(
    program: Path, arguments: list[str], ranks: int, mib: int, deadline: Deadline, is_guest: bool
) -> None:
    """It resumes after a crash. A guest gives way to other work, and leaves the cards alone."""
    left = deadline.left()
    if left < 1:
        raise RuntimeError("the build has left no time for the search")
    environment = os.environ | {"ARCBATT": str(program), "RANKS": str(ranks)}
    with tempfile.TemporaryDirectory() as scratch:
        # Kaggle's datasets lose their files' modes.
        command = ["bash", str(SOURCE / "launch/local"), "solve", *arguments]
        command += ["--time", f"{left - min(left / 10, 60):.1f}", "--memory", f"{mib}M"]
        command += ["--timing", "--journal", f"{scratch}/journal", "--resume"]
        for failures in range(MOST_STARTS):
            # After two crashes the cards are suspects.
            hidden = {"CUDA_VISIBLE_DEVICES": ""} if is_guest or failures >= 2 else {}
            status = run_until(
                ["nice", *command] if is_guest else command, environment | hidden, deadline
            )
            if status == BAD_INPUT:
                raise RuntimeError("arcbatt refused the job: see its message above")
            if status == 0 or deadline.left() < 1:
                return
            print(f"Warning: arcbatt ended with status {status}")


def solve(
    program: Path, challenges: Path, submission: Path, deadline: float, options: list[str]
) -> None:
    """Searches on every processor until `deadline`, a monotonic time."""
    ranks = processors()
    machine_mib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20
    mib = min(int(MEMORY_SHARE * machine_mib / ranks), MOST_MIB_A_RANK)
    # An earlier run's file must not pass for this one's.
    submission.unlink(missing_ok=True)
    arguments = [str(challenges), *options, "--submission", str(submission)]
    search(program, arguments, ranks, mib, Deadline(deadline), is_guest=False)


class Background:
    """A search for `candidates` on a few processors, within `mib` in all, beside other work."""

    def __init__(
        self,
        program: Path,
        challenges: Path,
        candidates: Path,
        deadline: float,
        options: list[str],
        cores: int,
        mib: int,
    ) -> None:
        candidates.unlink(missing_ok=True)
        ranks = max(1, min(cores, processors()))
        arguments = [str(challenges), *options, "--candidates", str(candidates)]
        self._deadline = Deadline(deadline)
        threads = ThreadPoolExecutor(1)
        self._job = threads.submit(
            search, program, arguments, ranks, mib // ranks, self._deadline, True
        )
        threads.shutdown(wait=False)

    def finish(self, wait: bool = True) -> None:
        """Waits for the search, or stops it. Its failure is a warning, as other answers remain."""
        try:
            if wait:
                self._job.exception()
        finally:
            self._deadline.is_cut.set()
        if error := self._job.exception():
            print(f"Warning: {error}")


def merge(program: Path, challenges: Path, weights: dict[Path, float], submission: Path) -> None:
    """Of the files, one that is missing or unreadable is left out with a warning."""
    command = [str(program), "merge", *map(str, weights), "--weights", *map(str, weights.values())]
    # One of the files may be the submission itself.
    merged = submission.with_name(f"merged-{submission.name}")
    command += ["--tasks", str(challenges), "--keep-going", "-o", str(merged)]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    print(done.stderr + done.stdout, flush=True)
    if done.returncode != 0:
        raise RuntimeError("arcbatt refused to merge: see its message above")
    if submission in weights and submission.exists():
        submission.replace(submission.with_name(f"unmerged-{submission.name}"))
    merged.replace(submission)


def is_grid(grid: object) -> bool:
    return (
        isinstance(grid, list)
        and 1 <= len(grid) <= 30
        and all(isinstance(row, list) and 1 <= len(row) == len(grid[0]) <= 30 for row in grid)
        and all(type(cell) is int and 0 <= cell <= 9 for row in grid for cell in row)
    )


def check(challenges: Path, submission: Path) -> None:
    """Raises an error for a file that Kaggle would reject."""
    tasks = json.loads(challenges.read_bytes())
    answers = json.loads(submission.read_bytes())
    for name in sorted(tasks.keys() | answers.keys()):
        entries = answers.get(name, [])
        if name not in tasks or len(entries) != len(tasks[name]["test"]):
            raise RuntimeError(f"{submission} has not one entry for each test input of {name}")
        if not all(is_grid(entry.get(f"attempt_{n}")) for entry in entries for n in (1, 2)):
            raise RuntimeError(f"{submission} has an answer for {name} that is no grid")
    print(f"{submission} answers all {len(tasks)} tasks")
