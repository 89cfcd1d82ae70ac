"""How many opinions a corpus holds, and where each lies among the clause vectors."""

import numpy as np

from toplabel_torch.evidence.aspects import group_sums, merge_near_copies, spherical_kmeans
from toplabel_torch.models.clauses import Clauses
from toplabel_torch.records import SENTIMENTS
from toplabel_torch.settings import Settings
from toplabel_torch.text.vectors import unit

SAMPLE = 20_000
NEAR_COPY = 0.7
CLEAR = 1.5  # Log odds at which a clause is an opinion whatever its review says.
MIN_SUPPORT, MIN_SUPPORT_SHARE = 3, 0.002
MIN_CLEAR_SHARE = 0.15
MIN_COHESION = 0.6  # The mean cosine between a topic's members, against the median topic's.
MAX_AUTO = 30


def find_centres(clauses: Clauses, rows: np.ndarray, settings: Settings) -> np.ndarray:
    """(sentiments, topics, width) unit vectors. Zeros fill the places of topics that the corpus does not hold."""
    rng = np.random.default_rng(settings.seed)
    found = [_centres_of(side, clauses, rows, settings, rng) for side in range(settings.n_sentiments)]
    most = max(1, *map(len, found))
    return np.stack([np.pad(centres, ((0, most - len(centres)), (0, 0))) for centres in found])


def _centres_of(
    side: int, clauses: Clauses, rows: np.ndarray, settings: Settings, rng: np.random.Generator
) -> np.ndarray:
    members = np.flatnonzero(clauses.sides == side)
    ids = np.sort(rng.choice(members, min(len(members), SAMPLE), replace=False))
    vectors = clauses.evidence.vectors(ids)
    if not len(ids):
        return vectors
    # "auto" starts with more than there can be, and lets merging and support decide.
    k = min(MAX_AUTO, 2 + int(len(members) ** 0.5 / 3)) if settings.topics == "auto" else settings.topics
    neutral = SENTIMENTS[side] == "neutral"
    weights = np.ones(len(ids)) if neutral else np.tanh(abs(clauses.polarity.in_context[ids]) / 3) + 1e-6
    groups = spherical_kmeans(vectors, weights, k, rng)
    groups = merge_near_copies(group_sums(vectors, groups, weights, k), NEAR_COPY)[groups]

    # A topic stands on clauses that are clear by themselves, from several reviews.
    clear = neutral | (clauses.evidence.praise[ids] * (1 - 2 * side) > CLEAR) & (clauses.evidence.opinion[ids] > CLEAR)
    support = np.bincount(np.unique(np.c_[groups, rows[ids]][clear], axis=0)[:, 0], minlength=k)
    needed = max(
        MIN_SUPPORT, MIN_SUPPORT_SHARE * (clauses.sides >= 0).sum() * len(ids) / len(members) * 10 / max(k, 10)
    )
    supported = (support >= needed) & (
        np.bincount(groups, clear, k) >= MIN_CLEAR_SHARE * np.bincount(groups, minlength=k)
    )
    sizes, sums = np.bincount(groups, minlength=k), group_sums(vectors, groups, np.ones(len(ids)), k)
    cohesion = ((sums**2).sum(1) - sizes) / np.maximum(sizes * (sizes - 1), 1)
    return unit(group_sums(vectors, groups, weights, k))[
        supported & (cohesion >= MIN_COHESION * np.median(cohesion[sizes > 0]))
    ]
