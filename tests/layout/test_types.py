"""Two types of one name in one namespace compile and link, and then share each other's code."""

import re
from collections import defaultdict

from test_includes import ROOT


def shared_types(text):
    """The types outside anonymous namespaces. clang-format starts all these lines in column 0."""
    scope = []
    for line in text.splitlines():
        if opened := re.fullmatch(r"namespace ?([\w:]*) \{", line):
            scope.append(opened[1])
        elif line.startswith("}  // namespace"):
            scope.pop()
        elif all(scope) and (
            defined := re.match(r"(?:struct|class|enum class) (\w+)(?: final)? [{:]", line)
        ):
            yield "::".join([*scope, defined[1]])


def test_no_type_is_defined_twice():
    homes = defaultdict(list)
    for folder in ("kernels", "src"):
        for path in (ROOT / folder).rglob("*.[ch]pp"):
            for name in shared_types(path.read_text()):
                homes[name].append(path.relative_to(ROOT).as_posix())
    assert homes["arcbatt::arc::Grid"] == ["kernels/plain_grid.hpp"]
    assert {name: paths for name, paths in homes.items() if len(set(paths)) > 1} == {}


def test_declarations_and_private_types_do_not_count():
    text = "namespace a::b {\nclass C;\nnamespace {\nstruct D {};\n}  // namespace\nclass E : F {"
    assert list(shared_types(text)) == ["a::b::E"]
