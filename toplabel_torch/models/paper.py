"""The model of Barawi et al.: a review is a document, and a lexicon shapes beta."""

from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor

from toplabel_torch.corpus.corpus import Corpus
from toplabel_torch.corpus.vocabulary import Vocabulary, by_review
from toplabel_torch.jst.documents import Documents
from toplabel_torch.jst.fold_in import fold_in, perplexity
from toplabel_torch.jst.gibbs import Chain
from toplabel_torch.jst.kernels import choose_backend
from toplabel_torch.jst.model import Model
from toplabel_torch.jst.priors import NO_LABEL, paper_priors
from toplabel_torch.models.assignments import Assignments, Fitted
from toplabel_torch.models.inference import Inference
from toplabel_torch.records import SENTIMENTS
from toplabel_torch.relevance.ranking import SentenceRanker
from toplabel_torch.relevance.topics import build_topics
from toplabel_torch.settings import Settings

AUTO_TOPICS, AUTO_SWEEPS, AUTO_REVIEWS = (2, 4, 7, 10, 15, 20, 30), 200, 10_000


@dataclass(frozen=True)
class PaperModel:
    vocabulary: Vocabulary
    jst: Model

    def file(self, corpus: Corpus, settings: Settings) -> Assignments:
        backend = choose_backend(settings.device, settings.kernel)
        sentences = self.vocabulary.encode(corpus.tokens, corpus.usable)
        shares = fold_in(self.jst, by_review(sentences, corpus), backend, settings.seed)
        ranker = SentenceRanker(sentences, self.jst.phi.to(backend.device), shares=shares[corpus.rows])
        return self.assignments(corpus, ranker, shares)

    def assignments(self, corpus: Corpus, ranker: SentenceRanker, shares: Tensor) -> Assignments:
        by_sentiment = shares.unflatten(1, (self.jst.n_sentiments, -1)).sum(2)
        topics, scores = ranker.likeliest_topics()
        return Assignments(
            topics.numpy(), scores.numpy(), (by_sentiment[:, 0] - by_sentiment[:, 1]).numpy(), corpus.usable
        )


def fit(corpus: Corpus, lexicon: Mapping[str, float], inference: Inference) -> tuple[PaperModel, Fitted]:
    settings, progress = inference.settings, inference.progress
    with progress.stage("Counting words"):
        vocabulary = Vocabulary.of(corpus.tokens, corpus.usable, lexicon, settings.min_count, settings.max_words)
        sentences = vocabulary.encode(corpus.tokens, corpus.usable)
        reviews, labels = by_review(sentences, corpus), vocabulary.sentiments(lexicon)
        mean_length = len(reviews.words) / int(reviews.lengths.count_nonzero())
        n_topics = (
            _auto_topics(reviews, labels, mean_length, inference) if settings.topics == "auto" else settings.topics
        )
        priors = paper_priors(
            labels, mean_length, settings.n_sentiments, n_topics, settings.beta, settings.lexicon_factors
        )
    fitted = inference.fit(reviews, priors, word_labels=labels)
    with progress.stage("Ranking sentences"):
        model, phi = PaperModel(vocabulary, fitted.model), fitted.model.phi.to(inference.backend.device)
        ranker = SentenceRanker(
            sentences, phi, fitted.topics, fitted.shares[corpus.rows] if fitted.topics is None else None
        )
        sentiments = [name for name in SENTIMENTS[: settings.n_sentiments] for _ in range(n_topics)]
        is_opinion = labels != NO_LABEL
        topics = build_topics(
            ranker, corpus.texts, vocabulary.words, is_opinion, sentiments, settings.literal_relevance
        )
        if empty := sum(not topic.sentences for topic in topics):
            progress.note(f"{empty} topics ended with no words of their own, and have no label. Ask for fewer.")
        return model, Fitted(model.assignments(corpus, ranker, fitted.shares), topics, fitted.trace)


def _auto_topics(reviews: Documents, labels: Tensor, mean_length: float, inference: Inference) -> int:
    """Add topics while that lowers the perplexity of held-out reviews by a fiftieth."""
    settings, backend = inference.settings, inference.backend
    filled = reviews.lengths.nonzero()[:, 0]
    filled = filled[:: 1 + len(filled) // AUTO_REVIEWS]
    train, test = (reviews.select(filled[(torch.arange(len(filled)) % 5 == 0) == held])[0] for held in (False, True))
    best, lowest = AUTO_TOPICS[0], float("inf")
    for n_topics in AUTO_TOPICS:
        priors = paper_priors(
            labels, mean_length, settings.n_sentiments, n_topics, settings.beta, settings.lexicon_factors
        )
        chain = (
            Chain(train, priors, backend, settings.seed).start_at_random(labels).run(AUTO_SWEEPS, settings.alpha_every)
        )
        if not (found := perplexity(chain.model(), test, backend)) < 0.98 * lowest:
            break
        best, lowest = n_topics, found
    return best
