"""The state of an unfinished fit, in one file that is replaced atomically."""

import os
import time
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from toplabel_torch.errors import RunError

MAX_SHARE_OF_TIME = 0.05


class Checkpoint:
    """`identity` maps what the fit depends on, such as "reviews" or a setting's name, to a string.

    `saved` is the state to go on from. It is empty unless `resume` is called, whatever the file holds.
    """

    def __init__(self, path: Path, identity: dict[str, str], every_seconds: float) -> None:
        self.path, self.identity, self.every_seconds = path, identity, every_seconds
        self.saved: dict[str, Tensor] = {}
        self._due = 0.0

    def resume(self) -> None:
        """Read the file, but refuse one that another fit left."""
        try:
            with safe_open(self.path, "pt") as file:
                identity, state = file.metadata() or {}, {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
        except SafetensorError:
            raise RunError(f"{self.path} is damaged. Start again with --overwrite in place of --resume.") from None
        if changed := [name for name, value in self.identity.items() if identity.get(name) != value]:
            raise RunError(
                f"Cannot resume {self.path.parent}: it began with other data or settings ({', '.join(changed)})."
            )
        self.saved = state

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
