"""Starts programs under real mpirun, on loopback, with stand-ins for the cards and for NCCL."""

import os
import subprocess
from pathlib import Path

MPIRUN = [
    *("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"),
    *("--mca", "plm_rsh_agent", "false", "--mca", "btl", "self,vader"),
    *("--mca", "odls_base_sigkill_timeout", "0"),
]

# Long enough that a busy machine does not make a sound call look like a hang.
SHORT_DEADLINE = {"ARCBATT_NCCL_TIMEOUT": "2"}


def launch(command, folder, ranks, everywhere=None, by_rank=None, mpirun_options=()):
    """Runs `command` on `ranks` ranks, or with no launcher for 0. The dicts add to environments."""
    command = [str(word) for word in command]
    environment = {
        **os.environ,
        "HOME": str(folder),
        "FAKE_NCCL_FOLDER": str(folder),
        "LD_LIBRARY_PATH": os.pathsep.join(
            filter(None, [os.environ["FAKE_NCCL_LIBRARY_FOLDER"], os.getenv("LD_LIBRARY_PATH")])
        ),
        "ASAN_OPTIONS": "detect_leaks=0",  # Open MPI leaks.
        **(everywhere or {}),
    }
    words = []
    for rank in range(ranks):
        own = [f"{name}={value}" for name, value in (by_rank or {}).get(rank, {}).items()]
        words += [":", "-np", "1", "env", *own, *command]
    if ranks:
        command = [*MPIRUN, *mpirun_options, *words[1:]]
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            stdout, stderr = process.communicate(timeout=120)
        except subprocess.TimeoutExpired:
            process.terminate()  # Unlike a kill, this lets mpirun end its ranks.
            raise
    return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)


def nccl_calls(folder):
    """The calls that the stand-in for NCCL finished, by the job's rank."""
    logs = Path(folder).glob("log.*")
    return {int(log.suffix[1:]): log.read_text().splitlines() for log in logs}
