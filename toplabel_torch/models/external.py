"""Topic records for groups that no JST of ours found."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import torch
from Stemmer import Stemmer

from toplabel_torch.corpus.corpus import Corpus
from toplabel_torch.corpus.vocabulary import Vocabulary, by_review
from toplabel_torch.english.lexicon import lexicon_for
from toplabel_torch.english.stopwords import is_content
from toplabel_torch.english.tokens import Tokens, tokenize
from toplabel_torch.errors import InputError
from toplabel_torch.jst.fold_in import fold_in
from toplabel_torch.jst.kernels import choose_backend
from toplabel_torch.jst.model import Model
from toplabel_torch.jst.priors import NO_LABEL
from toplabel_torch.models.judges.bundled import bundled_outputs
from toplabel_torch.models.judges.judgement import Judgement
from toplabel_torch.records import SIGNS, Cluster, Sentence, Topic
from toplabel_torch.relevance.equations import PHI_FLOOR
from toplabel_torch.relevance.ranking import SentenceRanker
from toplabel_torch.relevance.topics import build_topics
from toplabel_torch.settings import Settings

NEUTRAL_BAND = 0.25
ALPHA_MASS = 0.1  # Small, so that a review keeps to few topics.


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
    sentiments = sentiments_of(_praise(tokens, lexicon, torch.device("cpu")), owners, len(clusters))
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


def topics_of_matrix(
    weights: np.ndarray, words: Sequence[str], corpus: Corpus, settings: Settings
) -> tuple[list[Topic], np.ndarray]:
    """The topics of a (topics, words) matrix, and each sentence's topic or -1. The words may be stems."""
    lexicon, backend = lexicon_for(settings), choose_backend(settings.device)
    vocabulary = _matched(words, corpus.tokens.words)
    sentences = vocabulary.encode(corpus.tokens, corpus.usable)
    if not len(sentences.words):
        raise InputError("None of the model's words occurs in the texts.")
    phi = torch.from_numpy(weights.T * np.isin(np.arange(len(words)), [*vocabulary.ids.values()])[:, None]).contiguous()
    phi /= phi.sum(0).clamp_min(1e-30)
    # Alone, "It works well" would fit any topic. Its review says which.
    model = Model(phi + PHI_FLOOR, torch.full((1, len(weights)), ALPHA_MASS / len(weights)), torch.ones(1, 1))
    shares = fold_in(model, by_review(sentences, corpus), backend, settings.seed)[torch.from_numpy(corpus.rows)]
    ranker = SentenceRanker(sentences, phi.to(backend.device), shares=shares)
    assigned, _ = ranker.likeliest_topics()
    praise = _praise(corpus.tokens, lexicon, backend.device)
    sentiments = sentiments_of(praise[assigned >= 0], assigned[assigned >= 0].long(), len(weights))
    is_opinion = vocabulary.sentiments(lexicon) != NO_LABEL

    def with_members(topic: Topic) -> Topic:
        """A label should agree with the polarity that the members give their topic."""
        sign = SIGNS[topic.sentiment]
        scored = (replace(s, score=s.score + float(sign * praise[s.id]) / 2) for s in topic.sentences)
        return replace(topic, sentences=tuple(sorted(scored, key=lambda sentence: -sentence.score)))

    topics = build_topics(ranker, corpus.texts, vocabulary.words, is_opinion, sentiments, settings.literal_relevance)
    return [*map(with_members, topics)], assigned.numpy()


def _matched(words: Sequence[str], spellings: Sequence[str]) -> Vocabulary:
    """A spelling stands for the model's word that equals it, or else for the one that equals its stem."""
    places, content = {word.lower(): place for place, word in enumerate(words)}, [*filter(is_content, spellings)]
    stems = (Stemmer(name, 0).stemWords(content) for name in ("english", "porter"))
    found = (
        (forms[0], next((places[form] for form in forms if form in places), None))
        for forms in zip(content, *stems, strict=True)
    )
    return Vocabulary([*words], {spelling: place for spelling, place in found if place is not None})


def _praise(tokens: Tokens, lexicon: Mapping[str, float], device: torch.device) -> torch.Tensor:
    """(texts,): the probability of praise, less that of a complaint."""
    sides = Judgement.of(bundled_outputs(tokens, lexicon, device)).sides.exp()
    return sides[:, 0] - sides[:, 1]


def sentiments_of(praise: torch.Tensor, owners: torch.Tensor, n_topics: int) -> list[str]:
    """Each topic's polarity, from its members' `_praise`."""
    means = torch.bincount(owners, praise, n_topics) / torch.bincount(owners, minlength=n_topics)
    return ["positive" if mean > NEUTRAL_BAND else "negative" if mean < -NEUTRAL_BAND else "neutral" for mean in means]
