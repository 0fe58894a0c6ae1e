"""Every command in the README and the docs runs, and prints what the page says."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from common import ROOT, program, sample

from reductions.cli import command_line

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
QUICK = [ROOT / "README.md", ROOT / "docs/python.md"]
BLOCK = re.compile(r"^```(\w*) ?(\S*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def check_session(text, **options):
    """Lines after a command must occur in its output. A line that ends in `...` gives only its start."""
    for part in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, *expected = part.splitlines()
        status = re.search(r"# exits (\d)", command)
        command += " --quick" * command.startswith("python -m benchmarks")
        result = subprocess.run([program("bash"), "-o", "pipefail", "-c", command], capture_output=True, **options)
        lines = (result.stdout + result.stderr).decode().splitlines()
        assert result.returncode == (int(status[1]) if status else 0), (command, lines)
        for line in expected:
            assert any(seen.startswith(line[:-3]) if line.endswith("...") else seen == line for seen in lines), (
                line,
                lines[:30],
            )


@pytest.mark.parametrize("page", sample(PAGES, QUICK), ids=lambda page: page.name)
def test_the_commands_of_a_page(page, tmp_path):
    for folder in "formulas", "docs", "benchmarks":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": path}}
    for language, file, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "console":
            check_session(text, **options)
        elif file:
            (tmp_path / file).write_text(text, encoding="utf-8")
        elif language == "python":
            subprocess.run([sys.executable, "-c", text], check=True, **options)
        else:  # the two commands that install, which .ci/run takes from the README
            assert (page.name, text[:16]) == ("README.md", "python3 -m venv ")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r'(?:\]\(|src=")(?!http)([^)"#]*)#?([^)"]*)', page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target
        assert not anchor or anchor in anchors(page.parent / target if target else page), anchor


def test_every_option_is_documented():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    commands = [*command_line.commands.values(), *command_line.commands["gadgets"].commands.values()]
    options = [param.opts for command in commands for param in command.params if param.param_type_name == "option"]
    assert [names for names in options if not any(name in text for name in names)] == []


def test_the_map_names_only_files_that_exist():
    paths = re.findall(r"`(\w+/[\w/]+\.py)`", (ROOT / "docs/contributing.md").read_text(encoding="utf-8"))
    assert len(paths) > 10
    assert [it for it in paths if not (ROOT / it).exists() and not (ROOT / "reductions" / it).exists()] == []
