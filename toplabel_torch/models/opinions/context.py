"""Each clause's polarity, from its own words, from what the corpus says of those words, and from its review.

The weights here were chosen on the restaurant and kitchen reviews; docs/figures.md reports other domains too.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from toplabel_torch.corpus.corpus import Corpus
from toplabel_torch.models.opinions.evidence import Evidence

PRAISE_BIAS = 0.5  # Sentence classifiers read plain narrative as slightly negative.
TONE_WEIGHT = 3.5
TONE_SHRINKAGE = 15  # A word's tone is averaged with this many toneless reviews.
CONTEXT_LIMIT = 2.0  # A review sways a clause by at most this, so a clear complaint in a rave stays one.
RATING_WEIGHT = 2.0
OPINION_THRESHOLD = 0.2
# A clause that goes against the rest of its review must do so by this much, or in a word that the lexicon knows.
DISSENT = 0.7


@dataclass(frozen=True)
class Polarity:
    """Log odds of praise."""

    own: np.ndarray  # (clauses,): by the clause alone
    in_context: np.ndarray  # (clauses,)
    is_opinion: np.ndarray  # (clauses,)
    of_review: np.ndarray  # (reviews,)


@dataclass(frozen=True)
class Tones:
    """What a corpus teaches: how warm the reviews with each word are, and those with each rating."""

    words: np.ndarray  # (words,), against the mean review
    ratings: np.ndarray  # (2, distinct ratings): each rating, ascending, and its warmth in [-1, 1]

    @classmethod
    def learn(cls, corpus: Corpus, counts: csr_array, evidence: Evidence) -> "Tones":
        """`counts` is (clauses, words)."""
        praise, ratings = evidence.praise, evidence.ratings
        sizes = np.bincount(corpus.rows, corpus.usable, len(corpus.reviews))
        warmth = np.tanh(np.bincount(corpus.rows, praise + PRAISE_BIAS / 2, len(sizes)) / np.sqrt(sizes + 1) / 1.5)
        by_rating = _rating_warmth(ratings[sizes > 0], warmth[sizes > 0])
        warmth = np.clip(warmth + _interpolate(ratings, by_rating), -1, 1)

        present = csr_array(
            (counts.data, counts.indices, counts.indptr[corpus.first_sentences]),
            copy=True,
            shape=(len(sizes), counts.shape[1]),
        )
        present.sum_duplicates()
        present.data[:] = 1
        totals = (
            np.stack([warmth - warmth[sizes > 0].mean(), np.ones(len(sizes))]).astype(np.float32)
            * (sizes > 0)
            @ present
        )
        return cls(totals[0] / (totals[1] + TONE_SHRINKAGE), by_rating)

    def rescaled_for(self, corpus: Corpus, counts: csr_array, evidence: Evidence) -> "Tones":
        """New reviews may be rated on a scale that these tones have not seen."""
        outside = (evidence.ratings < self.ratings[0, 0]) | (evidence.ratings > self.ratings[0, -1])
        return Tones(self.words, Tones.learn(corpus, counts, evidence).ratings) if outside.any() else self

    def weigh(self, corpus: Corpus, counts: csr_array, evidence: Evidence, leanings: np.ndarray) -> Polarity:
        """`leanings` is (words,): each one's polarity in the lexicon, or zero."""
        own = evidence.praise + PRAISE_BIAS + TONE_WEIGHT * (counts @ self.words) / np.sqrt(np.diff(counts.indptr) + 1)
        sizes, totals = np.diff(corpus.first_sentences), np.bincount(corpus.rows, own, len(corpus.reviews))
        rating = RATING_WEIGHT * _interpolate(evidence.ratings, self.ratings)
        rest = (totals[corpus.rows] - own) / (sizes[corpus.rows] + 1) + rating[corpus.rows] / 2
        in_context = own + CONTEXT_LIMIT * np.tanh(rest)
        is_opinion = (abs(in_context) + own * np.sign(in_context)) / 2 + evidence.opinion > OPINION_THRESHOLD
        outspoken = (counts @ leanings) * in_context > 0
        is_opinion &= outspoken | (in_context * rest >= 0) | (abs(in_context) > DISSENT * np.tanh(abs(rest)))
        return Polarity(own, in_context, is_opinion & corpus.usable, totals / np.sqrt(sizes + 1) + 3 * rating)


def _rating_warmth(ratings: np.ndarray, warmth: np.ndarray) -> np.ndarray:
    """The text shows what a rating means, so any scale serves. A rare rating leans on the straight line."""
    rated = pd.DataFrame({"rating": ratings, "warmth": warmth}).dropna()
    if rated.empty:
        return np.zeros((2, 1))
    groups = rated.groupby("rating")["warmth"].agg(["sum", "count"])
    slope = rated["rating"].cov(rated["warmth"]) / rated["rating"].var() if len(groups) > 1 else 0
    line = rated["warmth"].mean() + slope * (groups.index - rated["rating"].mean())
    return np.stack([groups.index, ((groups["sum"] + 10 * line) / (groups["count"] + 10)).clip(-1, 1)])


def _interpolate(ratings: np.ndarray, by_rating: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(ratings), 0, np.interp(ratings, *by_rating))
