"""Print each dependency in pyproject.toml, pinned to its floor. Arguments name the extras to add."""

import re
import sys
import tomllib
from pathlib import Path

# These two come as a pair that suits the machine, and another build is several gigabytes.
KEPT = {"torch", "triton"}

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
extras = [requirement for extra in sys.argv[1:] for requirement in project["optional-dependencies"][extra]]
for requirement in project["dependencies"] + extras:
    if re.split(r"[^\w-]", requirement)[0] in {*KEPT, project["name"]}:
        continue
    if ">=" not in requirement:
        sys.exit(f"{requirement} has no floor.")
    print(requirement.replace(">=", "=="))
