"""Prints the lowest version that pyproject.toml allows of each library that users install, as pip's constraints."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = project["optional-dependencies"]
for requirement in project["dependencies"] + extras["figures"] + extras["count"]:
    print(re.sub(r">=([^,;]+).*", r"==\1", requirement))
