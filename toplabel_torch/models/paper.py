"""The model of Barawi et al.: a review is a document, and a lexicon shapes beta."""

from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor

from toplabel_torch.corpus.corpus import Corpus
from toplabel_torch.corpus.vocabulary import Vocabulary
from toplabel_torch.jst.documents import Documents
from toplabel_torch.jst.fold_in import fold_in
from toplabel_torch.jst.kernels import choose_backend
from toplabel_torch.jst.model import Model
from toplabel_torch.jst.priors import NO_LABEL, paper_priors
from toplabel_torch.models.filing import Filing, Fitted
from toplabel_torch.models.inference import Inference
from toplabel_torch.records import SENTIMENTS
from toplabel_torch.relevance.ranking import SentenceRanker
from toplabel_torch.relevance.topics import build_topics
from toplabel_torch.settings import Settings


@dataclass(frozen=True)
class PaperModel:
    vocabulary: Vocabulary
    jst: Model

    def file(self, corpus: Corpus, settings: Settings) -> Filing:
        backend = choose_backend(settings.device, settings.kernel)
        sentences = self.vocabulary.encode(corpus.tokens, corpus.usable)
        shares = fold_in(self.jst, _reviews(sentences, corpus), backend, settings.seed)
        ranker = SentenceRanker(sentences, self.jst.phi.to(backend.device), shares=shares[corpus.rows])
        return self.filing(ranker, shares)

    def filing(self, ranker: SentenceRanker, shares: Tensor) -> Filing:
        by_sentiment = shares.unflatten(1, (self.jst.n_sentiments, -1)).sum(2)
        return Filing(ranker.likeliest_topics().numpy(), (by_sentiment[:, 0] - by_sentiment[:, 1]).numpy())


def fit(corpus: Corpus, lexicon: Mapping[str, float], inference: Inference) -> Fitted:
    settings, progress = inference.settings, inference.progress
    with progress.stage("Counting words"):
        vocabulary = Vocabulary.of(corpus.tokens, corpus.usable, lexicon, settings.min_count, settings.max_words)
        sentences = vocabulary.encode(corpus.tokens, corpus.usable)
        reviews, labels = _reviews(sentences, corpus), vocabulary.sentiments(lexicon)
        mean_length = len(reviews.words) / int(reviews.lengths.count_nonzero())
        priors = paper_priors(
            labels, mean_length, settings.n_sentiments, settings.topics, settings.beta, settings.lexicon_factors
        )
    fitted = inference.fit(reviews, priors, word_labels=labels)
    with progress.stage("Ranking sentences"):
        model, phi = PaperModel(vocabulary, fitted.model), fitted.model.phi.to(inference.backend.device)
        ranker = SentenceRanker(
            sentences, phi, fitted.topics, fitted.shares[corpus.rows] if fitted.topics is None else None
        )
        sentiments = [name for name in SENTIMENTS[: settings.n_sentiments] for _ in range(settings.topics)]
        is_opinion = labels != NO_LABEL
        topics = build_topics(
            ranker, corpus.texts, vocabulary.words, is_opinion, sentiments, settings.literal_relevance
        )
        return Fitted(model, model.filing(ranker, fitted.shares), topics, fitted.trace)


def _reviews(sentences: Documents, corpus: Corpus) -> Documents:
    return Documents(sentences.words, sentences.offsets[torch.from_numpy(corpus.first_sentences)])
