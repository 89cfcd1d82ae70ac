"""Labels for a run's topics, each with a measure of how well it fits the topic's members."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from toplabel_torch.english.similarity import text_vectors
from toplabel_torch.english.tokens import is_address, norms
from toplabel_torch.labelers import labelers_for
from toplabel_torch.progress import Progress
from toplabel_torch.records import Label, Topic
from toplabel_torch.settings import Settings

MEMBERS_COMPARED = 200


def label_topics(
    topics: Sequence[Topic], members: pd.DataFrame, settings: Settings, progress: Progress
) -> dict[str, list[list[Label]]]:
    """`members` has the columns topic and text. A label's fit is its mean cosine to an even sample of them."""
    places = members.groupby("topic").indices
    samples = [
        members["text"].take(rows[:: 1 + len(rows) // MEMBERS_COMPARED])
        for rows in (places.get(topic.id, []) for topic in topics)
    ]
    means = [text_vectors(sample.tolist()).sum(0) / max(len(sample), 1) for sample in samples]
    labels = {}
    for method, labeler in labelers_for(settings.methods).items():
        with progress.stage(f"Labelling by {method}"):
            labels[method] = [
                [
                    replace(label, fit=round(float(text_vectors([label.text])[0] @ mean), 3))
                    for label in ranked
                    if not any(map(is_address, norms(label.text)))
                ]
                for ranked, mean in zip(labeler(topics, settings), means, strict=True)
            ]
    return labels
