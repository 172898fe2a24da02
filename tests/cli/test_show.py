import os
import pty
import re
import subprocess

import pytest
from support import SHARED, arcbatt, command, flip, needs_shared, report, task, the_error, write

SCENE = [[1, 1, 0, 0], [0, 0, 0, 3], [0, 0, 0, 0]]


def show(*arguments):
    done = arcbatt("show", "tasks", *arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def traced(body, *options, parameters="I"):
    """The trace of a solver on SCENE."""
    write("tasks/scene.json", task(flip, demos=[SCENE]))
    write("scene.py", f"def solve_scene({parameters}):\n" + "".join(f"    {x}\n" for x in body))
    text = show("-i", "scene", "--solvers", "scene.py", "--trace", *options)
    return text.split("Trace of demo 1\n")[1].split("\n\n")[0]


def on_a_terminal(*arguments, **variables):
    leader, follower = pty.openpty()
    environment = {"TERM": "xterm", **variables}
    subprocess.run(command(*arguments), stdout=follower, env=environment, check=True)
    os.write(follower, b"\0")
    text = b""
    while not text.endswith(b"\0"):
        text += os.read(leader, 1 << 16)
    os.close(leader)
    os.close(follower)
    return text.decode()


def test_a_pipe_gets_digits():
    assert show("-i", "flip", "--demo", 2, "--test", 1) == (
        "Task flip: 2 demos, 1 test\n"
        "\n"
        "Demo 2\n"
        "  input 2x3   output 2x3\n"
        "  5 0 0       0 6 7\n"
        "  0 6 7       5 0 0\n"
        "\n"
        "Test 1\n"
        "  input 2x2   output 2x2\n"
        "  8 9         0 1\n"
        "  0 1         8 9\n"
    )


def test_a_terminal_gets_colours_unless_it_asks_for_none():
    arguments = ("show", "tasks", "-i", "flip", "--demo", 1)
    assert "48;2;0;116;217m1 " in on_a_terminal(*arguments, COLORTERM="truecolor")
    assert "48;5;32m1 " in on_a_terminal(*arguments, NO_COLOR="")
    assert "\x1b" not in on_a_terminal(*arguments, NO_COLOR="1")
    assert "\x1b" not in on_a_terminal(*arguments, TERM="dumb")
    assert "\x1b" not in on_a_terminal(*arguments, "--color", "never")


def test_colour_changes_no_letter_and_no_column():
    arguments = ("--solvers", "solvers.py", "--trace")
    coloured = show(*arguments, "--color", "always")
    assert "\x1b" in coloured
    assert re.sub(r" *\n", "\n", re.sub(r"\x1b\[[\d;]*m", "", coloured)) == show(*arguments)


def test_grids_wrap_at_the_width():
    assert "  3 4\n  output 2x2\n" in show("-i", "flip", "--width", 20)


def test_wrong_cells_are_marked():
    text = show("-i", "flip", "--solvers", "solvers.py", "--solver", "solve_mirror", "--demo", 2)
    assert text.endswith(
        "Demo 2: wrong: 4 of 6 cells differ; the first, (0, 1), is 0, not 6\n"
        "  input 2x3   expected 2x3   output 2x3\n"
        "  5 0 0       0 6 7          0 0*5*\n"
        "  0 6 7       5 0 0          7*6*0\n"
        "\n"
        "solve_mirror gets 0 of 2 demos and 0 of 1 test right\n"
    )


def test_a_task_takes_its_own_solver_or_else_the_nearest():
    write("tasks/broken.json", task(flip))
    write("tasks/stray.json", task(flip))
    text = show("-i", "broken", "stray", "--solvers", "solvers.py")
    assert re.findall("^Solver .*", text, re.MULTILINE) == [
        "Solver solve_broken (solvers.py:1)",
        "Solver solve_flip (solvers.py:8), the nearest, as none is the task's own",
    ]
    assert "Demo 1: failed: line 2: divide: " in text


def test_a_trace_draws_each_kind_of_value():
    assert traced(
        [
            "x1 = objects(I, T, F, T)",
            "x2 = compose(size, palette)",
            "x3 = shift(ofcolor(I, THREE), RIGHT)  # overhangs",
            "x4 = hsplit(I, TWO)",
            "return fill(I, size(x1), x3)",
        ]
    ).splitlines() == [
        "  2  x1 = objects(I, T, F, T)",
        "     Let `x1` be the one-colour objects of the input, joined by sides, without the "
        "background.",
        "     set of 2 objects",
        "     together   at (0, 0)   at (1, 3)",
        "     1 1 . .    1 1         3",
        "     . . . 3",
        "     . . . .",
        "  3  x2 = compose(size, palette)  # unused, so a run skips it",
        "     function compose(size, palette)",
        "  4  ... ofcolor(I, THREE)",
        "     set of 1 place, 1x1 at (1, 3)",
        "     . . . .",
        "     . . . #",
        "     . . . .",
        "  4  x3 = shift(ofcolor(I, THREE), RIGHT)",
        "     Let `x3` be the places of the input that are green moved 1 right.",
        "     set of 1 place, 1x1 at (1, 4)",
        "     . . . . .",
        "     . . . . #",
        "     . . . . .",
        "  5  x4 = hsplit(I, TWO)  # unused, so a run skips it",
        "     tuple of 2 grids",
        "     3x2    3x2",
        "     1 1    0 0",
        "     0 0    0 3",
        "     0 0    0 0",
        "  6  ... size(x1)",
        "     2",
        "  6  return fill(I, size(x1), x3)",
        "     The output is the input, with `x3` coloured the size of `x1`.",
        "     grid 3x4",
        "     1*1*0 0",
        "     0 0 0 3",
        "     0*0*0 0",
    ]


def test_a_trace_ends_at_the_failure_that_ends_the_solver():
    text = traced(["a = divide(1, 0)", "b = nonsense", "c = first(())", "d = rot90(c)", "return d"])
    causes = re.findall("fails: (.*)", text)
    assert [cause.split(":")[0] for cause in causes] == ["divide", "3", "first"]
    assert "rot90" not in text


def test_the_dialects_cells_are_drawn_as_objects():
    text = traced(["x1 = first(o_g(I, R5))", "return paint(I, x1)"], parameters="S, I, C")
    assert "object of 2 cells, 1x2 at (0, 0)\n     1 1 . .\n" in text


def test_huge_values_are_not_drawn_whole():
    doubling = ["x = (I, I)"] + ["x = (x, x)"] * 40
    text = traced([*doubling, "y = shift(asobject(I), (10000, 0))", "return upscale(I, 200)"])
    assert "tuple of 2 items, too large to show" in text
    assert "from (10000, 0)" in text
    assert "(only 200x200 is drawn)" in text
    assert len(text) < 200_000


def test_the_first_wrong_pair_is_traced_and_json_has_its_values():
    content = task(flip)
    content["train"][1]["output"] = [[0]]
    del content["test"][0]["output"]
    write("tasks/flip.json", content)
    (shown,) = report("show", "tasks", "-i", "flip", "--solvers", "solvers.py", "--trace")["tasks"]
    assert shown["pairs"][1] == {"kind": "demo", "number": 2, **content["train"][1]}
    pairs = shown["solvers"][0]["pairs"]
    assert [pair["verdict"] for pair in pairs] == ["right", "wrong", "unknown"]
    assert ["trace" in pair for pair in pairs] == [False, True, False]
    assert pairs[1]["why"] == "the result is 2x3, not 1x1"
    assert pairs[1]["trace"][0]["value"] == "((0, 6, 7), (5, 0, 0))"


def test_no_text_of_the_users_reaches_the_terminal_as_a_command():
    write("tasks/bundle.json", {"a\x9b2J\u202e\x7f": task(flip)})
    source = "def f\x9b(I):\n    x\x9b = hmirror(I)  # \x1b[2J\n    return x\x9b\n"
    write("\x1b[2J.py", source + "def g(I):\n    return y\x9b\n")
    done = arcbatt("show", "tasks", "-c", 1, "--solvers", "\x1b[2J.py", "--trace")
    assert not re.search("[^\n -~]", done.stdout + done.stderr)
    assert "Task a\\u009b2J\\u202e\\u007f: " in done.stdout
    assert "x\\u009b = hmirror(I)" in done.stdout
    assert "warning: \\x1b[2J.py:5:12: `y\\u009b` is not defined" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--demo", 3), "--demo 3: task flip has 2 demos"),
        (("--test", 0), "--test: expected a whole number from 1 up"),
        (("--solvers", "solvers.py", "--solver", "absent"), "--solver absent: no such name"),
        (("--solvers", "typo.py"), "typo.py:2:12: `hmiror` is not defined"),
    ],
)
def test_bad_requests_are_named(arguments, cause):
    write("typo.py", "def solve_flip(I):\n    return hmiror(I)\ndef solve_x(I):\n    return I\n")
    assert cause in the_error(arcbatt("show", "tasks", "-i", "flip", *arguments))


def last_values_and_outputs(*arguments):
    for shown in report("show", *arguments, "--trace", "--demo", 1)["tasks"]:
        (pair,) = shown["solvers"][0]["pairs"]
        yield pair["trace"][-1].get("value"), pair.get("output")


def test_a_trace_of_the_battery_ends_in_what_the_engine_gives():
    results = list(last_values_and_outputs())
    assert len(results) > 30
    for value, output in results:
        assert value == (output and str(tuple(map(tuple, output))))


@needs_shared
def test_costly_solvers_end_at_their_limit():
    for path in sorted((SHARED / "inputs/solvers/costly").glob("*.py")):
        text = show("-i", "flip", "--solvers", path, "--trace", "--max-work", 1_000_000)
        assert re.search("fails: .*(limit|budget)", text), path


def test_a_library_shows_a_tasks_best_program_though_it_does_not_fit():
    report("evolve", "tasks", "--solvers", "solvers.py", "--library", "lib", "--generations", 0)
    show = ("show", "tasks", "-i", "other", "--solvers", "lib")
    for options, name in [((), "solve_other"), (("--solver", "solve2_other"), "solve2_other")]:
        (shown,) = report(*show, *options)["tasks"][0]["solvers"]
        assert (shown["name"], shown["pairs"][0]["verdict"]) == (name, "wrong")
