"""What `analyze`, `load` and `apply` give back."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from toplabel_torch.jst.kernels import choose_backend
from toplabel_torch.labelers import check_methods
from toplabel_torch.labelling import label_topics
from toplabel_torch.progress import Progress
from toplabel_torch.run import Run
from toplabel_torch.settings import Settings
from toplabel_torch.storage.runs import read_run, write_run


@dataclass(repr=False, eq=False)
class Result(Run):
    """`topics`, `sentences` and `documents` are DataFrames."""

    folder: Path | None = None  # Where it was last saved or loaded.

    @property
    def topics(self) -> pd.DataFrame:
        """A row for each topic, with a column for each label method."""
        rows = self.summaries()
        for row in rows:
            row |= {method: label["text"] for method, label in row.pop("labels").items()}
        return pd.DataFrame(rows)

    def save(self, folder: str | PathLike[str], overwrite: bool = False) -> None:
        """Write the run, all or nothing. Another run in `folder` is replaced only if `overwrite` is set."""
        folder = Path(folder)
        write_run(self, folder, overwrite or folder.resolve() == self.folder, lambda: "")
        self.folder = folder.resolve()

    def relabel(self, *methods: str, progress: bool = True, **settings: Any) -> "Result":
        """Add or redo these methods' labels, without refitting."""
        check_methods(methods)
        topics, members = self.labelling.topics, self.sentences
        if self.applied:
            members = pd.DataFrame([(t.id, s.text) for t in topics for s in t.sentences], columns=["topic", "text"])
        self.labelling.labels |= label_topics(
            topics, members, self._here(settings, methods=methods), Progress(progress)
        )
        self.settings = self.settings.replace(methods=(*self.labelling.labels,))
        return self

    def _here(self, changes: dict[str, Any], **fixed: Any) -> Settings:
        """The run's settings for this machine, which may not be the one that fitted it."""
        settings = self.settings.replace(**{"device": "auto", "kernel": "auto"} | changes | fixed)
        choose_backend(settings.device, settings.kernel)
        return settings


def load(folder: str | PathLike[str]) -> Result:
    """Open a saved run, on any device."""
    return Result(**read_run(Path(folder)), folder=Path(folder).resolve())
