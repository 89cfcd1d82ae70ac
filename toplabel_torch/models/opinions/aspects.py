"""What clauses are about: static vectors adapted to the corpus, and the centres that they gather around."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from toplabel_torch.english.negation import NEGATED
from toplabel_torch.english.stopwords import word_set
from toplabel_torch.resources.vectors import unit, word_vectors

# Their vectors are long, and would gather "three days" and "three stars" into a topic.
NUMBERS = word_set("two three four five six seven eight nine ten twelve fifteen twenty thirty forty fifty second third")
CONTEXT_WEIGHT = 2.0
ROUNDS = 15
RESTART_VECTORS = 60_000  # Small samples have more local optima, and can afford more starts.


def aspect_table(words: Sequence[str], praise: np.ndarray, counts: csr_array) -> np.ndarray:
    """(words, width): a clause's vector is the sum of its words' rows. `counts` is (some clauses, words).

    A word moves toward the clauses that it occurs in, which brings a domain's own terms together. Words of
    strong `praise` or blame count for less, so that clauses gather by subject and not by adjective.
    """
    table = word_vectors([word.removeprefix(NEGATED) for word in words])
    table *= 1 - 0.5 * np.tanh(abs(praise) / 2)[:, None]
    table[[word in NUMBERS for word in words]] *= 0.3
    directions, lengths = unit(table), np.linalg.norm(table, axis=1, keepdims=True)
    for _ in range(2):
        clauses = unit(counts @ table)
        table = lengths * unit(directions + CONTEXT_WEIGHT * unit(counts.T @ (clauses - clauses.mean(0))))
    return table


def spherical_kmeans(vectors: np.ndarray, weights: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """The group of each unit vector: the best of a few k-means++ starts. Some groups may be empty."""
    best, best_score = np.zeros(len(vectors), int), -np.inf
    for _ in range(np.clip(RESTART_VECTORS // len(vectors), 3, 48)):
        closest, seeds = np.full(len(vectors), -1.0), []
        for _ in range(k):
            chance = weights * np.maximum(1 - closest, 1e-6) ** 2
            seeds.append(vectors[rng.choice(len(vectors), p=chance / chance.sum())])
            closest = np.maximum(closest, vectors @ seeds[-1])
        centres = np.stack(seeds)
        for _ in range(ROUNDS):
            cosines = vectors @ centres.T
            # A vector pulls as hard as it is near, so that stray clauses do not drag a centre off its topic.
            groups, pull = cosines.argmax(1), weights * cosines.max(1).clip(1e-6)
            sums = group_sums(vectors, groups, pull, k)
            centres = unit(sums)
        if (score := np.linalg.norm(sums, axis=1).sum()) > best_score:
            best, best_score = groups, score
    return best


def group_sums(vectors: np.ndarray, groups: np.ndarray, weights: np.ndarray, k: int) -> np.ndarray:
    return csr_array((weights.astype(np.float32), (groups, np.arange(len(groups)))), (k, len(groups))) @ vectors


def merge_near_copies(sums: np.ndarray, threshold: float) -> np.ndarray:
    """For each group, the group that it joins. The closest pair goes first, until none is past `threshold`."""
    sums, joins = sums.copy(), np.arange(len(sums))
    while True:
        closeness = np.triu(unit(sums) @ unit(sums).T, 1)
        kept, gone = np.unravel_index(closeness.argmax(), closeness.shape)
        if closeness[kept, gone] <= threshold:
            return joins
        sums[kept], sums[gone], joins[joins == gone] = sums[kept] + sums[gone], 0, kept
