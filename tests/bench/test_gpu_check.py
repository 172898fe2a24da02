"""launch/gpu-pack and launch/gpu-check, end to end on the warp emulator and other stand-ins."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

LAUNCH = Path(__file__).resolve().parents[2] / "launch"

# It runs the program under memcheck, and under the other tools does as $SANITIZER_FINDS says.
SANITIZER = """\
#!/bin/sh
case $2,$SANITIZER_FINDS in
  memcheck,*) shift 4; exec "$@" ;;
  racecheck,race) echo "Race reported"; exit "$4" ;;
  synccheck,*) echo "Error: Device not supported"; exit "$4" ;;
esac
"""


def gpu_pack(*arguments):
    programs = [os.environ["ARCBATT_EMULATED"], os.environ["CARD_TEST_EMULATED"]]
    command = [LAUNCH / "gpu-pack", *arguments, *programs]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


@pytest.fixture
def pack(workspace, tmp_path):
    done = gpu_pack("-o", "the pack", "-t", "tasks")
    assert done.returncode == 0, done.stderr
    assert re.search(r"glibc 2\.\d+ or later", done.stdout)
    Path("bin").mkdir()
    Path("bin/compute-sanitizer").write_text(SANITIZER)
    Path("bin/compute-sanitizer").chmod(0o755)
    return tmp_path / "the pack"


def gpu_check(pack, **settings):
    environment = {
        "PATH": f"{pack.parent}/bin:{os.environ['PATH']}",
        "OUT": str(pack.parent / "out"),
        "ARCBATT_NCCL_LIBRARY": os.environ["FAKE_NCCL_LIBRARY"],
        "FAKE_NCCL_FOLDER": str(pack.parent),
    }
    return subprocess.run(
        [sys.executable, pack / "gpu-check", "--tiny", "--solvers", "solvers.py"],
        env=os.environ | environment | settings,
        capture_output=True,
        text=True,
        timeout=300,
    )


def steps(done, verdict):
    return re.findall(rf"^## (.*): {verdict}$", done.stdout, re.MULTILINE)


def test_two_sound_cards_pass(pack):
    done = gpu_check(pack, ARCBATT_EMULATOR_CARDS="2")
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.startswith("# GPU check: emulated\n")
    assert (len(steps(done, "ok")), steps(done, "skipped")) == (14, ["synccheck"])
    assert "2 solvers on 3 tasks" in done.stdout
    assert done.stdout.count("is not judged") == 3
    assert Path("out/gpu-check.md").read_text().strip() == done.stdout.strip()
    libraries = {path.name.split(".")[0] for path in (pack / "lib").iterdir()}
    assert "libmpi" in libraries and not libraries & {"libc", "libm", "libcuda"}


def test_faults_fail_their_steps_on_a_machine_without_mpi(pack):
    # Under another name, the machine's own copy is not found.
    library = next((pack / "lib").glob("libmpi.so*"))
    renamed = library.rename(library.with_name(library.name.replace(".so", "_so")))
    program = (pack / "arcbatt").read_bytes()
    (pack / "arcbatt").write_bytes(program.replace(library.name.encode(), renamed.name.encode()))

    done = gpu_check(pack, SANITIZER_FINDS="race", ARCBATT_NCCL_LIBRARY="absent.so")
    assert done.returncode == 1, done.stdout + done.stderr
    assert f"From the pack: {renamed.name}" in done.stdout
    assert steps(done, "FAILED") == ["NCCL on one card", "racecheck"]
    assert steps(done, "skipped") == ["NCCL on two cards", "synccheck"]
    assert "absent.so" in done.stdout and "Race reported" in done.stdout


def test_without_a_card_it_stops(pack):
    done = gpu_check(pack, ARCBATT_EMULATOR_DRIVER="0")
    assert (done.returncode, done.stdout) == (2, "")
    assert "no usable card" in done.stderr and "no CUDA driver" in done.stderr


def test_a_pack_replaces_nothing_but_a_pack():
    done = gpu_pack("-o", "tasks")
    assert done.returncode == 1 and "holds other files" in done.stderr
    assert len(list(Path("tasks").iterdir())) == 3
