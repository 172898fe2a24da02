"""The examples in the manual and in the package's docstring give what they show."""

import doctest
import os
import re
from pathlib import Path

import arcbatt

PAGE = Path(__file__).resolve().parents[2] / "docs/python.md"


def test_the_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.path.dirname(os.environ["ARCBATT"]), prepend=os.pathsep)
    text = "\n".join(re.findall(r"```pycon\n(.*?)```", PAGE.read_text(), re.DOTALL))
    examples = doctest.DocTestParser().get_doctest(text, {}, PAGE.name, str(PAGE), 0)
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    failed, attempted = runner.run(examples)
    assert (failed, attempted) == (0, PAGE.read_text().count(">>> "))


def test_the_docstring():
    assert doctest.testmod(arcbatt)[:2] == (0, 2)


def test_the_page_names_all_that_is_public():
    unnamed = {name for name in arcbatt.__all__ if name not in PAGE.read_text()}
    assert unnamed == {"Comparison", "Drawing"}, "these two are only ever returned"
