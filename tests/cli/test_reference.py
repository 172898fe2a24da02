"""`primitives`, and the pages that are made from it. With ARCBATT_RENEW set, it writes them."""

import os
import re

import pytest
from support import ROOT, arcbatt, report, the_error

MARKER = "<!-- The rest is generated. -->\n"


@pytest.mark.parametrize(
    ("name", "groups"),
    [("primitives.md", "arc-dsl,extension,constant"), ("extensions.md", "picture")],
)
def test_the_page_is_current(name, groups):
    path = ROOT / "docs" / name
    head, tables = path.read_text().split(MARKER)
    current = arcbatt("primitives", "--markdown", "--group", groups).stdout
    if "ARCBATT_RENEW" in os.environ:
        path.write_text(head + MARKER + current)
    elif tables != current:
        pytest.fail("Run: ARCBATT_RENEW=1 ctest --test-dir build -R reference")


def test_every_name_is_described_and_is_what_the_language_has():
    found = report("primitives")
    primitives, constants = found["primitives"], found["constants"]
    assert sum(each["group"] == "arc-dsl" for each in primitives) == 160
    for each in primitives:
        assert re.fullmatch(r"\w+\((\w+: [\w =]+(, )?)+\) -> \w+", each["signature"]), each
        assert re.fullmatch(r".{5,}\.", each["help"]), each
    names = [each["name"] for each in primitives + constants]
    assert len(set(names)) == len(names)
    values = arcbatt("eval", stdin="\n".join(names)).stdout.splitlines()
    assert values == names[: len(primitives)] + [each["value"] for each in constants]
    sources = "".join(path.read_text() for path in (ROOT / "src/lang").rglob("*.d[se][lf]"))
    assert set(re.findall(r'(?:^def |, ")([a-z]\w*)\(', sources, re.MULTILINE)) <= set(names)


def test_a_name_gives_its_entry_and_the_one_it_refers_to():
    assert arcbatt("primitives", "vmirror_f", "UP").stdout == (
        "Extensions\n"
        "  vmirror_f(patch: Patch) -> Patch\n"
        "      vmirror, for a set or a patch.\n"
        "\n"
        "arc-dsl\n"
        "  vmirror(piece: Piece) -> Piece\n"
        "      Left and right exchanged.\n"
        "\n"
        "Constants\n"
        "  UP = (-1, 0)\n"
    )


def test_a_word_is_searched_for_and_a_slip_gets_the_nearest_name():
    found = report("primitives", "MIRROR", "--group", "arc-dsl")["primitives"]
    assert [each["name"] for each in found] == ["cmirror", "dmirror", "hmirror", "vmirror"]
    assert "did you mean `vmirror`?" in the_error(arcbatt("primitives", "vmiror"))


@pytest.mark.parametrize("name", ["show", "report", "score", "primitives"])
def test_the_help_has_an_example(name):
    assert f"Examples:\n  arcbatt {name} " in arcbatt(name, "--help").stdout
