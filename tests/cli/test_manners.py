"""--help, --version, --config, and what reaches the terminal."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from support import ARCBATT, SOLVERS, arcbatt, command, flip, mirror, report, task, the_error, write


def helps(*words):
    text = arcbatt(*words, "--help").stdout
    yield words, text
    listing = re.search(r"^Subcommands:\n((?:  .*\n)+)", text, re.MULTILINE)
    for name in re.findall(r"^  (\w+)", listing[1] if listing else "", re.MULTILINE):
        yield from helps(*words, name)


def test_each_help_has_an_example_of_its_own_command():
    pages = dict(helps())
    assert {(), ("run",), ("library", "prune")} <= set(pages)
    for words, text in pages.items():
        assert " ".join(["arcbatt", *words]) in text.split("Example")[1]


def test_the_version_names_the_features():
    first, *rest = arcbatt("--version").stdout.splitlines()
    assert re.fullmatch(r"arcbatt \d+\.\d+\.\d+", first)
    features = dict(re.split(r": +", line, maxsplit=1) for line in rest)
    assert report("run")["isa"] in features["CPU"]
    assert re.match(r"none$|\d+\.\d+.*, for \d", features["CUDA"])
    assert re.fullmatch(r"[\w ]*MPI[ -~]*\d", features["MPI"])
    assert re.fullmatch(r"\d+\.\d+\.\d+", features["HDF5"])


CONFIG = """\
# For every command that has them.
tasks = ["tasks"]
solvers = "my #1 solvers.py"
count = 1
evaluations = "0"  # run has no such option

[ run ]  # for run
# ids = [
count = 2
max_work = 100_000

[solve]
ids = [ # mine
  # "flip",
  "mirror",
]  # done
"""


@pytest.mark.parametrize(
    "encoding, line_end", [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")]
)
def test_a_config_file_gives_what_its_options_give(encoding, line_end):
    Path("solvers.py").rename("my #1 solvers.py")
    Path("job.toml").write_text(CONFIG, encoding=encoding, newline=line_end)
    typed = report("run", "tasks", "--solvers", "my #1 solvers.py", "-c", 2)
    assert report("run", "--config", "job.toml")["digest"] == typed["digest"]
    assert report("solve", "--config", "job.toml")["fits"] == {"mirror": "battery"}
    assert report("check", "--config", "job.toml")["passed"] == 1


def test_the_command_line_outranks_the_config_file():
    write("job.toml", 'tasks = "absent"\ncount = 1\njson = false')
    assert report("run", "tasks", "-c", 3, "--config", "job.toml")["tasks"] == 3


@pytest.mark.parametrize("value, is_json", [("true", True), ("false", False)])
def test_flags_take_true_and_false(value, is_json):
    write("job.toml", f"json = {value}")
    assert arcbatt("run", "--config", "job.toml").stdout.startswith("{") == is_json


def test_a_config_file_can_meet_a_requirement_in_a_nested_command():
    write(
        "job.toml",
        '[evolve]\nlibrary = "kept"\ngenerations = 0\n[library.prune]\nkeep = 1\ndir = "kept"',
    )
    assert report("evolve", "tasks", "--config", "job.toml")["stored"] > 3
    report("library", "prune", "--config", "job.toml")
    assert report("library", "verify", "kept", "tasks")["passed"] == 3


def test_an_option_and_a_section_of_one_name_can_stand_in_one_file():
    write("job.toml", '--library = "kept"\ngenerations = 0\n[library.list]\ndir = "kept"')
    assert report("evolve", "tasks", "--config", "job.toml")["stored"] > 3
    assert report("library", "list", "--config", "job.toml")["tasks"] == 3


def test_a_list_may_be_long_and_its_strings_may_hold_anything():
    names = [f'{n},[{{#=.\\"' for n in range(4000)]
    write("many.json", dict.fromkeys([*names, "left out"], task(mirror, [[[1]]])))
    write("job.toml", f"# {'[' * 99}'\nids = {json.dumps(names)}")
    found = report("run", "many.json", "--solvers", "solvers.py", "--config", "job.toml")
    assert found["tasks"] == 4000


@pytest.mark.parametrize(
    "text, cause",
    [
        ("cuont = 1", "'cuont' is not an option"),
        ("[rnu]\ncount = 1", "[rnu] is not a command"),
        ("[solve]\nall = true", "'all' is not an option of solve"),
        ("count: 1", "not TOML"),
        ("time = 10m", 'time = "10m"'),
        ('count = "many"', "-c: expected a whole number, found 'many'"),
        ('output = ["a.h5", "b.h5"]', "output takes one value"),
        ('output = "job.toml"', "it is an input"),
        ('solver = ["solvers.py"]', "did you mean 'solvers'"),
        ("count = 1\nseed = 2\ncount = 3", "already exists"),
        ("max_work = 1\nmax-work = 3", "is given twice"),
        ('config = "job.toml"', "'config' is not an option"),
        ('library = "L"\n[library.export]\nall = true', '--library = "DIR"'),
        ('journal = "J"\n[journal]\njson = true', "with its dashes"),
        ("seed = 1\n--seed = 2", "is given twice"),
        ("\ntasks = " + "[" * 3000 + "]" * 3000, "line 2: over the limit of 16 levels of nesting"),
        ('a = ["""b"""", ' + "{a=[" * 3000, "16 levels of nesting"),
        ("a." * 4000 + "a = 1", "16 levels of nesting"),
        ("".join(f"k{n} = 1\n" for n in range(1001)), "line 1001: over the limit of 1,000 keys"),
        ("ids = " + " " * 9000 + "[]", "8,192 bytes"),
        ("#\n" * 600_000, "limit of 1 MiB"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_config_file_is_named(text, cause):
    write("job.toml", text)
    error = the_error(arcbatt("run", "--config", "job.toml"))
    assert error.startswith("job.toml: ") and cause in error


def test_only_rank_0_needs_the_config_file_and_the_inputs():
    write("job.toml", 'tasks = "tasks"\nsolvers = "solvers.py"\nall = true')
    Path("elsewhere").mkdir()
    words = ["run", "--config", "job.toml", "--json"]
    second = [":", "-np", "1", "--wdir", Path("elsewhere").resolve(), ARCBATT, *words]
    done = subprocess.run([*command(*words, ranks=1), *second], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert report(*words[:-1])["digest"] in done.stdout


def test_no_command_writes_what_a_terminal_would_obey():
    odd = ["\x9b31m", "a\u202eb\u200f\x7f"]
    write("odd.json", dict.fromkeys(odd, task(mirror)) | {"\x9bother": task(flip)})
    write("\x1b[2J.py", "def solve_\x9b31m(I):\n    return hmirror(I)\n" + SOLVERS)
    inputs = ["odd.json", "--solvers", "\x1b[2J.py"]
    for words in (
        ["run", *inputs, "--profile", "-o", "\x9b.h5", "--submission", "sub.json"],
        ["solve", *inputs, "--evaluations", "1k"],
        ["evolve", *inputs, "--generations", 0, "--library", "kept"],
        ["check", *inputs],
        ["score", "sub.json", "tasks"],
        ["report", "\x9b.h5"],
        ["journal", "\x9b.h5.journal"],
        ["library", "list", "kept", "--all"],
        ["library", "export", "kept"],
    ):
        for form in ([], ["--json"]) if "export" not in words else ([],):
            done = arcbatt(*words, *form)
            assert done.stdout and not re.search("[^\n -~]", done.stdout + done.stderr), words

    rows = arcbatt("library", "list", "kept").stdout.splitlines()[:4]
    assert rows[1].startswith("a\\u202eb\\u200f\\u007f  ")
    assert len({len(row) for row in rows}) == 1
    assert set(odd) < {shelf["task"] for shelf in report("library", "list", "kept")["shelves"]}
