"""Sorts C++ files into groups that can each be compiled, or linted, as one text.

Most of the time for a usual file goes into the headers and templates that it shares with its
neighbours. As a program, this prints a CMake list: the group of each file among its arguments.
"""

import re
import sys
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MOST_FILES = 40
# clang-format starts a namespace's declarations in column 0.
DECLARATION = re.compile(
    r"^(?!template|TEST|INSTANTIATE|static_assert|namespace)"
    r"[\w\[].*?(\w+)(?:[(\[;{]| [={:]| final).*",
    re.MULTILINE,
)


@dataclass
class Names:
    words: set[str]
    private: dict[str, str]  # What each means: a `using` line, or else something of this file's.
    included: dict[str, set[Path]]  # The headers that declare each.
    directives: set[str]  # What changes the meaning of any text after it.


@cache
def code_of(path: Path) -> str:
    return re.sub(r"//(?! namespace$).*", "", path.read_text(encoding="utf-8"), flags=re.MULTILINE)


@cache
def declared_in(header: Path) -> list[str]:
    return DECLARATION.findall(code_of(header))


@cache
def headers_of(path: Path) -> frozenset[Path]:
    found: set[Path] = set()
    for name in re.findall(r'^#include "(.*\.hpp)"', code_of(path), re.MULTILINE):
        for header in (path.parent / name, ROOT / "src" / name, ROOT / name):
            if header.exists():
                found |= {header, *headers_of(header)}
    return frozenset(found)


@cache
def names_of(path: Path) -> Names:
    code = code_of(path)
    hidden = re.findall(r"^namespace \{$(.*?)^\}  // namespace$", code, re.MULTILINE | re.DOTALL)
    hidden += re.findall(r"^using .*\n", code, re.MULTILINE)
    private = {
        line[1]: line[0] if line[0].startswith("using ") else str(path)
        for line in DECLARATION.finditer("".join(hidden))
    }
    included = defaultdict(set)
    for header in headers_of(path):
        for name in declared_in(header):
            included[name].add(header)
    directives = re.findall(r"^(?:using namespace .*|#define \w+$)", code, re.MULTILINE)
    # The Python module must be able to link without HDF5, whose archive cannot be in a module.
    directives += ["HDF5" for header in headers_of(path) if header.parent.name == "hdf5"]
    return Names(set(re.findall(r"\w+", code)), private, dict(included), set(directives))


def disturbs(one: Names, other: Names) -> bool:
    """Whether a private name of `one` means something else to `other`, or to its headers."""
    for name, meaning in one.private.items():
        if other.private.get(name, meaning) != meaning:
            return True
        if name in other.private or name not in other.included:
            continue
        homes = other.included[name]
        if re.fullmatch(rf"using [\w:]+::{name};", meaning) and homes == one.included.get(name):
            continue
        if name in other.words or homes - one.included.get(name, set()):
            return True
    return one.directives != other.directives


def groups_of(paths: list[Path]) -> list[list[Path]]:
    groups: list[list[Path]] = []
    for path in paths:
        new = names_of(path)
        for group in groups:
            clashes = (disturbs(new, old) or disturbs(old, new) for old in map(names_of, group))
            if len(group) < MOST_FILES and not any(clashes):
                group.append(path)
                break
        else:
            groups.append([path])
    return groups


if __name__ == "__main__":
    files = [Path(argument).resolve() for argument in sys.argv[1:]]
    numbers = {path: n for n, group in enumerate(groups_of(files)) for path in group}
    print(";".join(str(numbers[path]) for path in files), end="")
