"""Everything that a finished run holds. `Result` adds what users do with it."""

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from toplabel_torch.corpus.boilerplate import NO_BOILERPLATE, Boilerplate
from toplabel_torch.models.opinions.model import OpinionModel
from toplabel_torch.models.paper import PaperModel
from toplabel_torch.parts import without_code
from toplabel_torch.records import Label, Topic
from toplabel_torch.settings import Settings


@dataclass
class Labelling:
    """The fitted topics, whose ids are their places, with their labels and the user's edits."""

    topics: list[Topic]
    labels: dict[str, list[list[Label]]] = field(default_factory=dict)  # For each method and topic, best first.
    names: dict[int, str] = field(default_factory=dict)
    moved: dict[int, int | None] = field(default_factory=dict)  # Merged into another topic, or hidden.

    def shown(self) -> list[Topic]:
        return [topic for topic in self.topics if topic.id not in self.moved]

    def title(self, topic: int) -> str:
        """The user's name for a topic, else its subject, else its phrase, else any label, else its words."""
        labels = self.best(topic)
        label = labels.get("phrase") or next(iter(labels.values()), None)
        record = self.topics[topic]
        return self.names.get(topic) or record.subject or (label.text if label else ", ".join([*record.words][:3]))

    def best(self, topic: int) -> dict[str, Label]:
        return {method: ranked[topic][0] for method, ranked in self.labels.items() if ranked[topic]}


@dataclass(repr=False, eq=False)
class Run:
    sentences: pd.DataFrame
    documents: pd.DataFrame
    labelling: Labelling
    model: OpinionModel | PaperModel
    settings: Settings
    trace: list[tuple[int, float]]  # (sweep, log likelihood a token)
    notes: list[str]
    columns: dict[str, str]  # The input's column for each role.
    applied: bool = False  # The topics and labels come from an earlier run, and the tables from new reviews.
    boilerplate: Boilerplate = NO_BOILERPLATE

    @property
    def needs(self) -> dict[str, str]:
        """The user's models that `apply` needs. Once the run is saved, one in angle brackets must be given again."""
        return {name: without_code(getattr(self.settings, name)) for name in self.settings.own_models}

    @property
    def unfiled_share(self) -> float:
        """Of the sentences that hold an opinion, the share that fits no topic."""
        return len(self.unfiled()) / max(1, int(self.sentences["opinion"].sum()))

    def unfiled(self) -> pd.DataFrame:
        """The opinions that fit no topic: where a new complaint shows first."""
        fitted = self.sentences.get("fitted_topic", self.sentences["topic"])
        return self.sentences.loc[self.sentences["opinion"] & fitted.isna(), ["id", "row", "text"]]

    def memberships(self) -> pd.DataFrame:
        """The columns id, row and topic, once for each topic that a sentence is counted under."""
        found = [self.sentences[["id", "row", "topic"]]]
        if "also" in self.sentences:
            found.append(
                self.sentences[["id", "row", "also"]].dropna().explode("also").rename(columns={"also": "topic"})
            )
        return pd.concat([part.dropna().astype({"topic": int}) for part in found], ignore_index=True)

    def summaries(self) -> list[dict[str, Any]]:
        """The topics, as topics.json holds them."""
        reviews = self.memberships().groupby("topic")["row"].nunique()
        summaries = []
        for topic in self.labelling.shown():
            labels = self.labelling.best(topic.id)
            summaries.append(
                {
                    "id": topic.id,
                    "sentiment": topic.sentiment,
                    "subject": topic.subject,
                    "headline": self.labelling.title(topic.id),
                    "general": topic.general,
                    "name": self.labelling.names.get(topic.id),
                    "words": [*topic.words],
                    "reviews": int(reviews.get(topic.id, 0)),
                    "coherence": round(topic.coherence, 3),
                    "label_fit": next((label.fit for label in labels.values()), None),
                    # Sentence ids of the earlier run would point at the wrong sentences here.
                    "labels": {
                        method: vars(replace(label, sources=()) if self.applied else label)
                        for method, label in labels.items()
                    },
                }
            )
        return summaries
