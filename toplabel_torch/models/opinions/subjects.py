"""Chooses a corpus's subjects: the few names that between them cover the most opinions.

A subject is its name, so what it counts is what its heading says. Nothing here is random.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from toplabel_torch.models.judges.judgement import BIAS, SCALE, Judgement
from toplabel_torch.models.opinions.candidates import MIN_VOICES, candidates, mentions
from toplabel_torch.models.opinions.clauses import Clauses
from toplabel_torch.models.opinions.judging import Judge

AUTO_TOPICS = 20  # For each sentiment, with the one for overall verdicts.
MIN_GAIN = 0.12  # A subject must add this much of an even share of the opinions.
MENTION = 1.5  # The log odds that a clause gains by naming the subject.
NEAREST = 4
TYPICAL_COSINE = 0.7  # Between an opinion and the nearest candidate, by the bundled judge.


@dataclass(frozen=True)
class Subjects:
    names: list[str]
    vectors: Tensor  # (subjects, width)
    origin: Tensor  # (width,): zero, or the mean of the user's own embeddings

    def nearest(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """(texts, up to NEAREST) twice: the cosines to the nearest subjects, and which they are."""
        cosines, nearest = (normalize(vectors - self.origin) @ self.vectors.T).topk(min(NEAREST, len(self.names)))
        return cosines.half(), nearest.short()


def find_subjects(clauses: Clauses, sample: Judgement, judge: Judge) -> Subjects:
    """`sample` is of the first clauses."""
    settings = judge.settings
    specific = (1 - sample.sides[:, 2].exp()) * (-sample.general).sigmoid() + settings.neutral * sample.sides[
        :, 2
    ].exp()
    chosen = np.flatnonzero(specific.numpy() > 0.3)
    tokens, weights = clauses.tokens(chosen), clauses.weights[chosen]
    names = candidates(tokens, weights, judge.names)
    vectors, named = sample.vectors[chosen], judge.subject_vectors(names)
    origin, scale = torch.zeros(vectors.shape[1]), 1.0
    if "embedding_model" in settings.own_models:
        # Another model's cosines have their own zero and their own range.
        origin = sample.vectors.mean(0)
        vectors, named = normalize(vectors - origin), normalize(named - origin)
        scale = TYPICAL_COSINE / max(float((vectors @ named.T).amax(1).mean()), 0.1)

    is_named = torch.from_numpy(mentions(tokens, names).toarray())
    about = (SCALE * scale * vectors @ named.T + BIAS + MENTION * is_named).sigmoid_()
    about *= (torch.from_numpy(weights) * specific[chosen])[:, None]
    topics = AUTO_TOPICS if settings.topics == "auto" else settings.topics
    picked = cover(about, max(topics - 1, 1), max(MIN_VOICES / 2, MIN_GAIN * float(about.amax(1).sum()) / topics))

    # Each moves half way to its members, which teaches it what the name means in this corpus.
    about = about[:, picked]
    members = (about * (about == about.amax(1, keepdim=True))).T @ vectors
    return Subjects([names[column] for column in picked], scale * normalize(named[picked] + normalize(members)), origin)


def cover(about: Tensor, most: int, least_gain: float) -> list[int]:
    """Greedy facility location: the columns whose row-wise maximum has the greatest sum. There is at least one."""
    by_name, covered, picked = about.T.contiguous(), torch.zeros(len(about)), list[int]()
    gains = by_name.sum(1)  # Gains only fall, so most need not be worked out again (Minoux 1978).
    while len(picked) < most:
        best = int(gains.argmax())
        gains[best] = (by_name[best] - covered).relu().sum()
        if gains[best] < gains.max():
            continue
        if picked and gains[best] < least_gain:
            break
        picked.append(best)
        covered, gains[best] = covered.maximum(by_name[best]), 0
    return picked
