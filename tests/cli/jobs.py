"""Jobs that last long enough to be disturbed, and ways to watch them from outside."""

import io
import json
import os
import random
import resource
import signal
import struct
import subprocess
import time
from contextlib import contextmanager, suppress
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from support import command, flip, mirror, report, task, write

JOURNAL = Path("out.h5.journal")
SIGNATURE = b"arcbatt journal 2\n"
OUTPUTS = ("-o", "out.h5", "--submission", "submission.json")
# Each takes about half a second.
JOBS = {
    "run": ("run", "many.json", "--all"),
    "solve": ("solve", "-c", 10, "--evaluations", "32k"),
    "evolve": ("evolve", "-c", 4, "--generations", 24, "--library", "lib"),
}

Kind = IntEnum(
    "Kind",
    "HEADING BEGUN CLOCK DEALT CLEARED ATTEMPTS FINDINGS ROUND ISLAND CHECKPOINT ENDED DELIVERED"
    " CRASHED PACKED",
)
WORK = {Kind.ATTEMPTS, Kind.FINDINGS, Kind.CHECKPOINT}


def read_item(stream):
    """One item of CBOR, of the kinds that journals use."""
    major, small = divmod(stream.read(1)[0], 32)
    following = stream.read(1 << small - 24) if small >= 24 else b""
    if major == 7:
        simple = {20: False, 21: True, 22: None}
        return simple[small] if small < 24 else struct.unpack(">" + "fd"[small - 26], following)[0]
    number = int.from_bytes(following, "big") if following else small
    if major == 4:
        return [read_item(stream) for _ in range(number)]
    if major == 5:
        return {read_item(stream): read_item(stream) for _ in range(number)}
    return stream.read(number) if major == 2 else ~number if major == 1 else number


class Frame(NamedTuple):
    kind: Kind
    seconds: float
    payload: bytes
    end: int

    @property
    def value(self):
        return read_item(io.BytesIO(self.payload))


def frames(path=JOURNAL):
    """The whole frames of a journal, by the layout in docs/journal.md."""
    try:
        data = Path(path).read_bytes()
    except FileNotFoundError:
        return []
    found, at = [], len(SIGNATURE)
    while at + 32 <= len(data):
        size, kind, seconds = struct.unpack_from("<QQd", data, at)
        end = at + 32 + size
        if end > len(data):
            break
        found.append(Frame(Kind(kind), seconds, data[at + 24 : end - 8], end))
        at = end
    return found


def kinds(path=JOURNAL):
    return [frame.kind for frame in frames(path)]


def has_work():
    return bool(WORK & set(kinds()))


def is_under_way(path=JOURNAL):
    """Whether a stop would now leave some work done. `evolve` journals none between checkpoints."""
    found = kinds(path)
    return bool(WORK & set(found)) or found.count(Kind.CLEARED) > 2


def file_size_limit(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def write_many_tasks():
    draw = random.Random(1)

    def grid():
        return [[draw.choice((0, 0, 0, 1, 2, 3)) for _ in range(12)] for _ in range(12)]

    rules = (mirror, flip, lambda _: grid())
    write(
        "many.json", {f"t{n}": task(rules[n % 3], [grid(), grid()], [grid()]) for n in range(300)}
    )


def wait_for(condition, seconds=100):
    give_up = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.005)


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


class Job(subprocess.Popen):
    def ranks(self):
        """The process ID of each rank that the launcher has started so far."""
        found = {}
        for listing in Path(f"/proc/{self.pid}/task").glob("*/children"):
            with suppress(OSError):
                for pid in listing.read_text().split():
                    for entry in Path(f"/proc/{pid}/environ").read_bytes().split(b"\0"):
                        if entry.startswith(b"OMPI_COMM_WORLD_RANK="):
                            found[int(entry.split(b"=")[1])] = int(pid)
        return found

    def finish(self):
        out, errors = self.communicate(timeout=100)
        return subprocess.CompletedProcess(self.args, self.returncode, out, errors)


@contextmanager
def started(*arguments, ranks=0, **options):
    with Job(
        command(*arguments, ranks=ranks),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **options,
    ) as job:
        try:
            yield job
        finally:
            if job.poll() is None:
                for pid in job.ranks().values():
                    with suppress(ProcessLookupError):
                        os.kill(pid, signal.SIGKILL)
                job.kill()


def submission():
    return json.loads(Path("submission.json").read_text())


def outcome(result):
    """All that a disturbed job must share with an undisturbed one."""
    library = report("library", "list", "lib")["digest"] if Path("lib").exists() else None
    return result["digest"], result["evaluations"], submission(), library
