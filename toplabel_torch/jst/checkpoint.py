"""The state of an unfinished fit, in one file that is replaced atomically."""

import os
import time
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor

from toplabel_torch.errors import RunError

MAX_SHARE_OF_TIME = 0.05


class Checkpoint:
    """`identity` maps what the fit depends on, such as "reviews" or a setting's name, to a string."""

    def __init__(self, path: Path, identity: dict[str, str], every_seconds: float) -> None:
        self.path, self.identity, self.every_seconds = path, identity, every_seconds
        self._due = 0.0

    def check(self) -> None:
        """Refuse a file that another fit left."""
        try:
            with safe_open(self.path, "pt") as file:
                saved = file.metadata()
        except SafetensorError:
            raise RunError(f"{self.path} is damaged. Start again with --overwrite in place of --resume.") from None
        if changed := [name for name, value in self.identity.items() if saved.get(name) != value]:
            raise RunError(
                f"Cannot resume {self.path.parent}: it began with other data or settings ({', '.join(changed)})."
            )

    def load(self) -> dict[str, Tensor]:
        """Empty where nothing is saved yet."""
        return load_file(self.path) if self.path.exists() else {}

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._due

    def save(self, state: dict[str, Tensor]) -> None:
        start, partial = time.monotonic(), self.path.with_suffix(".partial")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                file.write(save(state, self.identity))
                file.flush()
                os.fsync(file.fileno())
            partial.replace(self.path)
        finally:
            partial.unlink(missing_ok=True)
        self._due = time.monotonic() + max(self.every_seconds, (time.monotonic() - start) / MAX_SHARE_OF_TIME)
