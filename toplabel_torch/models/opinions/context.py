"""Each sentence's polarity in its context: the rest of its review, its rating, and any heading above it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from toplabel_torch.models.opinions.clauses import Clauses
from toplabel_torch.models.opinions.evidence import Evidence

CONTEXT = 1.0  # The most that a review adds to the log probability of its own side, and takes from the other's.
# What "Pros:", and "Cons:", add to the log probability of each side.
HEADING = torch.tensor([[4, 0, -2], [0, 4, -2]], dtype=torch.float32)
PRIOR_OPINIONS = 2.0  # What a rating, or else the corpus's mean, says of a review counts as this many opinions.
VERDICT_WEIGHT = 3.0  # In a review's own polarity, an overall verdict counts as this many opinions.
PRIOR_REVIEWS = 10  # A rare rating leans on the straight line through all ratings, as if by this many reviews.


@dataclass(frozen=True)
class Polarity:
    sides: Tensor  # (used sentences, 3): the log probabilities of praise, of a complaint and of neither
    of_review: np.ndarray  # (reviews,): above zero for praise


def in_context(clauses: Clauses, evidence: Evidence, ratings: np.ndarray) -> Polarity:
    """`ratings` is on any scale, with NaN for none."""
    corpus, used = clauses.corpus, clauses.used
    rows, headings = corpus.rows[used], torch.from_numpy(corpus.headings[used])
    sides = evidence.sides[clauses.of_sentence[used]]
    sides += torch.stack([headings > 0, headings < 0], 1).float() @ HEADING
    praise, complaint, _ = sides.softmax(1).double().numpy().T
    balance, opinions = (np.bincount(rows, each, len(ratings)) for each in (praise - complaint, praise + complaint))

    tone, is_read = balance / (opinions + 1), np.bincount(rows, minlength=len(ratings)) > 0
    by_rating = _tone_by_rating(ratings, tone, is_read)
    expected = np.where(np.isnan(by_rating), tone[is_read].mean(), by_rating).round(4)
    rest = balance[rows] - (praise - complaint) + PRIOR_OPINIONS * expected[rows]
    rest /= opinions[rows] - (praise + complaint) + PRIOR_OPINIONS
    sides += CONTEXT * torch.from_numpy(rest).float()[:, None] * torch.tensor([1, -1, 0])
    weights = 1 + (VERDICT_WEIGHT - 1) * evidence.general[clauses.of_sentence[used]].sigmoid().numpy()
    overall = np.bincount(rows, weights * (praise - complaint), len(ratings)) / (opinions + 1)
    return Polarity(sides.log_softmax(1), overall + PRIOR_OPINIONS * np.nan_to_num(by_rating))


def _tone_by_rating(ratings: np.ndarray, tone: np.ndarray, is_read: np.ndarray) -> np.ndarray:
    """The text shows what a rating means, so any scale serves, and new reviews may use another."""
    rated = pd.DataFrame({"rating": ratings, "tone": tone})[is_read].dropna()
    if rated.empty:
        return np.full(len(ratings), np.nan)
    groups = rated.groupby("rating")["tone"].agg(["sum", "count"])
    slope = rated["rating"].cov(rated["tone"]) / rated["rating"].var() if len(groups) > 1 else 0
    line = rated["tone"].mean() + slope * (groups.index - rated["rating"].mean())
    means = ((groups["sum"] + PRIOR_REVIEWS * line) / (groups["count"] + PRIOR_REVIEWS)).clip(-1, 1)
    return np.where(np.isnan(ratings), np.nan, np.interp(ratings, groups.index, means))
