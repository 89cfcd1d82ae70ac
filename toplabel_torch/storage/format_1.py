"""Migrates a run of format 1. Its topics, ids, labels, edits and tables need no change."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn.functional import normalize

from toplabel_torch.corpus.vocabulary import Vocabulary
from toplabel_torch.jst.isolation import isolated
from toplabel_torch.jst.model import Model
from toplabel_torch.models.assignments import NO_TOPIC
from toplabel_torch.models.judges.bundled import judge_texts
from toplabel_torch.models.opinions.model import OpinionModel
from toplabel_torch.models.opinions.subjects import Subjects
from toplabel_torch.models.opinions.word_model import WordModel
from toplabel_torch.records import SENTIMENTS, Topic


def migrated_settings(saved: Mapping[str, Any]) -> dict[str, Any]:
    """It names three transformers whether or not it used them, and `neural` no longer does."""
    return {name: saved[name] for name in saved if name not in ("polarity_model", "embedding_model", "review_model")}


@isolated()
def migrated_model(
    topics: Sequence[Topic], vocabulary: Vocabulary, jst: Model, topic_ids: np.ndarray, lexicon: dict[str, float]
) -> OpinionModel:
    """Each topic becomes a subject of one sentiment, at the centre of its stored sentences.

    `topic_ids` gives the id of each of the old JST's topics. Overall verdicts go to the topic that holds the most.
    """
    judged = [judge_texts([sentence.text for sentence in topic.sentences], lexicon) for topic in topics]
    vectors = normalize(torch.stack([each.vectors.mean(0) for each in judged]))
    ids = np.full((jst.n_sentiments, 1 + len(topics)), NO_TOPIC, np.int16)
    for topic in sorted(topics, key=lambda topic: float(judged[topic.id].general.sigmoid().sum())):
        ids[SENTIMENTS.index(topic.sentiment), [0, 1 + topic.id]] = topic.id

    phi = torch.zeros(len(jst.phi), jst.n_sentiments, 2 + len(topics))
    for side, column in np.argwhere(ids != NO_TOPIC).tolist():
        phi[:, side, column] = jst.phi[:, topic_ids.tolist().index(ids[side, column])]
    model = Model(phi.flatten(1), torch.ones(1, phi[0].numel()), jst.gamma)
    names = [next(iter(topic.words)).capitalize() for topic in topics]
    subjects = Subjects(names, vectors, torch.zeros(vectors.shape[1]))
    return OpinionModel(lexicon, frozenset(), subjects, WordModel(vocabulary, model), ids)
