"""The fitted default model, and how it files a corpus."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch

from toplabel_torch.corpus.corpus import Corpus
from toplabel_torch.jst.kernels import choose_backend
from toplabel_torch.jst.model import Model
from toplabel_torch.models.assignments import NO_TOPIC, Assignments
from toplabel_torch.models.opinions.clauses import Clauses
from toplabel_torch.models.opinions.context import Polarity, in_context
from toplabel_torch.models.opinions.evidence import Evidence, gather, judge_sample
from toplabel_torch.models.opinions.judging import Judge
from toplabel_torch.models.opinions.membership import Pairs, pairs
from toplabel_torch.models.opinions.ratings import ratings_of
from toplabel_torch.models.opinions.subjects import Subjects
from toplabel_torch.models.opinions.word_model import WordModel
from toplabel_torch.settings import Settings

THRESHOLD = 0.55  # The least probability that a counted sentence belongs.
CLEAR_OPINION = 0.7  # An unfiled sentence is an opinion if it is this likely to be praise, or to be a complaint.
MOST_TOPICS = 3  # For one clause.


@dataclass(frozen=True)
class OpinionModel:
    lexicon: dict[str, float]
    names: frozenset[str]  # Of products and companies.
    subjects: Subjects
    words: WordModel
    ids: np.ndarray  # (sentiments, 1 + subjects): each topic's id, or NO_TOPIC. Overall verdicts come first.

    @property
    def jst(self) -> Model:
        return self.words.jst

    def file(self, corpus: Corpus, settings: Settings) -> Assignments:
        return self.assignments(*self.read(corpus, settings))

    def read(self, corpus: Corpus, settings: Settings) -> tuple[Clauses, Evidence, Polarity]:
        judge = Judge(settings, self.lexicon, self.names, choose_backend(settings.device, settings.kernel).device)
        clauses = Clauses.of(corpus)
        evidence = gather(clauses, judge, self.subjects, judge_sample(clauses, judge))
        return clauses, evidence, in_context(clauses, evidence, ratings_of(corpus, judge))

    def pairs(self, clauses: Clauses, evidence: Evidence, polarity: Polarity) -> Iterator[Pairs]:
        exists = torch.from_numpy(self.ids != NO_TOPIC)
        return pairs(clauses, evidence, polarity.sides, self.subjects.names, self.words, exists)

    def assignments(self, clauses: Clauses, evidence: Evidence, polarity: Polarity) -> Assignments:
        """A sentence goes to its likeliest topic, if that is likely enough, and to any other subject that it names."""
        size = len(clauses.of_sentence)
        topics, scores = np.full((size, MOST_TOPICS), NO_TOPIC, np.int16), np.zeros(size, np.float32)
        for found in self.pairs(clauses, evidence, polarity):
            ids = torch.from_numpy(self.ids)[found.sides[:, None], found.columns]
            likely, order = found.probabilities().masked_fill(ids == NO_TOPIC, 0).sort(descending=True, stable=True)
            belongs = likely >= THRESHOLD
            belongs[:, 1:] &= found.is_named.gather(1, order)[:, 1:]
            chosen = ids.gather(1, order).masked_fill(~belongs, NO_TOPIC)[:, :MOST_TOPICS]
            topics[found.sentences, : chosen.shape[1]], scores[found.sentences] = chosen.numpy(), likely[:, 0].numpy()
        is_opinion, (likeliest, side) = np.zeros(size, bool), polarity.sides.exp().max(1)
        is_clear = (likeliest.numpy() >= CLEAR_OPINION) | (topics[clauses.used, 0] != NO_TOPIC)
        is_opinion[clauses.used] = is_clear & (side.numpy() < 2)
        return Assignments(topics[:, 0], scores, polarity.of_review, is_opinion, topics[:, 1:])
