"""The ratings that the model may use: the reviews' own, or a transformer's guesses where there are none."""

import numpy as np

from toplabel_torch.corpus.corpus import Corpus
from toplabel_torch.models.opinions.judging import Judge
from toplabel_torch.resources.transformer import PolarityClassifier


def ratings_of(corpus: Corpus, judge: Judge) -> np.ndarray:
    """(reviews,), with NaN for none."""
    settings = judge.settings
    ratings = np.where(settings.ratings, corpus.reviews["rating"].to_numpy(), np.nan)
    if settings.review_model and np.isnan(ratings).all():
        texts = corpus.texts.to_pandas()[corpus.usable].groupby(corpus.rows[corpus.usable]).agg(" ".join)
        log_odds = PolarityClassifier(settings.review_model, str(judge.device)).log_odds(texts.tolist())
        ratings[texts.index] = log_odds.clamp(-5, 5).round().numpy()
    return ratings
