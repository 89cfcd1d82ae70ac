"""Topic records for groups that no JST of ours found."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import torch

from toplabel_torch.corpus.vocabulary import Vocabulary
from toplabel_torch.errors import InputError
from toplabel_torch.evidence.network import judge
from toplabel_torch.jst.priors import NO_LABEL
from toplabel_torch.reading import read_lexicon
from toplabel_torch.records import Cluster, Sentence, Topic
from toplabel_torch.relevance.ranking import SentenceRanker
from toplabel_torch.relevance.topics import build_topics
from toplabel_torch.settings import Settings
from toplabel_torch.text.lexicon import default_lexicon
from toplabel_torch.text.tokens import tokenize

NEUTRAL_BAND = 0.25


def lexicon_for(settings: Settings) -> dict[str, float]:
    """The paper's model takes the one lexicon that it is given. The default adds it to what it knows."""
    given = read_lexicon(settings.lexicon) if settings.lexicon else {}
    return given if given and settings.model == "paper" else default_lexicon() | given


def topics_of_clusters(clusters: Sequence[Cluster], settings: Settings) -> list[Topic]:
    """A cluster is a topic to which all its tokens are assigned. Its sentences keep their ids."""
    lexicon, members = lexicon_for(settings), [sentence for cluster in clusters for sentence in cluster.sentences]
    texts = pa.array([member.text for member in members], pa.large_string())
    tokens, everything = tokenize(texts), np.ones(len(members), bool)
    vocabulary = Vocabulary.of(tokens, everything, lexicon, 1, settings.max_words)
    if not vocabulary.words:
        raise InputError("The clusters hold only stop words.")
    sentences = vocabulary.encode(tokens, everything)
    owners = torch.repeat_interleave(torch.tensor([len(cluster.sentences) for cluster in clusters]))
    topics = owners.repeat_interleave(sentences.lengths)
    counts = torch.zeros(len(vocabulary.words), len(clusters)).index_put_(
        (sentences.words, topics), torch.ones(1), True
    )
    ranker = SentenceRanker(sentences, counts / counts.sum(0).clamp_min(1), topics)
    sentiments = sentiments_of(judge(tokens, lexicon, torch.device("cpu"))[:, 0], owners, len(clusters))
    is_opinion = vocabulary.sentiments(lexicon) != NO_LABEL

    def own(listed: Sequence[Sentence], topic: Topic) -> tuple[Sentence, ...]:
        return tuple(replace(s, id=members[s.id].id) for s in listed if owners[s.id] == topic.id)

    found = build_topics(ranker, texts, vocabulary.words, is_opinion, sentiments, settings.literal_relevance)
    return [
        replace(
            topic,
            **vars(cluster),
            relevant=own(topic.relevant, topic),
            covering=own(topic.covering, topic) or own(topic.relevant, topic),
        )
        for cluster, topic in zip(clusters, found, strict=True)
    ]


def sentiments_of(praise: torch.Tensor, owners: torch.Tensor, n_topics: int) -> list[str]:
    """Each topic's polarity, from its members' log odds of praise."""
    means = torch.bincount(owners, (praise / 2).tanh(), n_topics) / torch.bincount(owners, minlength=n_topics)
    return ["positive" if mean > NEUTRAL_BAND else "negative" if mean < -NEUTRAL_BAND else "neutral" for mean in means]
