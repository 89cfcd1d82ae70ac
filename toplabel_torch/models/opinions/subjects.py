"""Chooses a corpus's subjects: the few names that between them cover the most opinions.

A subject is its name, so what it counts is what its heading says. Nothing here is random.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from toplabel_torch.english.tagger import tag_tokens
from toplabel_torch.models.judges.judgement import Judgement
from toplabel_torch.models.opinions.candidates import candidates, mentions, nouns
from toplabel_torch.models.opinions.clauses import MIN_VOICES, Clauses
from toplabel_torch.models.opinions.judging import Judge
from toplabel_torch.models.opinions.names import how_usual, is_generic

AUTO_TOPICS = 20  # For each sentiment, with the one for overall verdicts.
MIN_GAIN = 0.1  # A subject must add this much of an even share of the opinions.
MIN_NEW = 0.3  # And this much of what it covers must be new, or it is another name for a subject already chosen.
SYNONYMS = 0.7  # So is one that, with its clauses, has this cosine to a chosen one.
# A name covers a clause from this cosine up, with this steep an edge. Naming the subject is worth some more.
COVERS, STEEPNESS, MENTION = 0.58, 20.0, 0.1
# A word names the thing if its share of uses in overall verdicts is this much of the corpus's, beyond a few uses.
IN_VERDICTS, PRIOR_MENTIONS, FEW_VERDICTS = 0.8, 10, 0.1
COMMON, SAME_NAME = 0.02, 0.8  # If this share of the opinions use a vague word, a name with this cosine to it is too.
OWN_WORDS = 0.25  # How much even a usual name's worth depends on the customers' using it.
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
    wanted = sample.sides[:, : settings.n_sentiments].exp().sum(1)
    wanted = wanted.maximum(torch.from_numpy(clauses.headings[: len(wanted)].sum(1)))  # "Cons: weight" is an opinion.
    chosen = np.flatnonzero(wanted > 0.3)
    tokens, weights = clauses.tokens(chosen), torch.from_numpy(clauses.weights[chosen])
    tags = tag_tokens(tokens)
    names = candidates(tokens, tags, weights.numpy(), judge.names)
    vectors, named = sample.vectors[chosen], judge.texts([name.lower() for name in names]).vectors
    origin, scale = torch.zeros(vectors.shape[1]), 1.0
    if "embedding_model" in settings.own_models:
        # Another model's cosines have their own zero and their own range.
        origin = sample.vectors.mean(0)
        vectors, named = normalize(vectors - origin), normalize(named - origin)
        scale = TYPICAL_COSINE / max(float((vectors @ named.T).amax(1).mean()), 0.1)

    is_named = torch.from_numpy(mentions(tokens, names, nouns(tags)).toarray()).float()
    general = sample.general[chosen].sigmoid() * (1 - sample.sides[chosen, 2].exp())
    covers = (scale * vectors @ named.T).add_(is_named, alpha=MENTION).sub_(COVERS).mul_(STEEPNESS).sigmoid_()
    covers *= _worth(names, covers, is_named) * ~_is_vague(names, named, is_named, general, judge)
    covers *= (weights * (wanted[chosen] - general))[:, None]
    topics = AUTO_TOPICS if settings.topics == "auto" else settings.topics
    least_gain = max(MIN_VOICES / 2, MIN_GAIN * float(covers.amax(1).sum()) / topics) if len(chosen) else 0
    centres = normalize(named + normalize(covers.T @ vectors))
    picked = cover(covers, centres @ centres.T > SYNONYMS, max(topics - 1, 1), least_gain)

    # Each moves half way to its members, which teaches it what the name means in this corpus.
    covers = covers[:, picked]
    members = (covers * (covers == covers.amax(1, keepdim=True))).T @ vectors
    return Subjects([names[column] for column in picked], scale * normalize(named[picked] + normalize(members)), origin)


def _worth(names: list[str], covers: Tensor, is_named: Tensor) -> Tensor:
    """(names,), from 0 to 1. A good name is one that reports usually have, or that covers the clauses that use it."""
    agreement = (covers * is_named).sum(0) / (covers.sum(0) * is_named.sum(0)).sqrt().clamp_min(1e-9)
    return agreement.maximum(torch.tensor([*map(how_usual, names)])).lerp(agreement, OWN_WORDS)


def _is_vague(names: list[str], named: Tensor, is_named: Tensor, general: Tensor, judge: Judge) -> Tensor:
    """(names,): words for the thing reviewed, such as "place" or "app", and judgements, such as "problem".

    The first are known by being at home in overall verdicts, and the second by the lexicon.
    """
    uses = is_named.sum(0)
    vague = general @ is_named > IN_VERDICTS * (uses + PRIOR_MENTIONS) * general.mean().clamp_min(FEW_VERDICTS)
    vague |= torch.tensor([name.lower() in judge.lexicon and not how_usual(name) for name in names])
    synonyms = (named @ named[vague & (uses > COMMON * len(general))].T > SAME_NAME).any(1)
    return vague | synonyms & ~torch.tensor([*map(is_generic, names)])


def cover(covers: Tensor, synonyms: Tensor, most: int, least_gain: float) -> list[int]:
    """Greedy facility location: the columns whose row-wise maximum has the greatest sum. There is at least one."""
    by_name, covered, picked = covers.T.contiguous(), torch.zeros(len(covers)), list[int]()
    totals = by_name.sum(1)
    gains = totals.clone()  # Gains only fall, so most need not be worked out again (Minoux 1978).
    while len(picked) < most:
        best = int(gains.argmax())
        if picked and gains[best] < least_gain:
            break
        gain = (by_name[best] - covered).relu().sum()
        if picked and gain < gains[best]:
            gains[best] = gain * (gain >= MIN_NEW * totals[best])
            continue
        picked.append(best)
        covered, gains[synonyms[best]], gains[best] = covered.maximum(by_name[best]), -1, -1
    return picked
