"""launch/bench kernels, whose program fails unless the flood fills find the kernel's objects."""

import json
import os
import random
import subprocess
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "launch/bench"


def test_the_peers_do_the_kernels_work():
    draw = random.Random(1)
    sides = [1, 2, 7, 8, 9, 16, 17, 31, 32]
    demos = []
    for height in sides:
        for width in sides:
            colours = draw.choices(range(10), k=draw.randint(1, 4))
            grid = [draw.choices(colours, k=width) for _ in range(height)]
            demos.append({"input": grid, "output": grid})
    Path("noise.json").write_text(json.dumps({"train": demos, "test": demos[:1]}))
    programs = ["--arcbatt", os.environ["ARCBATT"], "--peers", os.environ["ARCBATT_PEERS"]]
    command = [SCRIPT, "kernels", "noise.json", "--repeat", "1", "--batch", "100"]
    done = subprocess.run([*command, *programs], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count(" to ") == 5
