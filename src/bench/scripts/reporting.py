"""The Markdown that the benchmarks print."""

import json
import platform
import re
import statistics
import subprocess
from pathlib import Path


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.1f} µs"
    return f"{seconds * 1e3:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def row(*cells: str) -> str:
    return "| " + " | ".join(cells) + " |"


def table(headings: list[str], rows: list[list[str]]) -> str:
    rule = row("---", *["---:"] * (len(headings) - 1))
    return "\n".join([row(*headings), rule, *(row(*cells) for cells in rows)])


def spread(ratios: list[float], digits: int = 1) -> str:
    """The median, and the range."""
    median, least, greatest = (
        f"{pick(ratios):,.{digits}f}" for pick in (statistics.median, min, max)
    )
    return f"**{median}** ({least} to {greatest})"


def hardware(arcbatt: Path) -> str:
    info = json.loads(subprocess.check_output([arcbatt, "info", "--device", "cpu", "--json"]))
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return (
        f"One core of {model[1] if model else platform.machine()} ({info['ranks'][0]['isa']}),"
        f" arcbatt {info['version']}"
    )
