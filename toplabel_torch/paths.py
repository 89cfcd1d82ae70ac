"""Paths as users write them."""

import os
from pathlib import Path


def user_path(path: str | os.PathLike[str]) -> Path:
    """With a leading `~` as the home folder. `Path.expanduser` would raise on a file named "~draft.csv"."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
