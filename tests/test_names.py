"""One name means one thing, and the tests lie as the source does."""

import ast
import re
import tomllib
from collections import Counter

from common import ROOT

FILES = [path for package in ("reductions", "gadgets") for path in (ROOT / package).rglob("*.py")]
# Each construction has the first three. The last opens the files of earlier releases.
OF_ONE_KIND = {"design.py", "construction.py", "audit.py", "__init__.py", "migration.py"}


def repeated(names):
    return {name for name, count in Counter(names).items() if count > 1}


def test_no_two_files_share_a_name_unless_they_are_of_one_kind():
    assert repeated(path.name for path in FILES) == OF_ONE_KIND


def test_no_two_classes_share_a_name():
    nodes = (node for path in FILES for node in ast.walk(ast.parse(path.read_bytes())))
    assert repeated(node.name.lstrip("_") for node in nodes if isinstance(node, ast.ClassDef)) == set()


def test_the_package_can_be_taken_in_at_a_glance():
    assert len([it for it in (ROOT / "reductions").iterdir() if not it.name.startswith((".", "__pycache__"))]) <= 16


def test_the_tests_mirror_the_source():
    tested = {path.parent.relative_to(ROOT / "tests").as_posix() for path in (ROOT / "tests").glob("*/**/test_*.py")}
    folders = {path.parent.relative_to(ROOT).as_posix().removeprefix("reductions/") for path in FILES} - {"reductions"}
    assert tested <= folders
    assert {it.partition("/")[0] for it in tested} == {it.partition("/")[0] for it in folders}


def test_the_changelog_starts_with_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    listed = re.findall(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert listed[0] == version
    assert listed == sorted(set(listed), key=lambda it: [*map(int, it.split("."))], reverse=True)
