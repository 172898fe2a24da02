"""What launch/gpu-check stands on: programs that run against one deadline, and a report."""

import json
import os
import re
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


class Failed(Exception):
    """A step found a fault, or could not finish."""


class Skipped(Exception):
    """This machine lacks what a step needs."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Failed(complaint)


def block(text: str, most_lines: int = 200) -> str:
    """The end of `text`, as a Markdown code block."""
    return "\n\n" + "\n".join("    " + line for line in text.rstrip().splitlines()[-most_lines:])


@dataclass
class Done:
    status: int
    output: str
    errors: str
    seconds: float

    def checked(self) -> "Done":
        require(self.status == 0, f"status {self.status}{block(self.output + self.errors, 40)}")
        return self

    def json(self) -> dict[str, Any]:
        report: dict[str, Any] = json.loads(self.checked().output)
        return report


@dataclass
class Session:
    deadline: float
    report_file: Path | None
    environment: dict[str, str] = field(default_factory=lambda: dict(os.environ))
    said: list[str] = field(default_factory=list)
    verdicts: list[str] = field(default_factory=list)

    def run(self, words: Sequence[object], most_seconds: float) -> Done:
        command = [str(word) for word in words]
        start = time.monotonic()
        limit = min(most_seconds, self.deadline - start)
        require(limit > 0, "no time was left")
        with subprocess.Popen(
            command,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        ) as process:
            try:
                output, errors = process.communicate(timeout=limit)
            except subprocess.TimeoutExpired:
                stop(process)
                raise Failed(f"{Path(command[0]).name} did not end in {limit:.0f} s") from None
        return Done(process.returncode, output, errors, time.monotonic() - start)

    def say(self, text: str) -> None:
        """At once, so that a run that is cut short leaves what it found."""
        self.said.append(text.rstrip())
        print(text.rstrip() + "\n", flush=True)
        if self.report_file:
            self.report_file.write_text("\n\n".join(self.said) + "\n", encoding="utf-8")

    def step(self, title: str, work: Callable[[], str]) -> None:
        try:
            verdict, text = "ok", work()
        except Skipped as reason:
            verdict, text = "skipped", str(reason)
        except Failed as reason:
            verdict, text = "FAILED", str(reason)
        self.verdicts.append(verdict)
        self.say(f"## {title}: {verdict}\n\n" + text.lstrip("\n"))

    def borrow_libraries(self, programs: Sequence[Path], packed: Path, links: Path) -> list[str]:
        """Takes from `packed` only what this machine lacks: its own suit its glibc and mpirun."""
        links.mkdir()
        paths = [str(links), self.environment.get("LD_LIBRARY_PATH", "")]
        self.environment["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, paths))
        borrowed: list[str] = []
        while True:
            missing = set(
                re.findall(r"(\S+) => not found", self.run(["ldd", *programs], 20).output)
            )
            names = [name for name in missing - set(borrowed) if (packed / name).is_file()]
            if not names:
                return sorted(borrowed)
            for name in names:
                (links / name).symlink_to(packed / name)
            borrowed += names


def stop(process: "subprocess.Popen[str]") -> None:
    process.terminate()  # Unlike a kill, this lets mpirun end its ranks.
    try:
        process.wait(5)
    except subprocess.TimeoutExpired:
        process.kill()
