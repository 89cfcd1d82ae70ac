"""A finished run."""

import json
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from toplabel_torch.models.filing import Filer
from toplabel_torch.records import Label, Topic
from toplabel_torch.settings import Settings


@dataclass
class Result:
    sentences: pd.DataFrame
    documents: pd.DataFrame
    records: list[Topic]
    labels: dict[str, list[list[Label]]]
    model: Filer
    settings: Settings
    trace: list[tuple[int, float]]
    notes: list[str]

    def summaries(self) -> list[dict[str, Any]]:
        reviews = self.sentences.groupby("topic")["row"].nunique()
        return [
            {
                "id": topic.id,
                "sentiment": topic.sentiment,
                "words": [*topic.words],
                "reviews": int(reviews.get(topic.id, 0)),
                "labels": {method: asdict(ranked[i][0]) for method, ranked in self.labels.items() if ranked[i]},
            }
            for i, topic in enumerate(self.records)
        ]

    @property
    def topics(self) -> pd.DataFrame:
        """A row for each topic, with a column for each label method."""
        rows = self.summaries()
        return pd.DataFrame(
            [row | {method: label["text"] for method, label in row.pop("labels").items()} for row in rows]
        )

    def save(self, folder: str | PathLike[str]) -> None:
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "topics.json").write_text(json.dumps({"format": 1, "topics": self.summaries()}, indent=1), "utf-8")
        self.sentences.to_parquet(folder / "sentences.parquet")
        self.documents.to_parquet(folder / "documents.parquet")
