"""Writes a fuzzer's first inputs, from the project's own solvers and test cases.

Usage: seeds.py TARGET FOLDER ARCBATT. Only the journals need the program ARCBATT.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


def names_in(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def cases() -> Iterator[str]:
    """Each case of the primitives' tests as a solver, with the definitions that it needs."""
    for path in sorted((ROOT / "tests/lang").rglob("*.tsv")):
        lines = path.read_text().splitlines()
        definitions = [line for line in lines if re.match(r"\w+ = ", line)]
        parameters = "S, I, C" if path.stem == "dialect" else "I"
        for expression in (line.split("\t")[0] for line in lines if "\t" in line):
            text = f"def solve({parameters}):\n return {expression}\n"
            for line in reversed(definitions):
                if line.split()[0] in names_in(text):
                    text = f"{line}\n{text}"
            yield text


def functions(path: str) -> list[str]:
    return re.split(r"(?m)^(?=def )", (ROOT / path).read_text())[1:]


def python_programs() -> Iterator[str]:
    data = ROOT / "tests/cli/python"
    yield from re.split(r"(?m)^#### .*\n", (data / "model_written.txt").read_text())[1:]
    modules = "import bisect, copy, heapq, math, operator, statistics, sys\n"
    modules += "".join(f"from {m} import *\n" for m in ("collections", "functools", "itertools"))
    for paragraph in (data / "snippets.txt").read_text().split("\n\n")[1:]:
        *lines, value = paragraph.splitlines()
        yield "\n ".join([f"{modules}def solve(I):", *lines, f"return repr(({value}))"])


def solver_files(target: str) -> list[str]:
    battery = functions("src/engine/battery.dsl")
    if target == "python":
        return [*python_programs(), *battery[::4]]
    if target == "parser":
        return [*battery, *functions("src/lang/prelude/arc_dsl.dsl"), *list(cases())[::10]]
    return [*battery, *map(str.__add__, battery[::4], battery[1::4]), *cases()]


def journals(arcbatt: str) -> Iterator[bytes]:
    """Of each command, on inputs so small that most bytes are counts, kinds and positions."""
    mirrored = {"input": [[1, 2]], "output": [[2, 1]]}
    tasks = {
        "a": {"train": [mirrored], "test": [mirrored]},
        "b": {"train": [{"input": [[3]], "output": [[4]]}], "test": [{"input": [[3]]}]},
    }
    for job in [
        "run -i a",
        "run --battery 2",
        "run --all --differs differ.py",
        "solve --evaluations 0",
        "solve --evaluations 2k",
        "evolve --library library --generations 0",
        "evolve --library library --generations 1 -i a",
    ]:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "t.json").write_text(json.dumps(tasks))
            bodies = ["first(())", "vmirror(I)", "rot180(I)"]
            Path(folder, "s.py").write_text("".join(f"def f(I): return {b}\n" for b in bodies))
            Path(folder, "differ.py").write_text("def differ(S, I, C): return (1,)\n")
            command, *options = job.split()
            line = [arcbatt, command, "t.json", *options, "--solvers", "s.py", "--journal", "j"]
            subprocess.run(line, cwd=folder, check=True, stdout=subprocess.DEVNULL)
            yield Path(folder, "j").read_bytes()


def first_inputs(target: str, arcbatt: str) -> Iterator[bytes]:
    if target == "files":
        samples = sorted((ROOT / "tests/cli/reported").rglob("*"))
        return (path.read_bytes() for path in samples if path.suffix in (".json", ".csv", ".gz"))
    return journals(arcbatt) if target == "journal" else map(str.encode, solver_files(target))


def main(target: str, folder: str, arcbatt: str) -> None:
    made = first_inputs(target, arcbatt)
    kept = [*HERE.glob(f"seeds/{target}/*"), *HERE.glob(f"finds/{target}/*")]
    Path(folder).mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate([*made, *map(Path.read_bytes, sorted(kept))]):
        Path(folder, str(number)).write_bytes(seed)


if __name__ == "__main__":
    main(*sys.argv[1:])
