"""The commands in the README and the docs work as written, and their links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
from support import ROOT, SOLVERS, arcbatt, flip, mirror, task, write

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
COMMAND = re.compile(
    r"^(?:\$ )?(mpirun -np \d+ )?(?:build/)?arcbatt (.*)\n((?:[^$].*\n|\n)*)", re.M
)
BLOCK = re.compile(r"^```(sh|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
SMALL = {"--evaluations": "2k", "--generations": "2", "--batches": "1"}
# A short time would give later commands nothing to read on a slow machine.
WORK_BUDGETS = {"solve": "--evaluations", "evolve": "--generations"}


def examples(page):
    """Each command's ranks, its arguments, and what a `console` block shows of its output."""
    for kind, block in BLOCK.findall(page.read_text()):
        for text in [block] if kind == "console" else block.splitlines(keepends=True):
            for mpirun, line, output in COMMAND.findall(text):
                yield 2 if mpirun else 0, shlex.split(line, comments=True), output


def shrunk(words):
    words = [SMALL.get(before, word) for before, word in zip(["", *words], words, strict=False)]
    if words[0] == "bench":
        return [word for word in words if not word.isdigit() or word == "1"] + ["--repeat", "1"]
    budget = WORK_BUDGETS.get(words[0])
    return [*words, budget, SMALL[budget]] if budget and budget not in words else words


def write_stand_ins(page):
    tasks = {"007bbfb7": task(mirror), "flip": task(flip)}
    for folder in ("ARC-AGI/data/training", "data/training"):
        for name, content in tasks.items():
            write(f"{folder}/{name}.json", content)
    for path in ("challenges.json", "kaggle/arc-agi_test_challenges.json"):
        write(path, tasks)
    for path in ("solvers.py", "arc-dsl/solvers.py", "tokpidjin/solver_dir/solve_flip/0.py"):
        write(path, SOLVERS.replace("solve_mirror", "solve_007bbfb7"))
    if page.name == "checking.md":
        demo = [[1, 1, 0, 0], [1, 0, 0, 3], [0, 0, 0, 0]]
        reddened = [[{3: 2}.get(c, c) for c in row] for row in demo]
        write("smallest.json", task(lambda _: reddened, [demo], [demo]))
        write("smallest.py", re.search(r"```python\n(.*?)```", page.read_text(), re.DOTALL)[1])
    if page.name == "answers.md":
        arcbatt("run", "data/training", "--submission", "model.json")
    if page.name == "viewing.md":
        for name in ("run", "monday", "tuesday"):
            outputs = ("-o", f"results/{name}.h5", "--submission", "submission.json")
            arcbatt("run", "data/training", *outputs)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(examples(page))], ids=lambda p: p.name
)
def test_the_commands_run(page):
    write_stand_ins(page)
    for ranks, words, shown in examples(page):
        if "--batches" not in words and words[0] == "bench":
            words += ["--batches", "1"]
        done = arcbatt(*shrunk(words), ranks=ranks)
        assert done.returncode == 0, (words, done.stdout, done.stderr)
        if shown.endswith("...\n"):
            assert done.stdout.startswith(shown.removesuffix("...\n"))
        elif shown:
            assert done.stdout == shown


def test_the_readme_has_examples():
    assert {"solve", "run", "report"} <= {words[0] for _, words, _ in examples(PAGES[0])}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = Path(page.parent / path if path else page)
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
