"""How many opinions a corpus holds, and where each lies among the clause vectors."""

import numpy as np

from toplabel_torch.models.opinions.aspects import group_sums, merge_near_copies, spherical_kmeans
from toplabel_torch.models.opinions.reader import Clauses
from toplabel_torch.records import SENTIMENTS
from toplabel_torch.resources.vectors import unit
from toplabel_torch.settings import Settings

SAMPLE = 20_000
NEAR_COPY = 0.7
CLEAR = 1.5  # Log odds at which a clause is an opinion whatever its review says.
# Most false complaints lie in happy reviews. So a clear clause counts in part, unless it is this sure in its context.
SURE, UNSURE_WEIGHT = 3.0, 0.25
MIN_SUPPORT, MIN_SUPPORT_SHARE = 3, 0.002
MIN_CLEAR_SHARE = 0.135
MIN_COHESION = 0.6  # The mean cosine between a topic's members, against the median topic's.
MUCH_NOISE = 0.4
MAX_AUTO = 30


def find_centres(clauses: Clauses, rows: np.ndarray, settings: Settings) -> tuple[np.ndarray, np.ndarray]:
    """(sentiments, topics, width) vectors, and (sentiments * topics,) which have support. Zeros fill empty places."""
    rng = np.random.default_rng(settings.seed)
    found = [_centres_of(side, clauses, rows, settings, rng) for side in range(settings.n_sentiments)]
    most = max(1, *(len(centres) for centres, _ in found))
    return (
        np.stack([np.pad(centres, ((0, most - len(centres)), (0, 0))) for centres, _ in found]),
        np.concatenate([np.pad(supported, (0, most - len(supported))) for _, supported in found]),
    )


def _centres_of(
    side: int, clauses: Clauses, rows: np.ndarray, settings: Settings, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    members = np.flatnonzero(clauses.sides == side)
    ids = np.sort(rng.choice(members, min(len(members), SAMPLE), replace=False))
    vectors = clauses.evidence.vectors(ids)
    if not len(ids):
        return vectors, np.zeros(0, bool)
    # "auto" starts with more than there can be, and lets merging and support decide.
    k = min(MAX_AUTO, 2 + int(len(members) ** 0.5 / 3)) if settings.topics == "auto" else settings.topics
    neutral, strength = SENTIMENTS[side] == "neutral", abs(clauses.polarity.in_context[ids])
    weights = np.ones(len(ids)) if neutral else np.tanh(strength / 3) + 1e-6
    groups = spherical_kmeans(vectors, weights, k, rng)
    groups = merge_near_copies(group_sums(vectors, groups, weights, k), NEAR_COPY)[groups]

    # A topic stands on clauses that are clear by themselves, from several reviews.
    clear = neutral | (clauses.evidence.praise[ids] * (1 - 2 * side) > CLEAR) & (clauses.evidence.opinion[ids] > CLEAR)
    support = np.bincount(np.unique(np.c_[groups, rows[ids]][clear], axis=0)[:, 0], minlength=k)
    needed = MIN_SUPPORT_SHARE * (clauses.sides >= 0).sum() * len(ids) / len(members) * 10 / max(k, 10)
    clarity = np.bincount(groups, clear * np.where(neutral | (strength > SURE), 1, UNSURE_WEIGHT), k)
    sizes, sums = np.bincount(groups, minlength=k), group_sums(vectors, groups, np.ones(len(ids)), k)
    cohesion = ((sums**2).sum(1) - sizes) / np.maximum(sizes * (sizes - 1), 1)
    supported = (support >= max(MIN_SUPPORT, needed)) & (clarity >= MIN_CLEAR_SHARE * sizes)
    supported &= cohesion >= MIN_COHESION * np.median(cohesion[sizes > 0])

    # Where much of a side is noise, its centres stay, shortened, to take the strays that would swell a real topic.
    centres, noise = unit(group_sums(vectors, groups, weights, k)), sizes[~supported].sum() / len(ids)
    centres[~supported] *= noise
    kept = sizes > 0 if noise > MUCH_NOISE else supported
    return centres[kept], supported[kept]
